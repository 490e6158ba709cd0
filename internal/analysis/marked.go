package analysis

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Step is a part of a recording that the device gave a purpose: a step of its
// workout, whole even if automatic laps cut it, or else one lap.
type Step struct {
	Span streams.Span
	Role activity.Role
	Plan activity.Step // its Number is 0 if no workout asked for it
}

// Steps returns a recording's laps as steps, in order.
func Steps(rec *activity.Recording) (steps []Step) {
	const whole = 0.98 // the share of its length from which a step is over, so that the next lap repeats it
	parts, _ := laps.Recorded(rec)
	var seconds, metres float64 // of the last step
	for _, part := range parts {
		lap := rec.Activity.Laps[part.Number-1]
		over := seconds >= whole*lap.Step.Seconds.Float() || metres >= whole*lap.Step.Metres.Float()
		last := len(steps) - 1
		if last >= 0 && lap.Step.Number != 0 && lap.Step == steps[last].Plan && (!over || part.Time < minBout) {
			steps[last].Span.Last = part.Span.Last
		} else {
			steps = append(steps, Step{part.Span, lap.Role, lap.Step})
			seconds, metres = 0, 0
		}
		seconds += part.Time
		metres += part.Distance
	}
	return steps
}

// A lapReader judges laps by one output.
type lapReader struct {
	set    *streams.Set
	output Output
	margin float64 // how many times harder than another a lap must be to differ from it
	whole  float64 // the mean of the span that is read
}

// lapEfforts returns the efforts within a span that its laps show.
func lapEfforts(rec *activity.Recording, o Output, sp streams.Span, spans []streams.Span) []Rep {
	if len(spans) < 2 {
		return nil
	}
	const outputMargin, heartMargin = 0.2, 1.04 // in units of the spread; as a factor
	r := lapReader{set: rec.Set, output: o, margin: 1 + outputMargin*o.spread(), whole: o.mean(rec.Set, sp)}
	if o.Key == streams.HeartRate {
		r.margin = heartMargin
	}
	steps := Steps(rec)
	reps := r.planned(steps)
	stepped := slices.ContainsFunc(steps, func(s Step) bool { return s.Plan.Number > 1 })
	if stepped {
		spans = make([]streams.Span, len(steps))
		for i, step := range steps {
			spans[i] = step.Span
		}
	}
	if reps == nil && (stepped || !automatic(rec.Set, spans)) {
		reps = r.marked(r.joined(spans))
		if len(reps) > 1 && o.Key != streams.HeartRate {
			g := newSignal(rec.Set, o, sp, blockBin)
			reps = g.joinOvers(reps, g.blocks(nil))
		}
	}
	reps = slices.DeleteFunc(reps, func(rep Rep) bool { return rep.Span.Intersect(sp) != rep.Span })
	for i := range reps {
		reps[i] = snapped(rec.Set, reps[i], spans)
	}
	return reps
}

// planned returns the work steps, if the device tells work from the rest. Many
// call every lap work, and some every step between warm-up and cool-down.
func (r lapReader) planned(steps []Step) (reps []Rep) {
	has := func(role activity.Role) bool {
		return slices.ContainsFunc(steps, func(s Step) bool { return s.Role == role })
	}
	followed := slices.ContainsFunc(steps, func(s Step) bool { return s.Plan.Number != 0 })
	var runs [][]streams.Span // of work with nothing between
	working := false
	for _, step := range steps {
		works := step.Role == activity.Work && (step.Plan.Number != 0 || !followed)
		if works && !working {
			runs = append(runs, nil)
		}
		if works {
			runs[len(runs)-1] = append(runs[len(runs)-1], step.Span)
		}
		working = works
	}
	single := len(runs) == 1 && len(runs[0]) == 1 && has(activity.WarmUp)
	if !has(activity.Rest) && !single {
		return nil
	}
	for _, run := range runs {
		if !followed {
			run = r.joined(run)
		}
		reps = append(reps, r.workIn(run)...)
	}
	return reps
}

// workIn returns the efforts among work steps that follow each other without a rest.
func (r lapReader) workIn(run []streams.Span) (reps []Rep) {
	levels := r.levels(run)
	var overs []streams.Span
	turns := 0
	for i := range run {
		above := (i == 0 || levels[i] > levels[i-1]) && (i+1 == len(run) || levels[i] > levels[i+1])
		below := (i == 0 || levels[i] < levels[i-1]) && (i+1 == len(run) || levels[i] < levels[i+1])
		if above {
			overs = append(overs, run[i])
		}
		if above || below {
			turns++
		}
	}
	easy := r.margin * r.margin // a step that is so many times easier than the next is its warm-up
	if len(overs) > 1 && turns == len(run) && slices.Max(levels) < easy*r.margin*slices.Min(levels) {
		whole := streams.Span{First: run[0].First, Last: run[len(run)-1].Last}
		return []Rep{{Span: whole, Evidence: Planned, Overs: overs}}
	}
	for i, span := range run {
		hardest := slices.Max(levels[max(0, i-1):min(len(run), i+2)])
		if r.set.Totals(span).Recorded >= minBout && !(hardest > easy*levels[i]) {
			reps = append(reps, Rep{Span: span, Evidence: Planned})
		}
	}
	return reps
}

