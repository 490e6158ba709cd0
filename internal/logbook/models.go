package logbook

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Doubt is why there is no critical power or speed.
type Doubt uint8

// The doubts.
const (
	Fitted      Doubt = iota // none
	TooFew                   // no short effort, or no long one
	Implausible              // the reserve is none that all-out efforts give
)

// A Critical is the two-parameter model of Monod and Scherrer. It holds only if
// the efforts were all-out, which no fit can show.
type Critical struct {
	Doubt   Doubt
	Level   float64 // critical power in W, or critical speed in m/s
	Reserve float64 // W′ in J, or D′ in m
	Efforts []Record
}

// criticalPower fits P = CP + W′/t, regressing power on 1/t, to the records of
// 2 to 20 minutes. It needs one of at most 200 s and one of at least 720 s, a W′
// from 4 to 50 kJ, and a CP below every one of those records.
func criticalPower(records []Record) Critical {
	const (
		shortest, short, long, longest = 120, 200, 720, 1200 // s
		leastReserve, mostReserve      = 4000, 50_000        // J
	)
	c := Critical{Efforts: within(records, shortest, longest)}
	n := len(c.Efforts)
	if n < 2 || c.Efforts[0].Seconds > short || c.Efforts[n-1].Seconds < long {
		return Critical{Doubt: TooFew}
	}
	var x, y []float64
	for _, r := range c.Efforts {
		x, y = append(x, 1/r.Seconds), append(y, r.Watts)
	}
	c.Level, c.Reserve = stat.LinearRegression(x, y, nil, false)
	if c.Level <= 0 || c.Level >= slices.Min(y) || c.Reserve < leastReserve || c.Reserve > mostReserve {
		return Critical{Doubt: Implausible}
	}
	return c
}

// criticalSpeed fits distance = CS·t + D′ to the records of 2 to 30 minutes. It
// needs the longest to last twice the shortest, at 70% of its speed or more, and
// a D′ worth 10 to 150 s at CS. The longest is left out for as long as the
// athlete has beaten the line that it drags down.
func criticalSpeed(records []Record) Critical {
	const shortest, longest = 120, 1800 // s
	const beaten = 1.03                 // times the distance that the line gives
	c := fitSpeed(within(records, shortest, longest))
	beatsLine := func(r Record) bool { return r.Distance > beaten*(c.Level*r.Seconds+c.Reserve) }
	for c.Doubt == Fitted && slices.ContainsFunc(c.Efforts, beatsLine) {
		shorter := fitSpeed(c.Efforts[:len(c.Efforts)-1])
		if shorter.Doubt != Fitted || shorter.Level <= c.Level {
			break
		}
		c = shorter
	}
	return c
}

func fitSpeed(efforts []Record) Critical {
	const (
		leastReserve, mostReserve = 10, 150 // s at the critical speed
		leastHeld                 = 0.7     // of the shortest effort's speed, in the longest
		withRests                 = 0.9     // of its activity's moving average, under which an effort holds rests
	)
	c := Critical{Efforts: efforts}
	n := len(c.Efforts)
	if n < 2 || c.Efforts[n-1].Seconds < 2*c.Efforts[0].Seconds {
		return Critical{Doubt: TooFew}
	}
	var x, y []float64
	for _, r := range c.Efforts {
		x, y = append(x, r.Seconds), append(y, r.Distance)
	}
	c.Reserve, c.Level = stat.LinearRegression(x, y, nil, false)
	shortest, longest := y[0]/x[0], y[len(y)-1]/x[len(x)-1] // their speeds
	oddReserve := c.Reserve < leastReserve*c.Level || c.Reserve > mostReserve*c.Level
	rested := slices.ContainsFunc(c.Efforts, func(r Record) bool {
		return r.Activity != nil && r.Distance/r.Seconds < withRests*r.Activity.AverageSpeed.Or(0)
	})
	if oddReserve || rested || longest < leastHeld*shortest || c.Level >= longest {
		return Critical{Doubt: Implausible}
	}
	return c
}

func within(records []Record, shortest, longest float64) []Record {
	outside := func(r Record) bool { return r.Seconds < shortest || r.Seconds > longest }
	return slices.DeleteFunc(slices.Clone(records), outside)
}

// riegel is the exponent by which running time grows with distance.
const riegel = 1.06

// worth returns the time for a distance that an effort is worth, by Riegel's
// formula: T·(D₂/D₁)^1.06.
func worth(from Record, metres float64) float64 { return scaled(from, metres, riegel) }

func scaled(from Record, metres, exponent float64) float64 {
	return from.Seconds * math.Pow(metres/from.Distance, exponent)
}

// A Prediction is a race time.
type Prediction struct {
	Distance float64
	Seconds  float64
	// Fast and Slow span the exponents 1.04 to 1.10, or to 1.15 for a marathon,
	// where recreational runners slow far more than Riegel's formula says, and at
	// least 2% either way. They are a rule of thumb, not a confidence interval.
	Fast, Slow float64
	From       Record
}

// Far reports whether the race is so much longer than the effort that it rests on that endurance decides it.
func (p Prediction) Far() bool { return p.From.Distance <= shortestShare*p.Distance }

// The least that an effort must be to predict a race: in metres, and as a share of the race.
const shortestAnchor, shortestShare = 3000, 0.2

// predict returns the times for 5 km, 10 km, half marathon and marathon, all from
// the one effort of at least 3 km that is worth most, so that they agree. A race
// is left out unless some effort was over a fifth of it.
func predict(records []Record) (predictions []Prediction) {
	var anchor Record
	var furthest float64
	for _, r := range records {
		if r.Distance >= shortestAnchor && (anchor.Distance == 0 || worth(r, Marathon) < worth(anchor, Marathon)) {
			anchor = r
		}
		furthest = max(furthest, r.Distance)
	}
	for _, metres := range []float64{5000, 10000, HalfMarathon, Marathon} {
		if anchor.Distance == 0 || furthest <= shortestShare*metres {
			break
		}
		p := Prediction{Distance: metres, Seconds: worth(anchor, metres), From: anchor}
		steepest := 1.10
		if metres == Marathon {
			steepest = 1.15
		}
		a, b := scaled(p.From, metres, 1.04), scaled(p.From, metres, steepest)
		p.Fast, p.Slow = min(a, b, 0.98*p.Seconds), max(a, b, 1.02*p.Seconds)
		predictions = append(predictions, p)
	}
	return predictions
}
