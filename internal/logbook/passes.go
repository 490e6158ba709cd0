package logbook

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/route"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Pass is one time over a stretch of road.
type Pass[T any] struct {
	Activity *activity.Activity
	Own      bool    // it is the stretch that was given
	Start    float64 // on the activity's time axis
	Elapsed  float64
	Metres   float64
	Figures  T
}

// A Search is the passes over some stretches of one recording.
type Search[T any] struct {
	Passes [][]Pass[T] // of each stretch, the oldest first
	// Searched counts the recordings that were looked at, and Unread those that could not be yet, for the reason Why.
	Searched, Unread int
	Why              string
	// Barred are the activities with a pass that is left out: the athlete excluded
	// them from records, or it is faster than anyone can run or swim.
	Barred []*activity.Activity
}

// SameGround returns those of the listed activities whose times can be held against a's.
func SameGround(a *activity.Activity, listed []*activity.Activity) []*activity.Activity {
	return slices.DeleteFunc(slices.Clone(listed), func(other *activity.Activity) bool {
		return other.Manual || other.Sport.Family() != a.Sport.Family() || timed(other) != timed(a)
	})
}

// FindPasses finds every pass of some activities over the roads that the stretches
// of own took, and measures each with the survey.
func FindPasses[T any](
	b *Book, own figure.Subject, stretches []streams.Span, among []*activity.Activity, s Survey[T],
) (Search[T], error) {
	courses := make([]*route.Course, len(stretches))
	shortest := math.Inf(1)
	for i, span := range stretches {
		var err error
		courses[i], err = route.NewCourse(own.Set, span)
		if err != nil {
			return Search[T]{}, err
		}
		shortest = min(shortest, own.Set.Totals(span).Distance)
	}
	id := own.Activity.ID
	among = slices.DeleteFunc(slices.Clone(among), func(a *activity.Activity) bool {
		return a.ID == id || a.Distance.Float() < shortest/2
	})
	found, err := Gather(b, among, Survey[[][]Pass[T]]{
		Key:    fmt.Sprint("passes ", id, own.Set.Len(), stretches, s.Key),
		System: s.System,
		Measure: func(other figure.Subject) [][]Pass[T] {
			passes := make([][]Pass[T], len(courses))
			for i, course := range courses {
				passes[i] = passesIn(other, course, other.Set.All(), s.Measure)
			}
			return passes
		},
	})
	search := Search[T]{Searched: 1 + len(among) - found.Unread, Unread: found.Unread, Why: found.Why}
	for i, span := range stretches {
		passes := slices.Concat(
			passesIn(own, courses[i], streams.Span{Last: span.First}, s.Measure),
			[]Pass[T]{passOf(own.Over(span), s.Measure)},
			passesIn(own, courses[i], streams.Span{First: span.Last, Last: own.Set.Len() - 1}, s.Measure))
		for n := range passes {
			passes[n].Activity = own.Activity
			passes[n].Own = passes[n].Start == own.Set.At(streams.Time, span.First)
		}
		for n, theirs := range found.Results {
			for p := 0; theirs != nil && p < len(theirs[i]); p++ {
				pass := theirs[i][p]
				pass.Activity = among[n]
				if pass.counts() {
					passes = append(passes, pass)
				} else if !slices.Contains(search.Barred, pass.Activity) {
					search.Barred = append(search.Barred, pass.Activity)
				}
			}
		}
		slices.SortStableFunc(passes, func(x, y Pass[T]) int { return x.Activity.Start.Compare(y.Activity.Start) })
		search.Passes = append(search.Passes, passes)
	}
	return search, err
}

func passesIn[T any](s figure.Subject, c *route.Course, within streams.Span, measure func(figure.Subject) T) []Pass[T] {
	var passes []Pass[T]
	for _, share := range c.Passes(s.Set, within) {
		passes = append(passes, passOf(s.OverShare(share), measure))
	}
	return passes
}

func passOf[T any](s figure.Subject, measure func(figure.Subject) T) Pass[T] {
	return Pass[T]{
		Start:   s.Set.At(streams.Time, s.Steps[0].First),
		Elapsed: s.Get(figure.Elapsed).V,
		Metres:  s.Get(figure.Distance).V,
		Figures: measure(s),
	}
}

// counts reports whether a pass may be ranked against others.
func (p Pass[T]) counts() bool {
	superhuman := p.Metres > 0 && !analysis.Humanly(p.Activity.Sport.Gait(), p.Metres, p.Metres/p.Elapsed)
	return !superhuman && !p.Activity.Standing.NoRecords
}

// Place returns how the own pass ranks by elapsed time, from 1, and the fastest pass.
func Place[T any](passes []Pass[T]) (place int, fastest Pass[T]) {
	own := passes[slices.IndexFunc(passes, func(p Pass[T]) bool { return p.Own })]
	place, fastest = 1, own
	for _, p := range passes {
		if math.Round(p.Elapsed) < math.Round(own.Elapsed) {
			place++
		}
		if p.Elapsed < fastest.Elapsed {
			fastest = p
		}
	}
	return place, fastest
}

// Ascents returns the passes over some stretches of own in all the athlete's files,
// or nil if they cannot be told. An activity on Strava gets none: that would spend the rate limit.
func (b *Book) Ascents(own figure.Subject, stretches []streams.Span) [][]Pass[struct{}] {
	if own.Activity.Origin == activity.FromStrava || !own.Set.Has(streams.Time) {
		return nil
	}
	list, err := b.Source.List(b.ctx, activity.Filter{})
	among := slices.DeleteFunc(SameGround(own.Activity, list.Activities), func(a *activity.Activity) bool {
		return a.Origin == activity.FromStrava
	})
	if err != nil || list.Incomplete != "" {
		return nil
	}
	timeOnly := Survey[struct{}]{Measure: func(figure.Subject) struct{} { return struct{}{} }}
	found, err := FindPasses(b, own, stretches, among, timeOnly)
	if err != nil || found.Unread > 0 {
		return nil
	}
	return found.Passes
}

// Routes returns for each activity the oldest of them that follows the same
// course, which may be itself. It is nil for one without a course, or not read.
func (b *Book) Routes(activities []*activity.Activity) ([]*activity.Activity, Gathered[*route.Sketch], error) {
	found, err := Gather(b, activities, Survey[*route.Sketch]{
		Key:     "routes",
		Measure: func(s figure.Subject) *route.Sketch { return route.SketchOf(s.Set) },
	})
	families := map[activity.Sport][]int{}
	for i, a := range activities {
		families[a.Sport.Family()] = append(families[a.Sport.Family()], i)
	}
	firsts := make([]*activity.Activity, len(activities))
	for _, members := range families {
		slices.SortStableFunc(members, func(i, j int) int { return activities[i].Start.Compare(activities[j].Start) })
		sketches := make([]*route.Sketch, len(members))
		for n, i := range members {
			sketches[n] = found.Results[i]
		}
		for n, first := range route.Group(sketches) {
			if first >= 0 {
				firsts[members[n]] = activities[members[first]]
			}
		}
	}
	return firsts, found, err
}
