package fitfile

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A length is one length of a pool, or a rest at the wall.
type length struct {
	start, seconds float64
	end            float64 // set by swimGrid
	cadence        float64
	stroke         string
	strokes        activity.Number
	active         bool
}

func readLength(m proto.Message) length {
	seconds := positive(&m, fieldnum.LengthTotalTimerTime, fieldnum.LengthTotalElapsedTime)
	return length{
		start:   begin(&m, fieldnum.LengthStartTime, seconds),
		seconds: seconds.Float(),
		cadence: number(&m, fieldnum.LengthAvgSwimmingCadence),
		stroke:  strokeOf(&m),
		strokes: positive(&m, fieldnum.LengthTotalStrokes),
		active:  typedef.LengthType(m.FieldValueByNum(fieldnum.LengthLengthType).Uint8()) != typedef.LengthTypeIdle,
	}
}

// swimGrid keeps the lengths that were swum, in order, and gives a pool swim
// that has few records or none a sample for every second.
func (f *file) swimGrid() {
	const longest = 2 * 24 * 3600 // s
	f.lengths = slices.DeleteFunc(f.lengths, func(l length) bool { return math.IsNaN(l.start + l.seconds) })
	slices.SortStableFunc(f.lengths, func(a, b length) int { return cmp.Compare(a.start, b.start) })
	// Starts are rounded to seconds, so a length can seem to overlap the next one
	// or the rest after it, or to leave a gap.
	for j := range f.lengths {
		l := &f.lengths[j]
		l.end = l.start + l.seconds
		if j+1 < len(f.lengths) && f.lengths[j+1].start < l.end+rounding && f.lengths[j+1].start > l.start {
			l.end = f.lengths[j+1].start
		}
	}
	f.lengths = slices.DeleteFunc(f.lengths, func(l length) bool { return !l.active })
	if len(f.lengths) == 0 || len(f.sessions) > 1 || f.samples.Len() > 3*len(f.lengths) {
		return
	}
	last := f.lengths[len(f.lengths)-1]
	from, to := f.lengths[0].start, math.Ceil(last.start+last.seconds)
	clock, pulse := f.samples.Column(streams.Time), f.samples.Column(streams.HeartRate)
	var grid track.Samples
	for at, i := from, 0; to-from < longest && at <= to && grid.Add() == nil; at++ {
		grid.Set(streams.Time, at)
		for i < len(clock) && clock[i] < at {
			i++
		}
		if i < len(pulse) {
			grid.Set(streams.HeartRate, pulse[i])
		}
	}
	if grid.Len() > 0 {
		f.samples = grid
	}
}

// swimLengths draws the distance, speed, cadence and moving columns of a pool
// swim from its lengths, since its records hold little but the time.
func swimLengths(t *track.Track, lengths []length, period track.Period, pool float64) {
	from := func(at float64) int {
		return sort.Search(len(lengths), func(i int) bool { return lengths[i].start >= at-1 })
	}
	lengths = lengths[from(period.From):from(period.To)]
	clock := t.Column(streams.Time)
	if !(pool > 0) {
		pool = t.Activity.Distance.Float() / float64(len(lengths))
	}
	if len(lengths) == 0 || len(clock) < 2 || !(pool > 0) {
		return
	}
	t.Activity.Pool = poolOf(lengths, pool, clock[0])
	distance, speed := t.Make(streams.Distance), t.Make(streams.Speed)
	cadence, moving := t.Make(streams.Cadence), t.Make(streams.Moving)
	done := 0
	for i, at := range clock {
		for done < len(lengths) && math.Ceil(lengths[done].end) < at {
			done++
		}
		distance[i], speed[i], cadence[i], moving[i] = float64(done)*pool, 0, 0, 0
		if done < len(lengths) && at > lengths[done].start {
			l := lengths[done]
			distance[i] += pool * min(1, (at-l.start)/(l.end-l.start))
			speed[i], cadence[i], moving[i] = pool/l.seconds, l.cadence, 1
		}
	}
	distance[0] = 0
}
