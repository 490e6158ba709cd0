package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

// gradeRun is the distance in metres over which a grade is measured.
const gradeRun = 60

// gradeCosts is the effort of running at a grade, relative to the flat at the
// same heart rate. It approximates the curve that Strava published in 2017.
// Minetti's treadmill polynomial is not used: it makes descents look far too easy.
var gradeCosts = [...]struct{ percent, cost float64 }{
	{-30, 1.5}, {-20, 1.1}, {-10, 0.87}, {-5, 0.9}, {0, 1}, {5, 1.2}, {10, 1.5}, {20, 2.3}, {30, 3.2}, {45, 4.55},
}

// gradeFactor returns how many metres on the flat cost a runner as much as one
// metre at a grade, in percent. An unknown grade counts as flat.
func gradeFactor(percent float64) float64 {
	if math.IsNaN(percent) {
		return 1
	}
	for i := 1; i < len(gradeCosts); i++ {
		if lo, hi := gradeCosts[i-1], gradeCosts[i]; percent <= hi.percent {
			return lo.cost + (hi.cost-lo.cost)*max(0, percent-lo.percent)/(hi.percent-lo.percent)
		}
	}
	return gradeCosts[len(gradeCosts)-1].cost
}

type gradesKey struct{}

// Grades returns the grade in percent at each sample: the recorded stream, or
// else the rise over the 60 m around the sample. It is nil without either.
func Grades(s *streams.Set) []float64 {
	if s.Has(streams.Grade) {
		return s.Values(streams.Grade)
	}
	return streams.Memo(s, gradesKey{}, func() []float64 {
		d, altitude := s.Values(streams.Distance), s.Values(streams.Altitude)
		if d == nil || altitude == nil {
			return nil
		}
		grades := make([]float64, len(d))
		for i, lo, hi := 0, 0, 0; i < len(d); i++ {
			for lo+1 < i && d[lo+1] <= d[i]-gradeRun/2 {
				lo++
			}
			for hi < len(d)-1 && d[hi] < d[i]+gradeRun/2 {
				hi++
			}
			grades[i] = math.NaN()
			if run := d[hi] - d[lo]; run >= gradeRun/2 {
				grades[i] = 100 * (altitude[hi] - altitude[lo]) / run
			}
		}
		return grades
	})
}

// GradeAdjustedSpeed returns the speed on the flat that would have cost a
// runner the same effort as the spans did, or NaN without distance and grades:
//
//	Σ gradeFactor(grade[i]) · (distance[i] − distance[i−1]) / Σ w[i]
//
// It covers the same steps as the mean speed, which it equals on the flat.
func GradeAdjustedSpeed(s *streams.Set, spans ...streams.Span) float64 {
	grades := Grades(s)
	d := s.Values(streams.Distance)
	weights := s.Weights()
	recorded := s.Recorded()
	if grades == nil || travelled(s) == nil {
		return math.NaN()
	}
	var metres, seconds float64
	for _, sp := range spans {
		for i := sp.First + 1; i <= sp.Last; i++ {
			if recorded[i] > 0 {
				metres += gradeFactor(grades[i]) * (d[i] - d[i-1])
				seconds += weights[i]
			}
		}
	}
	if seconds == 0 {
		return math.NaN()
	}
	return metres / seconds
}
