package analysis

import (
	"math"
	"slices"
	"sort"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Rep is one bout of work in an interval session.
type Rep struct {
	Span streams.Span
	streams.Totals
	Level  float64 // the mean of the session's Output
	Lap    bool    // the athlete marked it with the lap button
	PeakHR float64 // the highest heart rate in it or in the 20 s after it
	// Rest is the elapsed seconds until the next rep, and Recovery how far heart
	// rate fell from PeakHR in them. Both are NaN for the last rep.
	Rest, Recovery float64
}

// A Group is reps in a row of like length and level, such as 6 × 3:00.
type Group struct {
	Reps []Rep
	Rest float64 // the median between its reps; NaN for a single one
}

// A Session is the intervals of a workout. It has no groups if it held none.
type Session struct {
	Reason Reason // why none could be looked for
	Output Output
	Groups []Group
}

// Intervals finds the repeated hard efforts of a span in its power or its
// speed. laps are the recording's laps, if any: where the athlete marked an
// effort with the lap button, the lap's bounds replace those found in the data.
// Without an output to go by, marked efforts are told by their heart rate.
func Intervals(rec *activity.Recording, sp streams.Span, laps []streams.Span) Session {
	s := rec.Set
	var session Session
	session.Output, session.Reason = outputOf(rec, sp)
	if session.Reason == NoTime {
		return session
	}
	if session.Reason != Supported {
		session.Output = Output{Key: streams.HeartRate}
	}
	work := markedEfforts(s, session.Output, sp, laps)
	marked := work
	if session.Reason == Supported {
		for _, found := range foundEfforts(s, session.Output, sp) {
			if !slices.ContainsFunc(marked, func(lap streams.Span) bool { return lap.Intersect(found).Len() > 1 }) {
				work = append(work, found)
			}
		}
	} else if len(work) > 0 {
		session.Reason = Supported
	}
	reps := make([]Rep, len(work))
	for i, span := range work {
		reps[i] = Rep{Span: span, Totals: s.Totals(span), Level: session.Output.mean(s, span), Lap: i < len(marked)}
	}
	reps = slices.DeleteFunc(reps, func(r Rep) bool { return !(r.Level > 0) })
	slices.SortFunc(reps, func(a, b Rep) int { return a.Span.First - b.Span.First })
	recoveries(s, reps)
	session.Groups = group(session.Output, reps)
	return session
}

type effortsKey Output

// foundEfforts returns the repeats that the output shows. The result is shared.
func foundEfforts(s *streams.Set, o Output, sp streams.Span) []streams.Span {
	if sp != s.All() {
		return findEfforts(s, o, sp)
	}
	return streams.Memo(s, effortsKey(o), func() []streams.Span { return findEfforts(s, o, sp) })
}

func findEfforts(s *streams.Set, o Output, sp streams.Span) (efforts []streams.Span) {
	if s.Totals(sp).Elapsed < 6*minBout {
		return nil
	}
	g, t, c := newSignal(s, o, sp), s.Values(streams.Time), o.integral(s)
	// edge returns the sample near a bin's start at which the output best steps
	// across the level: upwards for direction 1, downwards for -1.
	edge := func(bin int, level, direction float64) int {
		const reach = 6 // s
		at := t[sp.First] + float64(bin)*g.width
		best, least := min(sp.Last, s.Search(streams.Time, at)), math.Inf(1)
		for i := max(sp.First, s.Search(streams.Time, at-reach)); i <= sp.Last && t[i] <= at+reach; i++ {
			if excess := direction * (c.y[sort.SearchFloat64s(c.x, t[i])] - level*t[i]); excess < least {
				best, least = i, excess
			}
		}
		return best
	}
	for _, b := range g.repeats() {
		const flank = 5 // bins
		before, after := bout{max(0, b.start-flank), b.start + 1}, bout{b.end - 1, min(len(g.bins), b.end+flank)}
		level := stats.Median(slices.Clone(g.bins[b.start:b.end]))
		effort := streams.Span{
			First: edge(b.start, (level+g.level(before))/2, 1),
			Last:  edge(b.end, (level+g.level(after))/2, -1),
		}
		if len(efforts) > 0 {
			effort.First = max(effort.First, efforts[len(efforts)-1].Last)
		}
		if effort.Len() > 1 {
			efforts = append(efforts, effort)
		}
	}
	return efforts
}

// markedEfforts returns the laps within the span that are clearly harder than
// the laps on both sides and than the span as a whole, if there are two or more
// and the device did not set them by itself.
func markedEfforts(s *streams.Set, o Output, sp streams.Span, laps []streams.Span) (efforts []streams.Span) {
	if len(laps) < 3 || automatic(s, laps) {
		return nil
	}
	margin, shortest := 1+0.2*o.spread(), float64(minBout)
	if o.Key == streams.HeartRate {
		margin, shortest = 1.04, 120 // it lags too much to tell briefer efforts
	}
	levels := make([]float64, len(laps))
	for i, lap := range laps {
		if levels[i] = o.mean(s, lap); o.Key == streams.Speed {
			total := s.Totals(lap) // standing still is a rest too
			levels[i] = max(0, levels[i]) * total.Counted / total.Elapsed
			if total.Counted == 0 {
				levels[i] = 0
			}
		}
	}
	whole := o.mean(s, sp)
	for i, lap := range laps {
		total := s.Totals(lap)
		// A first lap is mostly a warm-up and a last one the way home: either counts
		// only if it is as long as the effort next to it.
		harder := func(j, next int) bool {
			if j < 0 || j >= len(laps) {
				return like(total.Elapsed, s.Totals(laps[next]).Elapsed, likeLength) && like(levels[i], levels[next], 0.2*o.spread())
			}
			return levels[i] > margin*levels[j]
		}
		if lap.Intersect(sp) == lap && total.Counted >= shortest && levels[i] >= whole && harder(i-1, i+2) && harder(i+1, i-2) {
			efforts = append(efforts, lap)
		}
	}
	if len(efforts) < 2 {
		return nil
	}
	return efforts
}

// automatic reports whether most laps have one distance or one duration.
func automatic(s *streams.Set, laps []streams.Span) bool {
	var metres, seconds []float64
	for _, lap := range laps[:len(laps)-1] {
		total := s.Totals(lap)
		metres, seconds = append(metres, total.Distance), append(seconds, total.Recorded)
	}
	same := func(values []float64) bool {
		usual := stats.Median(values)
		odd := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return usual > 0 && like(v, usual, 0.03) })
		return 4*len(odd) <= len(values)
	}
	return same(metres) || same(seconds)
}

