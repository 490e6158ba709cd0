package clean

import (
	"iter"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A vehicleRule says when a sport's recording was made in a vehicle.
type vehicleRule struct {
	brisk   float64   // m/s below which no stretch is suspected
	windows []float64 // the lengths of stretch, in seconds, that are tested
	driven  func(*journey, stretch) bool
	traffic bool // see [journey.stopsAndGoes]
}

var vehicleRules = map[units.Gait]vehicleRule{
	units.OnFoot:   {brisk: 5.5, windows: []float64{60, 180, 600}, driven: (*journey).outrunsRunner, traffic: true},
	units.Cycling:  {brisk: 11, windows: []float64{120, 600}, driven: (*journey).outridesCyclist},
	units.Swimming: {brisk: 4, windows: []float64{120}, driven: func(*journey, stretch) bool { return true }},
	units.Rowing:   {brisk: 8, windows: []float64{120}, driven: func(*journey, stretch) bool { return true }},
}

const (
	liftSeconds = 180
	liftRise    = 1 // m/s; the best climbers on foot keep up little over half of it
)

var liftRule = vehicleRule{brisk: 2, windows: []float64{liftSeconds}, driven: (*journey).outclimbsRunner}

// A journey is a recording with the running sums that tell a vehicle from the athlete.
type journey struct {
	*cleaner
	// ran, covered and worked are, at each sample, the recorded seconds, the metres
	// and the seconds of stepping or pedalling so far.
	ran, covered, worked []float64
	sensed               bool // a sensor shows when the athlete works
	hilly                bool // the altitude is known
	usualPulse, topPulse float64
	usualSpeed           float64
}

// A stretch is some steps of a journey.
type stretch struct {
	streams.Span
	seconds, speed float64
	worked         float64 // the share of the time
}

// setVehiclesAside takes out the time in cars, trains and, on foot, cable cars.
func (c *cleaner) setVehiclesAside() {
	rule, ruled := vehicleRules[c.gait]
	if !ruled || c.inPool() || !c.outdoors() && c.gait != units.OnFoot {
		return
	}
	c.setTripsAside(rule)
	if c.gait == units.OnFoot && c.relief() > liftRise*liftSeconds {
		c.setTripsAside(liftRule)
	}
}

// relief returns the metres from the lowest altitude to the highest, or 0 without any.
func (c *cleaner) relief() float64 {
	lowest, highest := c.set.Extremes(streams.Altitude, c.set.All())
	if lowest == highest {
		return 0
	}
	return c.set.At(streams.Altitude, highest) - c.set.At(streams.Altitude, lowest)
}

// setTripsAside finds the stretches that the athlete cannot have covered
// unaided, and follows each through its stops to where the athlete takes over.
func (c *cleaner) setTripsAside(rule vehicleRule) {
	const (
		shortestTrip = 30  // s
		leastOwn     = 120 // s on the move that make an activity
	)
	if c.secondsAbove(rule.brisk, c.set.All()) < shortestTrip {
		return
	}
	j := c.journey(rule)
	driven := j.drivenSteps(rule)
	if driven == nil {
		return
	}
	cruise := c.cruise(driven)
	var trips, scattered []streams.Span
	var inVehicle float64
	for i := 1; i < len(driven); i++ {
		if !driven[i] {
			continue
		}
		trip := streams.Span{First: j.follow(i, -1, driven, cruise) - 1, Last: j.follow(i, 1, driven, cruise)}
		switch {
		case c.secondsAbove(rule.brisk, trip) < shortestTrip:
		case cruise <= rule.brisk && j.scatters(trip):
			scattered = append(scattered, trip)
		default:
			trips = append(trips, trip)
			inVehicle += c.secondsAbove(crawl, trip)
		}
		i = trip.Last
	}
	c.calmScatter(scattered, cruise)
	moving := c.secondsAbove(crawl, c.set.All())
	switch {
	case trips == nil:
	case moving-inVehicle < leastOwn || cruise > rule.brisk && inVehicle > moving/2:
		c.a.Doubted.Distance = true
		c.note("The distance is doubted: most of it is faster than this sport allows, so the sport may be wrong.")
	default:
		c.setAside("as time in a vehicle", trips...)
	}
}

// secondsAbove returns for how long a span is faster than a speed.
func (c *cleaner) secondsAbove(speed float64, sp streams.Span) (seconds float64) {
	for i := sp.First + 1; i <= sp.Last; i++ {
		if c.metres[i] > speed*c.seconds[i] && c.counts(i) {
			seconds += c.seconds[i]
		}
	}
	return seconds
}

func (c *cleaner) journey(rule vehicleRule) *journey {
	const (
		capAt     = 3   // times the brisk speed, so that a position jump adds little
		leastWork = 120 // s of readings that show a sensor to be there
	)
	n := len(c.metres)
	j := &journey{cleaner: c, ran: make([]float64, n), covered: make([]float64, n), worked: make([]float64, n)}
	for i := 1; i < n; i++ {
		j.ran[i], j.covered[i], j.worked[i] = j.ran[i-1], j.covered[i-1], j.worked[i-1]
		if !c.counts(i) {
			continue
		}
		j.ran[i] += c.seconds[i]
		j.covered[i] += min(c.metres[i], capAt*rule.brisk*c.seconds[i])
		if c.working(i) {
			j.worked[i] += c.seconds[i]
		}
	}
	j.sensed = j.worked[n-1] >= leastWork
	j.hilly = c.relief() > 0
	j.usualSpeed = c.cruise(nil)
	j.topPulse = c.set.Peak(streams.HeartRate, c.set.All())
	j.usualPulse = c.set.Mean(streams.HeartRate, c.set.All()).Value
	return j
}

// drivenSteps marks the fastest steps of every stretch that was driven, or returns nil if none was.
func (j *journey) drivenSteps(rule vehicleRule) []bool {
	const rounding = 0.99 // at an even speed, every step is among the fastest
	driven := make([]bool, len(j.ran))
	for _, seconds := range rule.windows {
		for s := range j.stretches(seconds) {
			if s.speed < rule.brisk || !rule.driven(j, s) {
				continue
			}
			for i := s.First + 1; i <= s.Last; i++ {
				pedalling := j.gait == units.Cycling && j.working(i)
				driven[i] = driven[i] || j.speed(i) >= rounding*s.speed && !pedalling
			}
		}
	}
	if rule.traffic {
		j.markTraffic(driven)
	}
	if !slices.Contains(driven, true) {
		return nil
	}
	return driven
}

// markTraffic marks as driven the sprints of every stretch of stop-and-go traffic.
func (j *journey) markTraffic(driven []bool) {
	for s := range j.stretches(trafficSeconds) {
		if !j.stopsAndGoes(s) {
			continue
		}
		for i := s.First + 1; i <= s.Last; i++ {
			driven[i] = driven[i] || j.sprints(i)
		}
	}
}

// stretches yields overlapping stretches of so many recorded seconds, from the start to the end.
func (j *journey) stretches(seconds float64) iter.Seq[stretch] {
	const testsPerWindow = 10
	return func(yield func(stretch) bool) {
		first, tested := 0, 0
		for last := 1; last < len(j.ran); last++ {
			for first+1 < last && j.ran[last]-j.ran[first+1] >= seconds {
				first++
			}
			s := stretch{Span: streams.Span{First: first, Last: last}, seconds: j.ran[last] - j.ran[first]}
			if s.seconds < seconds || j.ran[last]-j.ran[tested] < seconds/testsPerWindow {
				continue
			}
			tested = last
			s.speed = (j.covered[last] - j.covered[first]) / s.seconds
			s.worked = (j.worked[last] - j.worked[first]) / s.seconds
			if !yield(s) {
				return
			}
		}
	}
}

// follow goes from a driven step in a direction, 1 or -1, until the athlete has
// moved unaided for a while, and returns the last step that is part of the trip.
func (j *journey) follow(from, direction int, driven []bool, cruise float64) (edge int) {
	const (
		takenOver = 60 // s at the athlete's own speed
		parking   = 20 // s of it that a vehicle can end with
	)
	edge = from
	var own float64
	i := from + direction
	for ; i >= 1 && i < len(driven) && own < takenOver; i += direction {
		pace := j.paceOf(i, cruise)
		switch {
		case driven[i] || pace == aided:
			edge, own = i, 0
		case pace == unaided:
			own += j.seconds[i]
		case own == 0 && j.speed(i) < cruise:
			edge = i // the wait before or after the trip
		}
	}
	if own < parking {
		return i - direction
	}
	return edge
}

// A pace is what one step near a trip looks like.
type pace uint8

const (
	unclear pace = iota // standing, or rolling downhill
	unaided
	aided
)

func (j *journey) paceOf(i int, cruise float64) pace {
	const (
		slowest, fastest = 0.4, 1.5 // of the athlete's usual speed
		walking          = 0.8      // m/s, the slowest
		noise            = 1.5      // m/s that a wandering fix adds to a step
	)
	speed := j.speed(i)
	coasting := j.sensed && j.gait == units.Cycling
	switch {
	case speed < crawl:
		return unclear
	case j.working(i) && (j.gait != units.OnFoot || speed < sprinting): // beyond it, a cadence is the road's jolts
		return unaided
	case j.gait == units.Cycling && j.downhill(i):
		return unclear
	case speed > max(fastest*cruise, cruise+noise):
		return aided
	case coasting && speed > cruise:
		return aided
	case j.gait == units.OnFoot && !j.sensed && speed >= walking: // a runner walks to and from the bus
		return unaided
	case coasting || speed < slowest*cruise:
		return unclear
	}
	return unaided
}

// downhill reports whether the road falls around sample i.
func (j *journey) downhill(i int) bool {
	const reach, falling = 5, -0.02
	first, last := max(i-reach, 0), min(i+reach, len(j.covered)-1)
	rise := j.set.At(streams.Altitude, last) - j.set.At(streams.Altitude, first)
	return rise < falling*(j.covered[last]-j.covered[first])
}
