package analysis

import "github.com/mcp-strava/mcp-strava/streams"

const (
	// MinPause is the length in seconds of the shortest pause that is named.
	MinPause = 10
	// shuffle is the seconds of movement that do not end a pause.
	shuffle = 5
)

// A Pause is a time in which the athlete did not move.
type Pause struct {
	Span    streams.Span
	Seconds float64 // without movement
	// Standing is the part of Seconds in which the recording ran on. For the rest it was stopped.
	Standing float64
}

// Pauses returns the pauses of a span, in order: where the recording was stopped,
// and where the athlete stood still, as moving time has it.
func Pauses(s *streams.Set, sp streams.Span) []Pause {
	clock, recorded := s.Values(streams.Time), s.Recorded()
	if clock == nil {
		return nil
	}
	var pauses []Pause
	var open Pause
	finish := func() {
		if open.Seconds >= MinPause {
			pauses = append(pauses, open)
		}
	}
	stands := standsAt(s)
	for i := sp.First + 1; i <= sp.Last; i++ {
		var standing float64
		if stands(i) {
			standing = recorded[i]
		}
		idle := clock[i] - clock[i-1] - recorded[i] + standing
		if idle <= slack {
			continue
		}
		if open.Seconds == 0 || clock[i-1]-clock[open.Span.Last] > shuffle {
			finish()
			open = Pause{Span: streams.Span{First: i - 1}}
		}
		open.Span.Last = i
		open.Seconds += idle
		open.Standing += standing
	}
	finish()
	return pauses
}

// standsAt returns the test of whether the step to a sample is marked as not moving.
func standsAt(s *streams.Set) func(i int) bool {
	moving := s.Raw(streams.Moving)
	known := moving != nil && s.Basis() != "recording time"
	return func(i int) bool { return known && moving[i] == 0 }
}

// Underway returns the spans without the standing still that means would count,
// as they do while a device's timer runs.
func Underway(s *streams.Set, spans ...streams.Span) (runs []streams.Span) {
	stands := standsAt(s)
	weights := s.Weights()
	for _, sp := range spans {
		first := sp.First
		for i := sp.First + 1; i <= sp.Last; i++ {
			if weights[i] == 0 || !stands(i) {
				continue
			}
			if i-1 > first {
				runs = append(runs, streams.Span{First: first, Last: i - 1})
			}
			first = i
		}
		if sp.Last > first {
			runs = append(runs, streams.Span{First: first, Last: sp.Last})
		}
	}
	return runs
}
