package analysis

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

const (
	// minClimb is the length in metres of the shortest climb.
	minClimb = 500

	flatGrade  = 2   // % under which the end of a climb is trimmed
	flatRun    = 100 // m over which that is judged
	climbNoise = 3   // m that may be lost on any climb
	maxSplits  = 8   // how often a slope too gentle as a whole is searched for steeper parts
)

// A Climb is a sustained ascent.
type Climb struct {
	Span           streams.Span
	Distance, Rise float64 // m from its foot to its top
}

// Grade returns the mean grade in percent.
func (c Climb) Grade() float64 { return 100 * c.Rise / c.Distance }

// Score returns the length in metres times the grade in percent.
func (c Climb) Score() float64 { return 100 * c.Rise }

// Category returns "4", "3", "2", "1" or "HC" from a score of 8,000, 16,000,
// 32,000, 64,000 and 80,000, or "" for a lower score or a grade under 3%.
func (c Climb) Category() (category string) {
	for i, least := range []float64{8000, 16000, 32000, 64000, 80000} {
		if c.Score() >= least && c.Grade() >= 3 {
			category = []string{"4", "3", "2", "1", "HC"}[i]
		}
	}
	return category
}

// Climbs returns the climbs of a span, in order.
//
// A candidate runs from a lowest point to the highest after it, and ends once a
// fifth of its gain is lost or the way past its top exceeds a third of the way
// from its foot. Ends flatter than 2% over 100 m are trimmed. It is a climb if
// it is 500 m long with a grade of at least max(2, 6 − km) percent.
func Climbs(rec *activity.Recording, sp streams.Span) ([]Climb, Reason) {
	s := rec.Set
	switch {
	case !s.Has(streams.Altitude):
		return nil, NoAltitude
	case !(s.Totals(sp).Distance > 0):
		return nil, NoDistance
	}
	if sp != s.All() {
		return findClimbs(s, sp), Supported
	}
	return slices.Clone(streams.Memo(s, climbsKey{}, func() []Climb { return findClimbs(s, sp) })), Supported
}

type climbsKey struct{}

func findClimbs(s *streams.Set, sp streams.Span) []Climb {
	t := terrain{s.Values(streams.Distance), s.Values(streams.Altitude)}
	var found []streams.Span
	foot, top, dip := -1, -1, -1 // dip is the lowest point past the top
	for i, last := sp.First, -1; i <= sp.Last; i++ {
		if math.IsNaN(t.altitude[i]) {
			continue
		}
		switch {
		case foot < 0 || t.carried(s, last, i):
			found = t.judge(found, foot, top, maxSplits)
			foot, top, dip = i, i, i
		case t.altitude[i] > t.altitude[top]:
			top, dip = i, i
		default:
			if t.altitude[i] <= t.altitude[dip] {
				dip = i
			}
			descended := t.rise(foot, i) <= 0 || t.rise(i, top) > max(climbNoise, t.rise(foot, top)/5)
			levelled := t.run(top, i) > max(flatRun, t.run(foot, i)/3)
			if descended || levelled {
				found = t.judge(found, foot, top, maxSplits)
				foot, top, dip = dip, i, i
			}
		}
		last = i
	}
	var climbs []Climb
	for _, sp := range t.judge(found, foot, top, maxSplits) {
		climbs = append(climbs, Climb{sp, s.Totals(sp).Distance, Rise(s, sp)})
	}
	return climbs
}

type terrain struct{ distance, altitude []float64 }

func (t terrain) run(i, j int) float64  { return t.distance[j] - t.distance[i] }
func (t terrain) rise(i, j int) float64 { return t.altitude[j] - t.altitude[i] }

// carried reports whether the height changed between two samples without the
// athlete climbing it: during a pause, as in a lift, or by a leap of the altimeter.
func (t terrain) carried(s *streams.Set, i, j int) bool {
	rise := math.Abs(t.rise(i, j))
	return rise > 10*climbNoise && (rise > t.run(i, j) || s.Has(streams.Time) && s.Recorded()[j] == 0)
}

// judge appends the climbs that the candidate from foot to top holds.
func (t terrain) judge(found []streams.Span, foot, top, splits int) []streams.Span {
	if foot < 0 || t.run(foot, top) < minClimb {
		return found
	}
	foot = t.trim(foot, top, 1)
	top = t.trim(top, foot, -1)
	run := t.run(foot, top)
	switch {
	case run < minClimb:
		return found
	case 100*t.rise(foot, top)/run >= max(2, 6-run/1000):
		return append(found, streams.Span{First: foot, Last: top})
	case splits == 0:
		return found
	}
	// Too gentle as a whole: cut it where it bends most.
	bend, most := foot, 0.0
	for i := foot; i < top; i++ {
		if off := math.Abs(t.rise(foot, i) - t.run(foot, i)*t.rise(foot, top)/run); off > most {
			bend, most = i, off
		}
	}
	if most < climbNoise {
		return found
	}
	return t.judge(t.judge(found, foot, bend, splits-1), bend, top, splits-1)
}

// trim moves one end of a candidate towards the other, in direction 1 or -1,
// until it stands where the slope begins.
func (t terrain) trim(end, other, direction int) int {
	sign := float64(direction)
	for ahead := end; end != other; end += direction {
		for ahead != other && (sign*t.run(end, ahead) < flatRun || math.IsNaN(t.altitude[ahead])) {
			ahead += direction
		}
		if !(sign*100*t.rise(end, ahead) >= sign*flatGrade*t.run(end, ahead)) {
			continue
		}
		// The slope begins within these 100 m: where the ground is furthest under a 2% ramp.
		from, lowest := end, 0.0
		for i := from; i != ahead; i += direction {
			if under := sign * (100*t.rise(from, i) - flatGrade*t.run(from, i)); under <= lowest {
				end, lowest = i, under
			}
		}
		break
	}
	return end
}
