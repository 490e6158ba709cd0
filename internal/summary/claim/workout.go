package claim

import (
	"slices"
	"sync"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Family is a kind of [Part]. Its value is what one of them is called.
type Family string

// The families.
const (
	All       Family = "all"
	Half      Family = "half"
	Rep       Family = "rep"
	Climb     Family = "climb"
	WarmUp    Family = "warm-up"
	CoolDown  Family = "cool-down"
	Quarter   Family = "quarter"
	Rest      Family = "rest"
	Pause     Family = "pause"
	Lap       Family = "lap"
	Kilometre Family = "km"
	Mile      Family = "mile"
	Split     Family = "split"

	unnamed Family = "span"   // between two times or distances
	moment  Family = "moment" // the few samples around one time
)

// Families lists the families that a workout can have, the most telling first.
var Families = []Family{All, Half, Rep, Climb, WarmUp, CoolDown, Quarter, Rest, Pause, Lap, Kilometre, Mile, Split}

// A Part is a span with a name, such as "rep 2".
type Part struct {
	Family Family
	Number int // 0 where there can be only one
	Span   streams.Span

	share *streams.Share // the exact marks of a half or a quarter
}

// A Workout is a range of a recording with its named parts. It is safe for concurrent use.
type Workout struct {
	figure.Subject
	Span streams.Span
	// Keys are the chosen streams that have a level.
	Keys []streams.Key

	parts  map[Family][]Part
	pauses []analysis.Pause

	mu        sync.Mutex
	described map[streams.Key]features.Stream
}

// snapSamples is how far bounds may be from those of a part and still be the same.
const snapSamples = 2

// NewWorkout finds the parts of a span. Claims are worded in the given style.
func NewWorkout(rec *activity.Recording, span streams.Span, keys []streams.Key, style units.Style) *Workout {
	w := &Workout{
		Subject:   figure.Whole(rec, nil, style).Over(span),
		Span:      span,
		parts:     map[Family][]Part{All: {{Family: All, Span: span}}},
		described: map[streams.Key]features.Stream{},
	}
	for _, k := range keys {
		if rec.Set.Has(k) && w.Info(k).Measured {
			w.Keys = append(w.Keys, k)
		}
	}
	w.findSplits(laps.Split{})
	w.findShares(Half, 2)
	w.findShares(Quarter, 4)
	found := analysis.Read(rec, span)
	// Hard intervals that are unlike each other and far apart do not count as reps.
	if found.Session.IsSet() || len(found.Session.Groups) == 1 {
		w.addReps(found.Session)
	}
	w.pauses = found.Pauses
	for _, pause := range w.pauses {
		w.add(Pause, pause.Span)
	}
	for _, climb := range found.Climbs {
		w.add(Climb, climb.Span)
	}
	return w
}

// Parts returns the parts of a family, in order.
func (w *Workout) Parts(family Family) []Part { return w.parts[family] }

// Info describes a stream.
func (w *Workout) Info(k streams.Key) streams.Info {
	if k.Own() {
		return w.Set.Info(k)
	}
	return k.Info(w.Style.Gait)
}

// Output returns the stream by which the effort is judged: a meter's power, or the pace or speed.
func (w *Workout) Output() streams.Key {
	if w.Set.Has(streams.Power) && !w.Activity.EstimatedPower && w.Style.Motion() != units.Pace {
		return streams.Power
	}
	return streams.Speed
}

// add gives a span the next number of its family.
func (w *Workout) add(family Family, span streams.Span) {
	part := Part{Family: family, Number: len(w.parts[family]) + 1, Span: span}
	if family == WarmUp || family == CoolDown {
		part.Number = 0
	}
	w.parts[family] = append(w.parts[family], part)
}

// AddSplits adds the kilometres and the miles, which a question may name even
// where laps divide the workout. Call it before the workout is shared.
func (w *Workout) AddSplits() {
	w.findSplits(laps.Split{Method: laps.ByDistance, Length: units.Kilometre})
	w.findSplits(laps.Split{Method: laps.ByDistance, Length: units.Mile})
}

// findSplits finds the parts of a split. The zero split gives the laps, or what stands in for them.
func (w *Workout) findSplits(split laps.Split) {
	division, err := laps.Cut(w.Recording, w.Span, split, w.Style.System)
	if err != nil {
		return
	}
	family := Split
	switch division.Split {
	case laps.Split{Method: laps.ByLap}:
		family = Lap
	case laps.Split{Method: laps.ByDistance, Length: units.Kilometre}:
		family = Kilometre
	case laps.Split{Method: laps.ByDistance, Length: units.Mile}:
		family = Mile
	}
	if len(w.parts[family]) > 0 {
		return
	}
	for _, part := range division.Parts {
		if !part.Partial && part.Span.Len() > 1 {
			w.parts[family] = append(w.parts[family], Part{Family: family, Number: part.Number, Span: part.Span})
		}
	}
}

// findShares cuts the range into n parts of equal distance, as pacing does, or else of equal samples.
func (w *Workout) findShares(family Family, n int) {
	steps := w.Span.Len() - 1
	if steps < 2*n {
		return
	}
	shares := w.Set.Shares(w.Span, n)
	empty := func(s streams.Share) bool { return s.Span.Len() < 2 }
	byDistance := len(shares) == n && !slices.ContainsFunc(shares, empty)
	for i := range n {
		if byDistance {
			w.add(family, shares[i].Span)
			w.parts[family][i].share = &shares[i]
		} else {
			w.add(family, streams.Span{First: w.Span.First + i*steps/n, Last: w.Span.First + (i+1)*steps/n})
		}
	}
}

// addReps adds the reps, and what lies before, between and after them.
func (w *Workout) addReps(session analysis.Session) {
	for _, rep := range session.Reps() {
		w.add(Rep, rep.Span)
	}
	reps := w.parts[Rep]
	if len(reps) == 0 {
		return
	}
	between := func(family Family, first, last int) {
		if last-first > snapSamples {
			w.add(family, w.snapped(streams.Span{First: first, Last: last}).Span)
		}
	}
	if w.Span.First == 0 {
		between(WarmUp, 0, reps[0].Span.First)
	}
	for i := 1; i < len(reps); i++ {
		between(Rest, reps[i-1].Span.Last, reps[i].Span.First)
	}
	if w.Span.Last == w.Set.All().Last {
		between(CoolDown, reps[len(reps)-1].Span.Last, w.Span.Last)
	}
}

func (w *Workout) seconds(sp streams.Span) float64 {
	return w.Set.At(streams.Time, sp.Last) - w.Set.At(streams.Time, sp.First)
}

// snapped returns the part that has about the bounds of a span, or else an unnamed one.
func (w *Workout) snapped(span streams.Span) Part {
	near := func(a, b int) bool { return max(a-b, b-a) <= min(snapSamples, span.Len()/20) }
	for _, family := range Families {
		for _, part := range w.parts[family] {
			if near(part.Span.First, span.First) && near(part.Span.Last, span.Last) {
				return part
			}
		}
	}
	return Part{Family: unnamed, Span: span}
}

// describe returns the spikes, steps and faults of a stream.
func (w *Workout) describe(k streams.Key) features.Stream {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, ok := w.described[k]; !ok {
		for _, stream := range features.New(w.Set, []streams.Key{k}, w.Span, laps.Division{}).Streams {
			w.described[k] = stream
		}
	}
	return w.described[k]
}
