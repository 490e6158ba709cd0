package chart

import (
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/units"
)

// This file chooses the values that are labelled along an axis.

// A mark is a tick on the page.
type mark struct {
	place float64
	label string
}

// marks returns the ticks, at least spacing apart unless the axis has its own.
func (s scale) marks(spacing float64) (marks []mark) {
	least := (s.hi - s.lo) * spacing / math.Abs(s.to-s.from)
	switch {
	case s.empty:
		return nil
	case s.Ticks != nil:
		for _, t := range s.Ticks {
			level := s.level(t.Value)
			if level >= s.lo && level <= s.hi {
				marks = append(marks, mark{s.place(level), t.Label})
			}
		}
		return marks
	case s.Dates:
		return s.dateMarks(least)
	}
	const mostMarks = 100
	step, label := s.step(least)
	for n := math.Ceil(s.lo/step - tiny); n*step <= s.hi+step*tiny && len(marks) < mostMarks; n++ {
		if s.Quantity != units.Pace || n < 0 {
			marks = append(marks, mark{s.place(n * step), label(n * step)})
		}
	}
	return marks
}

// step returns the first round step from least up, and how to print its multiples.
func (s scale) step(least float64) (float64, func(level float64) string) {
	if s.Quantity != units.Time && s.Quantity != units.Pace {
		step := roundStep(least)
		decimals := max(0, -int(math.Floor(math.Log10(step)+tiny)))
		return step, func(v float64) string { return units.Fixed(v, decimals) }
	}
	const minute, hour = 60, secondsPerHour
	step := hour * roundStep(least/hour)
	steps := []float64{
		1, 2, 5, 10, 15, 20, 30,
		minute, 2 * minute, 3 * minute, 5 * minute, 10 * minute, 15 * minute, 20 * minute, 30 * minute,
		hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour,
	}
	i, _ := slices.BinarySearch(steps, least)
	if i < len(steps) {
		step = steps[i]
	}
	if s.Quantity == units.Time && s.hi >= hour {
		return step, units.Clock
	}
	if s.Quantity == units.Time {
		return step, units.Duration
	}
	return step, func(level float64) string { return units.Duration(-level) }
}

// roundStep returns the first of …, 0.5, 1, 2, 5, 10, … from least up.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= least {
			return m * power
		}
	}
	return 10 * power
}

// dateMarks returns days, Mondays or the firsts of months, about least days apart.
func (s scale) dateMarks(least float64) (marks []mark) {
	isMarked, layout := markedDates(least)
	for day := math.Ceil(s.lo); day <= s.hi; day++ {
		date := time.Unix(int64(day)*secondsPerDay, 0).UTC()
		if isMarked(date) {
			marks = append(marks, mark{s.place(day), date.Format(layout)})
		}
	}
	return marks
}

// markedDates returns which dates get a mark if marks are about least days apart, and the layout of their labels.
func markedDates(least float64) (isMarked func(date time.Time) bool, layout string) {
	const (
		mostByDays, mostByWeeks = 3, 14 // days apart
		firstMonday             = 4     // the [Day] of 5 January 1970
		daysPerMonth            = 30.5
	)
	switch {
	case least <= mostByDays:
		days := int(math.Ceil(least))
		return func(date time.Time) bool { return int(Day(date))%days == 0 }, "2 Jan"
	case least <= mostByWeeks:
		days := 7 * int(math.Ceil(least/7))
		return func(date time.Time) bool { return (int(Day(date))-firstMonday)%days == 0 }, "2 Jan"
	}
	months := 12 * int(math.Ceil(least/365))
	for _, m := range []int{6, 3, 2, 1} {
		if float64(m)*daysPerMonth >= least {
			months = m
		}
	}
	return func(date time.Time) bool {
		month := 12*date.Year() + int(date.Month()) - 1
		return date.Day() == 1 && month%months == 0
	}, "Jan 2006"
}
