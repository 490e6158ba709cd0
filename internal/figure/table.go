// Package figure defines every named figure, once. Tools, charts and queries ask
// for a figure by its row and compute none, so one name never gives two numbers.
//
// To add a figure, add a row to this file and write its function.
package figure

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Takes says what a figure is given besides its subject.
type Takes uint8

// What a figure can take.
const (
	Nothing      Takes = iota
	AStream            // avg(heartrate)
	TwoStreams         // corr(watts, heartrate)
	AShareOfTime       // a stream and a percentage: p95(cadence)
	AWindow            // a stream and a length: best(watts, 5min)
)

// Rests says what a figure is computed from.
type Rests uint8

// What a figure can rest on.
const (
	OnSamples  Rests = iota
	OnExertion       // an [Exertion] and that day's thresholds
	OnActivity       // no samples: only what is known of the activity and its day
)

// Args are what a figure is given; see [Takes].
type Args struct {
	Stream, Other   streams.Key
	Pace            bool // Stream is speed, read as a pace: its minimum is the fastest
	Percent         float64
	Seconds, Metres float64 // one of them is the window
	Own, OtherOwn   Own     // of Stream and Other; see [Args.In]
}

// A Def is one row of the table.
type Def struct {
	Name    string
	Aliases []string
	Meaning string // in a line, for the reference
	Takes   Takes
	Needs   []streams.Key // what a recording must have; the first is the stream that it rests on

	Quantity   units.Quantity // of a figure that takes nothing; the others have that of their stream
	Decimals   int            // of a plain number or a difference
	Signed     bool           // it is shown with its sign
	Difference bool           // it is in the unit that is shown, as seconds are for a pace
	Unitless   bool           // it is a plain number, whatever its stream
	PerHour    bool

	// OfSamples marks a figure of single samples, rather than of the steps between them.
	OfSamples bool
	// Combine is how the figures of several activities make one.
	Combine Combine
	Rests   Rests
	// Measure computes the figure from the samples.
	Measure func(Subject, Args) Value
	// Stated, if set, returns the source's own figure for a whole activity or lap.
	// The athlete has seen that one, so it is the figure wherever there is one.
	Stated func(*activity.Activity, Args) activity.Number
}

var table []*Def

func define(d Def) *Def {
	table = append(table, &d)
	return &d
}

// All returns every figure.
func All() []*Def { return table }

// Named finds a figure by its name or an alias, or returns nil.
func Named(name string) *Def {
	for _, d := range table {
		if d.Name == name || slices.Contains(d.Aliases, name) {
			return d
		}
	}
	return nil
}

var (
	timed   = []streams.Key{streams.Time}
	powered = []streams.Key{streams.Power, streams.Time}
	pulsed  = []streams.Key{streams.HeartRate, streams.Time}
	paced   = []streams.Key{streams.Distance, streams.Time}
	hilly   = []streams.Key{streams.Altitude}
	climbed = []streams.Key{streams.Altitude, streams.Time}
)

