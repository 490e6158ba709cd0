package figure

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// Doubts reports whether an activity's readings of a stream, or those that it is derived from, are doubted.
func Doubts(a *activity.Activity, k streams.Key) bool {
	switch k {
	case streams.HeartRate:
		return a.Doubted.HeartRate
	case streams.Altitude, streams.Grade:
		return a.Doubted.Gain
	case streams.Distance, streams.Speed:
		return a.Doubted.Distance
	}
	return false
}

// passDoubts warns of each doubted stream that a figure rests on.
func (s Subject) passDoubts(d *Def, args Args, v *Value) {
	if s.Activity.Doubted == (activity.Doubts{}) || !v.Known() {
		return
	}
	rests := slices.Clone(d.Needs)
	switch {
	case d.Takes == TwoStreams:
		rests = append(rests, args.Stream, args.Other)
	case d.Takes != Nothing:
		rests = append(rests, args.Stream)
	case d.Name == "gap" || d.Name == "pace_tss": // they use the hills where there are any
		rests = append(rests, streams.Altitude)
	}
	s.doubt(v, rests...)
}

// doubt warns of the first of some streams that is doubted.
func (s Subject) doubt(v *Value, rests ...streams.Key) {
	i := slices.IndexFunc(rests, func(k streams.Key) bool { return Doubts(s.Activity, k) })
	if i >= 0 && !v.Has(Doubted) {
		v.warn(Doubted, float64(rests[i]))
	}
}
