package clean

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// fillSparseSensors gives a reading to the samples between those of a sensor
// that reports less often than the clock ticks. A sensor that merely misses a
// sample now and then is left alone: that is a dropout.
func (c *cleaner) fillSparseSensors() {
	clock := c.set.Values(streams.Time)
	if clock == nil {
		return
	}
	filled := map[streams.Key][]float64{}
	for _, k := range c.set.AllKeys() {
		if !c.set.Info(k).Measured {
			continue
		}
		if col := fillSparse(c.set.Raw(k), clock, k); col != nil {
			filled[k] = col
		}
	}
	if len(filled) > 0 {
		c.set = c.set.Mend(streams.Mending{Columns: filled})
	}
}

// fillSparse returns col with its usual gaps filled, or nil if gaps are not usual in it.
func fillSparse(col, clock []float64, k streams.Key) []float64 {
	const (
		longestBeat = 60 // s between the readings of the slowest sensor
		lateBy      = 3  // times its usual interval after which a sensor has dropped out
		fewestGaps  = 10
	)
	if !slices.ContainsFunc(col, math.IsNaN) {
		return nil
	}
	var gaps []streams.Span
	var lengths []float64
	readings, last := 0, -1
	for i, v := range col {
		if !known(v) {
			continue
		}
		if last >= 0 && i > last+1 && clock[i]-clock[last] <= longestBeat {
			gaps = append(gaps, streams.Span{First: last, Last: i})
			lengths = append(lengths, clock[i]-clock[last])
		}
		if last < 0 || clock[i] > clock[last] { // a point that is written twice is one reading
			readings++
		}
		last = i
	}
	// Some meters write nothing while the rider coasts, so power needs a gap after most readings.
	perReading := 0.1
	if k == streams.Power || k == streams.Cadence {
		perReading = 0.5
	}
	if len(gaps) < fewestGaps || float64(len(gaps)) < perReading*float64(readings) {
		return nil
	}
	longest := lateBy * median(lengths)
	col = slices.Clone(col)
	for _, gap := range gaps {
		seconds := clock[gap.Last] - clock[gap.First]
		for i := gap.First + 1; i < gap.Last && seconds <= longest; i++ {
			col[i] = col[gap.Last] // a reading stands for the time since the one before
			if k == streams.Altitude && seconds > 0 && col[gap.First] != 0 && col[gap.Last] != 0 {
				col[i] -= (col[gap.Last] - col[gap.First]) * (clock[gap.Last] - clock[i]) / seconds
			}
		}
	}
	return col
}
