package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
	"github.com/mcp-strava/mcp-strava/streams"
)

// Activity returns an activity in detail, as part of its outing.
func (m merged) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	a, err := m.ownActivity(ctx, id)
	if err != nil {
		return nil, err
	}
	o := m.outingOf(ctx, a)
	switch {
	case o.Lead().ID != id:
		a = o.Repeat(a)
	case !o.Plain():
		a, _ = m.describe(ctx, o, a)
	}
	return m.marked(a), nil
}

// Recording returns the samples of an outing, or those of one of its repeats as they are.
func (m merged) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	if kind != activity.KindActivity {
		return m.all()[0].Recording(ctx, kind, id)
	}
	o, rec, err := m.open(ctx, id)
	if err != nil {
		return nil, err
	}
	a := rec.Activity
	switch {
	case o.Lead().ID != id:
		a = o.Repeat(a)
	case o.Correction.Crops():
		rec, err = m.crop(ctx, o, rec)
		a = o.Correct(withCropError(rec.Activity, err))
	case !o.Plain():
		a = o.Correct(a)
	}
	a = m.marked(a)
	if a == rec.Activity {
		return rec, nil
	}
	return &activity.Recording{Activity: a, Set: rec.Set, DetailErr: rec.DetailErr}, nil
}

// open returns the outing of an activity and its recording, merged but not yet corrected.
func (m merged) open(ctx context.Context, id string) (outing.Outing, *activity.Recording, error) {
	rec, failure := m.localRecording(ctx, id)
	// Strava's samples are asked for only once it is clear that no file has them.
	// Without files, the detail comes with them.
	if rec == nil && m.holding(id).strava != nil && (len(m.local) == 0 || m.strava.Reading(id)) {
		rec, failure = m.stravaRecording(ctx, id, failure)
	}
	var own *activity.Activity
	if rec != nil {
		own = rec.Activity
	} else if len(m.local) > 0 {
		own, _ = m.ownActivity(ctx, id) // the failure to get its recording says more
	}
	o := outing.Outing{Members: []outing.Member{{Activity: &activity.Activity{ID: id}}}}
	if own != nil {
		o = m.outingOf(ctx, own)
	}
	// An activity that is being read from Strava stays so, or its pages would shift.
	if own != nil && o.Lead().ID == id && o.Carrier.ID != id && (rec == nil || own.Origin != activity.FromStrava) {
		if carried, err := m.localRecording(ctx, o.Carrier.ID); err == nil {
			rec = o.StandIn(own, carried)
		}
	}
	if rec == nil && len(m.local) > 0 && m.holding(id).strava != nil {
		rec, failure = m.stravaRecording(ctx, id, failure)
	}
	if rec == nil {
		return o, nil, failure
	}
	if o.Lead().ID != id || len(o.Members) == 1 {
		return o, rec, nil
	}
	set, err := m.lend(ctx, o, rec)
	if err != nil {
		return o, nil, fmt.Errorf(
			"another recording of activity %s has one of its sensors, and cannot be read: %w", id, err)
	}
	return o, &activity.Recording{Activity: o.Merge(rec.Activity), Set: set, DetailErr: rec.DetailErr}, nil
}

// lend returns the samples of a recording with the sensors of its outing's lenders.
func (m merged) lend(ctx context.Context, o outing.Outing, rec *activity.Recording) (*streams.Set, error) {
	if o.Lenders == nil {
		return rec.Set, nil
	}
	merge := func(ctx context.Context) (*streams.Set, cache.Keep, error) {
		for _, lender := range o.Lenders {
			lent, err := m.localRecording(ctx, lender.ID)
			if err != nil && m.holding(lender.ID).strava != nil {
				lent, err = m.stravaRecording(ctx, lender.ID, err)
			}
			if err == nil {
				rec, err = outing.Lend(rec, lent)
			}
			if err != nil && !errors.Is(err, activity.ErrNoRecording) && !errors.Is(err, activity.ErrNotFound) {
				return nil, cache.Keep{}, err
			}
		}
		return rec.Set, cache.Keep{TTL: samplesKept, Bytes: rec.Set.Bytes()}, nil
	}
	return cache.Fetch(ctx, m.cache, madeKey("merged", o, rec), merge)
}

