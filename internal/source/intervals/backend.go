package intervals

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/quote"
)

// How many times its Patience a call waits.
const (
	briefly     = 2  // for what would only add to its answer
	forTheLook  = 8  // for the newest activities, when it has older ones to answer from
	forAnything = 25 // when it has nothing to answer from
)

// fewFiles is the most files that a listing in a hurry waits for: more would not arrive in time.
const fewFiles = 15

// deadline returns when a wait that began at a time ends, or zero if it never does.
func (s *Service) deadline(from time.Time, times int) time.Time {
	if s.opts.Files.Patience == 0 {
		return time.Time{}
	}
	return from.Add(time.Duration(times) * s.opts.Files.Patience)
}

// current returns the state after a look at the newest activities, if that ends in
// time. It fails only if there is nothing to answer from.
func (s *Service) current(ctx context.Context, times int) (state, error) {
	s.ask()
	now := s.snapshot()
	switch {
	case now.held.checked.IsZero():
		times = forAnything
	case now.lookErr != nil:
		times = briefly
	}
	// The wait runs from when the look was asked for, so one call waits once however often it comes here.
	now, err := s.await(ctx, s.deadline(now.asked, times), func(st state) bool { return st.asked.IsZero() })
	if err == nil && now.held.checked.IsZero() {
		err = cmp.Or(now.lookErr, errSlow)
	}
	return now, err
}

// List returns the activities that f selects, newest first. One whose file has
// not arrived has the totals that the service lists.
func (s *Service) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	now, err := s.current(ctx, forTheLook)
	if err != nil {
		return activity.Listing{}, err
	}
	deadline := s.deadline(cmp.Or(now.asked, time.Now()), briefly)
	now, err = s.await(ctx, deadline, func(st state) bool { return st.pass == nil })
	if err != nil {
		return activity.Listing{}, err
	}
	focus := now.held.awaited(f)
	s.update(func() { s.focus = focus })
	hurried := s.opts.Files.Patience > 0 || now.forLatest
	now, err = s.await(ctx, deadline, func(st state) bool {
		awaited := func(e entry) bool { return focus[e.ID] && e.awaited() }
		return hurried && len(focus) > fewFiles || !slices.ContainsFunc(st.held.entries, awaited)
	})
	if err != nil {
		return activity.Listing{}, err
	}
	var list activity.Listing
	if len(now.held.entries) > 0 {
		list, err = s.Archive.List(ctx, f)
	}
	now.qualify(&list, f)
	return list, err
}

// Latest returns the id of the newest activity, whose file it fetches first.
func (s *Service) Latest(ctx context.Context) (string, error) {
	now, err := s.current(ctx, forTheLook)
	if err != nil {
		return "", err
	}
	if len(now.held.entries) == 0 {
		var list activity.Listing
		now.qualify(&list, activity.Filter{})
		return "", activity.Explain(activity.ErrNotFound, "%s", sentences(append(list.Warnings, list.Incomplete)...))
	}
	s.update(func() { s.forLatest = true })
	return s.listedID(ctx, now.held.entries[0])
}

// listedID returns the id that an entry is listed under, once its file is here if that can be had.
func (s *Service) listedID(ctx context.Context, e entry) (string, error) {
	now, err := s.obtain(ctx, e)
	if arrived, found := now.held.find(e.ID); found {
		e = arrived
	}
	return cmp.Or(s.IDOf(ctx, now.held.nameOf(e)), e.ownID()), err
}

// obtain waits for an entry's file, unless it has just been tried.
func (s *Service) obtain(ctx context.Context, e entry) (state, error) {
	if !e.awaited() {
		return s.snapshot(), nil
	}
	s.update(func() {
		if e.miss.At.Before(s.round) {
			s.want(e.ID)
		}
	})
	return s.await(ctx, s.deadline(time.Now(), forAnything), func(st state) bool {
		return !slices.Contains(st.wanted, e.ID)
	})
}

// Resolve returns the id that an activity is listed under, given one of the
// service's own, and fetches its file if need be. It returns any other id as it is.
func (s *Service) Resolve(ctx context.Context, id string) (string, error) {
	now, err := s.current(ctx, briefly)
	if err != nil {
		return id, err
	}
	unlisted := func(st state) bool {
		_, found := st.held.find(id)
		return !found && !st.held.whole
	}
	// A call without a deadline also waits for edits to older activities.
	now, err = s.await(ctx, s.deadline(cmp.Or(now.asked, time.Now()), briefly), func(st state) bool {
		return st.pass == nil || s.opts.Files.Patience > 0 && !unlisted(st)
	})
	e, found := now.held.find(id)
	if err != nil || !found {
		return id, err
	}
	return s.listedID(ctx, e)
}

// Activity returns an activity with its laps.
func (s *Service) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	id, err := s.Resolve(ctx, id)
	if err != nil {
		return nil, err
	}
	a, err := s.Archive.Activity(ctx, id)
	return a, s.explain(id, err)
}

// Recording returns the samples of an activity.
func (s *Service) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	if kind != activity.KindActivity {
		return s.Archive.Recording(ctx, kind, id)
	}
	id, err := s.Resolve(ctx, id)
	if err != nil {
		return nil, err
	}
	rec, err := s.Archive.Recording(ctx, kind, id)
	return rec, s.explain(id, err)
}

// Version returns a text that changes whenever the activity does, for a cache's key.
func (s *Service) Version(ctx context.Context, id string) string {
	id, _ = s.Resolve(ctx, id) // reading the activity meets the same error
	s.Refresh()
	return s.Archive.Version(ctx, id)
}

// explain puts the archive's error about an activity in terms of the service.
func (s *Service) explain(id string, err error) error {
	now := s.snapshot()
	e, found := now.held.find(id)
	switch {
	case errors.Is(err, activity.ErrNotFound):
		text := "intervals.icu has no activity " + quote.Line(id, 30) + "."
		return activity.Explain(activity.ErrNotFound, "%s", sentences(text, now.staleness(), now.gap()))
	case !errors.Is(err, activity.ErrNoRecording) || !found:
		return err
	case e.manual():
		return activity.Explain(activity.ErrNoRecording, "Activity %s has no recording: it was entered by hand.", id)
	case e.awaited():
		return activity.Explain(activity.ErrNoRecording,
			"The file of activity %s has not arrived yet. %s", id, now.outlook())
	}
	return err
}

// Athlete returns whose key it is.
func (s *Service) Athlete(ctx context.Context) (*activity.Athlete, error) {
	now := s.snapshot()
	if now.held.checked.IsZero() || s.opts.Files.Patience == 0 {
		var err error
		now, err = s.current(ctx, briefly)
		if err != nil {
			return nil, err
		}
	}
	return now.held.athlete.profile(), nil
}

// sentences joins those of the texts that are not empty.
func sentences(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
}
