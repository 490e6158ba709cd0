package demo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A body is the simulated athlete, second by second.
type body struct {
	workout
	random *rand.Rand

	time, distance, speed float64
	heart, wander         float64
	columns               map[streams.Key][]float64
	longitudes            []float64
}

// record simulates the workout.
func (w workout) record(id string, start time.Time) *activity.Recording {
	b := &body{
		workout: w, random: rand.New(rand.NewPCG(w.seed, 7)),
		time: -1, heart: 88, speed: 2, columns: map[streams.Key][]float64{},
	}
	var lapEnds []int
	for _, s := range w.steps {
		from := b.distance
		for i := 0; i < s.seconds || b.distance-from < s.metres || !b.sampled(); i++ {
			b.second(s, i == 0 && s.pause > 0)
		}
		if s.lap {
			lapEnds = append(lapEnds, len(b.longitudes)-1)
		}
	}
	if w.indoor {
		b.columns[streams.LatLng], b.longitudes = nil, nil
	}
	set, err := streams.New(streams.Data{Columns: b.columns, Longitudes: b.longitudes, Gait: w.sport.Gait()})
	if err != nil {
		panic(fmt.Sprintf("demo: workout %q is not valid: %v", w.name, err))
	}
	a := &activity.Activity{
		Origin: activity.FromDemo,
		ID:     id, Name: w.name, Description: w.description, Sport: w.sport, Start: start,
		Gear: w.gear, Race: w.race, Commute: w.commute, Trainer: w.indoor,
		Device: "Demo simulator", Figures: figures(set, set.All()),
	}
	a.Work = activity.Some(math.Round(a.AveragePower.Float() * a.MovingTime.Float() / 1000))
	first := 0
	for i, last := range lapEnds {
		a.Laps = append(a.Laps, activity.Lap{
			Name:    fmt.Sprintf("Lap %d", i+1),
			Start:   start.Add(time.Duration(set.At(streams.Time, first)) * time.Second),
			Span:    streams.Span{First: first, Last: last},
			Figures: figures(set, streams.Span{First: max(first-1, 0), Last: last}),
		})
		first = last + 1
	}
	return &activity.Recording{Activity: a, Set: set}
}

// figures returns the totals that a device would have saved for a span.
func figures(set *streams.Set, span streams.Span) activity.Figures {
	mean := func(k streams.Key) activity.Number { return activity.Some(set.Mean(k, span).Value) }
	highest := func(k streams.Key) activity.Number { return activity.Some(set.Peak(k, span)) }
	t := set.Totals(span)
	gain, _ := set.Climbing(span)
	return activity.Figures{
		Distance: activity.Some(t.Distance), ElapsedTime: activity.Some(t.Elapsed), MovingTime: activity.Some(t.Moving),
		ElevationGain: activity.Some(gain), AverageSpeed: mean(streams.Speed), MaxSpeed: highest(streams.Speed),
		AverageHeartRate: mean(streams.HeartRate), MaxHeartRate: highest(streams.HeartRate),
		AverageCadence: mean(streams.Cadence), AveragePower: mean(streams.Power), MaxPower: highest(streams.Power),
	}
}

// second advances the athlete by one sample, which may follow the step's pause.
func (b *body) second(s step, afterPause bool) {
	b.time++
	b.wander += -b.wander/25 + 0.28*b.random.NormFloat64() // about unit variance
	grade := (b.altitude(b.distance+20) - b.altitude(b.distance-20)) / 40
	moving := 1.0
	if afterPause {
		b.time += float64(s.pause)
		b.heart, b.speed, moving = 92, 1, 0
	}
	effort := b.run
	if b.sport == activity.Ride {
		effort = b.ride
	}
	strain := effort(s, grade)
	if b.time > 0 {
		b.distance += b.speed
	}
	drift := 1.6 * math.Min(b.time/3600, 6)
	b.heart += (math.Min(72+98*strain+drift, maxHR+25)-b.heart)/35 + 0.25*b.random.NormFloat64()
	heart := math.Min(b.heart, maxHR)
	if s.noStrap {
		heart = 0
	}
	if !b.sampled() {
		return
	}

	angle := 2 * math.Pi * b.distance / b.loop
	radius := b.loop / 7.4 / 111_320 * (1 + 0.22*math.Sin(3*angle) + 0.08*math.Sin(7*angle+1))
	b.add(streams.LatLng, -30+radius*math.Sin(angle), 6) // the open ocean
	b.longitudes = append(b.longitudes, math.Round((-20+1.2*radius*math.Cos(angle))*1e6)/1e6)
	b.add(streams.Time, b.time, 0)
	b.add(streams.Distance, b.distance, 1)
	b.add(streams.Altitude, b.altitude(b.distance), 1)
	b.add(streams.Speed, b.speed, 2)
	b.add(streams.HeartRate, heart, 0)
	b.add(streams.Temperature, 19-7*math.Cos(b.time/7500)-b.altitude(b.distance)/200, 0)
	b.add(streams.Grade, 100*grade, 1)
	b.add(streams.Moving, moving, 0)
}

// ride pedals against gravity, tyres and air, and returns the strain.
func (b *body) ride(s step, grade float64) float64 {
	const mass, rolling, drag = 76.0, 0.005, 0.19
	threshold := ftp * (1 - b.unfit)
	power := threshold * s.effort * (1 + 0.05*b.wander + 0.05*b.random.NormFloat64())
	cadence := 88 - 220*math.Max(grade, 0) + 1.5*b.wander + b.random.NormFloat64()
	switch {
	case s.sprint:
		power, cadence = ftp*s.effort+25*b.random.NormFloat64(), 114
	case s.effort > 1:
	case grade < -0.04:
		power, cadence = 0, 0
	default:
		power *= 1 + 4.5*grade
	}
	force := power/math.Max(b.speed, 2) - mass*9.81*(grade+rolling) - drag*b.speed*b.speed
	b.speed = math.Max(1.5, math.Min(b.speed+force/mass, 18))
	b.add(streams.Power, power, 0)
	b.add(streams.Cadence, cadence, 0)
	return power / threshold
}

// run holds an effort over the ground, and returns the strain.
func (b *body) run(s step, grade float64) float64 {
	const thresholdSpeed = 4.0 // m/s
	b.speed += (thresholdSpeed*(1-b.unfit)*s.effort*(1+0.012*b.wander-3*grade) - b.speed) / 3
	b.add(streams.Cadence, 73+4*b.speed+0.6*b.random.NormFloat64(), 0)
	return s.effort
}

// sampled reports whether the watch keeps this second.
func (b *body) sampled() bool { return b.every == 0 || int(b.time)%b.every == 0 }

func (b *body) add(k streams.Key, v float64, decimals int) {
	if !b.sampled() {
		return
	}
	scale := math.Pow10(decimals)
	b.columns[k] = append(b.columns[k], math.Round(v*scale)/scale+0) // adding zero clears a negative one
}