// The figures of a stream.
var (
	Avg = define(Def{
		Name: "avg", Aliases: []string{"mean", "average"}, Takes: AStream,
		Meaning: "the mean, weighted by time; of speed and pace, distance over time",
		Measure: mean, Stated: statedMean, Combine: TimeWeighted,
	})
	Max = define(Def{
		Name: "max", Aliases: []string{"maximum", "highest", "argmax", "slowest"}, Takes: AStream, OfSamples: true,
		Meaning: "the highest reading; of pace, the slowest",
		Measure: highest, Stated: statedHighest, Combine: Highest,
	})
	Min = define(Def{
		Name: "min", Aliases: []string{"minimum", "lowest", "argmin"}, Takes: AStream, OfSamples: true,
		Meaning: "the lowest reading; of pace, the fastest",
		Measure: lowest, Stated: statedLowest, Combine: Lowest,
	})
	Percentile = define(Def{
		Name: "percentile", Aliases: []string{"median", "quantile"}, Takes: AShareOfTime,
		Meaning: "the reading that this share of the time was below, written as p95",
		Measure: percentile, Combine: Pooled,
	})
	SD = define(Def{
		Name: "sd", Aliases: []string{"std", "stdev", "stddev"}, Takes: AStream, Difference: true, Decimals: 1,
		Meaning: "the standard deviation, weighted by time",
		Measure: deviation, Combine: Pooled,
	})
	First = define(Def{
		Name: "first", Aliases: []string{"start"}, Takes: AStream, OfSamples: true,
		Meaning: "the first reading",
		Measure: first, Combine: OneByOne,
	})
	Last = define(Def{
		Name: "last", Aliases: []string{"end", "final"}, Takes: AStream, OfSamples: true,
		Meaning: "the last reading",
		Measure: last, Combine: OneByOne,
	})
	Change = define(Def{
		Name: "change", Aliases: []string{"delta", "diff"}, Takes: AStream, OfSamples: true,
		Difference: true, Signed: true, Decimals: 1,
		Meaning: "the last reading less the first",
		Measure: change, Combine: OneByOne,
	})
	Best = define(Def{
		Name: "best", Aliases: []string{"peak", "fastest", "best_effort"}, Takes: AWindow, Needs: timed,
		Meaning: "the highest mean over a length of elapsed time, or the fastest time over a distance",
		Measure: best, Combine: Highest,
	})
	Corr = define(Def{
		Name: "corr", Aliases: []string{"correlation", "cor"}, Takes: TwoStreams,
		Unitless: true, Signed: true, Decimals: 2,
		Meaning: "Pearson's r of two streams, weighted by time",
		Measure: correlation, Combine: Pooled,
	})
	Trend = define(Def{
		Name: "trend", Aliases: []string{"drift"}, Takes: AStream, Needs: timed, Unitless: true,
		Meaning: "the drift of a stream, tested against its wander",
		Measure: trend, Combine: OneByOne,
	})
)

// The figures of time and ground.
var (
	Duration = define(Def{
		Name: "duration", Aliases: []string{"time", "seconds"}, Needs: timed, Quantity: units.Time,
		Meaning: "the time that means cover: moving time, or in a device's file timer time",
		Measure: duration, Combine: Summed,
	})
	Elapsed = define(Def{
		Name: "elapsed", Aliases: []string{"elapsed_time"}, Needs: timed, Quantity: units.Time,
		Meaning: "the time from start to end, pauses included",
		Measure: elapsed, Stated: statedElapsed, Combine: Summed,
	})
	MovingTime = define(Def{
		Name: "moving_time", Aliases: []string{"moving"}, Needs: timed, Quantity: units.Time,
		Meaning: "the time without pauses or standing still",
		Measure: movingTime, Stated: statedMovingTime, Combine: Summed,
	})
	Stopped = define(Def{
		Name: "stopped", Aliases: []string{"stopped_time", "paused"}, Needs: timed, Quantity: units.Time,
		Meaning: "elapsed less moving time",
		Measure: stopped, Combine: Summed,
	})
	Distance = define(Def{
		Name: "distance", Aliases: []string{"dist", "length"}, Needs: []streams.Key{streams.Distance},
		Quantity: units.Distance,
		Meaning:  "the distance covered",
		Measure:  distance, Stated: statedDistance, Combine: Summed,
	})
	Gain = define(Def{
		Name: "gain", Aliases: []string{"ascent", "climb", "climbing", "elevation_gain", "total_elevation_gain"},
		Needs: hilly, Quantity: units.Elevation,
		Meaning: "every ascent added up",
		Measure: gain, Stated: statedGain, Combine: Summed,
	})
	Loss = define(Def{
		Name: "loss", Aliases: []string{"descent", "elevation_loss"}, Needs: hilly, Quantity: units.Elevation,
		Meaning: "every descent added up",
		Measure: loss, Stated: statedLoss, Combine: Summed,
	})
	Rise = define(Def{
		Name: "rise", Aliases: []string{"net_gain"}, Needs: hilly, Quantity: units.Elevation,
		Meaning: "the altitude at the end less that at the start",
		Measure: rise, Combine: Summed,
	})
	VAM = define(Def{
		Name: "vam", Needs: climbed, Quantity: units.Elevation, PerHour: true,
		Meaning: "rise per hour of moving time",
		Measure: vam, Combine: TimeWeighted,
	})
	GainRate = define(Def{
		Name: "gain_rate", Needs: climbed, Quantity: units.Elevation, PerHour: true,
		Meaning: "gain per hour of duration",
		Measure: gainRate, Combine: TimeWeighted,
	})
	GAP = define(Def{
		Name: "gap", Aliases: []string{"grade_adjusted_pace"}, Needs: paced, Quantity: units.Pace,
		Meaning: "grade-adjusted pace: the mean pace, as it would have been on the flat",
		Measure: gradeAdjusted, Combine: TimeWeighted,
	})
	Fade = define(Def{
		Name: "fade", Needs: paced, Quantity: units.Grade,
		Meaning: "the speed lost from the first half of the distance to the second, without stops",
		Measure: fade, Combine: TimeWeighted,
	})
	Share = define(Def{
		Name: "share", Aliases: []string{"percent", "percentage", "pct", "fraction"}, Quantity: units.Grade,
		Meaning: "the duration as a share of the whole range's",
		Measure: share, Combine: Shared,
	})
	Samples = define(Def{
		Name: "samples", Aliases: []string{"count", "n"}, OfSamples: true,
		Meaning: "the number of samples",
		Measure: samples, Combine: Summed,
	})
	Stretches = define(Def{
		Name: "stretches", Aliases: []string{"times"},
		Meaning: "the number of unbroken runs of samples",
		Measure: stretches, Combine: Summed,
	})
)

