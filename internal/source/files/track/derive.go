package track

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	longBreak  = 30  // s from which a step is taken for a pause
	speedReach = 2.5 // s on either side of a step over which speed is measured
	gradeReach = 20  // m on either side of a sample over which grade is measured
	maxReach   = 200 // samples on either side, however slow the going
)

// deriveDistance completes the distance column, or makes one from the positions,
// or else from the speed.
func (t *Track) deriveDistance(gait units.Gait) {
	clock := t.Column(streams.Time)
	switch speed := t.Column(streams.Speed); {
	case t.Column(streams.Distance) != nil:
	case t.Column(streams.LatLng) != nil:
		t.followPositions(gait)
	case speed != nil && clock != nil:
		ran, _ := running(clock, t.Pauses)
		usual := usualStep(ran)
		for _, i := range t.Breaks {
			if i < len(ran) {
				ran[i] = min(ran[i], usual)
			}
		}
		distance, sum := t.Make(streams.Distance), 0.0
		for i := range distance {
			if speed[i] > 0 && ran[i] <= longBreak {
				sum += speed[i] * ran[i]
			}
			distance[i] = sum
		}
	}
	bridge(t.Column(streams.Distance), clock)
}

// followPositions adds up the great-circle steps between fixes. It leaves out a
// fix that nobody could have reached, and the way across a pause.
func (t *Track) followPositions(gait units.Gait) {
	const patience = 5 // stray fixes in a row after which the earlier place was the wrong one
	lat, lng, clock := t.Column(streams.LatLng), t.Column(Longitude), t.Column(streams.Time)
	ran, _ := running(clock, t.Pauses)
	fastest := 3 * streams.Speed.Info(gait).Max
	distance, breaks := t.Make(streams.Distance), t.Breaks
	from, strays, sum, paused := -1, 0, 0.0, false
	for i := range distance {
		for ; len(breaks) > 0 && breaks[0] <= i; breaks = breaks[1:] {
			paused = paused || i > 0 && (clock == nil || clock[i]-clock[i-1] > longBreak)
		}
		paused = paused || clock != nil && i > 0 && clock[i] > clock[i-1] && ran[i] < (clock[i]-clock[i-1])/2
		if !known(lat[i]) {
			continue
		}
		if from >= 0 && !paused {
			step := streams.Apart(lat[from], lng[from], lat[i], lng[i])
			if clock == nil || !(step > fastest*max(1, clock[i]-clock[from])) {
				sum += step
			} else if strays++; strays <= patience {
				continue
			}
		}
		distance[i], from, strays, paused = sum, i, 0, false
	}
}

// bridge fills the gaps of a rising column in proportion to the clock.
func bridge(col, clock []float64) {
	last := -1
	for i := 0; clock != nil && i < len(col); i++ {
		if !known(col[i]) {
			continue
		}
		for j := last + 1; last >= 0 && j < i && col[i] >= col[last]; j++ {
			if share := (clock[j] - clock[last]) / (clock[i] - clock[last]); share >= 0 && share <= 1 {
				col[j] = col[last] + share*(col[i]-col[last])
			}
		}
		last = i
	}
}

// deriveMotion adds the speed, grade and moving columns that the file lacks.
func (t *Track) deriveMotion(gait units.Gait, timer []float64) {
	if t.Column(streams.Distance) == nil {
		return
	}
	// A set of the bare axes knows the pauses, and mends counters that restart.
	axes, err := streams.New(streams.Data{Gait: gait, Timer: timer, Columns: map[streams.Key][]float64{
		streams.Time: t.Column(streams.Time), streams.Distance: t.Column(streams.Distance),
	}})
	if err != nil || !axes.Has(streams.Distance) {
		return
	}
	if t.Column(streams.Grade) == nil && t.Column(streams.Altitude) != nil && gait != units.Swimming {
		deriveGrade(t.Make(streams.Grade), axes.Values(streams.Distance), t.Column(streams.Altitude))
	}
	if !axes.Has(streams.Time) {
		return
	}
	if t.Column(streams.Speed) == nil {
		deriveSpeed(t.Make(streams.Speed), axes)
	}
	// In a gym, the odd metre that a watch counts says nothing about effort.
	if t.Column(streams.Moving) == nil && (gait != units.Other || t.Column(streams.LatLng) != nil) {
		t.deriveMoving(gait, axes)
	}
}

// deriveSpeed measures distance over time across about five seconds around each
// step, never across a pause.
func deriveSpeed(speed []float64, axes *streams.Set) {
	clock, distance, ran := axes.Values(streams.Time), axes.Values(streams.Distance), axes.Recorded()
	whole := func(i int) bool { return ran[i] > 0 && ran[i] >= (clock[i]-clock[i-1])/2 }
	speed[0] = 0
	for i := 1; i < len(speed); i++ {
		if !whole(i) {
			speed[i] = 0
			if ran[i] > 0 { // the step holds a pause, and its distance may include a lift
				speed[i] = math.NaN()
			}
			continue
		}
		first, last := i-1, i
		for first > max(0, i-maxReach) && whole(first) && clock[i-1]-clock[first-1] <= speedReach {
			first--
		}
		for last+1 < min(len(speed), i+maxReach) && whole(last+1) && clock[last+1]-clock[i] <= speedReach {
			last++
		}
		speed[i] = (distance[last] - distance[first]) / (clock[last] - clock[first])
	}
}

// deriveGrade measures rise over run, in percent, across at least 20 m on either
// side of each sample. Where the athlete stands still the last grade holds.
func deriveGrade(grade, distance, altitude []float64) {
	info := streams.Altitude.Info(units.Other)
	var at []int // the samples with an altitude, one for each place
	for i, v := range altitude {
		if v >= info.Min && v <= info.Max && (at == nil || distance[i] > distance[at[len(at)-1]]) {
			at = append(at, i)
		}
	}
	first, last := 0, 0
	for j, i := range at {
		for first < j && distance[i]-distance[at[first+1]] >= gradeReach {
			first++
		}
		for last+1 < len(at) && distance[at[last]]-distance[i] < gradeReach {
			last++
		}
		if run := distance[at[last]] - distance[at[first]]; run >= gradeReach {
			grade[i] = max(-100, min(100*(altitude[at[last]]-altitude[at[first]])/run, 100))
		}
	}
	for i := 1; i < len(grade); i++ {
		if !known(grade[i]) && known(altitude[i]) && distance[i] == distance[i-1] {
			grade[i] = grade[i-1]
		}
	}
}

// deriveMoving marks the steps that were covered at more than a crawl, or with
// the pedals turning.
func (t *Track) deriveMoving(gait units.Gait, axes *streams.Set) {
	const sparse = 10 // s from which the speed at a step's end says little about the step
	crawl := 0.5      // m/s
	switch gait {
	case units.OnFoot:
		crawl = 0.3
	case units.Swimming:
		crawl = 0 // a watch under water reports its distance in bursts
	}
	distance, ran := axes.Values(streams.Distance), axes.Recorded()
	speed, power, moving := t.Column(streams.Speed), t.Column(streams.Power), t.Make(streams.Moving)
	clear(moving)
	for i := 1; i < len(moving); i++ {
		covered := distance[i]-distance[i-1] >= crawl*ran[i]
		fast := speed[i] >= crawl && ran[i] < sparse
		pedalling := gait == units.Cycling && power != nil && power[i] > 0 && ran[i] < sparse
		if ran[i] > 0 && (covered || fast || pedalling) {
			moving[i] = 1
		}
	}
	if !slices.Contains(moving, 1) {
		t.Drop(streams.Moving)
	}
}
