package activity_test

import (
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
)

func ExampleNumber() {
	var a activity.Activity // no source has filled it in
	fmt.Println(a.AveragePower.Known(), a.AveragePower.Float())
	a.AveragePower = activity.Some(0) // a measured zero
	fmt.Println(a.AveragePower.Known(), a.AveragePower.Float())
	// Output:
	// false NaN
	// true 0
}

func ExampleSport_Matches() {
	trail := activity.Sport("TrailRun")
	fmt.Println(trail.Label(), trail.Matches("running"), trail.Matches("ride"))
	// Output: Trail run true false
}
