package chart

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Route is the outline of a track with north up, coloured by a value. It
// shows no coordinates and no map.
type Route struct {
	Values    []float64 // one for each sample, NaN being grey; nil for one colour
	Axis      Axis      // of the values; its style also gives the ruler its unit
	Low, High float64   // the values at the ends of the colour scale
	// Pieces is about the most pieces of one colour, which bounds the work for a day of laps around a track.
	Pieces int
	// Describe words the sample at a place in the span, for pointing.
	Describe func(i int) string

	points      []point // in metres; NaN where there was no fix
	east, south extent
	jumps       func(from, to int) bool // whether the way from one fix to the next is unknown
}

const (
	metresPerDegree = 111_195
	longestLostFix  = 90 // s; an open-water swim has a fix only now and then
	routeShades     = 24
	piecesPerSpot   = 5
	routeStep       = 2.5 // page units that a piece of one colour is long at least
)

// NewRoute lays a span's positions on a plane that is true at their middle
// latitude. It returns nil if there are fewer than two.
func NewRoute(set *streams.Set, span streams.Span) *Route {
	if !set.Has(streams.LatLng) {
		return nil
	}
	lats := set.Values(streams.LatLng)[span.First : span.Last+1]
	lngs := set.Longitudes()[span.First:]
	fixed := func(i int) bool {
		return math.Abs(lats[i]) <= 90 && math.Abs(lngs[i]) <= 180 && (lats[i] != 0 || lngs[i] != 0)
	}
	latitudes := noExtent()
	var origin float64 // a longitude on the track
	var fixes int
	for i, lat := range lats {
		if fixed(i) {
			latitudes.include(lat)
			origin = lngs[i]
			fixes++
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
		r.points[i] = point{math.NaN(), math.NaN()}
		if fixed(i) {
			degrees := math.Remainder(lngs[i]-origin, 360) // across the date line too
			r.points[i] = point{degrees * shrink * metresPerDegree, -lat * metresPerDegree}
			r.east.include(r.points[i].x)
			r.south.include(r.points[i].y)
		}
	}
	return r
}

// A piece is a straight part of the outline, with the mean of its samples.
type piece struct {
	from, to point
	value    float64
	sample   int // at its end
}

// pieces merges the samples until each piece is long enough to see.
func (r Route) pieces(points []point) (all []piece) {
	from, last := -1, -1 // the first fix of the piece, and the latest
	var sum, n float64   // of its values
	apart := func(i, j int) bool {
		return math.Hypot(points[i].x-points[j].x, points[i].y-points[j].y) >= routeStep
	}
	end := func(at, next int) {
		all = append(all, piece{points[from], points[at], sum / n, at})
		from = next
		sum, n = 0, 0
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
		last = i
		if r.Values != nil && !math.IsNaN(r.Values[i]) {
			sum += r.Values[i]
			n++
		}
		if apart(from, i) && i-from >= len(points)/max(r.Pieces, 1) {
			end(i, i)
		}
	}
	end(last, last)
	return all
}

func (r Route) lay(s *Scene, area box) float64 {
	const (
		smallest        = 50 // m across, so that a trainer's wandering fix stays a blot
		padding         = 14
		lowest, tallest = 160, 420 // page units that the track takes
	)
	east, south := max(r.east.hi-r.east.lo, smallest), max(r.south.hi-r.south.lo, smallest)
	zoom := min((area.width()-2*padding)/east, min(tallest, area.width())/south)
	area.bottom = area.top + max(south*zoom, lowest) + 2*padding
	points := make([]point, len(r.points))
	for i, p := range r.points {
		points[i] = point{
			(area.left+area.right)/2 + (p.x-(r.east.lo+r.east.hi)/2)*zoom,
			(area.top+area.bottom)/2 + (p.y-(r.south.lo+r.south.hi)/2)*zoom,
		}
	}
	pieces := r.pieces(points)
	legend := r.drawTrack(s, pieces)
	s.Pointing, s.Area = ByNearness, area
	r.addSpots(s, pieces)

	// All words are below the track, where they cover none of it.
	area.top = heading{legend: legend}.lay(s, box{left: area.left, top: area.bottom + 2, right: area.right}) + 6
	r.drawRuler(s, point{area.right - 2, area.top + 27}, zoom)
	if r.Values != nil {
		width := min(360, area.width()-150)
		s.text(shorten(r.Axis.Label, boldText, area.width()), point{area.left, area.top + 8}, left, boldText, Ink)
		r.drawColors(s, box{area.left, area.top + 19, area.left + width, area.top + 29})
	}
	return area.top + 48
}

// drawTrack draws the outline and its ends, and returns what their signs mean.
func (r Route) drawTrack(s *Scene, pieces []piece) []Entry {
	colors := r.Axis.lay(extent{r.Low, r.High}, 0, 0, 0, 1)
	lost := Entry{Label: "no GPS", Color: faded(muted, 0.5)}
	unread := Entry{Label: noReading, Color: themed(0xB4BAC4, 0x6B7280)}
	jumps := Shape{Name: "jump", Stroke: lost.Color, Width: 0.8}
	var strokes []Shape // each of one colour
	for i, part := range pieces {
		joined := i > 0 && pieces[i-1].to == part.from
		if i > 0 && !joined {
			jumps.Paths = append(jumps.Paths, []point{pieces[i-1].to, part.from})
		}
		paint := unread.Color
		switch {
		case part.from == part.to:
			continue
		case r.Values == nil:
			paint = Blue
		case !math.IsNaN(part.value):
			paint = Ramp(math.Round(colors.at(part.value)*routeShades) / routeShades)
		}
		last := len(strokes) - 1
		if last >= 0 && strokes[last].Stroke == paint && endOf(strokes[last]) == part.from {
			strokes[last].Paths[0] = append(strokes[last].Paths[0], part.to)
			continue
		}
		strokes = append(strokes, Shape{Paths: paths{{part.from, part.to}}, Stroke: paint, Width: 3.5, Round: true})
	}
	s.add(jumps)
	s.Shapes = append(s.Shapes, strokes...)

	legend := []Entry{{Label: "start", Color: Ink, sign: ringSign}, {Label: "finish", Color: Ink, sign: dotSign}}
	start, finish := pieces[0].from, pieces[len(pieces)-1].to
	if math.Hypot(start.x-finish.x, start.y-finish.y) < 6 {
		legend = []Entry{{Label: "start and finish", Color: Ink, sign: ringSign}}
	} else {
		legend[1].drawSign(s, point{finish.x - signWidth/2, finish.y})
	}
	legend[0].drawSign(s, point{start.x - signWidth/2, start.y})
	if slices.ContainsFunc(strokes, func(stroke Shape) bool { return stroke.Stroke == unread.Color }) {
		legend = append(legend, unread)
	}
	if jumps.Paths != nil {
		lost.sign = threadSign
		legend = append(legend, lost)
	}
	return legend
}

func endOf(stroke Shape) point { return stroke.Paths[0][len(stroke.Paths[0])-1] }

func (r Route) addSpots(s *Scene, pieces []piece) {
	if r.Describe == nil {
		return
	}
	if r.Values != nil {
		s.Series = []Series{{r.Axis.Label, Grey}}
	}
	stride := 1 + len(pieces)*piecesPerSpot/max(r.Pieces, 1)
	for i := 0; i < len(pieces); i += stride {
		at, sample := pieces[i].to, pieces[i].sample
		spot := Spot{Box: box{at.x, at.y, at.x, at.y}, Label: r.Describe(sample)}
		if r.Values != nil {
			spot.Readings = []string{r.Axis.Text(r.Values[sample])}
		}
		s.Spots = append(s.Spots, spot)
	}
}

// drawRuler draws a round length that ends at a point; zoom is page units per metre.
func (r Route) drawRuler(s *Scene, end point, zoom float64) {
	const shortest = 45 // page units
	style := units.Style{System: r.Axis.Style.System}
	quantity := units.Distance
	least := shortest / zoom
	if style.Convert(quantity, least) < 0.5 {
		quantity = units.Elevation // metres or feet
	}
	length := max(1, roundStep(style.Convert(quantity, least)))
	start := end.x - style.Store(quantity, length)*zoom
	s.line([]point{{start, end.y - 5}, {start, end.y}, end, {end.x, end.y - 5}}, 1.2, Ink)
	text := units.Fixed(length, 0) + " " + style.Unit(quantity) + " · north is up"
	s.text(text, point{end.x, end.y + 13}, right, smallText, muted)
}

func (r Route) drawColors(s *Scene, bar box) {
	step := bar.width() / (routeShades + 1)
	for i := range routeShades + 1 {
		x := bar.left + float64(i)*step
		s.rects("", Ramp(float64(i)/routeShades), box{x, bar.top, x + step, bar.bottom})
	}
	labels := labelRow{scene: s, y: bar.bottom + 11}
	for _, m := range r.Axis.lay(extent{r.Low, r.High}, 0, 0, bar.left, bar.right).marks(40) {
		s.rects("", muted, box{m.place, bar.bottom, m.place, bar.bottom + 3})
		labels.add(m.label, m.place)
	}
}