// madeKey names in the cache what was made of an outing's samples.
// It may derive from Strava's data, so it goes at logout.
func madeKey(what string, o outing.Outing, rec *activity.Recording) string {
	return fmt.Sprint("strava/", what, "/", o.Revision(), "/", rec.Set.Len())
}

// crop returns the part of an outing's recording that its correction keeps or, with an error, all of it.
func (m merged) crop(ctx context.Context, o outing.Outing, rec *activity.Recording) (*activity.Recording, error) {
	cut := func(context.Context) (*activity.Recording, cache.Keep, error) {
		cropped, err := outing.Crop(rec, o.Correction.From, o.Correction.To)
		if err != nil {
			return nil, cache.Keep{}, err
		}
		return cropped, cache.Keep{TTL: samplesKept, Bytes: cropped.Set.Bytes()}, nil
	}
	cropped, err := cache.Fetch(ctx, m.cache, madeKey("cropped", o, rec), cut)
	if err != nil {
		return rec, err
	}
	a := outing.Cropped(rec.Activity, cropped.Activity)
	return &activity.Recording{Activity: a, Set: cropped.Set, DetailErr: cropped.DetailErr}, nil
}

// withCropError returns an activity that says so if its crop could not be made.
func withCropError(a *activity.Activity, err error) *activity.Activity {
	if err == nil {
		return a
	}
	whole := *a
	whole.Warnings = append(slices.Clip(a.Warnings),
		"The crop could not be made, so this is the whole activity. "+quote.Sentence(err.Error()))
	return &whole
}

// describe returns an outing's lead, as listed or in detail, merged and corrected.
// With an error it is not cropped, and says so.
func (m merged) describe(ctx context.Context, o outing.Outing, lead *activity.Activity) (*activity.Activity, error) {
	a := o.Merge(lead)
	if !o.Correction.Crops() {
		return o.Correct(a), nil
	}
	_, rec, err := m.open(ctx, a.ID)
	if err == nil {
		rec, err = m.crop(ctx, o, rec)
	}
	if err == nil {
		a = outing.Cropped(a, rec.Activity)
	}
	return o.Correct(withCropError(a, err)), err
}

// marked returns the activity, which says so if it is set aside for its date or as deleted.
func (m merged) marked(a *activity.Activity) *activity.Activity {
	var why string
	switch {
	case !m.demo && outing.InFuture(a, time.Now()):
		why = "It is dated in the future"
	case m.outdatedExports().deleted(a):
		why = "The newer export no longer has it"
	default:
		return a
	}
	aside := *a
	aside.Standing.Uncounted, aside.Standing.NoRecords = true, true
	aside.Warnings = append(slices.Clip(a.Warnings), why+", so it is in no list, total or record.")
	return &aside
}

// outingOf returns the outing of an activity. It asks Strava nothing: of Strava's
// other activities it knows those that a listing has lately shown with this one.
func (m merged) outingOf(ctx context.Context, a *activity.Activity) outing.Outing {
	var members []outing.Member
	first := 0 // the place of the first local back end
	if m.strava != nil {
		first++
		for _, member := range m.seen.outing(a.ID).Members {
			if member.Origin == activity.FromStrava {
				members = append(members, outing.Member{Activity: member.Activity})
			}
		}
		if a.Origin == activity.FromStrava {
			members = append(members, outing.Member{Activity: a})
		}
	}
	for i, l := range m.local {
		for _, other := range l.around(ctx, a) {
			members = append(members, outing.Member{Activity: other, Backend: first + i})
		}
	}
	members, _ = m.outdatedExports().drop(members)
	members = append(members, outing.Member{Activity: a, Backend: first}) // in case that no listing has it
	outings := outing.Group(m.known(members, true), m.corrections)
	return outings[slices.IndexFunc(outings, func(o outing.Outing) bool {
		_, has := o.Find(a.ID)
		return has
	})]
}
