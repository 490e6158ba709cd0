package logbook

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Record is an activity's best effort of one duration or distance.
type Record struct {
	Seconds  float64
	Distance float64 // m; 0 for a record of power
	Watts    float64 // 0 for a record of time
	Start    float64 // on the activity's time axis
	Activity *activity.Activity
	Basis    Basis
}

// A Basis is what an effort is known from.
type Basis uint8

// The bases.
const (
	Sampled  Basis = iota // the recording
	Totals                // the totals of an activity whose samples are not at hand
	ByHand                // the totals of an activity that was typed in
	Official              // the athlete's correction
)

// An Event is what records are kept for: one of the [Durations], or one of the [Distances].
type Event struct{ Seconds, Metres float64 }

// Event returns what the effort is one of.
func (r Record) Event() Event {
	if r.Distance > 0 {
		return Event{Metres: r.Distance}
	}
	return Event{Seconds: r.Seconds}
}

// level returns the effort's power or speed.
func (r Record) level() float64 {
	if r.Distance > 0 {
		return r.Distance / r.Seconds
	}
	return r.Watts
}

// ErrOtherEvent is returned with a duration or a distance that no records are kept for.
var ErrOtherEvent = errors.New("no records are kept for that")

// sameDistance is the share by which a distance may be off when it is rounded, as 21.1 km or 3.1 mi are.
const sameDistance = 0.003

// ParseEvent reads a distance or a duration, such as 5km, half marathon or 20min.
func ParseEvent(text string) (Event, error) {
	if metres, err := profile.ParseDistance(text); err == nil && metres > 0 {
		for _, kept := range Distances {
			if math.Abs(metres/kept-1) <= sameDistance {
				return Event{Metres: kept}, nil
			}
		}
		return Event{Metres: metres}, ErrOtherEvent
	}
	seconds, err := units.ParseTime(text)
	bare := strings.Trim(text, " .0123456789") == ""
	switch {
	case err != nil || bare || seconds <= 0:
		return Event{}, errors.New("effort is a distance or a duration with its unit, " +
			"such as 5km, mile, marathon or 20min")
	case !slices.Contains(Durations[:], seconds):
		return Event{Seconds: seconds}, ErrOtherEvent
	}
	return Event{Seconds: seconds}, nil
}

// Impossible reports whether an activity's average speed is one that nobody reaches in its sport.
func Impossible(a *activity.Activity) bool {
	// In m/s: beyond any race on the road, and beyond a racing eight.
	const fastestRide, fastestRow = 25, 7.5
	speed := a.Speed().Or(0)
	gait := a.Sport.Gait()
	speed = max(speed, activity.Some(a.Distance.Float()/a.Time().Float()).Or(0))
	switch {
	case a.Distance.Or(0) <= 0:
		return false
	case gait == units.Cycling:
		return speed > fastestRide
	case gait == units.Rowing:
		return speed > fastestRow
	}
	return !analysis.Humanly(gait, a.Distance.Float(), speed)
}

// bests calls yield with each of the entry's efforts that can be a record.
func (e *Entry) bests(yield func(Record)) {
	if e.Standing.NoRecords {
		return
	}
	whole, hasWhole := e.whole()
	if hasWhole && whole.atUsualDistance() {
		yield(whole)
	}
	d := e.Digest
	if d == nil {
		return
	}
	for i, best := range d.Power {
		if best.Value > 0 && !d.Spiky && !e.EstimatedPower {
			yield(Record{Seconds: Durations[i], Watts: best.Value, Start: best.Start, Activity: e.Activity})
		}
	}
	if !timed(e.Activity) || e.Doubted.Distance || e.Standing.Mismeasured {
		return
	}
	for i, best := range d.Times {
		// An official result takes the place of what the GPS made of the same race.
		replaced := hasWhole && (nearly(whole.Distance, Distances[i]) || Distances[i] > e.Distance.Or(0))
		if best.Value > 0 && !replaced {
			yield(Record{Seconds: best.Value, Distance: Distances[i], Start: best.Start, Activity: e.Activity})
		}
	}
}

