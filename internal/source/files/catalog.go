package files

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/units"
)

// A catalog is the activities that are known at one moment. It never changes.
type catalog struct {
	*plan
	listed   []*item // newest first, each outing once
	byID     map[string]*item
	unread   int // files
	undated  int // unread files that no row dates
	until    time.Time
	warnings []string
}

func newCatalog(p *plan, summaries map[string]*summary, zone *time.Location) *catalog {
	c := &catalog{plan: p, byID: make(map[string]*item, len(p.jobs))}
	var all []*item
	var problems []string
	for _, j := range p.jobs {
		s := summaries[j.name]
		switch {
		case s == nil && !j.dated():
			c.unread, c.undated = c.unread+1, c.undated+1
		case s == nil:
			c.unread++
		case s.Problem != "" && !s.Foreign:
			problems = append(problems, cannotRead(j.name, s.Problem))
		}
		all = append(all, j.items(s, zone)...)
	}
	for _, row := range p.fileless {
		it := &item{id: row.ID, row: row}
		it.activity = it.describe(nil, zone)
		if all = append(all, it); row.File != "" {
			problems = append(problems, it.problem())
		}
	}
	repeats := c.list(all)
	c.warn(problems, repeats)
	return c
}

// list fills the catalog, and returns the loose files that repeat an activity.
func (c *catalog) list(all []*item) (repeats []*item) {
	slices.SortFunc(all, func(a, b *item) int {
		if order := b.activity.Start.Compare(a.activity.Start); order != 0 {
			return order
		}
		return cmp.Or(better(a, b), cmp.Compare(b.id, a.id))
	})
	const neighbours = 20 // how far back a repeat is looked for
	for _, it := range all {
		twin := c.byID[it.id]
		if twin != nil {
			repeats = append(repeats, it)
			continue
		}
		c.byID[it.id] = it // a repeat's id stays good
		recent := c.listed[max(0, len(c.listed)-neighbours):]
		at := slices.IndexFunc(recent, func(other *item) bool {
			return (it.row == nil || other.row == nil) && (it.job != other.job || it.job == nil) && track.SameOuting(it.activity, other.activity)
		})
		switch {
		case at < 0:
			c.listed = append(c.listed, it)
		case better(it, recent[at]) < 0:
			repeats = append(repeats, recent[at])
			copy(recent[at:], recent[at+1:])
			recent[len(recent)-1] = it
		default:
			repeats = append(repeats, it)
		}
	}
	if len(c.listed) > 0 && !c.listed[0].activity.Start.IsZero() {
		last := c.listed[0].activity
		c.until = last.Start.Add(time.Duration(last.ElapsedTime.Or(0) * float64(time.Second)))
	}
	return repeats
}

// better orders two records of one outing: Strava's own, then the one with more
// streams, then the sound one, then the one with the shorter name.
func better(a, b *item) int {
	switch {
	case a.row != nil && b.row != nil:
		return 0
	case a.row != nil:
		return -1
	case b.row != nil:
		return 1
	}
	return cmp.Or(cmp.Compare(b.leg().Keys, a.leg().Keys), cmp.Compare(len(a.activity.Warnings), len(b.activity.Warnings)),
		cmp.Compare(len(a.job.name), len(b.job.name)), cmp.Compare(a.job.name, b.job.name))
}

// warn says what the list leaves out.
func (c *catalog) warn(problems []string, repeats []*item) {
	const named = 3
	c.warnings = slices.Clone(c.plan.warnings)
	slices.Sort(problems)
	c.warnings = append(c.warnings, problems[:min(len(problems), named)]...)
	if len(problems) > named {
		c.warnings = append(c.warnings, fmt.Sprintf("Further files that cannot be read: %s.", units.Count(len(problems)-named)))
	}
	if repeats = slices.DeleteFunc(repeats, func(it *item) bool { return it.job == nil || it.job.rows != nil }); len(repeats) > 0 {
		c.warnings = append(c.warnings, fmt.Sprintf("Files that repeat another activity are not listed again (%s, such as %s).",
			units.Count(len(repeats)), quoteName(repeats[0].job.name)))
	}
	if dated := slices.IndexFunc(c.listed, func(it *item) bool { return it.activity.Start.IsZero() }); dated >= 0 {
		c.warnings = append(c.warnings, fmt.Sprintf("Activities without a date (%s) come last, and are in no period.", units.Count(len(c.listed)-dated)))
	}
}

// incomplete says how far the index is, unless it is complete.
func (c *catalog) incomplete() string {
	if c.unread == 0 {
		return ""
	}
	missing := "activities, the newest among them, may be missing"
	if c.undated == 0 {
		missing = "all of Strava's activities are here, but some lack their time zone, device and figures from samples"
	}
	return fmt.Sprintf("The archive is still being indexed (%s of %s files read): %s. Ask again shortly.",
		units.Count(len(c.jobs)-c.unread), units.Count(len(c.jobs)), missing)
}

// twin returns the item with a's id, or else another record of the same outing, or nil.
func (c *catalog) twin(a *activity.Activity) *item {
	if it := c.byID[a.ID]; it != nil {
		return it
	}
	at := sort.Search(len(c.listed), func(i int) bool { return c.listed[i].activity.Start.Sub(a.Start) <= track.SameStart })
	for ; at < len(c.listed) && a.Start.Sub(c.listed[at].activity.Start) <= track.SameStart; at++ {
		if it := c.listed[at]; it.row == nil && track.SameOuting(a, it.activity) {
			return it
		}
	}
	return nil
}