// The figures of effort.
var (
	NP = define(Def{
		Name: "np", Aliases: []string{"normalized_power", "normalised_power"}, Needs: powered, Quantity: units.Power,
		Meaning: "normalized power",
		Measure: normalizedPower, Combine: FourthPower,
	})
	Variability = define(Def{
		Name: "variability", Aliases: []string{"vi", "variability_index"}, Needs: powered, Decimals: 2,
		Meaning: "normalized power over the mean power of the same seconds",
		Measure: variability, Combine: TimeWeighted,
	})
	Work = define(Def{
		Name: "work", Aliases: []string{"energy", "kj", "kilojoules"}, Needs: powered, Quantity: units.Energy,
		Meaning: "power added up over time",
		Measure: work, Stated: statedWork, Combine: Summed,
	})
	IF = define(Def{
		Name: "if", Aliases: []string{"intensity", "intensity_factor"}, Needs: powered, Decimals: 2,
		Meaning: "intensity factor: normalized power over that day's FTP",
		Measure: fromExertion(Exertion.intensity), Combine: FourthPower, Rests: OnExertion,
	})
	TSS = define(Def{
		Name: "tss", Needs: powered,
		Meaning: "load by power: 100 for an hour at FTP",
		Measure: fromExertion(Exertion.byPower), Combine: Summed, Rests: OnExertion,
	})
	TRIMP = define(Def{
		Name: "trimp", Needs: pulsed,
		Meaning: "Banister's training impulse, scaled up over gaps in the heart rate",
		Measure: fromExertion(Exertion.trimp), Combine: Summed, Rests: OnExertion,
	})
	HRTSS = define(Def{
		Name: "hrtss", Aliases: []string{"hr_tss"}, Needs: pulsed,
		Meaning: "load by heart rate: TRIMP as 100 for an hour at threshold",
		Measure: fromExertion(Exertion.byHeartRate), Combine: Summed, Rests: OnExertion,
	})
	PaceTSS = define(Def{
		Name: "pace_tss", Aliases: []string{"rtss", "stss"}, Needs: paced,
		Meaning: "load by pace, in a run or a swim: 100 for an hour at threshold pace",
		Measure: fromExertion(Exertion.byPace), Combine: Summed, Rests: OnExertion,
	})
	Load = define(Def{
		Name: "load", Aliases: []string{"training_load"}, Needs: timed,
		Meaning: "the load that counts towards fitness: by power, else by heart rate or pace, else by duration",
		Measure: load, Combine: Summed, Rests: OnExertion,
	})
	EF = define(Def{
		Name: "ef", Aliases: []string{"efficiency", "efficiency_factor"}, Needs: pulsed, Decimals: 2,
		Meaning: "efficiency factor: normalized power in W, or speed in m/min, per bpm, after the first 10 minutes",
		Measure: efficiency, Combine: TimeWeighted,
	})
	Decoupling = define(Def{
		Name: "decoupling", Aliases: []string{"aerobic_decoupling"}, Needs: pulsed, Quantity: units.Grade,
		Meaning: "how much of its efficiency factor the second half lost",
		Measure: decoupling, Combine: TimeWeighted,
	})
)
