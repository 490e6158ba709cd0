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
	"github.com/mcp-strava/mcp-strava/streams"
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
}

// A Period is a stretch of time, in Unix seconds.
type Period struct{ From, To float64 }

// Seconds returns t in Unix seconds, the unit of a track's Time column.
func Seconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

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

// Recording derives what the file lacks and returns the result, which takes the
// track's samples over. Its Set is nil if the file has totals but no samples.
func (t *Track) Recording() (*activity.Recording, error) {
	t.dropStrayTimes()
	a := t.Activity
	gait := a.Sport.Gait()
	t.tidy(gait)
	t.deriveDistance(gait)
	t.mergeRepeats()
	timer := t.timer()
	t.placeLaps(&a)

	if clock := t.Column(streams.Time); clock != nil {
		origin := clock[slices.IndexFunc(clock, known)]
		for i := range clock {
			clock[i] = math.Round((clock[i]-origin)*1000) / 1000
		}
	}
	t.deriveMotion(gait, timer)
	set, err := streams.New(t.data(gait, timer))
	if err != nil && !errors.Is(err, streams.ErrEmpty) {
		return nil, err
	}
	t.complete(&a, set)
	return &activity.Recording{Activity: &a, Set: set}, nil
}

// dropStrayTimes folds into their neighbours the samples that are years off, as
// those before a watch has set its clock are.
func (t *Track) dropStrayTimes() {
	const farthest = 365 * 24 * 3600
	clock := t.Column(streams.Time)
	if len(clock) < 3 {
		return
	}
	stray := func(at float64) bool { return math.Abs(at-clock[len(clock)/2]) > farthest }
	if !slices.ContainsFunc(clock, stray) {
		return
	}
	last := clock[slices.IndexFunc(clock, func(at float64) bool { return known(at) && !stray(at) })]
	if a := &t.Activity; !a.Start.IsZero() && stray(Seconds(a.Start)-t.Shift) {
		a.Start, a.ElapsedTime = time.UnixMilli(int64(1000*(last+t.Shift))).In(a.Start.Location()), activity.Number{}
	}
	for i, at := range clock {
		if known(at) && !stray(at) {
			last = at
		}
		clock[i] = last
	}
	t.Warn("Some samples are dated more than a year from the rest, and are left out.")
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
