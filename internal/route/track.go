package route

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A track is the positions of a recording. Step i runs from fix i to fix i+1,
// and the place 2.5 is half way along step 2.
type track []fix

// off returns how far p is from the road that step i may have taken.
func (t track) off(p point, i int) float64 {
	metres, share := p.nearest(t[i].point, t[i+1].point)
	length := t[i].apart(t[i+1].point)
	switch {
	case length > longestGap:
		return min(p.apart(t[i].point), p.apart(t[i+1].point))
	case length > spacing: // the road can bend away from its middle, but not from its ends
		return max(0, metres-cornerCut*(length-spacing)*4*share*(1-share))
	}
	return metres
}

// approach returns the first step from i on that comes near p, or -1.
func (t track) approach(p point, i int) int {
	for ; i < len(t)-1; i++ {
		outOfReach := math.Abs(t[i].x-p.x) > longestGap || math.Abs(t[i].y-p.y) > longestGap
		if !outOfReach && t.off(p, i) <= nearLeash {
			return i
		}
	}
	return -1
}

// leave returns the first step after i that is not near p.
func (t track) leave(p point, i int) int {
	i++
	for i < len(t)-1 && t.off(p, i) <= nearLeash {
		i++
	}
	return i
}

// closest returns how close the track comes to p, from step i until it leaves.
func (t track) closest(p point, i int) float64 {
	least := t.off(p, i)
	for i++; i < len(t)-1 && least > usualLeash && t.off(p, i) <= nearLeash; i++ {
		least = min(least, t.off(p, i))
	}
	return least
}

// seek returns the first step from i on that comes near the end of a road. If the
// track strays from the road before that, it returns its closest step so far.
func (t track) seek(road []fix, i int) (step int, metres float64) {
	step, metres = i, math.Inf(1)
	for ; i < len(t)-1; i++ {
		if off := t.off(road[len(road)-1].point, i); off < metres {
			step, metres = i, off
		}
		if metres <= nearLeash || strays(t[i+1].point, road) {
			break
		}
	}
	return step, metres
}

// strays reports whether p is far from every part of a road.
func strays(p point, road []fix) bool {
	for k, to := range road {
		from := road[max(0, k-1)]
		if metres, _ := p.nearest(from.point, to.point); metres <= farLeash+cornerCut*from.apart(to.point) {
			return false
		}
	}
	return true
}

// cross returns the first place at which the track crosses a gate forwards,
// looking from step i, which is near a checkpoint, in a direction of 1 or -1. A
// track that ends or turns short of the gate gets the place at which it is closest.
func (t track) cross(g gate, checkpoint point, i, direction int) (place float64, ok bool) {
	least := math.Inf(1)
	bound := checkpoint.apart(g.at) + g.reach + farLeash
	for ; i >= 0 && i < len(t)-1; i += direction {
		before, after := t[i].minus(g.at).dot(g.ahead), t[i+1].minus(g.at).dot(g.ahead)
		off := t.off(g.at, i)
		if before <= 0 && after > 0 && off <= max(g.reach, nearLeash) {
			return float64(i) + before/(before-after), true
		}
		if metres, share := g.at.nearest(t[i].point, t[i+1].point); metres < least {
			least, place = metres, float64(i)+share
		}
		if off > bound {
			break
		}
	}
	return place, least <= g.reach
}

// share returns what a recording did between two places on its track.
func (t track) share(set *streams.Set, from, to float64) streams.Share {
	first, early, short := t.sampleAt(set, from)
	last, late, long := t.sampleAt(set, to)
	span := streams.Span{First: first, Last: last}
	totals := set.Totals(span)
	return streams.Share{Span: span, Seconds: totals.Counted + late - early, Metres: totals.Distance + long - short}
}

// sampleAt returns the sample nearest to a place, and the counted seconds and the metres from it to the place.
func (t track) sampleAt(set *streams.Set, place float64) (sample int, seconds, metres float64) {
	i := min(int(place), len(t)-2)
	step := set.Totals(streams.Span{First: t[i].sample, Last: t[i+1].sample})
	sample, share := t[i].sample, place-float64(i)
	if share > 0.5 {
		sample, share = t[i+1].sample, share-1
	}
	return sample, share * step.Counted, share * step.Distance
}
