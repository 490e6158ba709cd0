package query_test

import (
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/units"
)

// BenchmarkQuery parses and answers queries on 24 hours at 1 Hz, with the
// recording already read and checked. It crosses every kind of measure with
// every kind of condition and grouping. The "noisy" condition flips every few
// samples, which is the worst case.
func BenchmarkQuery(b *testing.B) {
	s := subjectOf(demo.Ride(86_400), units.Metric)
	shapes := []struct{ name, where, groupBy string }{
		{"whole", "", ""},
		{"where", "grade > 2 and (cadence < 80 or heartrate > 150) and time > 10min", ""},
		{"noisy", "watts > 175", ""},
		{"stretch", "watts > 175", "stretch"},
		{"lap", "", "lap"},
		{"5km", "", "5km"},
		{"half", "", "half(time)"},
		{"zone", "", "zone(watts)"},
		{"bin", "", "bin(watts, 10)"},
	}
	measures := []struct{ name, text string }{
		{"duration", "duration"}, {"avg", "avg(watts)"}, {"max", "max(watts)"},
		{"p95", "p95(watts)"}, {"sd", "sd(pace)"},
		{"np", "np"}, {"gain", "gain"}, {"best5s", "best(watts, 5s)"}, {"best1km", "best(speed, 1km)"},
		{"corr", "corr(watts, heartrate)"}, {"trend", "trend(heartrate)"},
		{"four", "duration, avg(watts), avg(heartrate), max(watts)"},
	}
	for _, shape := range shapes {
		for _, m := range measures {
			b.Run(shape.name+"/"+m.name, func(b *testing.B) {
				r := query.Request{Select: []string{m.text}, Where: shape.where, GroupBy: shape.groupBy}
				run(b, s, r)
				b.ReportAllocs()
				for b.Loop() {
					run(b, s, r)
				}
			})
		}
	}
}
