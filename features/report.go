package features

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Report is the features of some streams over a span, and of its laps or splits.
type Report struct {
	Set        *streams.Set
	Span       streams.Span
	Totals     streams.Totals
	Streams    []Stream // those of the keys that are recorded and have a level
	Division   laps.Division
	Comparison Comparison
}

// A Comparison sets the parts of a division against each other, by speed. Parts
// that are cut short, or very much shorter than the rest, are not ranked.
type Comparison struct {
	Ranked           int // how many parts were compared; the rest is unset below 2
	Fastest, Slowest laps.Part
	Average          float64 // m/s, over all parts
	Variation        float64 // SD of the ranked speeds, as a share of their mean
	// FirstHalf and SecondHalf are the counted seconds that each half of the
	// distance took, or NaN.
	FirstHalf, SecondHalf float64
}

// New describes the streams over a span that has been cut into a division.
func New(set *streams.Set, keys []streams.Key, span streams.Span, division laps.Division) *Report {
	r := &Report{
		Set: set, Span: span, Totals: set.Totals(span), Division: division, Comparison: compare(division.Parts),
	}
	r.Comparison.FirstHalf, r.Comparison.SecondHalf = math.NaN(), math.NaN()
	if halves := set.Shares(span, 2); halves != nil {
		r.Comparison.FirstHalf, r.Comparison.SecondHalf = halves[0].Seconds, halves[1].Seconds
	}
	for _, k := range keys {
		if set.Has(k) && set.Info(k).Measured {
			r.Streams = append(r.Streams, Stream{Key: k})
		}
	}
	inParallel(len(r.Streams), func(s int) { r.Streams[s] = describe(set, r.Streams[s].Key, span) })
	return r
}

func compare(parts []laps.Part) Comparison {
	var c Comparison
	var times []float64
	var distance, time float64
	for _, p := range parts {
		if p.Speed > 0 && p.Distance > 0 {
			times = append(times, p.Time)
			distance += p.Speed * p.Time
			time += p.Time
		}
	}
	c.Average = distance / time
	if len(times) < 2 {
		return c
	}
	shortest := min(15, stats.Median(times)/5) // the seconds between two stray presses of the button
	var speeds []float64
	for _, p := range parts {
		if p.Partial || !(p.Speed > 0 && p.Distance > 0) || p.Time < shortest {
			continue
		}
		if speeds == nil || p.Speed > c.Fastest.Speed {
			c.Fastest = p
		}
		if speeds == nil || p.Speed < c.Slowest.Speed {
			c.Slowest = p
		}
		speeds = append(speeds, p.Speed)
	}
	mean, sd := stat.PopMeanStdDev(speeds, nil)
	c.Ranked, c.Variation = len(speeds), sd/mean
	return c
}

// A Row is one lap or split, or a group of them, with a cell for each of the
// report's streams.
type Row struct {
	laps.Part
	Gain, Loss float64 // m, or NaN
	VsAverage  float64 // how much faster than the average it was, as a share
	Cells      []Cell
}

// A Cell is one stream within one row. What it lacks is NaN.
type Cell struct {
	Mean, Min, Max float64
	Faulty         bool // the mean counts a sensor fault, as Strava's does
	Direction      int  // 1 or -1 for a significant trend that is large enough to notice
}

// Rows returns the division's parts, merged size at a time.
func (r *Report) Rows(size int) []Row {
	parts := laps.Group(r.Division.Parts, size)
	rows := make([]Row, len(parts))
	inParallel(len(parts), func(p int) {
		part := parts[p]
		row := Row{Part: part, VsAverage: part.Speed/r.Comparison.Average - 1}
		row.Gain, row.Loss = r.Set.Climbing(part.Span)
		for _, s := range r.Streams {
			row.Cells = append(row.Cells, cell(r.Set, s.Key, part))
		}
		rows[p] = row
	})
	return rows
}

func cell(set *streams.Set, k streams.Key, part laps.Part) Cell {
	mean := set.Mean(k, part.Span)
	const noticeable = 0.02 // of the mean
	c := Cell{Mean: mean.Value, Min: math.NaN(), Max: math.NaN()}
	c.Faulty = math.Abs(mean.Value-mean.Clean) > noticeable*math.Abs(mean.Clean)
	if k == streams.Speed && !math.IsNaN(part.Speed) {
		c.Mean = part.Speed
	}
	// What a rest's first sample shows of speed and cadence belongs to the part before.
	ofMotion := k == streams.Speed || k == streams.Cadence
	resting := ofMotion && set.Has(streams.Time) && set.Totals(part.Span).Counted == 0
	if lowest, highest := set.Extremes(k, part.Span); lowest >= 0 && !resting {
		c.Min, c.Max = set.At(k, lowest), set.At(k, highest)
	}
	if t := TrendOf(set, k, part.Span); t.Significant() && math.Abs(t.Change()) >= set.Info(k).Notable {
		c.Direction = int(math.Copysign(1, t.Slope))
	}
	return c
}
