package clean_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
)

// traffic returns a drive from one red light to the next, so many times.
func traffic(speed, goes, waits float64, times int) []leg {
	slow := leg{seconds: 5, speed: speed / 2}
	return slices.Repeat([]leg{slow, {seconds: goes, speed: speed}, slow, {seconds: waits}}, times)
}

// wantDistance fails unless an outing comes to some metres from every source, give or take a few steps.
func wantDistance(t *testing.T, name string, o outing, want float64) {
	t.Helper()
	const fewSteps = 60 // m
	for _, source := range sources {
		rec := o.through(t, source)
		if got := rec.Set.Totals(rec.Set.All()).Distance; !(math.Abs(got-want) <= fewSteps) {
			t.Errorf("%s from %s: %.0f m, want %.0f; warnings %q", name, source, got, want, rec.Activity.Warnings)
		}
	}
}

func TestStopAndGoTrafficIsSetAside(t *testing.T) {
	for _, kmh := range []float64{30, 32, 40} {
		for _, c := range []struct{ goes, waits, step float64 }{{60, 20, 5}, {30, 20, 1}, {45, 45, 5}} {
			legs := append([]leg{easy(900)}, traffic(kmh/3.6, c.goes, c.waits, 14)...)
			wantDistance(t, fmt.Sprintf("%g km/h, %+v", kmh, c), route(activity.Run, c.step, legs...), 2700)
		}
	}
	home := route(activity.Run, 5, append([]leg{easy(1800)}, traffic(32/3.6, 45, 25, 14)...)...)
	// The car pulls away at a runner's speed, so the run may gain a step.
	records("5 km|27:4", "!10 km").check(t, archive(t, filetest.Files{"a.gpx": home.gpx()}))
}

func TestRepeatsOnTheTrackAreNoTraffic(t *testing.T) {
	repeats := func(times int, metres, seconds, rest float64) outing {
		reps := slices.Repeat([]leg{{seconds: seconds, speed: metres / seconds}, {seconds: rest}}, times)
		return route(activity.Run, 1, slices.Concat([]leg{easy(600)}, reps, []leg{easy(600)})...)
	}
	// Sessions of the best in the world, with standing rests and without sensors.
	wantUnchanged(t, "20 × 200 m in 26 s", repeats(20, 200, 26, 30))
	wantUnchanged(t, "8 × 200 m in 23 s", repeats(8, 200, 23, 60))
	wantUnchanged(t, "10 × 400 m in 54 s", repeats(10, 400, 54, 60))
	wantUnchanged(t, "3 × 400 m in 48 s", repeats(3, 400, 48, 180))
}

func TestPositionsThatScatterNowAndThenAreNoTraffic(t *testing.T) {
	o := route(activity.Run, 1, easy(1800)).with(func(i int, p *point) {
		if i%20 < 9 {
			p.east = 8.5 * float64(i%2)
		}
	})
	if rec := o.through(t, "gpx"); rec.Set.Aside() != nil || rec.Activity.Doubted.Distance {
		t.Errorf("warnings %q", rec.Activity.Warnings)
	}
}

func TestABusRideLeavesTheWalkToAndFromIt(t *testing.T) {
	walk, wait := leg{seconds: 300, speed: 1.2}, leg{seconds: 120}
	run := leg{seconds: 1800, speed: 3.5}
	bus := traffic(13, 60, 20, 6)
	for name, c := range map[string]struct {
		sport         activity.Sport
		before, after []leg
		metres        float64
	}{
		"on a walk":    {"Walk", []leg{walk, walk, wait}, []leg{walk, walk}, 1440},
		"after a run":  {activity.Run, []leg{run, walk, wait}, []leg{walk}, 7020},
		"before a run": {activity.Run, []leg{walk, wait}, []leg{walk, run}, 7020},
	} {
		wantDistance(t, name, route(c.sport, 5, slices.Concat(c.before, bus, c.after)...), c.metres)
	}
}
