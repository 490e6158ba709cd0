// Package laps cuts a recording into laps, kilometres, miles or blocks of time,
// and finds the samples that a position such as "45:00" or "lap 3" means.
//
// A source's lap indices are checked against the laps' start times before they
// are believed: an indoor ride can have 0 to 0 on every lap.
package laps

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Reason says why laps were not taken as the source gave them.
type Reason uint8

// The reasons.
const (
	AsAsked      Reason = iota // nothing was in the way
	ByStartTime                // the indices were wrong, so the laps were placed by their start times
	NoLaps                     // none were recorded
	OneLap                     // there is only one, in the activity or in the range
	BadIndices                 // the laps cannot be matched to the samples
	DetailFailed               // the request that holds the laps failed
)

// clockSlack is how far, in seconds, a lap's start may be from its first sample.
const clockSlack = 10

// Recorded returns the laps that have samples, in order, under their recorded
// numbers. If it returns none, the reason says why.
func Recorded(rec *activity.Recording) ([]Part, Reason) {
	a, set := rec.Activity, rec.Set
	switch {
	case rec.DetailErr != nil:
		return nil, DetailFailed
	case len(a.Laps) == 0:
		return nil, NoLaps
	}
	spans, reason := indexed(a, set), AsAsked
	if spans == nil {
		spans, reason = timed(a, set), ByStartTime
	}
	var parts []Part
	for i, span := range spans {
		if span.Len() > 0 {
			parts = append(parts, lapPart(a, set, i, span))
		}
	}
	if parts == nil {
		return nil, BadIndices
	}
	return parts, reason
}

// offset returns when lap i began on the time stream, or NaN if that is unknown.
func offset(a *activity.Activity, i int) float64 {
	if a.Start.IsZero() || a.Laps[i].Start.IsZero() {
		return math.NaN()
	}
	// The first lap starts with the activity, even when the athlete hides the
	// start time and the activity's date is therefore a dummy.
	origin := a.Start
	if first := a.Laps[0].Start; !first.IsZero() && first.Sub(origin).Abs().Hours() > 0.5 {
		origin = first
	}
	return a.Laps[i].Start.Sub(origin).Seconds()
}

// indexed returns the laps' own spans, or nil if they cannot be right.
func indexed(a *activity.Activity, set *streams.Set) []streams.Span {
	spans := make([]streams.Span, len(a.Laps))
	end := 0
	for i, lap := range a.Laps {
		sp := lap.Span
		if sp.First < end || sp.Len() < 1 || sp.Last > set.Len() || sp.First >= set.Len() {
			return nil
		}
		// The lap began between the sample before its first and the one after.
		// Comparisons with an unknown start are false, which accepts it.
		if sp.First > 0 {
			start := offset(a, i)
			before := set.At(streams.Time, sp.First-1)
			after := set.At(streams.Time, min(sp.First+1, set.Len()-1))
			if start < before-clockSlack || start > after+clockSlack {
				return nil
			}
		}
		spans[i] = sp.Intersect(set.All())
		end = sp.Last
	}
	// Laps may stop short of the last sample only if their own time says so.
	if last := len(spans) - 1; end < set.Len()-1-set.Len()/100 {
		lasted := set.At(streams.Time, spans[last].Last) - set.At(streams.Time, spans[last].First)
		if end == 0 || !(lasted >= a.Laps[last].ElapsedTime.Float()-clockSlack) {
			return nil
		}
	}
	return spans
}

// timed places the laps by their start times, or returns nil if it cannot. A
// lap outside the samples gets an empty span.
func timed(a *activity.Activity, set *streams.Set) []streams.Span {
	spans := make([]streams.Span, len(a.Laps))
	for i := range spans {
		start := offset(a, i)
		if !set.Has(streams.Time) || math.IsNaN(start) || i > 0 && start <= offset(a, i-1) {
			return nil
		}
		spans[i] = streams.Span{First: set.Search(streams.Time, start), Last: set.Len() - 1}
		if i > 0 {
			spans[i-1].Last = spans[i].First - 1
		}
	}
	return spans
}

// lapPart returns lap i with the source's own totals, as the athlete sees them,
// unless part of the lap has no samples, as inside a privacy zone.
func lapPart(a *activity.Activity, set *streams.Set, i int, span streams.Span) Part {
	lap := a.Laps[i]
	part := measure(set, span)
	part.Number, part.Through = i+1, i+1
	start := offset(a, i)
	part.Partial = span.First == 0 && set.At(streams.Time, 0) > start+3*clockSlack ||
		span.Last == set.Len()-1 && start+lap.MovingTime.Float() > set.At(streams.Time, span.Last)+3*clockSlack
	if part.Partial {
		return part
	}
	part.Time = lap.MovingTime.Or(lap.ElapsedTime.Or(part.Time))
	if lap.Distance.Or(0) > 0 || set.Has(streams.Distance) {
		part.Distance = lap.Distance.Or(part.Distance)
	}
	if part.Time > 0 && !math.IsNaN(part.Distance) {
		part.Speed = part.Distance / part.Time
	}
	return part
}
