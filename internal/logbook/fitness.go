package logbook

import (
	"math"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/calendar"
)

// The time constants of fitness and fatigue, in days.
const (
	fitnessDays = 42
	fatigueDays = 7
)

// WarmUpDays is how much history fitness needs to be within 5% of its true value.
const WarmUpDays = 3 * fitnessDays

// A Day is the state of training at the end of one calendar day.
type Day struct {
	Date    time.Time // the athlete's calendar date, as midnight UTC
	Load    float64
	Fitness float64 // chronic training load, CTL
	Fatigue float64 // acute training load, ATL
}

// Form returns the training stress balance, TSB, that the day leaves behind.
func (d Day) Form() float64 { return d.Fitness - d.Fatigue }

// next returns the day after d, if it brings the given load:
//
//	L += (load − L) · (1 − e^(−1/T))   T = 42 days for fitness, 7 for fatigue
func (d Day) next(load float64) Day {
	return Day{
		Date:    d.Date.AddDate(0, 0, 1),
		Load:    load,
		Fitness: d.Fitness - (load-d.Fitness)*math.Expm1(-1.0/fitnessDays),
		Fatigue: d.Fatigue - (load-d.Fatigue)*math.Expm1(-1.0/fatigueDays),
	}
}

// memoryDays is how long a load counts. By then 0.02% of it is left, and a bound
// makes a day's fitness the same however much history was read.
const memoryDays = 365

// fitnessOf returns one Day for each load, the first on the date of first,
// starting from no fitness at all. A rest day is a load of 0.
func fitnessOf(first time.Time, loads []float64) []Day {
	days := make([]Day, len(loads))
	day := Day{Date: calendar.Day(first).AddDate(0, 0, -1)}
	for i, load := range loads {
		day = day.next(load)
		if i >= memoryDays { // what is left of it in fatigue is too small to hold
			day.Fitness = max(0, day.Fitness-inFitness(loads[i-memoryDays], memoryDays))
		}
		days[i] = day
	}
	return days
}

// inFitness returns what a load adds to the fitness of so many days later.
func inFitness(load float64, days int) float64 {
	return -load * math.Expm1(-1.0/fitnessDays) * math.Exp(-float64(days)/fitnessDays)
}
