package clean

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	speedReach = 2.5 // s on either side of a step over which speed is measured
	gradeReach = 20  // m on either side of a sample over which grade is measured
	maxReach   = 200 // samples on either side, however slow the going
)

// withMotion returns set with the speed, grade and moving streams that it lacks.
func withMotion(set *streams.Set) *streams.Set {
	if !set.Has(streams.Distance) {
		return set
	}
	added := map[streams.Key][]float64{}
	if !set.Has(streams.Grade) && set.Has(streams.Altitude) && set.Gait() != units.Swimming {
		added[streams.Grade] = deriveGrade(set)
	}
	if set.Has(streams.Time) {
		speed := set.Mended(streams.Speed)
		if speed == nil {
			speed = deriveSpeed(set)
			added[streams.Speed] = speed
		}
		// In a gym, the odd metre that a watch counts says nothing about effort.
		if !set.Has(streams.Moving) && (set.Gait() != units.Other || set.Has(streams.LatLng)) {
			added[streams.Moving] = deriveMoving(set, speed)
		}
	}
	if len(added) == 0 {
		return set
	}
	return set.Mend(streams.Mending{Columns: added})
}

// mendMotion brings the recorded speed, grade and moving streams in line with the
// mended distance and altitude. Sources smooth them, so a fault shows for some way around.
func (c *cleaner) mendMotion() {
	const (
		smear     = 10   // samples
		speedSame = 0.25 // share within which a recorded speed stands
	)
	if c.moved == nil && c.lifted == nil || !c.set.Has(streams.Distance) {
		return
	}
	change := streams.Mending{Columns: map[streams.Key][]float64{}}
	mend := func(k streams.Key, derived []float64, samples []int, reach int, stands func(own, derived float64) bool) {
		if !c.set.Has(k) || derived == nil || samples == nil {
			return
		}
		col := slices.Clone(c.set.Mended(k))
		for _, at := range samples {
			for i := max(at-reach, 0); i <= min(at+reach, len(col)-1); i++ {
				if !stands(col[i], derived[i]) {
					col[i] = derived[i]
				}
			}
		}
		change.Columns[k] = col
	}
	never := func(_, _ float64) bool { return false }
	if c.set.Has(streams.Altitude) {
		mend(streams.Grade, deriveGrade(c.set), c.lifted, smear, never)
	}
	if c.set.Has(streams.Time) {
		speed := deriveSpeed(c.set)
		// A device measures its speed apart from its distance, and often saw neither a jump nor a stall.
		peak := c.set.Peak(streams.Speed, c.set.All())
		mend(streams.Speed, speed, c.moved, smear, func(own, derived float64) bool {
			tooHigh := own > (1+speedSame)*derived
			stalled := own < crawl && derived <= peak
			return !tooHigh && !stalled
		})
		mend(streams.Moving, deriveMoving(c.set, speed), c.moved, 0, never)
	}
	c.set = c.set.Mend(change)
}

// mendLevelGrade gives the altitude's grade where a device wrote 0 on a slope, as some do at low speed.
func (c *cleaner) mendLevelGrade() {
	const (
		leastRise  = 3 // m, more than an altimeter's steps
		leastGrade = 3 // percent
	)
	grade, altitude := c.set.Mended(streams.Grade), c.set.Values(streams.Altitude)
	distance := c.set.Values(streams.Distance)
	if grade == nil || altitude == nil || distance == nil || !c.outdoors() {
		return
	}
	var slopes []streams.Span
	for first := 0; first < len(grade); first++ {
		last := first
		for grade[first] == 0 && last+1 < len(grade) && grade[last+1] == 0 {
			last++
		}
		rise, run := math.Abs(altitude[last]-altitude[first]), distance[last]-distance[first]
		if rise >= leastRise && run >= gradeReach && 100*rise/run >= leastGrade {
			slopes = append(slopes, streams.Span{First: first, Last: last})
		}
		first = last
	}
	if slopes == nil {
		return
	}
	derived, mended := deriveGrade(c.set), slices.Clone(grade)
	for _, sp := range slopes {
		copy(mended[sp.First:sp.Last+1], derived[sp.First:])
	}
	c.replace(streams.Grade, mended)
}

// deriveSpeed measures distance over time across about five seconds around each
// step, never across a pause.
func deriveSpeed(set *streams.Set) []float64 {
	clock, distance, ran := set.Values(streams.Time), set.Values(streams.Distance), set.Recorded()
	whole := func(i int) bool { return ran[i] > 0 && ran[i] >= (clock[i]-clock[i-1])/2 }
	speed := make([]float64, len(clock))
	for i := 1; i < len(speed); i++ {
		if !whole(i) {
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
	return speed
}

// deriveGrade measures rise over run, in percent, across at least 20 m on either
// side of each sample. Where the athlete stands still the last grade holds.
func deriveGrade(set *streams.Set) []float64 {
	distance, altitude := set.Values(streams.Distance), set.Values(streams.Altitude)
	grade := blank(len(distance))
	at := make([]int, 0, len(distance)) // the samples with an altitude, one for each place
	for i, v := range altitude {
		if known(v) && (len(at) == 0 || distance[i] > distance[at[len(at)-1]]) {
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
		run := distance[at[last]] - distance[at[first]]
		if run >= gradeReach {
			grade[i] = max(-100, min(100*(altitude[at[last]]-altitude[at[first]])/run, 100))
		}
	}
	for i := 1; i < len(grade); i++ {
		if !known(grade[i]) && known(altitude[i]) && distance[i] == distance[i-1] {
			grade[i] = grade[i-1]
		}
	}
	return grade
}

// deriveMoving marks the steps that were covered at more than a crawl, or with
// the pedals turning. It returns nil if none was.
func deriveMoving(set *streams.Set, speed []float64) []float64 {
	const sparse = 10 // s from which the speed at a step's end says little about the step
	least := 0.5      // m/s
	switch set.Gait() {
	case units.OnFoot:
		least = crawl
	case units.Swimming:
		least = 0 // a watch under water reports its distance in bursts
	}
	distance, ran, power := set.Values(streams.Distance), set.Recorded(), set.Mended(streams.Power)
	moving := make([]float64, len(distance))
	for i := 1; i < len(moving); i++ {
		covered := distance[i]-distance[i-1] >= least*ran[i]
		fast := speed[i] >= least && ran[i] < sparse
		pedalling := set.Gait() == units.Cycling && power != nil && power[i] > 0 && ran[i] < sparse
		if ran[i] > 0 && (covered || fast || pedalling) {
			moving[i] = 1
		}
	}
	if !slices.Contains(moving, 1) {
		return nil
	}
	return moving
}
