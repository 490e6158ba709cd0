// Package question answers query_activities: it asks the same of many
// activities, and combines what they give by each figure's own rule.
//
// The answer is plain data. Its wording and its chart are elsewhere.
package question

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Request is a question as it was typed.
type Request struct {
	Select                        []string
	Where, Samples, GroupBy, Sort string
}

// A Scope is the activities that a question is about.
type Scope struct {
	Book   *logbook.Book
	Period logbook.Period
	System units.System
}

// An Answer is the rows of a question, with how it was read and what it covers.
type Answer struct {
	Scope
	*Plan
	Listing activity.Listing // of the period, before where
	// Rows are in the order of sort, or else of time.
	Rows []Row
	// BySport says that every row is divided by family of sport, as its figures cannot be combined across them.
	BySport bool
	// Trends are those of the first column, one for each series, if the rows are a series over time.
	Trends []Trend
	Overall
	Coverage
}

// A Row is one group.
type Row struct {
	Labels []Label        // one for each of the plan's Groupings
	Sport  activity.Sport // the family of its activities; empty if they are of several
	Style  units.Style
	// Activities is how many gave it a figure.
	Activities int
	Cells      []Cell         // one for each of the plan's Items
	Values     []query.Amount // one for each of the plan's Columns
}

// A Cell is one item of one row.
type Cell struct {
	figure.Value
	// From is the activity that holds a best or an extreme; otherwise nil.
	From *activity.Activity
}

// Ask answers a request. A mistake in it is a [*Misread].
func Ask(s Scope, r Request) (*Answer, error) {
	list, err := s.Book.List(s.Period)
	if err != nil {
		return nil, err
	}
	activities := slices.Clone(list.Activities)
	slices.Reverse(activities)
	plan, err := read(s, r, activities)
	if err != nil {
		return nil, err
	}
	a := &Answer{Scope: s, Plan: plan, Listing: list}
	a.Listed = len(activities)
	members, err := a.choose(activities)
	if err == nil {
		err = a.measure(members, a.selected, func(m *member) *outcome { return &m.selected })
	}
	if err == nil {
		err = a.combine(members)
	}
	return a, err
}

// A Misread is a mistake in a request, with the nearest requests that work.
type Misread struct {
	*expr.Mistake
	Instead []Request
}

// Unwrap returns the mistake.
func (m *Misread) Unwrap() error { return m.Mistake }

// read makes the plan of a request for some activities.
func read(s Scope, r Request, activities []*activity.Activity) (*Plan, error) {
	sports := usualSports(activities, s.Period.Sport)
	plan, err := newPlan(s, r, sports, nil)
	if err == nil {
		return plan, nil
	}
	// The word that is not known may be a stream that some file declares.
	fields := declared(s, activities)
	attempt := func(r Request) (*Plan, error) { return newPlan(s, r, sports, fields) }
	plan, err = attempt(r)
	m, mistaken := errors.AsType[*expr.Mistake](err)
	if !mistaken {
		return plan, err
	}
	misread := &Misread{Mistake: m, Instead: []Request{r.mended(err, attempt)}}
	if m.Moved != "" { // a bare stream in where can mean two things
		r.Where, r.Samples = m.Left, m.Moved+joined(r.Samples)
		_, err = attempt(r)
		misread.Instead = append(misread.Instead, r.mended(err, attempt))
	}
	other, problem := r.swapped(m.Clause)
	if m.Moved != "" || problem == "" || m.Mended != "" && !m.Misspelt {
		return nil, misread
	}
	if _, err := attempt(other); err == nil {
		m.Problem, misread.Instead = problem, []Request{other}
	}
	return nil, misread
}

// swapped returns the request with a faulty condition in the other clause that takes one, and
// what was wrong if it can be read there. That is empty for any other clause.
func (r Request) swapped(clause string) (_ Request, problem string) {
	switch clause {
	case "where":
		r.Where, r.Samples = "", r.Where+joined(r.Samples)
		return r, "this is about samples, and where chooses whole activities: put it in samples"
	case "samples":
		r.Where, r.Samples = r.Samples+joined(r.Where), ""
		return r, "this is about whole activities: put it in where"
	}
	return r, ""
}

// joined returns a condition as it follows another.
func joined(condition string) string {
	if condition == "" {
		return ""
	}
	return " and (" + condition + ")"
}

// mended returns the nearest request that can be read, given the error of this
// one: each misspelt word is replaced, and what is still wrong is left out.
func (r Request) mended(err error, attempt func(Request) (*Plan, error)) Request {
	const attempts = 12
	for range attempts {
		m, ok := errors.AsType[*expr.Mistake](err)
		if !ok {
			return r
		}
		clause := map[string]*string{"where": &r.Where, "samples": &r.Samples, "group_by": &r.GroupBy, "sort": &r.Sort}
		i := slices.Index(r.Select, m.Typed)
		switch {
		case m.GroupBy != "":
			r.GroupBy = m.GroupBy
		case clause[m.Clause] != nil:
			*clause[m.Clause] = m.Mended
		case i >= 0:
			r.Select = slices.Clone(r.Select)
			r.Select[i] = m.Mended
			r.Select = slices.DeleteFunc(r.Select, func(item string) bool { return item == "" })
		}
		_, err = attempt(r)
	}
	return Request{}
}

// usualSports returns one sport of each gait among the activities, the commonest gait first.
func usualSports(activities []*activity.Activity, named string) []activity.Sport {
	counts, sports := map[units.Gait]int{}, map[units.Gait]activity.Sport{}
	for sport, n := range countSports(activities) {
		counts[sport.Gait()] += n
		sports[sport.Gait()] = max(sports[sport.Gait()], sport.Family())
	}
	if len(sports) > 1 {
		delete(sports, units.Other) // it has no units of its own
	}
	if len(sports) == 0 {
		return []activity.Sport{cmp.Or(sportNamed(named), activity.Run)}
	}
	return slices.SortedFunc(maps.Values(sports), func(x, y activity.Sport) int {
		return cmp.Or(cmp.Compare(counts[y.Gait()], counts[x.Gait()]), cmp.Compare(x, y))
	})
}

func countSports(activities []*activity.Activity) map[activity.Sport]int {
	counts := map[activity.Sport]int{}
	for _, a := range activities {
		counts[a.Sport]++
	}
	return counts
}

// declared returns the streams that the activities' files declare themselves,
// each in its commonest unit.
func declared(s Scope, activities []*activity.Activity) (fields []streams.Field) {
	own := slices.DeleteFunc(slices.Clone(activities), func(a *activity.Activity) bool {
		return a.Origin == activity.FromStrava
	})
	survey := logbook.Survey[[]streams.Field]{Key: "fields", Measure: func(s figure.Subject) []streams.Field {
		return s.Set.Declared()
	}}
	gathered, _ := logbook.Gather(s.Book, own, survey) // without them, the mistake stands
	all := slices.Concat(gathered.Results...)
	counts := map[[2]string]int{}
	for _, f := range all {
		counts[[2]string{f.Name, f.Unit}]++
	}
	count := func(f streams.Field) int { return counts[[2]string{f.Name, f.Unit}] }
	slices.SortStableFunc(all, func(a, b streams.Field) int { return count(b) - count(a) })
	for _, f := range all {
		isNew := !slices.ContainsFunc(fields, func(other streams.Field) bool { return other.Name == f.Name })
		if isNew && len(fields) < streams.MaxFields {
			fields = append(fields, f)
		}
	}
	return fields
}
