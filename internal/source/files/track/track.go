// Package track turns what a file reader found into a recording. Readers only
// copy; whatever a format leaves out (distance, speed, grade, pauses, totals) is
// derived here, so that it comes out the same from every format.
package track

import (
	"errors"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/clean"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// ErrNoActivity marks a sound file that holds something other than an activity,
// such as a device's settings or a planned course.
var ErrNoActivity = errors.New("it holds no activity")

// MaxLaps is the most laps that a file may have.
const MaxLaps = 50_000

// A Track is one activity as its file has it.
type Track struct {
	// Activity holds the file's own figures, and laps without their Span. A Start
	// in [time.UTC] means that the file names no zone.
	Activity activity.Activity
	Samples

	// TimerTime is the seconds that the device's timer ran, if the file says.
	TimerTime activity.Number
	// Pauses are the periods, in order, in which the timer was stopped.
	Pauses []Period
	// Timed reports that the file records its pauses, even if it had none.
	Timed bool
	// Breaks are the samples, in order, before which the file breaks the track.
	Breaks []int
	// Shift is the seconds by which the samples' clock is behind the calendar.
	Shift float64
	// Listed, if set, is the activity as the athlete keeps it on Strava; see [clean.Options].
	Listed *activity.Activity

	id string // see [Track.KeepID]
}

// A Period is a stretch of time, in Unix seconds.
type Period struct{ From, To float64 }

// Seconds returns t in Unix seconds, the unit of a track's Time column.
func Seconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// Break notes that the file breaks the track before the next sample.
func (t *Track) Break() {
	if t.Len() > 0 && (t.Breaks == nil || t.Breaks[len(t.Breaks)-1] < t.Len()) {
		t.Breaks = append(t.Breaks, t.Len())
	}
}

// Warn adds a sentence to the activity's warnings, once.
func (t *Track) Warn(sentence string) {
	if !slices.Contains(t.Activity.Warnings, sentence) {
		t.Activity.Warnings = append(slices.Clip(t.Activity.Warnings), sentence)
	}
}

// Damage marks the track as coming from a cut-off or damaged file, and says how.
func (t *Track) Damage(sentence string) {
	t.Activity.Damaged = true
	t.Warn(sentence)
}

// Recording derives what the file lacks, cleans the result and returns it. It takes
// the track's samples over. Its Set is nil if the file has totals but no samples.
func (t *Track) Recording() (*activity.Recording, error) {
	gait := t.Activity.Sport.Gait()
	t.tidy(gait)
	reordered := t.order()
	t.deriveDistance(gait)
	t.mergeRepeats()
	timer := t.timer()
	a := t.Activity
	t.placeLaps(&a)

	if clock := t.Column(streams.Time); clock != nil {
		origin := clock[slices.IndexFunc(clock, known)]
		for i := range clock {
			clock[i] = math.Round((clock[i]-origin)*1000) / 1000
		}
	}
	set, err := streams.New(t.data(gait, timer))
	if errors.Is(err, streams.ErrEmpty) {
		Fill(&a.MovingTime, t.TimerTime)
		clean.Refute(&a)
		return &activity.Recording{Activity: &a}, nil
	} else if err != nil {
		return nil, err
	}
	a.Trainer = a.Trainer || t.Listed != nil && t.Listed.Trainer
	options := clean.Options{Derive: true, Reordered: reordered, Listed: t.Listed}
	rec := clean.Recording(&activity.Recording{Activity: &a, Set: set}, options)
	// The timer also ran through whatever cleaning set aside.
	timerTime := t.TimerTime.Float() + rec.Set.Totals(set.All()).Recorded - set.Totals(set.All()).Recorded
	if !set.Has(streams.Time) {
		timerTime = t.TimerTime.Float()
	}
	rec.Activity.Trainer = a.Trainer || onTheSpot(rec.Set)
	complete(rec.Activity, rec.Set, Positive(timerTime))
	return rec, nil
}

// onTheSpot reports whether a recording was made on a machine, though its file
// does not say so: a ride that goes nowhere, or a run without positions or hills.
func onTheSpot(set *streams.Set) bool {
	const drift = 20 // m by which a barometer wanders indoors
	switch {
	case set.Has(streams.LatLng) || set.Aside() != nil:
		return false
	case set.Gait() == units.Cycling:
		return !set.Has(streams.Distance)
	}
	lowest, highest := set.Extremes(streams.Altitude, set.All())
	hilly := lowest >= 0 && set.At(streams.Altitude, highest)-set.At(streams.Altitude, lowest) > drift
	return set.Gait() == units.OnFoot && set.Has(streams.Distance) && !hilly
}

// order sorts the samples by time, drops repeats and closes the clock's jumps. It
// reports whether the file's own totals may count them.
func (t *Track) order() bool {
	order := clean.OrderOf(t.data(units.Other, nil))
	if order == nil {
		return false
	}
	for k := range t.columns {
		t.columns[k] = order.Column(t.Column(streams.Key(k)))
	}
	t.n, t.columns[streams.Time] = order.Len(), order.Clock()
	for i, old := range t.Breaks {
		t.Breaks[i] = order.Row(old)
	}
	slices.Sort(t.Breaks)
	for _, note := range order.Notes {
		t.Warn(note)
	}
	t.retime(order)
	return order.Matters
}

// retime moves the start, the laps and the pauses to the samples' new clock.
func (t *Track) retime(order *clean.Order) {
	const sameStart = 60 // s
	a, clock := &t.Activity, t.Column(streams.Time)
	first, last := clock[slices.IndexFunc(clock, known)], math.Inf(-1)
	for _, at := range clock {
		if known(at) {
			last = at
		}
	}
	moment := func(at float64) time.Time { return time.UnixMilli(int64(1000 * (at + t.Shift))).In(a.Start.Location()) }
	if !a.Start.IsZero() && math.Abs(Seconds(a.Start)-t.Shift-first) > sameStart {
		a.Start = moment(first)
	}
	if t.TimerTime.Float() > last-first+sameStart { // it counts repeats, or the jump
		t.TimerTime = activity.Number{}
	}
	if !order.Jumped() {
		return
	}
	a.Laps = slices.Clone(a.Laps)
	for i, lap := range a.Laps {
		if !lap.Start.IsZero() {
			at := Seconds(lap.Start) - t.Shift
			a.Laps[i].Start = moment(at + order.Shift(at))
		}
	}
	var pauses []Period
	for _, p := range t.Pauses {
		p = Period{From: p.From + order.Shift(p.From), To: p.To + order.Shift(p.To)}
		// After the clock was set back, the timer's events cannot be told apart.
		if !order.SetBack && p.From < p.To && (pauses == nil || p.From >= pauses[len(pauses)-1].To) {
			pauses = append(pauses, p)
		}
	}
	t.Pauses = pauses
}

// placeLaps gives each lap the samples from the one nearest its start to the
// one nearest the next lap's start.
func (t *Track) placeLaps(a *activity.Activity) {
	clock := t.Column(streams.Time)
	a.Laps = slices.DeleteFunc(slices.Clone(a.Laps), func(lap activity.Lap) bool { return lap.Start.IsZero() })
	slices.SortStableFunc(a.Laps, func(x, y activity.Lap) int { return x.Start.Compare(y.Start) })
	if clock == nil {
		return
	}
	for i := range a.Laps {
		a.Laps[i].Span.Last = len(clock) - 1
		if i == 0 {
			continue
		}
		start := Seconds(a.Laps[i].Start) - t.Shift
		first := min(sort.SearchFloat64s(clock, start), len(clock)-1)
		if first > 0 && start-clock[first-1] < clock[first]-start {
			first--
		}
		first = max(first, a.Laps[i-1].Span.First)
		a.Laps[i].Span.First, a.Laps[i-1].Span.Last = first, first
	}
}

func known(v float64) bool { return !math.IsNaN(v) }
