package laps

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Method is a way to cut a recording.
type Method uint8

// The methods.
const (
	Auto       Method = iota // laps if there are several, else distance, else time
	ByLap                    // the recorded laps
	ByDistance               // at every multiple of a length
	ByTime                   // at every multiple of a duration of elapsed time
	Whole                    // one part, for a recording with neither time nor distance
)

// A Split says how to cut a recording. The zero Split is automatic.
type Split struct {
	Method Method
	Length float64 // metres for ByDistance, seconds for ByTime
}

// ParseSplit reads "auto", "lap", "km", "mile", or a length of time or
// distance such as "10min" or "400m".
func ParseSplit(text string) (Split, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "auto":
		return Split{}, nil
	case "lap", "laps":
		return Split{Method: ByLap}, nil
	case "km", "kilometre", "kilometer":
		return Split{ByDistance, units.Kilometre}, nil
	case "mi", "mile", "miles":
		return Split{ByDistance, units.Mile}, nil
	}
	if metres, err := units.ParseLength(text); err == nil && metres >= 1 {
		return Split{ByDistance, metres}, nil
	}
	if seconds, err := units.ParseTime(text); err == nil && seconds >= 1 {
		return Split{ByTime, seconds}, nil
	}
	return Split{}, fmt.Errorf("cannot split by %.40q: "+
		"use auto, lap, km, mile, or a length such as 10min or 400m", text)
}

// A Part is one lap or split, or a group of neighbouring ones.
type Part struct {
	Span streams.Span
	// Number counts from 1 at the start of the activity, whatever the range.
	// Through is the number of the last in a group, and otherwise Number.
	Number, Through int
	// Partial marks a part that the range, the end of the recording or a privacy
	// zone cuts short.
	Partial bool
	// Time (s, without pauses), Distance (m) and Speed (m/s) are a whole lap's
	// recorded figures, and otherwise come from the samples. NaN if unknown.
	Time, Distance, Speed float64
}

// A Division is a range cut into parts.
type Division struct {
	Split  Split  // what was used; never Auto
	Reason Reason // why it was not the laps as recorded
	Parts  []Part
}

// autoRows is about the most parts that an automatic split makes.
const autoRows = 22

// Cut divides a span. Automatic splits use the system's unit of distance, and
// widen until there are about 20 parts at most. Asking for laps when there are
// none falls back in the same way. A split ends at the first sample that has
// reached its distance, which also starts the next, as on Strava.
func Cut(rec *activity.Recording, span streams.Span, split Split, system units.System) (Division, error) {
	set := rec.Set
	d := Division{Split: split}
	if split.Method == Auto || split.Method == ByLap {
		var all []Part
		all, d.Reason = Recorded(rec)
		d.Parts = clip(set, all, span)
		if len(d.Parts) > 1 || len(d.Parts) == 1 && split.Method == ByLap {
			d.Split.Method = ByLap
			return d, nil
		}
		if all != nil {
			d.Reason = OneLap
		}
		d.Split = automatic(set, span, system)
	}
	switch {
	case d.Split.Method == Whole:
		d.Parts = []Part{measure(set, span)}
	case d.Split.Method == ByDistance && !set.Has(streams.Distance):
		return d, errors.New("this recording has no distance, so it cannot be split by distance: " +
			"split by a time such as 10min")
	case d.Split.Method == ByTime && !set.Has(streams.Time):
		return d, errors.New("this recording has no time stream, so it cannot be split by time: split by km or mile")
	default:
		d.Parts = blocks(set, span, d.Split)
	}
	return d, nil
}

// automatic picks the split for a span that has no laps to go by.
func automatic(set *streams.Set, span streams.Span, system units.System) Split {
	widen := func(extent float64, lengths ...float64) float64 {
		for _, length := range lengths {
			if extent/length <= autoRows {
				return length
			}
		}
		last := lengths[len(lengths)-1]
		return last * math.Ceil(extent/last/autoRows)
	}
	u, short := units.Kilometre, 100.0
	if system == units.Imperial {
		u, short = units.Mile, 100*units.Yard
	}
	switch t := set.Totals(span); {
	case t.Distance >= short && set.Gait() == units.Swimming:
		return Split{ByDistance, widen(t.Distance, short, 2*short, 5*short, 10*short)}
	case t.Distance > 0 && (t.Distance >= 100 || !set.Has(streams.Time)):
		return Split{ByDistance, widen(t.Distance, u, 2*u, 5*u, 10*u, 20*u, 50*u)}
	case set.Has(streams.Time):
		return Split{ByTime, widen(t.Elapsed, 60, 300, 600, 900, 1800, 3600)}
	}
	return Split{Method: Whole}
}

// nearlyWhole is the share of its length from which a split is not partial.
const nearlyWhole = 0.95

// blocks cuts a span at the multiples of a length. A block without a step of
// its own, as inside a pause, is left out.
func blocks(set *streams.Set, span streams.Span, split Split) []Part {
	axis := set.Values(streams.Time)
	if split.Method == ByDistance {
		axis = set.Values(streams.Distance)
	}
	var parts []Part
	for first := span.First; first < span.Last || parts == nil; {
		number := math.Floor(axis[first]/split.Length+1e-9) + 1
		if split.Method == ByTime { // a step belongs to the block in which it ends
			number = math.Max(1, math.Ceil(axis[min(first+1, span.Last)]/split.Length-1e-9))
		}
		end := number * split.Length
		last := min(first+1, span.Last)
		goesOn := func() bool {
			if split.Method == ByTime {
				return axis[last+1] <= end
			}
			return axis[last] < end-1e-6
		}
		for last < span.Last && goesOn() {
			last++
		}
		// Standing still on the line does not make a split of its own.
		if split.Method == ByDistance && axis[span.Last] == axis[last] {
			last = span.Last
		}
		part := measure(set, streams.Span{First: first, Last: last})
		part.Number, part.Through = int(number), int(number)
		part.Partial = (first == span.First || last == span.Last) && axis[last]-axis[first] < nearlyWhole*split.Length
		parts = append(parts, part)
		first = last
	}
	return parts
}

// measure returns a part with the totals of its samples.
func measure(set *streams.Set, span streams.Span) Part {
	t := set.Totals(span)
	speed := set.Mean(streams.Speed, span).Value
	return Part{Span: span, Number: 1, Through: 1, Time: t.Counted, Distance: t.Distance, Speed: speed}
}

// clip returns what lies within the span of each part.
func clip(set *streams.Set, parts []Part, span streams.Span) []Part {
	var kept []Part
	for _, p := range parts {
		switch shared := p.Span.Intersect(span); {
		case shared == p.Span:
			kept = append(kept, p)
		case shared.Len() > 1:
			cut := measure(set, shared)
			cut.Number, cut.Through, cut.Partial = p.Number, p.Through, true
			kept = append(kept, cut)
		}
	}
	return kept
}

// Group merges every size neighbouring parts into one.
func Group(parts []Part, size int) []Part {
	if size <= 1 {
		return parts
	}
	var groups []Part
	for i, p := range parts {
		if i%size == 0 {
			groups = append(groups, p)
			continue
		}
		g := &groups[len(groups)-1]
		g.Span.Last, g.Through = p.Span.Last, p.Through
		g.Partial = g.Partial || p.Partial
		g.Time += p.Time
		g.Distance += p.Distance
		g.Speed = g.Distance / g.Time
	}
	return groups
}
