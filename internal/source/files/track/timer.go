package track

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// timer returns for each sample the seconds that the timer ran since the one
// before, or nil if the file says nothing about its timer.
func (t *Track) timer() []float64 {
	clock := t.Column(streams.Time)
	// A reader that knows when the athlete moved (a pool's lengths) knows better
	// than the timer, which runs on through rests.
	if len(clock) < 2 || t.Column(streams.Moving) != nil || !t.Timed && !t.TimerTime.Known() {
		return nil
	}
	const (
		mostOf                   = 0.8      // share of the timer time that the steps must come to
		slackSeconds, slackShare = 5, 0.005 // by which they may exceed it
	)
	ran, total := running(clock, t.Pauses)
	want := t.TimerTime.Float()
	if total < mostOf*want || total == 0 { // a restart went unrecorded, so the events are no guide
		if all, sum := running(clock, nil); sum >= mostOf*want || total == 0 {
			ran, total = all, sum
		}
	}
	usual := usualStep(ran)
	excess := total - want
	switch {
	case !known(want):
		for i, step := range ran {
			if step > silence(usual) {
				ran[i] = 0
			}
		}
	case excess > max(slackSeconds, slackShare*want):
		shorten(ran, excess, usual)
	}
	return t.markSilences(ran, usual)
}

// running returns the part of each step that lies outside the pauses, and their sum.
func running(clock []float64, pauses []Period) (ran []float64, total float64) {
	before := make([]float64, len(pauses)+1) // the seconds in all earlier pauses
	for i, p := range pauses {
		before[i+1] = before[i] + p.To - p.From
	}
	paused := func(until float64) float64 {
		i, _ := slices.BinarySearchFunc(pauses, until, func(p Period, at float64) int { return cmp.Compare(p.To, at) })
		if i == len(pauses) {
			return before[i]
		}
		return before[i] + max(0, until-pauses[i].From)
	}
	ran = make([]float64, len(clock))
	for i := 1; i < len(clock); i++ {
		if from, to := clock[i-1], clock[i]; to > from {
			ran[i] = max(0, math.Round(1000*(to-from-(paused(to)-paused(from))))/1000)
			total += ran[i]
		}
	}
	return ran, total
}

// usualStep returns the median of up to about 200 evenly spread steps.
func usualStep(ran []float64) float64 {
	var steps []float64
	for i := 1; i < len(ran); i += max(1, len(ran)/200) {
		if ran[i] > 0 {
			steps = append(steps, ran[i])
		}
	}
	if len(steps) == 0 {
		return 1
	}
	slices.Sort(steps)
	return steps[(len(steps)-1)/2]
}

// silence returns the longest step that one sample can speak for.
func silence(usual float64) float64 { return max(90, 4*usual) }

// shorten places pauses that the file counts but does not locate: it takes the
// excess seconds out of the longest steps, leaving each a usual step.
func shorten(ran []float64, excess, usual float64) {
	var gaps []int
	for i, step := range ran {
		if step > 2*usual {
			gaps = append(gaps, i)
		}
	}
	slices.SortStableFunc(gaps, func(a, b int) int { return cmp.Compare(ran[b], ran[a]) })
	for _, i := range gaps {
		cut := min(excess, ran[i]-usual)
		ran[i] -= cut
		excess -= cut
	}
}

// markSilences puts an empty sample into each long step during which the timer
// ran. Otherwise the one reading at its end would count for all of it, and a
// second at 600 W could become a ten-minute record.
func (t *Track) markSilences(ran []float64, usual float64) []float64 {
	limit := silence(usual)
	if slices.Max(ran) <= limit || 2*len(ran) > streams.MaxSamples {
		return ran
	}
	var marked []float64
	var added []int
	rows := make([]int, len(ran))
	for i, step := range ran {
		if step > limit {
			added = append(added, len(marked))
			marked = append(marked, step-usual)
			step = usual
		}
		rows[i] = len(marked)
		marked = append(marked, step)
	}
	t.regroup(rows, len(marked))
	clock, distance := t.Column(streams.Time), t.Column(streams.Distance)
	for _, i := range added {
		clock[i] = clock[i+1] - usual
		if distance != nil {
			distance[i] = distance[i-1] + (distance[i+1]-distance[i-1])*marked[i]/(marked[i]+usual)
		}
	}
	return marked
}
