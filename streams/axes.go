package streams

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/units"
)

// layAxes makes the time and distance axes from their streams.
func (s *Set) layAxes() {
	var faults, first int
	const timeSlack, distanceSlack = 1, 100 // s, m
	s.time, faults, first = monotone(s.given(Time), Time, timeSlack)
	if faults > 0 {
		s.notes = append(s.notes, fmt.Sprintf(
			"Time runs backwards or is missing in %s of the samples, first at sample %s; "+
				"those steps count as no time, and later times are shifted to follow on.",
			units.Count(faults), units.Count(first+1)))
	}
	s.distance, _, _ = monotone(s.given(Distance), Distance, distanceSlack)
	s.distance = s.mends.halt(s.distance)
}

// monotone returns col without gaps or falls, the number of samples that it
// changed for that, and the first of them. A missing sample repeats the one
// before, and so does a fall that is at most slack or is soon made good. After
// any other fall the counter has restarted, and what follows is shifted up.
func monotone(col []float64, k Key, slack float64) (axis []float64, faults, first int) {
	const lookAhead = 5
	valid := func(v float64) bool { return v >= table[k].Min && v <= table[k].Max }
	start := slices.IndexFunc(col, valid)
	if col == nil {
		return nil, 0, 0
	}
	if start < 0 {
		return make([]float64, len(col)), len(col), 0
	}
	if slices.IsSorted(col) && valid(col[0]) && valid(col[len(col)-1]) {
		return col, 0, 0
	}
	axis = make([]float64, len(col))
	last, shift := col[start], 0.0
	for i, v := range col {
		v += shift
		// A lone sample far ahead of both neighbours is the fault, not the ones after it.
		ahead := i > start && i+1 < len(col) && col[i+1]+shift >= last && v > col[i+1]+shift+slack
		if valid(col[i]) && v >= last && !ahead {
			last = v
		} else {
			faults++
			if faults == 1 {
				first = i
			}
			next := col[i:min(i+lookAhead, len(col))]
			recovers := slices.ContainsFunc(next, func(u float64) bool { return u+shift >= last })
			if valid(col[i]) && last-v > slack && !recovers {
				shift += last - v
			}
		}
		axis[i] = last
	}
	return axis, faults, first
}

// weigh works out which part of each step was recorded, and which part means cover.
func (s *Set) weigh(timer []float64) {
	s.recorded = make([]float64, s.n)
	s.weights = s.recorded
	if s.time == nil {
		s.weights = make([]float64, s.n)
		for i := 1; i < s.n; i++ {
			s.weights[i] = 1
			if s.distance != nil && s.distance[s.n-1] > s.distance[0] {
				s.weights[i] = s.distance[i] - s.distance[i-1]
			}
		}
		return
	}
	s.byTimer = len(timer) == s.n
	limit := s.pauseLimit()
	for i := 1; i < s.n; i++ {
		switch step := s.time[i] - s.time[i-1]; {
		case s.byTimer && timer[i] > 0:
			s.recorded[i] = min(timer[i], step)
		case !s.byTimer && step <= limit:
			s.recorded[i] = step
		}
	}
	s.mends.reweigh(s.recorded, s.time)
	// Indoors, a moving stream can be false throughout: it then says nothing.
	if moving := s.given(Moving); !s.byTimer && s.Has(Moving) && slices.Contains(moving[1:], 1) {
		s.weights = make([]float64, s.n)
		for i, w := range s.recorded {
			if moving[i] != 0 {
				s.weights[i] = w
			}
		}
	}
}

// pauseLimit returns the longest step that is sparse recording rather than a
// pause: 30 s (90 s in a swim), or four usual steps if that is longer.
func (s *Set) pauseLimit() float64 {
	limit := 30.0
	if s.gait == units.Swimming {
		limit = 90
	}
	const probes = 101
	var steps []float64
	for i := 1; i < s.n; i += max(1, s.n/probes) {
		steps = append(steps, s.time[i]-s.time[i-1])
	}
	if len(steps) < 3 {
		return math.Max(limit, 60) // too few to know what is usual
	}
	slices.Sort(steps)
	return math.Max(limit, 4*steps[(len(steps)-1)/2])
}

// Weights returns what each sample counts for in means, percentiles and zone
// times: the seconds since the sample before while moving, or while the timer
// ran if that is known, and otherwise 0. Without a time stream it is the
// distance since the sample before.
func (s *Set) Weights() []float64 { return s.weights }

// Recorded returns for each sample the seconds since the one before that were
// not a pause. Unlike [Set.Weights] it includes standing still.
func (s *Set) Recorded() []float64 { return s.recorded }

// Basis names the time that [Set.Weights] covers: "moving time", "timer time",
// "recording time", or "distance" without a time stream.
func (s *Set) Basis() string {
	switch {
	case s.time == nil:
		return "distance"
	case s.byTimer:
		return "timer time"
	case &s.weights[0] == &s.recorded[0]:
		return "recording time"
	}
	return "moving time"
}
