package fitfile

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/streams"
)

// unfinished is the seconds of samples after the last lap or session of a
// cut-off file from which they count as one more.
const unfinished = 30

// rounding is the seconds by which two times in a file can differ and mean one moment.
const rounding = 2

// tracks cuts the file into its sessions.
func (f *file) tracks(cut bool) []*track.Track {
	f.swimGrid()
	f.beats.apply(&f.samples)
	clock := f.samples.Column(streams.Time)
	sessions := f.legs(clock, cut)
	f.laps = inOrder(f.laps)
	pauses := f.pauses(sessions)

	tracks := make([]*track.Track, len(sessions))
	next := 0 // the first sample that no leg has taken
	for i, s := range sessions {
		t := &track.Track{Activity: s.Activity, TimerTime: s.timer, Pauses: pauses, Timed: len(f.timer) > 0}
		period := track.Period{From: math.Inf(-1), To: math.Inf(1)}
		if i > 0 {
			period.From = s.start
		}
		if i+1 < len(sessions) {
			period.To = sessions[i+1].start
		}
		t.Samples = f.samples
		if len(sessions) > 1 {
			next = f.cutLeg(t, next, period)
		}
		f.describeLeg(t, s, period, cut && i+1 == len(sessions))
		swimLengths(t, f.lengths, period, s.pool)
		f.declared.settle(t)
		tracks[i] = t
	}
	return tracks
}

// legs returns the sessions in order, with one made up for samples that the
// device never got to sum up.
func (f *file) legs(clock []float64, cut bool) []summary {
	sessions := slices.CompactFunc(inOrder(f.sessions), func(a, b summary) bool { return a.start == b.start })
	open := summary{index: -1, Activity: activity.Activity{Sport: f.sport, Trainer: f.indoors}}
	if n := len(f.laps); n > 0 && len(sessions) == 0 {
		open.Sport = cmp.Or(open.Sport, f.laps[n-1].Sport)
	}
	if open.Sport == "" && strings.HasPrefix(f.device, "Garmin Edge") { // older ones name the sport only at the end
		open.Sport = activity.Ride
	}
	switch n := len(sessions); {
	case len(clock) == 0:
		return sessions
	case n == 0:
		open.start = clock[0]
	case cut && clock[len(clock)-1] > sessions[n-1].end()+unfinished && f.running():
		open.start = sessions[n-1].end()
	default:
		return sessions
	}
	return append(sessions, open)
}

func inOrder(all []summary) []summary {
	all = slices.DeleteFunc(all, func(s summary) bool { return math.IsNaN(s.start) })
	slices.SortStableFunc(all, func(a, b summary) int { return cmp.Compare(a.start, b.start) })
	return all
}

// running reports whether the file ends with the timer running.
func (f *file) running() bool {
	return len(f.timer) == 0 || f.timer[len(f.timer)-1].running
}

// pauses returns the periods in which the timer was stopped.
func (f *file) pauses(sessions []summary) []track.Period {
	slices.SortStableFunc(f.timer, func(a, b timerEvent) int { return cmp.Compare(a.at, b.at) })
	var pauses []track.Period
	running := true
	startsTimer := len(f.timer) > 0 && f.timer[0].running
	if startsTimer && len(sessions) > 0 && math.Abs(f.timer[0].at-sessions[0].start) <= rounding {
		pauses = []track.Period{{From: epoch, To: math.Inf(1)}} // some devices record before the start
		running = false
	}
	for _, e := range f.timer {
		switch {
		case running && !e.running:
			pauses = append(pauses, track.Period{From: e.at, To: math.Inf(1)})
		case !running && e.running:
			pauses[len(pauses)-1].To = e.at
		}
		running = e.running
	}
	return pauses
}

// cutLeg gives t the samples of a period, with its distance counted from zero.
// Legs that follow each other at once share the sample between them. It returns
// the first sample left for the next leg.
func (f *file) cutLeg(t *track.Track, next int, period track.Period) int {
	clock := f.samples.Column(streams.Time)
	first, end := next, next
	for end < len(clock) && clock[end] <= period.To {
		end++
	}
	// Chained activities can be days apart: the next one's first sample is not ours.
	if end-first > 1 && clock[end-1] == period.To && clock[end-1]-clock[end-2] > 10*unfinished {
		end--
	}
	shared := first > 0 && first < end && period.From-clock[first-1] <= rounding
	if shared {
		first--
	}
	t.Samples = f.samples.Slice(first, end)
	distance := t.Column(streams.Distance)
	at := slices.IndexFunc(distance, func(v float64) bool { return !math.IsNaN(v) })
	if at < 0 || next == 0 {
		return end
	}
	if shared && at == 0 && len(distance) > 1 && distance[1] < distance[0] {
		distance[0] = 0 // this device starts each leg from zero
	}
	origin := distance[at]
	for i := range distance {
		distance[i] = math.Round((distance[i]-origin)*100) / 100
	}
	return end
}

// describeLeg fills in what the file says outside the session itself.
func (f *file) describeLeg(t *track.Track, s summary, period track.Period, open bool) {
	a := &t.Activity
	a.Device = f.device
	f.describeZones(a, s)

	// A lap can be stamped a second before its session.
	from := func(at float64) int {
		return sort.Search(len(f.laps), func(i int) bool { return f.laps[i].start >= at-1 })
	}
	laps := f.laps[from(period.From):from(period.To)]
	if clock := t.Column(streams.Time); open && len(laps) > 0 && len(clock) > 0 {
		if end := laps[len(laps)-1].end(); clock[len(clock)-1] > end+unfinished && !s.timer.Known() {
			laps = append(slices.Clip(laps), summary{start: end})
		}
	}
	zone, shift, dated := f.calendar(s.start)
	when := func(at float64) time.Time { return time.UnixMilli(int64((at + shift) * 1000)).In(zone) }
	for _, lap := range laps {
		recorded := activity.Lap{Start: when(lap.start), Figures: lap.Figures}
		a.Laps = append(a.Laps, f.workout.describe(recorded, lap.purpose))
	}
	t.Shift = shift
	if dated {
		a.Start = when(s.start)
	} else {
		t.Warn("The device's clock was not set, so the date is unknown.")
	}
}

// calendar returns the zone of the file's times and the seconds to add to them.
// A device without GPS counts from when it was switched on, and gives the local
// time once, at the end.
func (f *file) calendar(start float64) (zone *time.Location, shift float64, dated bool) {
	const quarter, farthest = 900, 14 * 3600
	earliest := epoch + float64(typedef.DateTimeMin)
	offset := f.offset.Float()
	if start < earliest {
		if start+offset >= earliest {
			return time.FixedZone("", 0), offset, true
		}
		return time.UTC, 0, false
	}
	// Many writers repeat UTC as the local time, so 0 says nothing.
	if rounded := math.Round(offset/quarter) * quarter; rounded != 0 && math.Abs(rounded) <= farthest {
		return time.FixedZone("", int(rounded)), 0, true
	}
	return time.UTC, 0, true
}