// levels returns the output of each lap. Standing still is a rest too.
func (r lapReader) levels(spans []streams.Span) []float64 {
	levels := make([]float64, len(spans))
	for i, lap := range spans {
		levels[i] = r.output.mean(r.set, lap)
		if r.output.Key != streams.Speed {
			continue
		}
		total := r.set.Totals(lap)
		levels[i] = max(0, levels[i]) * total.Counted / total.Elapsed
		if total.Counted == 0 {
			levels[i] = 0
		}
	}
	return levels
}

// joined returns the laps with neighbours of one level made one, as when an
// automatic lap falls within a rep. A stray press of the button makes no lap.
func (r lapReader) joined(spans []streams.Span) (joined []streams.Span) {
	levels := r.levels(spans)
	var first float64 // the level at which the last of joined began
	for i, lap := range spans {
		same := false
		if i > 0 {
			low, high := min(first, levels[i]), max(first, levels[i])
			margin := math.Sqrt(r.margin)
			if autoLength(r.set.Totals(spans[i-1]).Distance) && low > r.whole {
				margin = r.margin * r.margin // the end of a rep may be a sprint
			}
			same = high <= margin*low || r.set.Totals(lap).Elapsed < minBout/2
		}
		if same {
			joined[len(joined)-1].Last = lap.Last
		} else {
			joined = append(joined, lap)
			first = levels[i]
		}
	}
	return joined
}

// autoLength reports whether a lap is as long as devices make them by themselves.
func autoLength(metres float64) bool {
	usual := []float64{units.Kilometre, units.Mile, 5 * units.Kilometre, 5 * units.Mile, 10 * units.Kilometre}
	return slices.ContainsFunc(usual, func(length float64) bool { return like(metres, length, 0.015) })
}

// marked returns the laps that are clearly harder than those on both sides and
// than the span as a whole. One alone must be as long as a block, and clearly
// harder than all the rest.
func (r lapReader) marked(spans []streams.Span) (reps []Rep) {
	if len(spans) < 3 {
		return nil
	}
	shortest := float64(minBout)
	if r.output.Key == streams.HeartRate {
		shortest = 120 // it lags too much to tell briefer efforts
	}
	levels := r.levels(spans)
	for i, lap := range spans {
		total := r.set.Totals(lap)
		// A first lap is mostly a warm-up and a last one the way home: either counts
		// only if it is like the effort next to it.
		harder := func(neighbour, effort int) bool {
			if neighbour >= 0 && neighbour < len(spans) {
				return levels[i] > r.margin*levels[neighbour]
			}
			return like(total.Moving, r.set.Totals(spans[effort]).Moving, likeLength) &&
				like(levels[i], levels[effort], r.margin-1)
		}
		if total.Counted >= shortest && levels[i] >= r.whole && harder(i-1, i+2) && harder(i+1, i-2) {
			reps = append(reps, Rep{Span: lap, Evidence: Marked})
		}
	}
	if len(reps) != 1 {
		return reps
	}
	only := reps[0].Span
	others := r.output.mean(r.set, Underway(r.set, between(r.set.All(), []streams.Span{only})...)...)
	seconds := r.set.Totals(only).Counted
	if seconds < minBlock || seconds > maxBlock || !(r.output.mean(r.set, only) > r.margin*others) {
		return nil
	}
	return reps
}

// automatic reports whether most laps have one distance or one duration.
func automatic(s *streams.Set, spans []streams.Span) bool {
	const sameLap = 0.03 // the share by which automatic laps differ
	var metres, seconds []float64
	for _, lap := range spans[:len(spans)-1] {
		total := s.Totals(lap)
		metres = append(metres, total.Distance)
		seconds = append(seconds, total.Recorded)
	}
	same := func(values []float64) bool {
		usual := stats.Median(values)
		isUsual := func(v float64) bool { return usual > 0 && like(v, usual, sameLap) }
		odd := slices.DeleteFunc(slices.Clone(values), isUsual)
		return 4*len(odd) <= len(values)
	}
	return same(metres) || same(seconds)
}
