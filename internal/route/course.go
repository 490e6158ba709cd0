package route

import (
	"errors"
	"fmt"
	"math"
	"sort"
	"sync"

	"github.com/mcp-strava/mcp-strava/streams"
)

// How closely a pass must follow a course, in metres. Two receivers on one road
// are mostly within 10 m of each other.
const (
	spacing     = 25  // between the checkpoints of a course
	usualLeash  = 18  // half of the checkpoints are passed within this
	nearLeash   = 35  // a checkpoint that is not passed within this is missed
	farLeash    = 80  // no part of a pass is further from the course
	longestGap  = 600 // a longer step shows nothing of the road
	farthestEnd = 150 // the most by which a pass over a long course may miss its start or end
)

const (
	// Shortest is the least length of a course, in metres. GPS cannot time less.
	Shortest = 100
	// mostMissed is the share of the checkpoints that poor reception may account for.
	mostMissed = 0.1
	// mostMissedInARow bounds one patch of poor reception, in checkpoints.
	mostMissedInARow = 16
	// cornerCut is how far a road may lie from the straight line between two samples, as a share of that line.
	cornerCut = 0.3
	// endShare is the share of a course's length by which a pass may miss its start or end.
	endShare = 0.01
)

// The reasons that a span makes no course.
var (
	ErrNoPositions = errors.New("there is no GPS track here")
	ErrTooShort    = fmt.Errorf("this covers under %d m, too little for GPS to time", Shortest)
)

// A Course is a stretch of road in one direction. It holds nothing of its recording.
type Course struct {
	plane
	checkpoints []fix // without those close to its ends
	start, end  gate
}

// A gate is the line across the road at which a pass starts or ends.
type gate struct {
	at, ahead point   // its middle, and the direction of travel
	reach     float64 // a track that does not cross it must come this close
}

// NewCourse returns the road that a span of a recording took.
func NewCourse(set *streams.Set, span streams.Span) (*Course, error) {
	m, ok := firstPlane(set, span)
	if !ok {
		return nil, ErrNoPositions
	}
	all := m.fixes(nil, set, span, spacing)
	along := lengths(all)
	last := len(all) - 1
	if along[last] < Shortest {
		return nil, ErrTooShort
	}
	reach := max(spacing, min(endShare*along[last], farthestEnd))
	first := min(sort.SearchFloat64s(along, reach), last/2)
	final := max(sort.SearchFloat64s(along, along[last]-reach)-1, first)
	// The direction at each end is taken over two spacings, which evens out noise.
	ahead := all[sort.SearchFloat64s(along, 2*spacing)]
	behind := all[max(0, sort.SearchFloat64s(along, along[last]-2*spacing)-1)]
	return &Course{
		plane:       m,
		checkpoints: all[first : final+1],
		start:       gate{all[0].point, ahead.minus(all[0].point), reach},
		end:         gate{all[last].point, all[last].minus(behind.point), reach},
	}, nil
}

// tracks are the buffers of [Course.Passes], which looks at thousands of recordings.
var tracks = sync.Pool{New: func() any { return new([]fix) }}

// Passes returns each time that a span of a recording follows the course from its
// start to its end, in order. The times and distances are those between the
// gates, which can lie between two samples.
func (c *Course) Passes(set *streams.Set, span streams.Span) (passes []streams.Share) {
	if !set.Has(streams.Time) || !set.Has(streams.LatLng) || !c.approached(set, span) {
		return nil
	}
	buffer := tracks.Get().(*[]fix)
	defer tracks.Put(buffer)
	*buffer = c.fixes((*buffer)[:0], set, span, 0)
	t := track(*buffer)
	for i := t.approach(c.checkpoints[0].point, 0); i >= 0; {
		next := t.leave(c.checkpoints[0].point, i)
		if from, to, ok := c.pass(t, next-1); ok {
			passes = append(passes, t.share(set, from, to))
			next = max(next, int(to))
		}
		i = t.approach(c.checkpoints[0].point, next)
	}
	return passes
}

// approached reports whether a span comes within a step of the first checkpoint. Most
// recordings do not, and for many the latitudes alone show it.
func (c *Course) approached(set *streams.Set, span streams.Span) bool {
	first := c.checkpoints[0].point
	lat := c.lat + first.y/metresPerDegree
	var lngs []float64
	for i, own := range set.Values(streams.LatLng)[span.First : span.Last+1] {
		if !(math.Abs(own-lat) <= float64(longestGap)/metresPerDegree) {
			continue
		}
		if lngs == nil {
			lngs = set.Longitudes()[span.First:]
		}
		if math.Abs(c.place(own, lngs[i]).x-first.x) <= longestGap {
			return true
		}
	}
	return false
}

// pass follows the course from step i, the last that is near its first checkpoint, and
// returns the places on the track at which it crosses the gates.
func (c *Course) pass(t track, i int) (from, to float64, ok bool) {
	last, ok := c.follow(t, i)
	if !ok {
		return 0, 0, false
	}
	from, started := t.cross(c.start, c.checkpoints[0].point, i, -1)
	to, ended := t.cross(c.end, c.checkpoints[len(c.checkpoints)-1].point, last, 1)
	return from, to, started && ended && to > from
}

// follow takes the checkpoints in turn from step i on, and returns the step that reaches the last.
func (c *Course) follow(t track, i int) (last int, ok bool) {
	var reached int      // the last checkpoint that the track came near
	var missed, wide int // how many were not reached, and not passed closely
	for k, checkpoint := range c.checkpoints {
		step, metres := t.seek(c.checkpoints[reached:k+1], i)
		switch {
		case metres <= nearLeash:
			i, reached = step, k
		case metres > farLeash || k-reached > mostMissedInARow:
			return 0, false
		default:
			missed++
		}
		if metres > nearLeash || t.closest(checkpoint.point, step) > usualLeash {
			wide++
		}
	}
	n := len(c.checkpoints)
	return i, float64(missed) <= mostMissed*float64(n) && 2*wide <= n
}
