package question

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestTrendsRarelyStandOutByChance(t *testing.T) {
	const series = 1000
	random := rand.New(rand.NewPCG(3, 4))
	share := func(points int, persistence, slope float64) (found float64) {
		for range series {
			var trend Trend
			var wander float64
			for month := range points {
				wander = persistence*wander + random.NormFloat64()
				at := time.Date(2020, time.Month(1+month), 15, 0, 0, 0, 0, time.UTC)
				trend.Points = append(trend.Points, Point{at, 300 + wander + slope*float64(month)})
			}
			trend.test()
			if trend.Significant() {
				found += 1.0 / series
			}
		}
		return found
	}
	for _, points := range []int{LeastPoints, 12, 30, 150} {
		noise, walk, steady := share(points, 0, 0), share(points, 1, 0), share(points, 0, 2)
		t.Logf("%d points: %.3f of noise, %.3f of random walks, %.3f of true trends", points, noise, walk, steady)
		// Least squares finds a trend in most random walks. The fewest points leave little power.
		leastFound := 0.95
		if points == LeastPoints {
			leastFound = 0.5
		}
		if noise > significance || walk > 0.13 || steady < leastFound {
			t.Fail()
		}
	}
}
