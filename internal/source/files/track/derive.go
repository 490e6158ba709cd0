package track

import (
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// longBreak is the seconds from which a step is taken for a pause.
const longBreak = 30

// deriveDistance completes the distance column, or makes one from the positions,
// or else from the speed.
func (t *Track) deriveDistance(gait units.Gait) {
	clock := t.Column(streams.Time)
	speed := t.Column(streams.Speed)
	switch {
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
		distance := t.Make(streams.Distance)
		var sum float64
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
// fix that is far beyond reach, and the way across a pause.
func (t *Track) followPositions(gait units.Gait) {
	const (
		farAway  = 2000 // m; cleaning mends a shorter jump
		patience = 5    // stray fixes in a row after which the earlier place was the wrong one
	)
	lat, lng, clock := t.Column(streams.LatLng), t.Column(Longitude), t.Column(streams.Time)
	ran, _ := running(clock, t.Pauses)
	fastest := 3 * streams.Speed.Info(gait).Max
	distance := t.Make(streams.Distance)
	breaks := t.Breaks
	from := -1 // the last sample whose fix was believed
	var strays int
	var sum float64
	var paused bool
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
			if clock != nil && step > farAway && step > fastest*max(1, clock[i]-clock[from]) {
				t.Warn("Set aside as position jumps: fixes that are kilometres off.")
				strays++
				if strays <= patience {
					continue
				}
				step = 0
			}
			sum += step
		}
		distance[i] = sum
		from, strays, paused = i, 0, false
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
