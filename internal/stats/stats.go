// Package stats holds the statistics of plain lists of numbers that several packages need.
package stats

import (
	"math"
	"slices"
)

// Median returns the middle of the values that are not NaN, or the mean of the
// two in the middle. It is NaN if there are none. It sorts the values.
func Median(values []float64) float64 {
	slices.Sort(values) // NaN comes first
	for len(values) > 0 && math.IsNaN(values[0]) {
		values = values[1:]
	}
	if len(values) == 0 {
		return math.NaN()
	}
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
