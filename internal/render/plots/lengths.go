package plots

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// durationTicks returns the durations that are labelled on one activity's curve.
func durationTicks() (ticks []chart.Tick) {
	const hour = 3600
	durations := []float64{1, 5, 15, 30, 60, 120, 300, 600, 1200, hour, 2 * hour, 4 * hour, 8 * hour, 24 * hour}
	for _, seconds := range durations {
		ticks = append(ticks, chart.Tick{Value: seconds, Label: render.EffortDuration(seconds)})
	}
	return ticks
}

// distanceTicks is [durationTicks] for a curve of speed.
func distanceTicks(style units.Style) (ticks []chart.Tick) {
	lengths := []float64{400, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000}
	unit, name := 1.0, "" // metres, which name themselves
	imperial := style.System == units.Imperial
	switch {
	case style.Gait == units.OnFoot:
		lengths = []float64{
			100, 200, 400, 1000, units.Mile, 3000, 5000, 10_000, logbook.HalfMarathon, logbook.Marathon, 100_000,
		}
	case style.Gait == units.Swimming && imperial:
		lengths, unit, name = []float64{50, 100, 200, 500, 1000, 1650, 4000}, units.Yard, "yd"
	case style.Gait == units.Swimming:
		lengths = []float64{50, 100, 200, 400, 800, 1500, 3800}
	case style.Gait == units.Rowing:
		lengths = append([]float64{100, 200, 500}, lengths[1:]...)
	case imperial:
		lengths, unit, name = []float64{0.25, 0.5, 1, 2, 5, 10, 25, 50, 100}, units.Mile, "mi"
	}
	for _, n := range lengths {
		tick := chart.Tick{Value: n * unit, Label: fmt.Sprint(n, " ", name)}
		if name == "" {
			tick.Label = render.EffortDistance(n)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// stepsUpTo returns the ticks up to whole, with enough unlabelled whole numbers
// between them for a smooth curve.
func stepsUpTo(ticks []chart.Tick, whole float64) []chart.Tick {
	const (
		ratio  = 1.15 // of a step to the one before
		beyond = 30   // times the last tick; a longer whole is a fault
	)
	longest := min(whole, beyond*ticks[len(ticks)-1].Value)
	var steps []chart.Tick
	for v := ticks[0].Value; v <= longest; {
		next := math.Ceil(v * ratio)
		i := slices.IndexFunc(ticks, func(t chart.Tick) bool { return t.Value >= v })
		step := chart.Tick{Value: v}
		if i >= 0 && ticks[i].Value == v {
			step = ticks[i]
			i++
		}
		if i >= 0 && i < len(ticks) {
			next = min(next, ticks[i].Value)
		}
		if v < math.Floor(whole) {
			next = min(next, math.Floor(whole))
		}
		steps = append(steps, step)
		v = next
	}
	return steps
}
