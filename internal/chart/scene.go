package chart

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Scene is a drawing laid out: all that it takes to paint it and to point at it.
// ../view/web/src/frame.ts mirrors its JSON.
type Scene struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Shapes []Shape `json:"shapes"` // from back to front

	Series []Series `json:"series"` // what each of a spot's readings is of
	Spots  []Spot   `json:"spots"`
	Asks   []Ask    `json:"asks"`  // each once; spots refer to them
	Links  []Link   `json:"links"` // the sections that can be opened
	// Pointing says how a pointer finds its spot.
	Pointing Pointing `json:"pointing"`
	// Area is where the spots are.
	Area box `json:"area"`
}

// Pointing is how a pointer finds its spot.
type Pointing string

// The ways of pointing.
const (
	ByColumn   Pointing = "column"  // spots lie side by side
	ByRow      Pointing = "row"     // one above the other
	ByNearness Pointing = "nearest" // anywhere
)

// A Shape is a text, or paths that are filled, stroked or both.
type Shape struct {
	Name   string  `json:"name,omitempty"` // what it stands for, where that is of use to a reader of the page
	Paths  paths   `json:"path,omitempty"`
	Fill   Color   `json:"fill,omitzero"` // also of a text
	Stroke Color   `json:"stroke,omitzero"`
	Width  float64 `json:"width,omitempty"` // of the stroke. A path of one point is a dot so wide.
	Round  bool    `json:"round,omitempty"` // the stroke's ends
	Sharp  bool    `json:"sharp,omitempty"` // the paths are rectangles, to be laid on whole pixels

	Text  string  `json:"text,omitempty"`
	At    point   `json:"at,omitzero"`     // on the baseline
	Align float64 `json:"align,omitempty"` // the share of the text that is left of At
	Size  float64 `json:"size,omitempty"`
	Bold  bool    `json:"bold,omitempty"`
}

// A Series names a line or a set of bars.
type Series struct {
	Label string `json:"label"`
	Color Color  `json:"color"`
}

// A Spot is a place that can be pointed at.
type Spot struct {
	Box      box      `json:"box"`
	X        float64  `json:"x,omitempty"` // where in a column the readings are
	Label    string   `json:"label"`
	Readings []string `json:"readings,omitempty"` // one for each series; empty where there is nothing to say
	Heights  []int    `json:"heights,omitempty"`  // of each reading's point on its line; 0 for none
	Asks     []int    `json:"asks,omitempty"`
	Samples  *samples `json:"samples,omitempty"`
}

// An Ask is a message that the athlete can send to the model. It speaks as the
// user, so its question holds no names, which anyone may have written.
type Ask struct {
	About    string `json:"about"` // completes "Ask about"
	Question string `json:"question"`
}

// A Link is a section's label, which leads to its samples.
type Link struct {
	Box     box     `json:"box"`
	Label   string  `json:"label"`
	Samples samples `json:"samples"`
}

// samples are the first and the last sample of a span.
type samples [2]int

func samplesOf(span streams.Span) samples { return samples{span.First, span.Last} }

// A point is a place on the page, with y running down.
type point struct{ x, y float64 }

// A box is a rectangle on the page.
type box struct{ left, top, right, bottom float64 }

func (b box) width() float64 { return b.right - b.left }

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

func (b box) corners() []point {
	return []point{{b.left, b.top}, {b.right, b.top}, {b.right, b.bottom}, {b.left, b.bottom}}
}

// tenths rounds a length as far as a screen allows.
func tenths(v float64) float64 { return math.Round(10*v) / 10 }

// MarshalJSON writes [x, y].
func (p point) MarshalJSON() ([]byte, error) {
	return json.Marshal([]float64{tenths(p.x), tenths(p.y)})
}

// MarshalJSON writes [left, top, right, bottom].
func (b box) MarshalJSON() ([]byte, error) {
	return json.Marshal([]float64{tenths(b.left), tenths(b.top), tenths(b.right), tenths(b.bottom)})
}

type paths [][]point

// MarshalText writes SVG path data, each point relative to the one before.
func (all paths) MarshalText() (text []byte, _ error) {
	pair := func(before byte, x, y float64) {
		text = strconv.AppendFloat(append(text, before), tenths(x), 'f', -1, 64)
		text = strconv.AppendFloat(append(text, ' '), tenths(y), 'f', -1, 64)
	}
	for _, path := range all {
		pair('M', path[0].x, path[0].y)
		if len(path) == 1 {
			pair('l', 0, 0)
		}
		for i, p := range path[1:] {
			pair('l', tenths(p.x)-tenths(path[i].x), tenths(p.y)-tenths(path[i].y))
		}
	}
	return text, nil
}

func (s *Scene) add(shape Shape) {
	if len(shape.Paths) > 0 || shape.Text != "" {
		s.Shapes = append(s.Shapes, shape)
	}
}

func (s *Scene) line(points []point, width float64, paint Color) {
	s.add(Shape{Paths: paths{points}, Stroke: paint, Width: width, Round: true})
}

func (s *Scene) dot(p point, radius float64, paint Color) { s.line([]point{p}, 2*radius, paint) }

// rects fills boxes, each at least one unit each way, so that a box without height is a rule.
func (s *Scene) rects(name string, paint Color, boxes ...box) {
	shape := Shape{Name: name, Fill: paint, Sharp: true}
	for _, b := range boxes {
		b.right, b.bottom = max(b.right, b.left+1), max(b.bottom, b.top+1)
		shape.Paths = append(shape.Paths, b.corners())
	}
	s.add(shape)
}

// text writes one line, with the middle of its digits at the height of p, and returns its width.
func (s *Scene) text(text string, p point, align float64, style textStyle, paint Color) float64 {
	p.y += 0.35 * style.size
	s.add(Shape{Text: text, At: p, Align: align, Size: style.size, Bold: style.bold, Fill: paint})
	return measure(text, style)
}

// refer returns the places of asks in the scene's list, to which it adds the new ones.
func (s *Scene) refer(asks []Ask) (places []int) {
	for _, ask := range asks {
		if !slices.Contains(s.Asks, ask) {
			s.Asks = append(s.Asks, ask)
		}
		places = append(places, slices.Index(s.Asks, ask))
	}
	return places
}
