package llmtest

import (
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Intervals returns a run whose figures are known by heart: a warm-up of 10:00,
// four reps of 3:00 with rests of 2:00, and a cool-down of 10:00, each a lap.
//
//	             warm-up  rep 1  rep 2  rep 3  rep 4  rests  cool-down
//	from         0:00     10:00  15:00  20:00  25:00         28:00
//	speed, m/s   3        5      5.25   4.75   4.5    2      3
//	pace, /km    5:33     3:20   3:10   3:31   3:42   8:20   5:33
//	power, W     200      400    420    380    360    100    200
//	heart rate   130      160    165    170    175    135    130
//
// Cadence is 84 per leg. Power swings by 10 W and heart rate by 1 bpm from
// second to second. Within a rep heart rate also rises by 20 bpm, and within a
// rest it falls by as much. Power is 950 W at 0:16:01, which the two seconds
// before give back.
func Intervals(tb testing.TB) *activity.Recording {
	tb.Helper()
	type lap struct{ seconds, speed, power, pulse, climb float64 }
	rest := lap{120, 2, 100, 135, -20}
	plan := []lap{
		{600, 3, 200, 130, 0},
		{180, 5, 400, 160, 20}, rest, {180, 5.25, 420, 165, 20}, rest,
		{180, 4.75, 380, 170, 20}, rest, {180, 4.5, 360, 175, 20},
		{600, 3, 200, 130, 0},
	}
	columns := map[streams.Key][]float64{
		streams.Time: {0}, streams.Distance: {0}, streams.Speed: {3},
		streams.Power: {200}, streams.HeartRate: {130}, streams.Cadence: {84},
	}
	a := &activity.Activity{ID: "1", Sport: activity.Run}
	now, distance := 0, 0.0
	for _, l := range plan {
		a.Laps = append(a.Laps, activity.Lap{Span: streams.Span{First: now, Last: now + int(l.seconds)}})
		for second := range int(l.seconds) {
			now, distance = now+1, distance+l.speed
			swing := float64(now%2*2 - 1)
			rise := l.climb * (float64(second)/(l.seconds-1) - 0.5)
			for k, v := range map[streams.Key]float64{
				streams.Time: float64(now), streams.Distance: distance, streams.Speed: l.speed,
				streams.Power: l.power + 10*swing, streams.HeartRate: l.pulse + rise + swing, streams.Cadence: 84,
			} {
				columns[k] = append(columns[k], v)
			}
		}
	}
	power := columns[streams.Power]
	power[959], power[960], power[961] = power[959]-260, power[960]-260, 950
	set, err := streams.New(streams.Data{Columns: columns, Gait: units.OnFoot})
	if err != nil {
		tb.Fatal(err)
	}
	return &activity.Recording{Activity: a, Set: set}
}
