// Package view is the interactive chart for hosts with MCP Apps: one page, built
// from the TypeScript in web/, and the data that travels to it in _meta.
package view

import (
	_ "embed" // for the page
	"math"
	"strconv"
)

// Page is the whole view: it makes no request of its own. After a change in
// web/, run "npm run build" there.
//
//go:embed page.html
var Page string

// How a host finds the page.
const (
	URI       = "ui://strava/plot"
	MIMEType  = "text/html;profile=mcp-app"
	Extension = "io.modelcontextprotocol/ui"
)

// The keys in a result's _meta. They carry the version of what they hold, as a
// host may keep a page or a result for longer than a server runs.
const (
	RequestKey = "mcp-strava/view.v1"  // a [Request], from plot
	FrameKey   = "mcp-strava/frame.v1" // a [Frame], from plot_data
)

// MaxFrameBytes is the most that a [Frame] may take as JSON.
const MaxFrameBytes = 96 << 10

// A Request is the arguments with which the page asks for a frame.
type Request struct {
	ID    string   `json:"id"`
	Keys  []string `json:"keys"`
	Over  string   `json:"over"`  // "time" or "distance"
	First int      `json:"first"` // sample
	Last  int      `json:"last"`  // sample; 0 for the end
}

// A Frame is all that the page shows of one range. Numbers are in the athlete's
// units, and figures come as text: the page computes nothing.
type Frame struct {
	Title    string `json:"title"`
	Subtitle string `json:"subtitle"`
	Range    string `json:"range"`    // where the range is and how long
	Detail   string `json:"detail"`   // how much a point stands for
	Question string `json:"question"` // what the button says to the model; it holds no one's words

	First   int `json:"first"`
	Last    int `json:"last"`
	Samples int `json:"samples"` // in the whole recording

	Over         string `json:"over"`
	Time         Values `json:"time"`     // of each column; null if it does not advance
	Distance     Values `json:"distance"` // likewise
	DistanceUnit string `json:"distanceUnit"`
	Starts       []int  `json:"starts"` // each column's first sample; a pause shares that of the next

	Series []Series `json:"series"`
	Laps   []Lap    `json:"laps"`
}

// A Series is one stream in each column.
type Series struct {
	Key     string `json:"key"`
	Label   string `json:"label"`
	Figures string `json:"figures"` // of the range, from all its samples
	// Pace marks values that are seconds, with 0 for standing still. Floor is
	// then the slowest worth showing, or 0.
	Pace  bool    `json:"pace"`
	Floor float64 `json:"floor"`

	Mean Values `json:"mean"`
	Min  Values `json:"min"` // null if each column is one sample
	Max  Values `json:"max"`
}

// A Lap is a lap's place on the horizontal axis, and its samples.
type Lap struct {
	Label string  `json:"label"`
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	First int     `json:"first"`
	Last  int     `json:"last"`
}

// Values are numbers in which NaN is written as null.
type Values []float64

// MarshalJSON implements [encoding/json.Marshaler].
func (v Values) MarshalJSON() ([]byte, error) {
	if v == nil {
		return []byte("null"), nil
	}
	out := []byte{'['}
	for i, x := range v {
		if i > 0 {
			out = append(out, ',')
		}
		if math.IsNaN(x) || math.IsInf(x, 0) {
			out = append(out, "null"...)
		} else {
			out = strconv.AppendFloat(out, x, 'g', -1, 64)
		}
	}
	return append(out, ']'), nil
}
