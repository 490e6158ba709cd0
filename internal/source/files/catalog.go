package files

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
	"github.com/mcp-strava/mcp-strava/units"
)

// A catalog is the activities that are known at one moment. It never changes.
type catalog struct {
	*plan
	listed   []*item              // newest first, without copies
	copies   []*item              // loose files that repeat a listed one
	future   []*activity.Activity // set aside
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
	var unnamed int // rows whose file's name is lost
	for _, j := range p.jobs {
		s := summaries[j.name]
		switch {
		case s == nil && !j.dated():
			c.unread++
			c.undated++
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
		all = append(all, it)
		switch {
		case lostFile(row):
			unnamed++
		case row.File != "":
			problems = append(problems, it.problem())
		}
	}
	// Strava exports a multisport file once for each of its legs.
	c.copies = slices.DeleteFunc(c.list(all), func(it *item) bool { return it.job == nil || it.job.rows != nil })
	c.warnOfFiles(problems, unnamed)
	c.warnOfItems()
	return c
}

// list fills the catalog. It returns the loose files that are copies of another
// file. Which recordings are of one outing is for [outing.Group] to say.
func (c *catalog) list(all []*item) (copies []*item) {
	slices.SortFunc(all, func(a, b *item) int {
		if order := b.activity.Start.Compare(a.activity.Start); order != 0 {
			return order
		}
		return cmp.Or(better(a, b), cmp.Compare(b.id, a.id))
	})
	exported := map[string]bool{} // the ids that the files of rows have on their own
	for _, it := range all {
		if it.row != nil && it.leg() != nil {
			exported[it.leg().Activity.ID] = true
		}
	}
	now := time.Now()
	for _, it := range all {
		if c.byID[it.id] != nil {
			copies = append(copies, it)
			continue
		}
		c.byID[it.id] = it // it stays reachable even if it is not listed
		switch {
		case it.row == nil && exported[it.id]:
			copies = append(copies, it)
		case outing.InFuture(it.activity, now):
			c.future = append(c.future, it.activity)
		default:
			c.listed = append(c.listed, it)
		}
	}
	if len(c.listed) > 0 && !c.listed[0].activity.Start.IsZero() {
		c.until = end(c.listed[0].activity)
	}
	return copies
}

func end(a *activity.Activity) time.Time {
	return a.Start.Add(time.Duration(a.ElapsedTime.Or(0) * float64(time.Second)))
}

// better orders activities that start together, as copies do: Strava's own, then
// the sound one, then the one with more streams, then the one with the shorter name.
func better(a, b *item) int {
	switch {
	case a.row != nil && b.row != nil:
		return 0
	case a.row != nil:
		return -1
	case b.row != nil:
		return 1
	}
	return cmp.Or(
		cmp.Compare(len(b.leg().Facts.Streams), len(a.leg().Facts.Streams)),
		cmp.Compare(len(a.activity.Warnings), len(b.activity.Warnings)),
		cmp.Compare(len(a.job.name), len(b.job.name)),
		cmp.Compare(a.job.name, b.job.name))
}

// warnOfFiles says which files are of no use. The counts come first, as a small reply has room for no more.
func (c *catalog) warnOfFiles(problems []string, unnamed int) {
	const named = 3
	slices.Sort(problems)
	if len(problems) > named {
		c.warnf("Files that cannot be read: %s.", units.Count(len(problems)))
	}
	if unnamed > 0 {
		c.warnf("Activities that the export has no recording of: %s.", units.Count(unnamed))
	}
	problems = slices.Compact(problems)
	c.warnings = slices.Concat(c.warnings, c.plan.warnings, problems[:min(len(problems), named)])
}

// warnOfItems says what the list leaves out.
func (c *catalog) warnOfItems() {
	if len(c.future) > 0 {
		c.warnings = append(c.warnings, outing.FutureWarning(c.future))
	}
	firstUndated := slices.IndexFunc(c.listed, func(it *item) bool { return it.activity.Start.IsZero() })
	if firstUndated >= 0 {
		c.warnf("Activities without a date (%s) come last, and are in no period.",
			units.Count(len(c.listed)-firstUndated))
	}
}

// repeats says which copies a listing leaves out, if any.
func (c *catalog) repeats(f activity.Filter) []string {
	copies := slices.DeleteFunc(slices.Clone(c.copies), func(it *item) bool { return !f.Matches(it.activity) })
	if len(copies) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Files that repeat another activity are not listed again (%s, such as %s).",
		units.Count(len(copies)), quoteName(copies[0].job.name))}
}

func (c *catalog) warnf(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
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

// between returns the listed items that start at or after one time and before another.
func (c *catalog) between(after, before time.Time) []*item {
	first := sort.Search(len(c.listed), func(i int) bool { return c.listed[i].activity.Start.Before(before) })
	past := sort.Search(len(c.listed), func(i int) bool { return c.listed[i].activity.Start.Before(after) })
	return c.listed[first:max(first, past)]
}
