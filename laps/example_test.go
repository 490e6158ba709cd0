package laps_test

import (
	"fmt"
	"log"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// steadyRun returns 2.5 km at 4 m/s, with a sample every second and no laps.
func steadyRun() *activity.Recording {
	var seconds, metres []float64
	for t := 0.0; t <= 625; t++ {
		seconds, metres = append(seconds, t), append(metres, 4*t)
	}
	set, err := streams.New(streams.Data{
		Gait: units.OnFoot, Columns: map[streams.Key][]float64{streams.Time: seconds, streams.Distance: metres},
	})
	if err != nil {
		log.Fatal(err)
	}
	return &activity.Recording{Activity: &activity.Activity{ID: "1"}, Set: set}
}

func ExampleCut() {
	run := steadyRun()
	division, err := laps.Cut(run, run.Set.All(), laps.Split{}, units.Metric)
	if err != nil {
		log.Fatal(err)
	}
	for _, part := range division.Parts {
		fmt.Println(part.Number, part.Distance, units.Duration(part.Time), part.Partial)
	}
	// Output:
	// 1 1000 4:10 false
	// 2 1000 4:10 false
	// 3 500 2:05 true
}

func ExampleRange() {
	fmt.Println(laps.Range(steadyRun(), "1:00", "2km"))
	// Output: {60 500} <nil>
}
