// Package route tells where recordings cover the same ground: each pass over a
// stretch of road, and which activities follow the same course.
package route

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

const metresPerDegree = 111_195 // of latitude

// A point is a place in metres east and north of a plane's origin.
type point struct{ x, y float64 }

func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }
func (p point) dot(q point) float64 { return p.x*q.x + p.y*q.y }
func (p point) apart(q point) float64 {
	d := p.minus(q)
	return math.Sqrt(d.dot(d))
}

// toward returns the point that lies a share of the way from p to q.
func (p point) toward(q point, share float64) point {
	return point{p.x + share*(q.x-p.x), p.y + share*(q.y-p.y)}
}

// nearest returns how far p is from the line from a to b, and at what share of that line.
func (p point) nearest(a, b point) (metres, share float64) {
	line := b.minus(a)
	if length := line.dot(line); length > 0 {
		share = max(0, min(1, p.minus(a).dot(line)/length))
	}
	return p.apart(a.toward(b, share)), share
}

// A plane is a flat map around one position. Far from it the map is stretched,
// but alike for all tracks, so that what is near stays near.
type plane struct{ lat, lng, eastward float64 }

func planeAt(lat, lng float64) plane {
	return plane{lat, lng, metresPerDegree * math.Cos(lat*math.Pi/180)}
}

func (m plane) place(lat, lng float64) point {
	east := lng - m.lng
	if math.Abs(east) > 180 { // across the date line
		east -= math.Copysign(360, east)
	}
	return point{east * m.eastward, (lat - m.lat) * metresPerDegree}
}

// A fix is a sample that has a position.
type fix struct {
	point
	sample int
}

// fixes appends the positions of a span, each at least spacing metres from the
// one before, and the last one.
func (m plane) fixes(all []fix, set *streams.Set, span streams.Span, spacing float64) []fix {
	lats, lngs := set.Values(streams.LatLng), set.Longitudes()
	var next fix
	skipped := false // next was too close to the one before
	for i := span.First; i <= span.Last && lats != nil; i++ {
		if math.IsNaN(lats[i]) || math.IsNaN(lngs[i]) {
			continue
		}
		next = fix{m.place(lats[i], lngs[i]), i}
		skipped = spacing > 0 && len(all) > 0 && next.apart(all[len(all)-1].point) < spacing
		if !skipped {
			all = append(all, next)
		}
	}
	if skipped {
		all = append(all, next)
	}
	return all
}

// firstPlane returns the plane around the first position of a span, or false if it has none.
func firstPlane(set *streams.Set, span streams.Span) (plane, bool) {
	lats, lngs := set.Values(streams.LatLng), set.Longitudes()
	for i := span.First; i <= span.Last && lats != nil; i++ {
		if !math.IsNaN(lats[i]) && !math.IsNaN(lngs[i]) {
			return planeAt(lats[i], lngs[i]), true
		}
	}
	return plane{}, false
}

// lengths returns the metres along the fixes at each of them.
func lengths(fixes []fix) []float64 {
	along := make([]float64, len(fixes))
	for i := 1; i < len(fixes); i++ {
		along[i] = along[i-1] + fixes[i].apart(fixes[i-1].point)
	}
	return along
}
