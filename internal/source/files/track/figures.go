package track

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Positive returns v as a figure that is absent unless above zero, since devices
// write 0 for a sensor that they do not have.
func Positive(v float64) activity.Number { return activity.Some(v).Positive() }

// Fill gives n the value of from if it has none.
func Fill(n *activity.Number, from activity.Number) {
	if !n.Known() {
		*n = from
	}
}

// FillFigures gives f those figures of from that it lacks.
func FillFigures(f *activity.Figures, from activity.Figures) {
	Fill(&f.Distance, from.Distance)
	Fill(&f.ElapsedTime, from.ElapsedTime)
	Fill(&f.MovingTime, from.MovingTime)
	Fill(&f.ElevationGain, from.ElevationGain)
	Fill(&f.AverageSpeed, from.AverageSpeed)
	Fill(&f.MaxSpeed, from.MaxSpeed)
	Fill(&f.AverageHeartRate, from.AverageHeartRate)
	Fill(&f.MaxHeartRate, from.MaxHeartRate)
	Fill(&f.AverageCadence, from.AverageCadence)
	Fill(&f.AveragePower, from.AveragePower)
	Fill(&f.MaxPower, from.MaxPower)
}

// complete computes from the samples the figures that the file does not state.
func complete(a *activity.Activity, set *streams.Set, timerTime activity.Number) {
	// Timer time is what the athlete saw on the device, and passes for moving
	// time unless the samples show standing about with the timer running.
	const standing = 0.02
	totals := set.Totals(set.All())
	unstated := !a.Distance.Known() && !a.MovingTime.Known() && !timerTime.Known()
	if !a.MovingTime.Known() && set.Gait() != units.Other && totals.Moving < (1-standing)*totals.Recorded {
		// The file's distance includes laps without samples, so its time must too.
		unsampled := timerTime.Float() - totals.Recorded
		if !(unsampled > standing*totals.Recorded && a.Distance.Float() > (1+standing)*totals.Distance) {
			unsampled = 0
		}
		a.MovingTime, a.AverageSpeed = Positive(totals.Moving+unsampled), activity.Number{}
	}
	if unstated && set.Basis() == "moving time" {
		Fill(&a.AverageSpeed, Positive(set.Mean(streams.Speed, set.All()).Value)) // without the way across pauses
	}
	Fill(&a.MovingTime, timerTime)
	if timerTime.Float() > (1+standing)*totals.Elapsed {
		Fill(&a.ElapsedTime, timerTime)
	}
	if set.Gait() == units.Other {
		Fill(&a.MovingTime, Positive(totals.Recorded))
	}
	dropSpikedPower(a, set)
	measure(&a.Figures, set, set.All())
	for i := range a.Laps {
		measureLap(&a.Laps[i], set)
	}
	if !a.AveragePower.Known() && !set.Has(streams.Power) {
		a.Work = activity.Number{} // without a meter, it is what a device made of a stray signal
	}
	if !a.Work.Known() && set.Has(streams.Time) && a.AveragePower.Known() {
		joules := 0.0
		for i, seconds := range set.Samples(streams.Power, set.All()) {
			joules += seconds * set.At(streams.Power, i)
		}
		a.Work = Positive(joules / 1000)
	}
}

// dropSpikedPower removes those of the device's power figures that impossible
// readings went into, so that they are computed without them.
func dropSpikedPower(a *activity.Activity, set *streams.Set) {
	possible := func(f streams.Fault) bool { return f.Kind != streams.Impossible }
	spikes := slices.DeleteFunc(slices.Clone(set.Faults(streams.Power)), possible)
	if len(spikes) == 0 {
		return
	}
	a.AveragePower, a.WeightedPower, a.Work = activity.Number{}, activity.Number{}, activity.Number{}
	for i, lap := range a.Laps {
		next := sort.Search(len(spikes), func(j int) bool { return spikes[j].Span.Last >= lap.Span.First })
		if next < len(spikes) && spikes[next].Span.First <= lap.Span.Last {
			a.Laps[i].AveragePower = activity.Number{}
		}
	}
	worst := slices.MaxFunc(spikes, func(x, y streams.Fault) int { return cmp.Compare(x.Worst, y.Worst) }).Worst
	a.Warnings = append(slices.Clip(a.Warnings), fmt.Sprintf(
		"The power meter recorded impossible readings, up to %s W. "+
			"Figures computed here leave them out; the device's and Strava's may not.",
		units.Count(int(min(worst, 1e9)))))
}

// measureLap fills in the figures of a lap. A rest has no speed: what its samples
// show at either end belongs to the neighbouring laps.
func measureLap(lap *activity.Lap, set *streams.Set) {
	const stir = 2 // m
	if !set.Has(streams.Time) {
		return
	}
	stated := lap.Figures
	measure(&lap.Figures, set, lap.Span)
	if !stated.Distance.Known() && lap.Distance.Or(stir) < stir {
		lap.Distance = activity.Some(0)
		lap.AverageSpeed, lap.MaxSpeed = activity.Number{}, activity.Number{}
		lap.AverageCadence = stated.AverageCadence
	}
}

// measure fills in the figures of a span.
func measure(f *activity.Figures, set *streams.Set, sp streams.Span) {
	mean := func(n *activity.Number, k streams.Key) {
		if !n.Known() && set.Has(k) {
			*n = Positive(set.Mean(k, sp).Value)
		}
	}
	peak := func(n *activity.Number, k streams.Key) {
		if n.Or(math.Inf(1)) > k.Info(set.Gait()).Max {
			*n = Positive(set.Peak(k, sp))
		}
	}
	totals := set.Totals(sp)
	Fill(&f.Distance, activity.Some(totals.Distance))
	Fill(&f.ElapsedTime, activity.Some(totals.Elapsed))
	Fill(&f.MovingTime, activity.Some(totals.Moving))
	Fill(&f.AverageSpeed, Positive(f.Distance.Float()/f.MovingTime.Float()))
	if !f.ElevationGain.Known() && set.Has(streams.Distance) && set.Gait() != units.Swimming {
		gain, _ := set.Climbing(sp)
		f.ElevationGain = activity.Some(gain)
	}
	mean(&f.AverageHeartRate, streams.HeartRate)
	// Devices differ on whether zeros count in a cadence. Strava leaves them out.
	if set.Has(streams.Cadence) {
		f.AverageCadence = activity.Number{}
	}
	mean(&f.AverageCadence, streams.Cadence)
	mean(&f.AveragePower, streams.Power)
	peak(&f.MaxSpeed, streams.Speed)
	peak(&f.MaxHeartRate, streams.HeartRate)
	peak(&f.MaxPower, streams.Power)
}
