package chart

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Route is the outline of a track with north up, coloured by a value. It
// shows no coordinates and no map.
type Route struct {
	Values    []float64 // one for each sample, NaN being grey; nil for one colour
	Axis      Axis      // of the values; its style also gives the ruler its unit
	Low, High float64   // the values at the ends of the colour scale

	points      []point // in metres; NaN where there was no fix
	east, south extent
	jumps       func(from, to int) bool // whether the way from one fix to the next is unknown
}

const (
	metresPerDegree = 111_195
	longestLostFix  = 90     // s; an open-water swim has a fix only now and then
	mostStretches   = 20_000 // bounds the work for a day of laps around a track
	legendHeight    = 52
	routeStep       = 2.5 // page units that a stretch of one colour is long at least
)

func (Route) height() float64 { return 500 }

// NewRoute lays a span's positions on a plane that is true at their middle
// latitude. It returns nil if there are fewer than two.
func NewRoute(set *streams.Set, span streams.Span) *Route {
	if !set.Has(streams.LatLng) {
		return nil
	}
	lats, lngs := set.Values(streams.LatLng)[span.First:span.Last+1], set.Longitudes()[span.First:]
	fixed := func(i int) bool {
		return math.Abs(lats[i]) <= 90 && math.Abs(lngs[i]) <= 180 && (lats[i] != 0 || lngs[i] != 0)
	}
	latitudes, origin, fixes := noExtent(), 0.0, 0
	for i, lat := range lats {
		if fixed(i) {
			latitudes.include(lat)
			origin, fixes = lngs[i], fixes+1
		}
	}
	if fixes < 2 {
		return nil
	}
	r := &Route{points: make([]point, len(lats)), east: noExtent(), south: noExtent()}
	r.jumps = func(from, to int) bool {
		seconds := set.At(streams.Time, span.First+to) - set.At(streams.Time, span.First+from)
		return paused(set, span.First+to) || to > from+1 && !(seconds <= longestLostFix)
	}
	shrink := math.Cos((latitudes.lo + latitudes.hi) / 2 * math.Pi / 180)
	for i, lat := range lats {
		if r.points[i] = (point{math.NaN(), math.NaN()}); fixed(i) {
			degrees := math.Remainder(lngs[i]-origin, 360) // across the date line too
			r.points[i] = point{degrees * shrink * metresPerDegree, -lat * metresPerDegree}
			r.east.include(r.points[i].x)
			r.south.include(r.points[i].y)
		}
	}
	return r
}

// A stretch is a straight piece of the outline, with the mean of its samples.
type stretch struct {
	from, to point
	value    float64
}

// stretches merges the samples into pieces that are long enough to see.
func (r Route) stretches(points []point) (all []stretch) {
	from, last, sum, n := -1, -1, 0.0, 0.0
	apart := func(i, j int) bool { return math.Hypot(points[i].x-points[j].x, points[i].y-points[j].y) >= routeStep }
	end := func(at, next int) {
		all = append(all, stretch{points[from], points[at], sum / n})
		from, sum, n = next, 0, 0
	}
	for i, p := range points {
		switch {
		case math.IsNaN(p.x):
			continue
		case from < 0:
			from = i
		case r.jumps(last, i) && apart(last, i):
			end(last, i)
		}
		if last = i; r.Values != nil && !math.IsNaN(r.Values[i]) {
			sum, n = sum+r.Values[i], n+1
		}
		if apart(from, i) && i-from >= len(points)/mostStretches {
			end(i, i)
		}
	}
	end(last, last)
	return all
}

func (r Route) draw(c *canvas, area box) {
	frame := box{area.left + 40, area.top + 18, area.right - 40, area.bottom - legendHeight - 14}
	points, east, south := make([]point, len(r.points)), r.east, r.south
	const smallest = 50 // m across, so that a trainer's wandering fix stays a blot
	zoom := min(frame.width()/max(east.hi-east.lo, smallest), frame.height()/max(south.hi-south.lo, smallest))
	for i, p := range r.points {
		points[i] = point{
			(frame.left+frame.right)/2 + (p.x-(east.lo+east.hi)/2)*zoom,
			(frame.top+frame.bottom)/2 + (p.y-(south.lo+south.hi)/2)*zoom,
		}
	}
	stretches := r.stretches(points)
	colors := r.Axis.lay(extent{r.Low, r.High}, 0, 0, 0, 1)
	for i, s := range stretches {
		if i > 0 && stretches[i-1].to != s.from {
			c.line([]point{stretches[i-1].to, s.from}, 0.8, faded(muted, 0.5)) // the way is unknown
		}
		if s.from == s.to {
			continue
		}
		paint := Blue
		if r.Values != nil {
			if paint = rgb(0xB4BAC4); !math.IsNaN(s.value) {
				paint = ramp(colors.at(s.value))
			}
		}
		c.line([]point{s.from, s.to}, 3.5, paint)
	}
	drawEnds(c, stretches[0].from, stretches[len(stretches)-1].to)
	r.drawRuler(c, point{area.right - 4, area.bottom - 22}, zoom)
	if r.Values != nil {
		r.drawColors(c, box{area.left + 10, area.bottom - 30, area.left + 370, area.bottom - 20})
	}
}

func drawEnds(c *canvas, start, finish point) {
	pin := func(p point, label string, fill Color, side float64) {
		c.dot(p, 6, Ink)
		c.dot(p, 4, fill)
		half := c.measure(label, boldText)/2 + 3
		at := point{max(half, min(p.x, pageWidth-half)), p.y + side*16}
		c.rect(box{at.x - half, at.y - 8, at.x + half, at.y + 8}, faded(paper, 0.8))
		c.text(label, at, centre, boldText, Ink)
	}
	if math.Hypot(start.x-finish.x, start.y-finish.y) < 10 {
		pin(start, "Start and finish", paper, -1)
		return
	}
	side := math.Copysign(1, start.y-finish.y) // the labels face away from each other
	pin(finish, "Finish", Ink, -side)
	pin(start, "Start", paper, side)
}

// drawRuler draws a round length that ends at a point; zoom is page units per metre.
func (r Route) drawRuler(c *canvas, end point, zoom float64) {
	style, quantity := units.Style{System: r.Axis.Style.System}, units.Distance
	least := 60 / zoom
	if style.Convert(quantity, least) < 0.5 {
		quantity = units.Elevation // metres or feet
	}
	length := max(1, roundStep(style.Convert(quantity, least)))
	start := end.x - style.Store(quantity, length)*zoom
	c.line([]point{{start, end.y - 5}, {start, end.y}, end, {end.x, end.y - 5}}, 1.2, Ink)
	c.text(units.Fixed(length, 0)+" "+style.Unit(quantity)+" · north is up", point{end.x, end.y + 13}, right, smallText, muted)
}

func (r Route) drawColors(c *canvas, bar box) {
	c.text(r.Axis.Label, point{bar.left, bar.top - 11}, left, boldText, Ink)
	for x := bar.left; x < bar.right; x += 2 {
		c.rect(box{x, bar.top, x + 2, bar.bottom}, ramp((x-bar.left)/bar.width()))
	}
	labels := labelRow{canvas: c, y: bar.bottom + 11}
	for _, m := range r.Axis.lay(extent{r.Low, r.High}, 0, 0, bar.left, bar.right).marks(40) {
		c.rect(box{m.place, bar.bottom, m.place, bar.bottom + 3}, muted)
		labels.add(m.label, m.place, muted)
	}
}
