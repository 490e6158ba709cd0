package clean

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const gainDoubt = "The elevation gain is doubted: nobody climbs that much at that pace, so the altimeter was at fault."

// doubtGain doubts an altitude that rises and falls steeply while the pace on foot takes no notice.
func (c *cleaner) doubtGain() {
	const (
		leastGain = 300  // m
		busy      = 700  // m an hour over the whole activity, more than hill repeats give
		steep     = 10   // percent
		fierce    = 1500 // m an hour on the steep parts, which the best keep up when they race
		unslowed  = 0.85 // of the speed elsewhere
	)
	s := c.a.Sampled
	gain := s.ElevationGain.Float()
	if c.gait != units.OnFoot || c.metres == nil || !(gain >= leastGain && hour*gain/s.MovingTime.Float() > busy) {
		return
	}
	var up, rest struct{ metres, seconds, rise float64 }
	for i, grade := range deriveGrade(c.set) {
		if c.speed(i) < crawl || !known(grade) {
			continue
		}
		part := &rest
		if grade >= steep {
			part = &up
		}
		part.metres += c.metres[i]
		part.seconds += c.seconds[i]
		part.rise += c.metres[i] * grade / 100
	}
	_, loss := c.set.Climbing(c.set.All())
	if loss > gain/2 && up.rise > gain/2 && hour*up.rise/up.seconds > fierce &&
		up.metres/up.seconds > unslowed*rest.metres/rest.seconds {
		c.a.Doubted.Gain = true
		warn(c.a, gainDoubt)
	}
}

// A minute is one minute of steady effort.
type minute struct {
	streams.Span
	effort, pulse float64
}

// doubtHeartRate doubts a heart rate that is far lower in hard minutes than it
// was in easy ones before. An optical sensor does that when it loses the pulse.
func (c *cleaner) doubtHeartRate() {
	const (
		harder     = 1.2 // times the effort
		lower      = 15  // bpm
		leastEasy  = 3   // minutes
		leastHard  = 4   // minutes
		mostSearch = 600 // minutes, which bounds the work
	)
	minutes := c.steadyMinutes()
	minutes = minutes[:min(len(minutes), mostSearch)]
	var doubted []streams.Span
	count := 0
	for n, hard := range minutes {
		easier, higher := 0, 0
		for _, easy := range minutes[:n] {
			if hard.effort < harder*easy.effort {
				continue
			}
			easier++
			if hard.pulse <= easy.pulse-lower {
				higher++
			}
		}
		if higher < leastEasy || 2*higher <= easier {
			continue
		}
		count++
		last := len(doubted) - 1
		if last >= 0 && doubted[last].Last == hard.First {
			doubted[last].Last = hard.Last
		} else {
			doubted = append(doubted, hard.Span)
		}
	}
	if count >= leastHard {
		c.a.Doubted.HeartRate = true
		c.note("The heart rate is doubted, and with it zones and loads by heart rate: at %s it is far lower "+
			"than in easier minutes before, as when a wrist sensor loses the pulse.", c.where(doubted))
	}
}

// steadyMinutes returns the minutes that follow one of much the same effort, so
// that the heart has had time to answer. Effort is power on a bike, and on foot
// running speed on level ground.
func (c *cleaner) steadyMinutes() (steady []minute) {
	const (
		same    = 0.1  // share of the effort
		level   = 0.02 // rise over run
		running = 2    // m/s
	)
	clock, ran := c.set.Values(streams.Time), c.set.Recorded()
	byPower := c.gait == units.Cycling && c.set.Has(streams.Power) && !c.a.EstimatedPower
	if clock == nil || !c.set.Has(streams.HeartRate) || !byPower && (c.gait != units.OnFoot || c.metres == nil) {
		return nil
	}
	pulse, power := c.set.Values(streams.HeartRate), c.set.Values(streams.Power)
	previous := math.NaN()
	var m minute
	var seconds float64
	for i := 1; i < len(clock); i++ {
		if ran[i] < (clock[i]-clock[i-1])/2 {
			previous = math.NaN()
			m, seconds = minute{Span: streams.Span{First: i}}, 0
			continue
		}
		seconds += ran[i]
		m.pulse += pulse[i] * ran[i]
		if byPower {
			m.effort += power[i] * ran[i]
		} else {
			m.effort += c.metres[i]
		}
		if seconds < 60 {
			continue
		}
		m.Last = i
		rise := c.set.At(streams.Altitude, i) - c.set.At(streams.Altitude, m.First)
		if !byPower && (math.Abs(rise) > level*m.effort || m.effort < running*seconds) {
			m.effort = math.NaN()
		}
		m.effort, m.pulse = m.effort/seconds, m.pulse/seconds
		if m.effort > 0 && near(m.effort, previous, same) && known(m.pulse) {
			steady = append(steady, m)
		}
		previous = m.effort
		m, seconds = minute{Span: streams.Span{First: i}}, 0
	}
	return steady
}