// nearly reports whether a course that was measured as so many metres may be a race of a usual distance.
func nearly(metres, usual float64) bool {
	const shortest, longest = 0.99, 1.03
	return metres >= shortest*usual && metres <= longest*usual
}

// whole returns all of an activity as one effort, if the athlete gave its result
// or no samples say more. A distance that is nearly a usual one is made that.
func (e *Entry) whole() (Record, bool) {
	official := e.Standing.OfficialDistance.Known() || e.Standing.OfficialTime.Known()
	r := Record{
		Activity: e.Activity,
		Distance: e.Standing.OfficialDistance.Or(e.Distance.Or(0)),
		Seconds:  e.Standing.OfficialTime.Or(max(e.ElapsedTime.Or(0), e.MovingTime.Or(0))),
	}
	switch {
	case official:
		r.Basis = Official
	case e.Doubted.Distance, e.Digest != nil && e.Digest.Times != [len(Distances)]Best{}:
		return r, false
	case e.Manual:
		r.Basis = ByHand
		r.Seconds = e.Time().Or(0)
	default:
		r.Basis = Totals
	}
	result := activity.Activity{Sport: e.Sport}
	result.Distance, result.MovingTime = activity.Some(r.Distance), activity.Some(r.Seconds)
	// A race on an indoor track has no positions, as a treadmill has none.
	onGround := timed(e.Activity) || official && e.Race
	if !onGround || r.Distance <= 0 || r.Seconds <= 0 || Impossible(&result) {
		return r, false
	}
	for _, usual := range Distances {
		if !Raced(e.Sport.Gait(), usual) || !nearly(r.Distance, usual) {
			continue
		}
		// An official time is for the race's distance, whatever the GPS made of it.
		nominal := official && !e.Standing.OfficialDistance.Known()
		if !nominal && math.Abs(r.Distance/usual-1) > sameDistance {
			r.Seconds *= usual / r.Distance
		}
		r.Distance = usual
		break
	}
	return r, true
}

func (r Record) atUsualDistance() bool {
	return slices.Contains(Distances[:], r.Distance) && Raced(r.Activity.Sport.Gait(), r.Distance)
}

// A Ranking is the efforts of one event, each activity's best, the best first. Of equals, the earlier is first.
type Ranking []Record

// rankings returns the ranking of each event among some entries, which are newest first.
func rankings(entries []Entry) map[Event]Ranking {
	all := map[Event]Ranking{}
	for i := range slices.Backward(entries) {
		entries[i].bests(func(r Record) { all[r.Event()] = append(all[r.Event()], r) })
	}
	for _, ranking := range all {
		slices.SortStableFunc(ranking, func(a, b Record) int { return cmp.Compare(b.level(), a.level()) })
	}
	return all
}

// Progress returns the efforts that were the record when they were made, the newest first.
func (r Ranking) Progress() (fell []Record) {
	for _, effort := range r {
		start := effort.Activity.Start
		if !start.IsZero() && (fell == nil || start.Before(fell[len(fell)-1].Activity.Start)) {
			fell = append(fell, effort)
		}
	}
	return fell
}

// Lead returns by what share the best effort's power or speed exceeds that of the
// next, if that is reason to doubt it, and otherwise 0.
func (r Ranking) Lead() float64 {
	const (
		enough = 6 // efforts, to know what is usual
		// A race is this much faster than training. A descent, and even more a sprint, can stand out further.
		usualLead, wideLead, sprintLead = 0.25, 0.6, 1.5
		sprint                          = 120 // s
	)
	if len(r) < enough || r[0].Basis == Official || r[0].Activity.Race {
		return 0
	}
	best, most := r[0], usualLead
	switch {
	case best.Seconds <= sprint && best.Distance == 0:
		most = sprintLead
	case best.Seconds <= sprint, best.Distance > 0 && best.Activity.Sport.Gait() == units.Cycling:
		most = wideLead
	}
	lead := best.level()/r[1].level() - 1
	if lead <= most {
		return 0
	}
	return lead
}
