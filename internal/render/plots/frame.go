package plots

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/internal/view"
	"github.com/mcp-strava/mcp-strava/streams"
)

// The widths of the view, in CSS pixels. The page scales a chart to any other.
const (
	narrowest  = 280
	usualWidth = 720
	widest     = 1400
)

const (
	fewestPoints = 20
	frameTokens  = 4000 // for the words in a frame, which cost the model nothing
)

// Data answers the interactive view, with as many points as fit in a result.
func Data(r view.Request, draw func(Canvas) (Plot, error)) (toolkit.Reply, error) {
	on := Canvas{Tokens: frameTokens, points: mostPoints, first: r.First, last: r.Last}
	on.width = max(narrowest, min(cmp.Or(r.Width, usualWidth), widest))
	for ; on.points >= fewestPoints; on.points = on.points * 2 / 3 {
		p, err := draw(on)
		if err != nil {
			return toolkit.Reply{}, err
		}
		frame := p.frame(on)
		data, err := json.Marshal(frame)
		if err != nil {
			return toolkit.Reply{}, err
		}
		if len(data) <= view.MaxResultBytes {
			const notForTheModel = "This feeds the interactive chart and has nothing to read."
			return toolkit.Reply{
				Text: notForTheModel + "\nTry: " + format.Call("plot", "id", frame.ID),
				Meta: map[string]any{view.FrameKey: json.RawMessage(data)},
			}, nil
		}
	}
	return toolkit.Reply{}, errors.New("this chart holds too much to be interactive")
}

// closingCall matches a last sentence that offers a call, which only the model can make.
var closingCall = regexp.MustCompile(`\. [^."]*: [a-z_]+ \{".*\}$`)

func (p Plot) frame(on Canvas) view.Frame {
	const longest = 200 // tokens
	f := view.Frame{
		Title: p.Title, Subtitle: format.Shorten(p.Subtitle, longest), Detail: p.detail, Warnings: []string{},
		Ask: p.ask, Zoom: p.zoom, Scene: chart.Lay(p.Drawing, float64(on.width)),
	}
	if p.of != nil {
		f.ID = p.of.ID
	}
	p.next = "" // it is for the model
	f.Caption = p.caption(on.Tokens)
	// The warnings are taken from the caption, so that the view cannot lack one.
	for line := range strings.Lines(f.Caption) {
		if strings.HasPrefix(line, "⚠️") {
			f.Warnings = append(f.Warnings, closingCall.ReplaceAllString(strings.TrimSpace(line), "."))
		}
	}
	return f
}

// selectIn returns what is to be drawn of a selection: all of it, or what the view has zoomed to.
func (c Canvas) selectIn(of render.Selection, keys []string) (selection, error) {
	s := selection{Selection: of, Canvas: c}
	if c.first != 0 || c.last != 0 {
		end := s.Set.Len() - 1
		span := streams.Span{First: c.first, Last: cmp.Or(c.last, end)}
		if span.First < 0 || span.Last <= span.First || span.Last > end {
			err := fmt.Errorf("first and last must be two samples from 0 to %d, in order", end)
			return s, toolkit.WithCalls(err, s.RangeCall("plot"))
		}
		s = s.within(span)
	}
	if s.Span.Len() < 2 {
		return s, toolkit.WithCalls(errors.New("one sample makes no chart"), s.RangeCall("get_streams", "mode", "page"))
	}
	s, err := s.naming(keys)
	if err != nil {
		return s, s.leadOn(err)
	}
	return s, nil
}
