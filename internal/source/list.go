package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	// spareRows is how many activities beyond a limit are asked for, as some may be repeats.
	spareRows = 3
	// reach is how far from a time the start of another recording of the same outing is looked for.
	reach = 24 * time.Hour
)

// List returns each outing once, as the athlete has corrected it.
func (m merged) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	asked := f
	if f.Limit > 0 {
		asked.Limit += spareRows
	}
	for {
		all, err := m.gather(ctx, asked)
		if err != nil {
			return activity.Listing{}, err
		}
		list := m.count(ctx, all, f)
		if all.horizon.IsZero() || len(list.Activities) >= f.Limit {
			return list, nil
		}
		asked.Limit *= 2
	}
}

// gathered is what the back ends listed.
type gathered struct {
	activity.Listing // without activities
	members          []outing.Member
	// horizon is the start before which the limit may have left activities out. It is zero if it left out none.
	horizon time.Time
}

// gather asks every back end, and fails only if all do.
func (m merged) gather(ctx context.Context, f activity.Filter) (all gathered, _ error) {
	var failures []error
	var stravaErr error
	var answered int
	var live bool
	for i, b := range m.all() {
		l, isLocal := b.(local)
		var list activity.Listing
		var horizon time.Time
		var err error
		if isLocal {
			list, horizon, err = l.widely(ctx, f)
		} else {
			list, err = b.List(ctx, f) // as it is, to spare requests
			horizon = horizonOf(list, f.Limit)
		}
		switch {
		case err == nil:
			answered++
			live = live || list.KnownUntil.IsZero() && (!isLocal || len(list.Activities) > 0)
			all.add(list, i, horizon)
		case isLocal:
			failures = append(failures, err)
		default:
			stravaErr = err
		}
	}
	if answered == 0 || ctx.Err() != nil {
		return all, cmp.Or(ctx.Err(), stravaErr, cmp.Or(failures...))
	}
	if live {
		all.KnownUntil = time.Time{}
	}
	if stravaErr != nil {
		all.Incomplete = fmt.Sprintf("Only your files were searched, so newer activities may be missing. %s %s",
			quote.Sentence(stravaErr.Error()), all.Incomplete)
	}
	for _, err := range failures {
		all.Warnings = append(all.Warnings, "Not all your files were searched. "+quote.Sentence(err.Error()))
	}
	members, deleted := m.outdatedExports().drop(m.known(all.members, answered > 1))
	if len(deleted) > 0 {
		all.Warnings = append(all.Warnings, outing.DeletedWarning(deleted))
	}
	all.members = members
	return all, nil
}

// widely lists what a filter selects and whatever may be of one outing with that:
// the filter must not decide which recording of an outing counts.
func (l local) widely(ctx context.Context, f activity.Filter) (list activity.Listing, horizon time.Time, err error) {
	wide := activity.Filter{After: moved(f.After, -reach), Before: moved(f.Before, reach)}
	if f.Limit > 0 && f.Sport == "" && f.Search == "" {
		list, err = l.List(ctx, f)
		horizon = horizonOf(list, f.Limit)
		if err != nil {
			return list, horizon, err
		}
		wide.After = cmp.Or(moved(horizon, -reach), wide.After)
		if wide == (activity.Filter{}) && !list.More {
			return list, horizon, nil
		}
	}
	list, err = l.List(ctx, wide)
	list.More = !horizon.IsZero()
	return list, horizon, err
}

// horizonOf returns the start at which a listing reached its limit, or zero if it did not.
func horizonOf(list activity.Listing, limit int) time.Time {
	if n := len(list.Activities); list.More && limit > 0 && n >= limit {
		return list.Activities[n-1].Start
	}
	return time.Time{}
}

// moved returns a bound that is later by some time, unless there is none.
func moved(bound time.Time, by time.Duration) time.Time {
	if bound.IsZero() {
		return bound
	}
	return bound.Add(by)
}

// add takes in the listing of the back end in some place.
func (all *gathered) add(list activity.Listing, backend int, horizon time.Time) {
	all.members = slices.Grow(all.members, len(list.Activities))
	for _, a := range list.Activities {
		all.members = append(all.members, outing.Member{Activity: a, Backend: backend})
	}
	if horizon.After(all.horizon) {
		all.horizon = horizon
	}
	all.More = all.More || list.More
	if list.KnownUntil.After(all.KnownUntil) {
		all.KnownUntil = list.KnownUntil
	}
	all.Incomplete = cmp.Or(all.Incomplete, list.Incomplete)
	all.Warnings = slices.Concat(all.Warnings, list.Warnings)
}

