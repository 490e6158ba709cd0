package analysis

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/streams"
)

// Evidence is what shows that a rep was one.
type Evidence uint8

// The kinds of evidence, the weakest first.
const (
	Sustained Evidence = iota // it was held well above the rest of the activity
	Repeated                  // it is one of several that look deliberate
	Marked                    // the athlete marked it with the lap button
	Planned                   // the device says that it was a work step
)

// A Rep is one bout of work: a repeat of a set, or a single block.
type Rep struct {
	Span streams.Span
	streams.Totals
	Level    float64 // the mean of the session's Output
	Evidence Evidence
	Lap      bool // its bounds are those of laps
	// Overs are the harder parts of an over-under, in order. The unders are the rest of it.
	Overs []streams.Span
	// Crest is the rep and the 20 s after it, in which heart rate peaks. Break runs
	// from its end to the next rep, and has no steps after the last one.
	Crest, Break streams.Span
	PeakHR       float64 // the highest heart rate in Crest
	// Rest is the elapsed seconds of Break, and Recovery how far heart rate fell
	// from PeakHR in them. Both are NaN for the last rep.
	Rest, Recovery float64
	// MinuteRecovery is how far heart rate fell in the minute after its end; NaN if the next rep came sooner.
	MinuteRecovery float64
}

// Unders returns the parts of an over-under that are not its overs.
func (r Rep) Unders() []streams.Span { return between(r.Span, r.Overs) }

// overlapping returns the test of whether a rep shares a step with a span.
func overlapping(sp streams.Span) func(Rep) bool {
	return func(r Rep) bool { return r.Span.Intersect(sp).Len() > 1 }
}

// between returns what is left of a span without the parts, which are in order.
func between(sp streams.Span, parts []streams.Span) (left []streams.Span) {
	for _, part := range parts {
		if part.First > sp.First {
			left = append(left, streams.Span{First: sp.First, Last: part.First})
		}
		sp.First = max(sp.First, part.Last)
	}
	if sp.Len() > 1 {
		left = append(left, sp)
	}
	return left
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
	moving float64 // the seconds of moving in the span that was read
}

// Intervals finds the efforts of a span: sets, single blocks and over-unders.
//
// The best evidence wins. First come the work steps that the device recorded, then
// laps that are clearly harder than their neighbours, then what power or speed
// shows. Without either, marked laps are judged by heart rate. laps are the spans
// of the recording's laps; without them only the samples count.
func Intervals(rec *activity.Recording, sp streams.Span, laps []streams.Span) Session {
	s := rec.Set
	session := Session{moving: s.Totals(sp).Moving}
	session.Output, session.Reason = outputOf(rec, sp)
	if session.Reason == NoTime {
		return session
	}
	if session.Reason != Supported {
		session.Output = Output{Key: streams.HeartRate}
	}
	reps := lapEfforts(rec, session.Output, sp, laps)
	if session.Reason == Supported {
		reps = withFound(s, session.Output, sp, reps, laps)
	} else if len(reps) > 0 {
		session.Reason = Supported
	}
	session.arrange(s, reps)
	return session
}

// withFound adds to the efforts that laps mark those that only the samples show.
func withFound(s *streams.Set, o Output, sp streams.Span, marked []Rep, laps []streams.Span) []Rep {
	reps := slices.Clone(marked)
	for _, found := range foundEfforts(s, o, sp) {
		found = snapped(s, found, laps)
		if !slices.ContainsFunc(reps, overlapping(found.Span)) {
			reps = append(reps, found)
		}
	}
	return reps
}

// Above returns the session without those efforts that are easier than a level
// and have nothing to show for themselves but being the harder part of the day.
func (s Session) Above(set *streams.Set, level float64) Session {
	s.arrange(set, slices.DeleteFunc(s.Reps(), func(r Rep) bool { return r.Evidence == Sustained && r.Level < level }))
	return s
}

