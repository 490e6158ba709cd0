package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

// WPrimeBalance returns at each sample the joules that are left of a reserve W′,
// by Skiba's differential model. Over a step of dt seconds at power P:
//
//	B -= (P - CP)·dt                            above critical power
//	B = W′ - (W′ - B)·exp(-(CP - P)·dt / W′)    otherwise
//
// A pause recovers at 0 W. So does a dropout, within which there is no value.
// Below zero, CP or W′ is too low. The set must have time and power.
func WPrimeBalance(s *streams.Set, criticalPower, reserve float64) []float64 {
	power := BridgedPower(s)
	clock := s.Values(streams.Time)
	recorded := s.Recorded()
	left := reserve
	step := func(watts, seconds float64) {
		switch {
		case seconds <= 0:
		case watts > criticalPower:
			left -= (watts - criticalPower) * seconds
		default:
			left = reserve - (reserve-left)*math.Exp(-(criticalPower-watts)*seconds/reserve)
		}
	}
	balance := make([]float64, s.Len())
	balance[0] = reserve
	for i := 1; i < len(balance); i++ {
		step(0, clock[i]-clock[i-1]-recorded[i])
		if math.IsNaN(power[i]) {
			step(0, recorded[i])
			balance[i] = math.NaN()
			continue
		}
		step(power[i], recorded[i])
		balance[i] = left
	}
	return balance
}
