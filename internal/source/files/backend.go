package files

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
)

// List returns the activities that f selects, newest first.
func (a *Archive) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	c, err := a.await(ctx, a.opts.Patience, nil)
	if err != nil {
		return activity.Listing{}, err
	}
	list := activity.Listing{Incomplete: c.incomplete(), KnownUntil: c.until}
	list.Warnings = slices.Concat(c.warnings, c.repeats(f))
	if len(c.listed)+len(c.future)+c.unread == 0 {
		list.Warnings = append(list.Warnings, a.empty(c))
	}
	for _, it := range c.listed {
		if !f.Matches(it.activity) || it.activity.Start.IsZero() && !f.Before.IsZero() {
			continue
		}
		list.More = f.Limit > 0 && len(list.Activities) == f.Limit
		if list.More {
			break
		}
		list.Activities = append(list.Activities, it.activity)
	}
	return list, nil
}

func (a *Archive) empty(c *catalog) string {
	if c.single {
		return "The archive is that one file."
	}
	return fmt.Sprintf("The archive %s holds no activities: "+
		"no rows in an activities.csv, and no FIT, GPX or TCX file of one.", quoteName(a.opts.Path))
}

// Latest returns the id of the newest activity. It fails rather than name one
// while an unread file could be newer.
func (a *Archive) Latest(ctx context.Context) (string, error) {
	c, err := a.await(ctx, longPatience*a.opts.Patience, func(x *index, c *catalog) bool {
		if c.undated > 0 || len(c.listed) == 0 {
			return false
		}
		if j := c.listed[0].job; j != nil {
			x.add(ctx, j) // it may have further legs
		}
		return true
	})
	switch {
	case err != nil:
		return "", err
	case c.undated > 0:
		return "", activity.Explain(track.ErrIndexing, "The latest activity is not known yet. %s", c.incomplete())
	case len(c.listed) == 0 && c.single:
		if len(c.future) > 0 { // it was asked for by its path
			return c.future[0].ID, nil
		}
		return "", activity.Explain(activity.ErrNotFound, "%s", strings.Join(c.warnings, " "))
	case len(c.listed) == 0:
		reasons := append([]string{a.empty(c)}, c.warnings...)
		return "", activity.Explain(activity.ErrNotFound, "%s", strings.Join(reasons, " "))
	case len(c.listed) > 1 && c.listed[0].activity.Start.IsZero():
		return "", activity.Explain(activity.ErrNotFound,
			"None of the archive's activities has a date, so none is the latest: name one by its id.")
	}
	return c.listed[0].id, nil
}

// find returns the item with an id. An id of Strava's is known from the table
// alone, so only a loose file's has to be waited for.
func (a *Archive) find(ctx context.Context, id string) (*catalog, *item, error) {
	settled := func(_ *index, c *catalog) bool { return c.byID[id] != nil || !track.OwnID(id) }
	c, err := a.await(ctx, longPatience*a.opts.Patience, settled)
	quoted := quote.Line(id, 30)
	switch {
	case err != nil:
		return nil, nil, err
	case c.byID[id] != nil:
		return c, c.byID[id], nil
	case track.OwnID(id) && c.unread > 0:
		return nil, nil, activity.Explain(track.ErrIndexing,
			"Activity %s has not been found yet. %s", quoted, c.incomplete())
	case c.until.IsZero():
		return nil, nil, activity.Explain(activity.ErrNotFound, "The archive has no activity %s.", quoted)
	}
	return nil, nil, activity.Explain(activity.ErrNotFound,
		"The archive, which ends on %s, has no activity %s.", c.until.Format(time.DateOnly), quoted)
}

// open reads an activity from its file. The Set is nil if it has no samples.
func (a *Archive) open(ctx context.Context, id string) (*activity.Recording, error) {
	c, it, err := a.find(ctx, id)
	if err != nil {
		return nil, err
	}
	if it.job == nil {
		return &activity.Recording{Activity: it.activity}, nil
	}
	s, recordings := c.read(ctx, it.job)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, it := range it.job.items(s, a.opts.Location) {
		switch {
		case it.id != id:
		case recordings == nil:
			return &activity.Recording{Activity: it.activity}, nil
		default:
			rec := recordings[it.index]
			return &activity.Recording{Activity: it.describe(rec.Activity, a.opts.Location), Set: rec.Set}, nil
		}
	}
	return nil, activity.Explain(activity.ErrNotFound,
		"The file %s has just changed, and no longer holds activity %s.", quoteName(it.job.name), id)
}

// Activity returns an activity with its laps.
func (a *Archive) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	rec, err := a.open(ctx, id)
	if err != nil {
		return nil, err
	}
	return rec.Activity, nil
}

