package question

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/units"
)

// told are the figures that an activity has without any samples.
var told = []*figure.Def{
	toldFigure(figure.Def{
		Name: "rpe", Aliases: []string{"perceived_exertion"}, Decimals: 1, Combine: figure.TimeWeighted,
	}, func(a *activity.Activity) activity.Number { return a.PerceivedExertion.Positive() }),
	toldFigure(figure.Def{Name: "calories", Aliases: []string{"kcal"}, Combine: figure.Summed},
		func(a *activity.Activity) activity.Number { return a.Calories.Positive() }),
	toldFigure(figure.Def{Name: "feel", Decimals: 1, Combine: figure.TimeWeighted},
		func(a *activity.Activity) activity.Number { return a.FeelOfFive() }),
	toldFigure(figure.Def{
		Name: "aerobic_effect", Aliases: []string{"training_effect"}, Decimals: 1, Combine: figure.TimeWeighted,
	}, func(a *activity.Activity) activity.Number { return a.AerobicEffect }),
	toldFigure(figure.Def{Name: "anaerobic_effect", Decimals: 1, Combine: figure.TimeWeighted},
		func(a *activity.Activity) activity.Number { return a.AnaerobicEffect }),
	toldFigure(figure.Def{Name: "weather_temp", Quantity: units.Temperature, Combine: figure.TimeWeighted},
		func(a *activity.Activity) activity.Number { return a.Weather.Temperature }),
	toldFigure(figure.Def{Name: "humidity", Quantity: units.Percent, Combine: figure.TimeWeighted},
		func(a *activity.Activity) activity.Number { return a.Weather.Humidity }),
	toldFigure(figure.Def{Name: "wind", Quantity: units.Speed, Combine: figure.TimeWeighted},
		func(a *activity.Activity) activity.Number { return a.Weather.Wind }),
}

func toldFigure(d figure.Def, of func(*activity.Activity) activity.Number) *figure.Def {
	d.Rests = figure.OnActivity
	d.Measure = func(s figure.Subject, _ figure.Args) figure.Value {
		v := of(s.Activity).Float()
		if math.IsNaN(v) {
			return figure.Value{V: v, Sampled: v, Reason: analysis.Unmeasurable}
		}
		return figure.Value{V: v, Sampled: v}
	}
	return &d
}

func toldNamed(name string) *figure.Def {
	for _, d := range told {
		if d.Name == name || slices.Contains(d.Aliases, name) {
			return d
		}
	}
	return nil
}