// recoveries fills in what happened after each rep.
func recoveries(s *streams.Set, reps []Rep) {
	const lag = 20 // s by which heart rate peaks after the effort
	for i := range reps {
		r, next := &reps[i], s.Len()-1
		r.PeakHR, r.Rest, r.Recovery = math.NaN(), math.NaN(), math.NaN()
		end := s.At(streams.Time, r.Span.Last)
		if i+1 < len(reps) {
			next = reps[i+1].Span.First
			r.Rest = s.At(streams.Time, next) - end
		}
		_, peak := s.Extremes(streams.HeartRate, streams.Span{First: r.Span.First, Last: min(next, s.Search(streams.Time, end+lag+slack)-1)})
		if peak < 0 {
			continue
		}
		r.PeakHR = s.At(streams.HeartRate, peak)
		if low, _ := s.Extremes(streams.HeartRate, streams.Span{First: max(peak, r.Span.Last), Last: next}); low >= 0 && i+1 < len(reps) {
			r.Recovery = r.PeakHR - s.At(streams.HeartRate, low)
		}
	}
}

// group gathers reps in a row that are within 20% of their group's median
// length and of like level. A rest far longer than those before it ends a group.
func group(o Output, reps []Rep) (groups []Group) {
	column := func(reps []Rep, of func(Rep) float64) float64 {
		values := make([]float64, len(reps))
		for i, r := range reps {
			values[i] = of(r)
		}
		return stats.Median(values)
	}
	seconds := func(r Rep) float64 { return r.Elapsed }
	rest := func(r Rep) float64 { return r.Rest }
	for len(reps) > 0 {
		n := 1
		for ; n < len(reps); n++ {
			recent := reps[max(0, n-9):n]
			usual := column(recent, seconds)
			longest := 1200.0
			if n > 1 {
				longest = min(longest, 60+3*column(recent[:len(recent)-1], rest))
			}
			if !like(reps[n].Elapsed, usual, likeLength+3/usual) || reps[n-1].Rest > longest ||
				!like(reps[n].Level, column(recent, func(r Rep) float64 { return r.Level }), 0.3*o.spread()) {
				break
			}
		}
		groups = append(groups, Group{Reps: reps[:n], Rest: column(reps[:n-1], rest)})
		reps = reps[n:]
	}
	return groups
}
