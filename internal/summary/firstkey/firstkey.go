// Package firstkey finds the summaries that the first release stored.
//
// Their key is a hash of the text that the release sent, so this package
// writes that text again, and must never change it. Stored summaries last seven
// days: it can go once nobody upgrades from that release any more.
package firstkey

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Prefix starts the keys of that release.
const Prefix = "summary/1/"

// That release's sizes, in tokens.
const (
	instructions = 441
	maxChunk     = 16_000
	maxFacts     = 2500
)

// A Request is what a summary was asked for with.
type Request struct {
	Recording *activity.Recording
	Span      streams.Span
	Keys      []streams.Key
	Style     units.Style
	Prompt    string
	Window    int
}

type writer struct {
	Request
	set       *streams.Set
	measured  []streams.Key
	division  laps.Division
	factsRoom int
}

// Chunks returns the texts that the release would have sent, or nil if it could not have.
func Chunks(req Request) []string {
	w := &writer{Request: req, set: req.Recording.Set}
	var keys []streams.Key
	for _, k := range w.set.Keys() {
		axis := k == streams.Time || k == streams.Distance && !w.set.Has(streams.Time)
		if axis || slices.Contains(req.Keys, k) {
			keys = append(keys, k)
		}
		if slices.Contains(req.Keys, k) && k.Info(req.Style.Gait).Measured {
			w.measured = append(w.measured, k)
		}
	}
	var err error
	w.division, err = laps.Cut(req.Recording, req.Span, laps.Split{}, req.Style.System)
	unknown := func(k streams.Key) bool { return !slices.Contains(streams.Keys(), k) }
	if err != nil || slices.ContainsFunc(req.Keys, unknown) {
		return nil
	}
	overhead := instructions + budget.Estimate("Question: "+req.Prompt)
	room := min(maxChunk, req.Window/2, req.Window-overhead-req.Window/5)
	w.factsRoom = min(maxFacts, room/3)
	w.factsRoom = max(w.factsRoom, budget.Estimate(w.facts(req.Span))+40)
	rows := format.NewRows(w.set, keys)
	header := format.Lines("Every sample follows; an empty cell is a missing one.", rows.Units(), rows.Header())
	var texts []string
	for _, span := range w.spans(rows, room-w.factsRoom-budget.Estimate(header)-4) {
		texts = append(texts, format.Sections(w.facts(span), header)+"\n"+rows.Text(span))
	}
	return texts
}

// spans packs whole laps into spans whose rows cost at most capacity.
func (w *writer) spans(rows *format.Rows, capacity int) (spans []streams.Span) {
	cost := func(sp streams.Span) (tokens int) {
		for i := sp.First; i <= sp.Last; i++ {
			tokens += rows.Cost(i)
		}
		return tokens
	}
	lap, used := streams.Span{Last: w.Span.First - 1}, capacity
	for _, part := range append(slices.Clip(w.division.Parts), laps.Part{Span: w.Span}) {
		if part.Span.Last <= lap.Last {
			continue
		}
		lap = streams.Span{First: lap.Last + 1, Last: min(part.Span.Last, w.Span.Last)}
		used += cost(lap)
		if used <= capacity && spans != nil {
			spans[len(spans)-1].Last = lap.Last
			continue
		}
		pieces, err := pager.New(lap, rows.Cost, capacity, nil)
		if err != nil {
			return nil
		}
		for n := range pieces.Pages() {
			spans = append(spans, pieces.Page(n+1))
		}
		used = cost(spans[len(spans)-1])
	}
	return spans
}

func (w *writer) period(sp streams.Span) string {
	return strings.ReplaceAll(format.Period(w.set, sp, w.Style), "–", "-")
}

// facts returns the statistics that went before the rows of a span.
func (w *writer) facts(sp streams.Span) string {
	title := "Sport: " + w.Recording.Activity.Sport.Label() + ". Exact statistics for " + w.period(sp)
	if sp != w.Span {
		title += ", a part of " + w.period(w.Span)
	}
	distance := format.Labelled("distance", w.Style.Format(units.Distance, w.set.Totals(sp).Distance))
	lines := []string{format.Commas(title, distance) + ":"}
	header := []string{"part", "span"}
	for _, k := range w.measured {
		lines = append(lines, w.streamFacts(k, sp))
		header = append(header, k.String()+" ("+w.Style.Unit(k.Quantity(w.Style.Gait))+")")
	}
	var rows [][]string
	for _, part := range w.division.Parts {
		if part.Span.Intersect(sp).Len() >= 3 { // more than the boundary
			rows = append(rows, w.partFacts(part, sp))
		}
	}
	base := format.Lines(lines...)
	table := format.Lines(base, "Means:", format.Table(header, rows))
	if len(rows) > 0 && budget.Estimate(table) <= w.factsRoom {
		return table
	}
	return base
}

func (w *writer) partFacts(part laps.Part, sp streams.Span) []string {
	name, within := "split", part.Span.Intersect(sp)
	if w.division.Split.Method == laps.ByLap {
		name = fmt.Sprint("lap ", part.Number)
		if part.Partial {
			name = "some of " + name
		}
	}
	if within.Len() < part.Span.Len()-1 {
		name = "some of " + name
	} else {
		within = part.Span
	}
	row := []string{name, w.period(within)}
	for _, k := range w.measured {
		row = append(row, w.Style.Number(k.Quantity(w.Style.Gait), w.set.Mean(k, within).Value))
	}
	return row
}

func (w *writer) streamFacts(k streams.Key, sp streams.Span) string {
	q := k.Quantity(w.Style.Gait)
	lowest, highest := w.set.Extremes(k, sp)
	if lowest < 0 {
		return k.String() + ": no readings"
	}
	at := func(i int) string {
		if math.IsNaN(w.Style.Convert(q, w.set.At(k, i))) {
			return ""
		}
		return w.Style.Format(q, w.set.At(k, i)) + " at " + format.When(w.set, i, w.Style)
	}
	low, high, faults := "min", "max", ""
	if q == units.Pace {
		low, high = "slowest", "fastest"
	}
	for _, fault := range w.set.Faults(k) {
		within := fault.Span.Intersect(sp)
		if within.Len() > 0 {
			faults = "sensor faults left out, the first at " + format.When(w.set, within.First, w.Style)
			break
		}
	}
	return k.String() + ": " + format.Commas(
		format.Labelled("mean", w.Style.Format(q, w.set.Mean(k, sp).Value)),
		format.Labelled(low, at(lowest)), format.Labelled(high, at(highest)), faults)
}
