package question

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/units"
)

// A member is one activity of a question.
type member struct {
	*activity.Activity
	local  time.Time // its start on the athlete's clock; zero if unknown
	family activity.Sport
	style  units.Style

	whole, selected outcome
}

// An outcome is what an [asking] gave for one activity.
type outcome struct {
	query.Tallied
	unread bool // it has a recording that has not been read
	listed bool // its figures are the source's totals, though it has a recording
}

// tallies returns the figures of the whole activity, or nil if they have not been measured.
func (o *outcome) tallies() []figure.Tally {
	if len(o.Parts) == 0 {
		return nil
	}
	return o.Parts[0].Tallies
}

// choose returns the activities that meet where, with what it and the bins of figures look at.
func (a *Answer) choose(activities []*activity.Activity) ([]*member, error) {
	all := make([]member, len(activities))
	members := make([]*member, len(activities))
	kinds := map[activity.Sport]member{} // looking a sport up is slow
	for i, act := range activities {
		m, known := kinds[act.Sport]
		if !known {
			m = member{family: act.Sport.Family(), style: units.Style{System: a.System, Gait: act.Sport.Gait()}}
			kinds[act.Sport] = m
		}
		m.Activity = act
		m.local = a.local(act)
		all[i], members[i] = m, &all[i]
	}
	if a.where != nil { // what fails on its attributes need not be measured
		members = slices.DeleteFunc(members, func(m *member) bool { return a.where.judge(m) == no })
	}
	if err := a.measure(members, a.whole, func(m *member) *outcome { return &m.whole }); err != nil {
		return nil, err
	}
	if a.where == nil {
		return members, nil
	}
	return slices.DeleteFunc(members, func(m *member) bool {
		v := a.where.judge(m)
		switch {
		case v == unknown && m.whole.unread:
			a.Unread++
		case v == unknown:
			a.Undecided++
		}
		return v != yes
	}), nil
}

// measure gives each member its outcome, in the cheapest way that is exact: from
// its digest, else from its samples. Strava's totals serve where they can, to save requests.
func (a *Answer) measure(members []*member, asked *asking, of func(*member) *outcome) error {
	if len(asked.Items) == 0 && asked.Whole() {
		for _, m := range members {
			of(m).Parts = []query.Part{{}}
		}
		return nil
	}
	rest, err := a.recall(members, asked, of)
	if err != nil || len(rest) == 0 {
		return err
	}
	slices.Reverse(rest) // the newest matter most, if not all can be read
	survey := logbook.Survey[query.Tallied]{Key: asked.key, System: a.System, Laps: asked.laps, Measure: asked.Tally}
	gathered, err := logbook.Gather(a.Book, activitiesOf(rest), survey)
	if err != nil {
		return err
	}
	a.WhyUnread = cmp.Or(a.WhyUnread, gathered.Why)
	for i, m := range rest {
		o := of(m)
		o.Tallied, o.unread = gathered.Results[i], gathered.States[i] == logbook.Unread
		switch {
		case gathered.States[i] == logbook.Measured:
		case asked.Whole():
			o.Tallied = a.fromTotals(m, asked)
		case !o.unread:
			o.Lacks = "it has no recording"
		}
	}
	return nil
}

func activitiesOf(members []*member) []*activity.Activity {
	activities := make([]*activity.Activity, len(members))
	for i, m := range members {
		activities[i] = m.Activity
	}
	return activities
}

// recall measures the members whose samples need not be read, and returns the others.
func (a *Answer) recall(members []*member, asked *asking, of func(*member) *outcome) (rest []*member, err error) {
	all := func(can func(*figure.Def, figure.Args) bool) bool {
		cannot := func(item query.Item) bool { return item.When != "" || !can(item.Def, item.Args) }
		return asked.Whole() && !slices.ContainsFunc(asked.Items, cannot)
	}
	if !all(figure.Recalled) {
		return slices.Clone(members), nil
	}
	listed := all(figure.Listed)
	digests, err := a.Book.DigestsOf(activitiesOf(members))
	if err != nil {
		return nil, err
	}
	for i, m := range members {
		switch d := digests[i]; {
		case d != nil && d.Sheet.Describes(m.Activity):
			of(m).Tallied = a.fromDigest(m, asked, d)
		case listed && m.Origin == activity.FromStrava:
			*of(m) = outcome{Tallied: a.fromTotals(m, asked), listed: !m.Manual}
		default:
			rest = append(rest, m)
		}
	}
	return rest, nil
}

// subject returns an activity without its samples.
func (a *Answer) subject(m *member) figure.Subject {
	return a.Book.Subject(&activity.Recording{Activity: m.Activity}, m.style)
}

func (a *Answer) fromDigest(m *member, asked *asking, d *logbook.Digest) (t query.Tallied) {
	tallies := make([]figure.Tally, len(asked.Items))
	var s figure.Subject
	for i, item := range asked.Items {
		if item.Rests != figure.OnSamples && s.Recording == nil {
			s = a.subject(m)
		}
		var v figure.Value
		tallies[i], v = s.Recall(item.Def, item.Args, d.Sheet, &d.Exertion)
		t.NoteBasis(v)
	}
	return wholeOf(t, tallies, asked)
}

func (a *Answer) fromTotals(m *member, asked *asking) (t query.Tallied) {
	s := a.subject(m)
	tallies := make([]figure.Tally, len(asked.Items))
	for i, item := range asked.Items {
		tallies[i] = figure.NoTally(analysis.Unrecorded)
		if item.When == "" {
			var v figure.Value
			tallies[i], v = s.FromTotals(item.Def, item.Args)
			t.NoteBasis(v)
		}
	}
	return wholeOf(t, tallies, asked)
}

// wholeOf completes what a whole activity gives.
func wholeOf(t query.Tallied, tallies []figure.Tally, asked *asking) query.Tallied {
	for i, item := range asked.Items {
		if item.Def == figure.Share && tallies[i].Known() {
			t.Readable = tallies[i].V
		}
	}
	t.Parts = []query.Part{{Tallies: tallies}}
	return t
}