// known returns the members with their facts and, if they may repeat, each id only as its first back end has it.
func (m merged) known(members []outing.Member, mayRepeat bool) []outing.Member {
	if mayRepeat {
		seen := make(map[string]bool, len(members))
		members = slices.DeleteFunc(members, func(member outing.Member) bool {
			repeated := seen[member.ID]
			seen[member.ID] = true
			return repeated
		})
	}
	for _, l := range m.local {
		if x, ok := l.Backend.(index); ok {
			x.AddFacts(members)
		}
	}
	return members
}

// count makes the listing of the outings that a filter selects.
func (m merged) count(ctx context.Context, all gathered, f activity.Filter) activity.Listing {
	list := all.Listing
	outings := outing.Group(all.members, m.corrections)
	m.seen.note(outings)
	list.Activities = make([]*activity.Activity, 0, min(len(outings), cmp.Or(f.Limit, len(outings))))
	var notes listNotes
	var cropped bool
	now := time.Now()
	for _, o := range outings {
		a := o.Lead().Activity
		if outing.InFuture(a, now) && !m.demo {
			notes.future = append(notes.future, a)
			continue
		}
		if a.Start.Before(all.horizon) {
			break
		}
		mayBeSelected := selects(f, a) || o.Correction.Crops() && near(f, a)
		if !mayBeSelected {
			continue
		}
		if !o.Plain() {
			var err error
			a, err = m.describe(ctx, o, a)
			if err != nil {
				notes.uncropped = append(notes.uncropped, a.ID)
			}
			cropped = cropped || o.Correction.Crops()
		}
		switch {
		case !selects(f, a):
		case f.Limit > 0 && len(list.Activities) == f.Limit:
			list.More = true
			return notes.addTo(list, cropped)
		case a.Standing.Uncounted:
			notes.excluded = append(notes.excluded, a.ID)
		default:
			notes.addRepeats(o)
			list.Activities = append(list.Activities, a)
		}
	}
	return notes.addTo(list, cropped)
}

// selects is [activity.Filter.Matches], except that an activity without a date is in no period.
func selects(f activity.Filter, a *activity.Activity) bool {
	return f.Matches(a) && (f.Before.IsZero() || !a.Start.IsZero())
}

// near reports whether a filter may select an activity once a crop has moved its start.
func near(f activity.Filter, a *activity.Activity) bool {
	f.After = moved(f.After, -reach)
	return selects(f, a)
}

// listNotes are what a listing has to say of how it counted.
type listNotes struct {
	future    []*activity.Activity
	excluded  []string // ids
	uncropped []string // likewise
	twice     []string // the ids of outings that one back end has several recordings of
}

func (n *listNotes) addRepeats(o outing.Outing) {
	for i, member := range o.Members {
		sameBackend := func(other outing.Member) bool { return other.Backend == member.Backend }
		if slices.ContainsFunc(o.Members[:i], sameBackend) {
			n.twice = append(n.twice, o.Lead().ID)
			return
		}
	}
}

// addTo returns the listing with the notes, and in order again if a crop may have moved a start.
func (n listNotes) addTo(list activity.Listing, cropped bool) activity.Listing {
	if cropped {
		slices.SortStableFunc(list.Activities, func(a, b *activity.Activity) int { return b.Start.Compare(a.Start) })
	}
	list.Warnings = slices.Clip(list.Warnings)
	if len(n.future) > 0 {
		list.Warnings = append(list.Warnings, outing.FutureWarning(n.future))
	}
	if len(n.uncropped) > 0 {
		list.Warnings = append(list.Warnings, fmt.Sprintf(
			"Counted whole, as the crop could not be made: %s.", outing.Some(n.uncropped)))
	}
	if len(n.excluded) > 0 {
		list.Warnings = append(list.Warnings, fmt.Sprintf(
			"Activities that the athlete's corrections leave out of everything: %s.", outing.Some(n.excluded)))
	}
	if len(n.twice) > 0 {
		list.Warnings = append(list.Warnings, fmt.Sprintf(
			"Outings with several recordings count once (%s, such as %s).", units.Count(len(n.twice)), n.twice[0]))
	}
	return list
}
