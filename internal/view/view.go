// Package view is the interactive chart for hosts with MCP Apps: one page, built
// from the TypeScript in web/, and the data that travels to it in _meta.
package view

import (
	_ "embed" // for the page

	"github.com/mcp-strava/mcp-strava/internal/chart"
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
// host may keep a page or a result for longer than a server runs. A page that
// finds no key of its own version shows the image.
const (
	RequestKey = "mcp-strava/view.v2"  // a [Request], from plot
	FrameKey   = "mcp-strava/frame.v2" // a [Frame], from plot_data
)

// MaxResultBytes is the most that a result of plot or plot_data takes as JSON,
// before its footer. Claude Desktop diverts one of over about 150,000 characters.
const MaxResultBytes = 140_000

// A Request is the arguments with which the page asks for a frame.
type Request struct {
	// Plot is the arguments of plot, as JSON. The other fields, where given, replace its own.
	Plot  string   `json:"plot"`
	ID    string   `json:"id"`
	Keys  []string `json:"keys"`
	Over  string   `json:"over"`  // "time" or "distance"
	First int      `json:"first"` // sample
	Last  int      `json:"last"`  // sample; 0 for the end
	Width int      `json:"width"` // in CSS pixels
}

// A Frame is all that the page shows. It is laid out and worded: the page computes nothing.
type Frame struct {
	Title    string       `json:"title"`
	Subtitle string       `json:"subtitle"`
	Warnings []string     `json:"warnings"` // those of the caption
	Caption  string       `json:"caption"`  // what the chart shows, for those who cannot see it
	Detail   string       `json:"detail"`   // how to read it
	Ask      chart.Ask    `json:"ask"`      // about all that is on show
	ID       string       `json:"id"`       // the activity, so that "latest" stays the same one
	Scene    *chart.Scene `json:"scene"`
	Zoom     *Zoom        `json:"zoom"` // nil unless the chart is of a range of samples that can change
}

// A Zoom is where a frame is in its recording.
type Zoom struct {
	Range   string   `json:"range"` // in words
	First   int      `json:"first"`
	Last    int      `json:"last"`
	Samples int      `json:"samples"` // in the whole recording
	Over    string   `json:"over"`
	Axes    []string `json:"axes"` // those that advance in the range
	Laps    []Lap    `json:"laps"` // of the whole recording
}

// A Lap is a lap's number and its samples.
type Lap struct {
	Number int `json:"number"`
	First  int `json:"first"`
	Last   int `json:"last"`
}
