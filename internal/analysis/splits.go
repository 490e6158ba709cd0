package analysis

import (
	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

// Splits cuts a recording at every multiple of a length in metres, for a source
// that has no splits of its own.
func Splits(rec *activity.Recording, length float64) ([]activity.Split, error) {
	set := rec.Set
	cut, err := laps.Cut(rec, set.All(), laps.Split{Method: laps.ByDistance, Length: length}, "")
	var splits []activity.Split
	for _, part := range cut.Parts {
		mean := func(k streams.Key) activity.Number { return activity.Some(set.Mean(k, part.Span).Value) }
		splits = append(splits, activity.Split{
			Figures: activity.Figures{
				Distance: activity.Some(part.Distance), MovingTime: activity.Some(part.Time), AverageSpeed: activity.Some(part.Speed),
				AverageHeartRate: mean(streams.HeartRate), AveragePower: mean(streams.Power), AverageCadence: mean(streams.Cadence),
			},
			Rise: activity.Some(set.At(streams.Altitude, part.Span.Last) - set.At(streams.Altitude, part.Span.First)),
		})
	}
	return splits, err
}
