package figure

import (
	"slices"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Subject is what a figure is of: some steps of a recording, with that day's thresholds.
type Subject struct {
	*activity.Recording // its Set is nil if only the totals are at hand
	Profile             *profile.Profile
	Style               units.Style // for the figures that are a [Def.Difference]
	// UsualLoad, if set, returns the athlete's load per hour in this sport at that time.
	UsualLoad func() float64

	// Steps are unbroken runs of samples; see [streams.Span].
	Steps []streams.Span
	// Samples are those for extremes. A condition can select other samples than steps.
	Samples []streams.Span
	// Selection is how a query's condition counts time.
	Selection Selection

	stated   *activity.Activity // the source's figures, if this is a whole activity or lap
	share    *streams.Share     // the exact marks, if this is a half, a quarter or a pass over a road
	exertion *Exertion          // of the whole activity, if that is at hand and its samples are not
	laps     func() map[streams.Span]*activity.Activity
}

// A Selection is how time is counted for the steps that a condition selects.
// The zero Selection counts the time that means cover.
type Selection struct {
	Clock       []float64 // the seconds so far at each sample
	Whole       float64   // the seconds of the range that the steps were selected from
	SkipsPauses bool      // nothing is known of a pause, so it is no part of the elapsed time
}

// Whole returns the subject that is all of a recording. The profile may be nil.
func Whole(rec *activity.Recording, p *profile.Profile, style units.Style) Subject {
	if p == nil {
		p = (&profile.Athlete{}).On(time.Time{}, rec.Activity)
	}
	s := Subject{Recording: rec, Profile: p, Style: style, stated: rec.Activity}
	if rec.Set != nil {
		s.Steps = []streams.Span{rec.Set.All()}
		s.Samples = s.Steps
		s.laps = sync.OnceValue(func() map[streams.Span]*activity.Activity { return statedLaps(rec) })
	}
	return s
}

// Totals returns the subject of which only a source's figures are at hand, as in a listing.
func Totals(a *activity.Activity) Subject {
	return Whole(&activity.Recording{Activity: a}, nil, units.Style{})
}

// Lap returns what a source says of one lap of a, as an activity of its own. Its
// speed is its distance over its time: a source's own is rounded too far for a pace.
// An only lap that lasts as long as the activity is the activity.
func Lap(a *activity.Activity, lap activity.Figures) *activity.Activity {
	if len(a.Laps) == 1 && lap.Time().Float() >= nearlyAll*a.Time().Float() {
		return a
	}
	if lap.Distance.Or(0) > 0 && lap.Time().Or(0) > 0 {
		lap.AverageSpeed = activity.Some(lap.Distance.Float() / lap.Time().Float())
	}
	return &activity.Activity{Figures: lap, Sport: a.Sport, Trainer: a.Trainer, EstimatedPower: a.EstimatedPower}
}

// nearlyAll is the share of an activity's time from which a lap counts as all of it.
const nearlyAll = 0.99

func statedLaps(rec *activity.Recording) map[streams.Span]*activity.Activity {
	parts, _ := laps.Recorded(rec)
	stated := make(map[streams.Span]*activity.Activity, len(parts))
	for _, part := range parts {
		if part.Partial {
			continue
		}
		own := rec.Activity.Laps[part.Number-1].Figures
		own.MovingTime, own.Distance = activity.Some(part.Time), activity.Some(part.Distance)
		stated[part.Span] = Lap(rec.Activity, own)
	}
	return stated
}

// Over returns the subject for other spans of the same recording.
func (s Subject) Over(spans ...streams.Span) Subject {
	if s.share != nil && slices.Equal(spans, s.Steps) {
		return s
	}
	s.Steps, s.Samples, s.stated, s.share = spans, spans, nil, nil
	switch {
	case len(spans) != 1:
	case spans[0] == s.Set.All():
		s.stated = s.Activity
	default:
		s.stated = s.laps()[spans[0]]
	}
	return s
}

// OverShare returns the subject for a part, such as a half, whose time and distance
// are those between exact marks.
func (s Subject) OverShare(share streams.Share) Subject {
	s = s.Over(share.Span).AsSampled()
	s.share = &share
	return s
}

// AsSampled returns the subject without the source's own figures.
func (s Subject) AsSampled() Subject {
	s.stated = nil
	return s
}

// IsLap reports whether the subject is one whole lap, with the source's own figures.
func (s Subject) IsLap() bool { return s.stated != nil && s.stated != s.Activity }

// Get returns a figure that takes nothing.
func (s Subject) Get(d *Def) Value { return s.Measure(d, Args{}) }

// Of returns a figure of a stream.
func (s Subject) Of(d *Def, k streams.Key) Value { return s.Measure(d, Args{Stream: k}) }

// Measure returns a figure. Where the source states it, that is the value,
// unless the samples show that there can be none.
func (s Subject) Measure(d *Def, args Args) Value {
	args = args.In(s.Set)
	recalled := d.Rests == OnActivity || d.Rests == OnExertion && s.exertion != nil
	v := none(analysis.NoReadings)
	lacking := !recalled
	if s.Set != nil {
		v.Reason = s.lacks(d, args)
		lacking = v.Reason != analysis.Supported
	}
	if !lacking {
		v = d.Measure(s, args)
	}
	if d.Stated != nil && s.stated != nil && (v.Known() || lacking) {
		if own := d.Stated(s.stated, args); own.Known() {
			v.V = own.Float()
			v.Reason = analysis.Supported
		}
	}
	ofPower := slices.Contains(d.Needs, streams.Power) || s.fromPower(args.Stream) || s.fromPower(args.Other)
	if ofPower && s.Activity.EstimatedPower && v.Known() {
		v.warn(Estimated, 0)
	}
	s.passDoubts(d, args, &v)
	return v
}

// lacks returns which stream the recording lacks for a figure, if any.
func (s Subject) lacks(d *Def, args Args) analysis.Reason {
	for _, k := range d.Needs {
		if !s.Set.Has(k) {
			return analysis.Lacking(k)
		}
	}
	meanSpeed := args.Stream == streams.Speed && (d.Takes == AWindow || d.Name == "avg")
	fromDistance := meanSpeed && s.Set.Has(streams.Distance)
	if d.Takes != Nothing && !s.Set.Has(args.Stream) && !fromDistance {
		return analysis.Lacking(args.Stream)
	}
	return analysis.Supported
}