// arrange measures the reps, and puts them in order and in groups.
func (s *Session) arrange(set *streams.Set, reps []Rep) {
	for i := range reps {
		r := &reps[i]
		r.Totals = set.Totals(r.Span)
		r.Level = s.Output.mean(set, Underway(set, r.Span)...)
		if r.Overs == nil && s.Output.Key != streams.HeartRate {
			r.Overs = oversIn(set, s.Output, r.Span)
		}
	}
	reps = slices.DeleteFunc(reps, func(r Rep) bool { return r.Evidence != Planned && !(r.Level > 0) })
	slices.SortFunc(reps, func(a, b Rep) int { return a.Span.First - b.Span.First })
	recoveries(set, reps)
	s.Groups = group(s.Output, reps)
}

// recoveries fills in what happened after each rep.
func recoveries(s *streams.Set, reps []Rep) {
	const lag = 20 // s by which heart rate peaks after the effort
	for i := range reps {
		r := &reps[i]
		next := s.Len() - 1
		r.PeakHR, r.Rest, r.Recovery = math.NaN(), math.NaN(), math.NaN()
		r.Break = streams.Span{First: r.Span.Last, Last: r.Span.Last}
		end := s.At(streams.Time, r.Span.Last)
		if i+1 < len(reps) {
			next = max(r.Span.Last, reps[i+1].Span.First)
			r.Break.Last = next
			r.Rest = s.At(streams.Time, next) - end
		}
		r.MinuteRecovery = fallInAMinute(s, streams.Span{First: r.Span.Last, Last: next})
		r.Crest = streams.Span{First: r.Span.First, Last: min(next, s.Search(streams.Time, end+lag+slack)-1)}
		_, peak := s.Extremes(streams.HeartRate, r.Crest)
		if peak < 0 {
			continue
		}
		r.PeakHR = s.At(streams.HeartRate, peak)
		low, _ := s.Extremes(streams.HeartRate, streams.Span{First: max(peak, r.Span.Last), Last: next})
		if low >= 0 && i+1 < len(reps) {
			r.Recovery = r.PeakHR - s.At(streams.HeartRate, low)
		}
	}
}

// fallInAMinute returns the heart rate at the start of a span less that a minute later, or NaN.
func fallInAMinute(s *streams.Set, sp streams.Span) float64 {
	const minute, tolerance = 60, 3 // s
	start := s.At(streams.Time, sp.First)
	later := min(s.Search(streams.Time, start+minute), sp.Last)
	if math.Abs(s.At(streams.Time, later)-start-minute) > tolerance {
		return math.NaN()
	}
	return s.At(streams.HeartRate, sp.First) - s.At(streams.HeartRate, later)
}

// group gathers reps in a row that are of like length and level.
func group(o Output, reps []Rep) (groups []Group) {
	for len(reps) > 0 {
		n := 1
		for n < len(reps) && continues(o, reps[:n], reps[n]) {
			n++
		}
		groups = append(groups, Group{Reps: reps[:n], Rest: medianOf(reps[:n-1], restAfter)})
		reps = reps[n:]
	}
	return groups
}

// continues reports whether a rep belongs to the set before it: it is within 20%
// of their length, of like level, and follows no far longer rest than theirs.
func continues(o Output, set []Rep, next Rep) bool {
	const (
		memory    = 9 // the reps that it is compared with
		edgeSlack = 3 // s by which the ends of a rep are uncertain
		// A rest may be so many times as long as the usual one, and so many seconds more.
		restTimes, restSlack = 3, 60
	)
	set = set[max(0, len(set)-memory):]
	last := set[len(set)-1]
	longest := float64(longestRest)
	if len(set) > 1 {
		longest = min(longest, restSlack+restTimes*medianOf(set[:len(set)-1], restAfter))
	}
	seconds := medianOf(set, func(r Rep) float64 { return r.Moving })
	level := medianOf(set, func(r Rep) float64 { return r.Level })
	asLong := like(next.Moving, seconds, likeLength+edgeSlack/seconds)
	asHard := math.IsNaN(level) || like(next.Level, level, likeLevel*o.spread())
	return last.Rest <= longest && asLong && asHard
}

func restAfter(r Rep) float64 { return r.Rest }

func medianOf(reps []Rep, of func(Rep) float64) float64 {
	values := make([]float64, len(reps))
	for i, r := range reps {
		values[i] = of(r)
	}
	return stats.Median(values)
}
