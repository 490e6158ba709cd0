package route

import (
	"math"
	"slices"
	"sort"

	"github.com/mcp-strava/mcp-strava/streams"
)

const (
	sketchPoints = 200
	// Two activities share a route if their lengths agree within lengthShare, and each
	// keeps near the other, in the same order, for all but mostMissed of its length.
	lengthShare = 0.08
	routeLeash  = 40 // m, besides what a sketch cuts off the corners
)

// A Sketch is the course of a whole activity, in points at equal distances.
type Sketch struct {
	plane
	metres float64
	points [sketchPoints][2]float32
}

// SketchOf returns the sketch of a recording, or nil if it has no course.
func SketchOf(set *streams.Set) *Sketch {
	m, ok := firstPlane(set, set.All())
	if !ok {
		return nil
	}
	all := m.fixes(nil, set, set.All(), spacing)
	along := lengths(all)
	s := &Sketch{plane: m, metres: along[len(along)-1]}
	if s.metres < Shortest {
		return nil
	}
	for n := range s.points {
		mark := s.metres * float64(n) / (sketchPoints - 1)
		i := max(1, min(sort.SearchFloat64s(along, mark), len(all)-1))
		p := all[i-1].toward(all[i].point, min(1, (mark-along[i-1])/max(along[i]-along[i-1], 1e-9)))
		s.points[n] = [2]float32{float32(p.x), float32(p.y)}
	}
	return s
}

func (s *Sketch) at(n int) point { return point{float64(s.points[n][0]), float64(s.points[n][1])} }

// Same reports whether two activities follow the same course in the same direction.
func (s *Sketch) Same(other *Sketch) bool {
	slack := lengthShare * s.metres
	if math.Abs(s.metres-other.metres) > slack || s.place(other.lat, other.lng).apart(point{}) > slack+routeLeash {
		return false
	}
	return s.keepsNear(other) && other.keepsNear(s)
}

// keepsNear reports whether most points of s are near other, at about the same share of the way.
func (s *Sketch) keepsNear(other *Sketch) bool {
	const window = int(lengthShare * sketchPoints)
	leash := routeLeash + cornerCut*other.metres/sketchPoints
	var missed int
	for n := range s.points {
		p := other.place(s.lat+s.at(n).y/metresPerDegree, s.lng+s.at(n).x/s.eastward)
		var near bool
		for k := max(1, n-window); k < min(sketchPoints, n+window) && !near; k++ {
			metres, _ := p.nearest(other.at(k-1), other.at(k))
			near = metres <= leash
		}
		if !near {
			missed++
		}
		if missed > mostMissed*sketchPoints {
			return false
		}
	}
	return true
}

// Group returns for each sketch the index of the first one that has the same
// route, which may be its own. It is -1 for a nil sketch.
func Group(sketches []*Sketch) []int {
	groups := make([]int, len(sketches))
	var firsts []int
	for i, s := range sketches {
		if s == nil {
			groups[i] = -1
			continue
		}
		found := slices.IndexFunc(firsts, func(first int) bool { return sketches[first].Same(s) })
		if found < 0 {
			found = len(firsts)
			firsts = append(firsts, i)
		}
		groups[i] = firsts[found]
	}
	return groups
}
