package demo

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
)

// A workout is a plan for the simulated athlete to follow.
type workout struct {
	name, description     string
	sport                 activity.Sport
	seed                  uint64
	steps                 []step
	altitude              func(metres float64) float64
	loop                  float64 // m around the course
	unfit                 float64 // the share of today's power and speed that the athlete lacks
	every                 int     // s between samples; 0 for every second
	gear                  string
	race, commute, indoor bool
}

// A step is a stretch at one effort. It ends after its seconds or its metres.
type step struct {
	seconds int
	metres  float64
	effort  float64 // as a share of threshold
	lap     bool    // the lap button is pressed at its end
	pause   int     // s for which the timer is stopped before it
	noStrap bool    // the heart-rate strap has lost contact
	sprint  bool    // all out, whatever the road does
}

// hills is a rolling road with three real climbs in every 140 km.
func hills(metres float64) float64 {
	km := math.Mod(metres/1000, 140)
	hill := func(top, halfWidth, height float64) float64 {
		if math.Abs(km-top) >= halfWidth {
			return 0
		}
		return height * (1 + math.Cos(math.Pi*(km-top)/halfWidth)) / 2
	}
	return 120 + rolling(metres) + hill(26, 5, 220) + hill(64, 9.5, 520) + hill(108, 3.5, 170)
}

func rolling(metres float64) float64 { return 6*math.Sin(metres/700) + 9*math.Sin(metres/1900) }
func park(metres float64) float64    { return 60 + rolling(metres) }
func track(float64) float64          { return 32 }

// longRide has ten equal laps and exactly the given number of samples.
func longRide(samples int) workout {
	lap := samples / 10
	var steps []step
	for i, effort := range []float64{0.6, 0.7, 0.72, 0.74, 0.73, 0.68, 0.7, 0.67, 0.65, 0.58} {
		rest := step{seconds: lap, effort: effort, lap: true}
		switch {
		case i == 2 && lap > 200:
			dropout := step{seconds: 40, effort: effort, noStrap: true}
			steps = append(steps, step{seconds: lap * 2 / 5, effort: effort}, dropout)
			rest.seconds -= lap*2/5 + dropout.seconds
		case i == 5:
			rest.pause = 720
		case i == 6 && lap > 200:
			steps = append(steps, step{seconds: lap / 2, effort: effort}, step{seconds: 3, effort: 4.2, sprint: true})
			rest.seconds -= lap/2 + 3
		case i == 9:
			rest.seconds += samples % 10
		}
		steps = append(steps, rest)
	}
	return workout{
		name: "Long ride in the hills", description: "Three climbs, a café stop, and one sprint for a town sign.",
		sport: activity.Ride, seed: 1, steps: steps, altitude: hills, loop: 140_000,
	}
}

func trackSession() workout {
	steps := []step{{metres: 2400, effort: 0.76, lap: true}}
	for _, effort := range []float64{1.1, 1.11, 1.1, 1.09, 1.08, 1.05} {
		steps = append(steps, step{metres: 800, effort: effort, lap: true}, step{metres: 400, effort: 0.6, lap: true})
	}
	steps = append(steps, step{metres: 1600, effort: 0.72, lap: true})
	return workout{name: "Track: 6 × 800 m", sport: activity.Run, seed: 2, steps: steps, altitude: track, loop: 400}
}

func fartlek() workout {
	steps := slices.Concat([]step{{seconds: 1200, effort: 0.78}},
		slices.Repeat([]step{{seconds: 180, effort: 1.04}, {seconds: 120, effort: 0.7}}, 5),
		[]step{{seconds: 900, effort: 0.77}})
	return workout{
		name: "Morning run with surges", sport: activity.Run, seed: 3, steps: steps, altitude: park, loop: 12_000,
	}
}