// Recording returns the samples of an activity. Files hold no other kind.
func (a *Archive) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	if kind != activity.KindActivity {
		return nil, activity.Explain(activity.ErrUnavailable,
			"Your files hold only activities: segments, efforts and routes need Strava itself.")
	}
	rec, err := a.open(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case rec.Set != nil:
		return rec, nil
	case rec.Activity.Manual:
		return nil, activity.Explain(activity.ErrNoRecording,
			"Activity %s has no recording: the export has no file for it, as when it was entered by hand.", id)
	case rec.Activity.Warnings != nil:
		return nil, activity.Explain(activity.ErrNoRecording,
			"Activity %s has no recording.  %s", id, strings.Join(rec.Activity.Warnings, " "))
	}
	return nil, activity.Explain(activity.ErrNoRecording,
		"Activity %s has no recording: its file holds only totals.", id)
}

// Version returns a text that changes whenever the activity's files do, for a
// cache's key. It costs a look at those files alone.
func (a *Archive) Version(ctx context.Context, id string) string {
	c := a.known()
	if c.byID[id] == nil {
		var err error
		c, _, err = a.find(ctx, id)
		if err != nil {
			return ""
		}
	}
	var version string
	if j := c.byID[id].job; j != nil {
		version = c.restamp(j.entry)
	}
	for _, table := range c.tables {
		version += " " + c.restamp(table)
	}
	return version
}

// known returns the catalog as of the last look at the files, or an empty one.
func (a *Archive) known() *catalog {
	a.mu.Lock()
	x := a.index
	a.mu.Unlock()
	if x == nil {
		return &catalog{}
	}
	return x.catalog()
}

// Between returns the activities that start at or after one time and before
// another. It waits only for files that no row dates.
func (a *Archive) Between(ctx context.Context, after, before time.Time) (found []*activity.Activity) {
	c, err := a.await(ctx, a.opts.Patience, func(x *index, c *catalog) bool {
		if c.undated > 0 {
			return false
		}
		// Whether two rows are one outing can depend on their files.
		if items := c.between(after, before); overlap(items) {
			for _, it := range items {
				if it.job != nil && it.summary == nil {
					x.add(ctx, it.job)
				}
			}
		}
		return true
	})
	if err != nil {
		return nil
	}
	for _, it := range c.between(after, before) {
		found = append(found, it.activity)
	}
	return found
}

// overlap reports whether any of some items, newest first, starts before another has ended.
func overlap(items []*item) bool {
	for i := 1; i < len(items); i++ {
		if !end(items[i].activity).Before(items[i-1].activity.Start) {
			return true
		}
	}
	return false
}

// Apart reports whether an activity overlaps no other of the day before that is known so far.
func (a *Archive) Apart(id string) bool {
	c := a.known()
	it := c.byID[id]
	if it == nil {
		return false
	}
	return !overlap(c.between(it.activity.Start.AddDate(0, 0, -1), end(it.activity).Add(time.Second)))
}

// Exports returns what each of the archive's tables lists, as of the last look at the files.
func (a *Archive) Exports() []outing.Export {
	if c := a.known(); c.plan != nil {
		return c.exports
	}
	return nil
}

// noSamples are the facts of an activity without a recording.
var noSamples outing.Facts

// AddFacts gives the members that the archive holds their facts, unless they have samples elsewhere.
func (a *Archive) AddFacts(members []outing.Member) {
	c := a.known()
	for i, m := range members {
		it := c.byID[m.ID]
		switch {
		case it == nil, m.Facts != nil && m.Facts.Streams != nil:
		case it.leg() != nil && it.leg().Facts.Streams != nil:
			members[i].Facts = &it.leg().Facts
		case m.Origin != activity.FromStrava && (it.job == nil || it.summary != nil):
			members[i].Facts = &noSamples
		}
	}
}

// Digests returns what [Options.Digest] made of the listed activities, by id.
// It does not wait: one without samples, or whose file is not yet indexed, has
// no entry, and a listing says when the index is incomplete. The values are shared.
func (a *Archive) Digests(_ context.Context, listed []*activity.Activity) (map[string][]byte, error) {
	x, err := a.refresh()
	if err != nil {
		return nil, err
	}
	c := x.catalog()
	digests := make(map[string][]byte, len(listed))
	for _, wanted := range listed {
		if it := c.byID[wanted.ID]; it != nil && it.leg() != nil && len(it.leg().digest) > 0 {
			digests[wanted.ID] = it.leg().digest
		}
	}
	return digests, nil
}

// Athlete returns what the export's profile says, and the latest weight. The
// thresholds that a device was set to stay with each activity.
func (a *Archive) Athlete(context.Context) (*activity.Athlete, error) {
	x, err := a.refresh()
	if err != nil {
		return nil, err
	}
	c := x.catalog()
	athlete := c.athlete
	for i := 0; i < len(c.listed) && !athlete.Weight.Known(); i++ {
		if row := c.listed[i].row; row != nil {
			athlete.Weight = row.Thresholds.Weight
		}
	}
	return &athlete, nil
}

// Zones returns no zones: an export does not hold them.
func (a *Archive) Zones(context.Context) (activity.Zones, error) { return activity.Zones{}, nil }
