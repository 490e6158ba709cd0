package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Change is what the athlete says of one activity, in their own words. What is empty stays as it is.
type Change struct {
	Exclude, Distance, Time string
	Race                    *bool
	From, To                string   // positions in the uncropped recording; see [laps.Range]
	Remove                  []string // names of [profile.CorrectionKeys], "crop", or "all"
}

// Corrected is the outcome of a [Change].
type Corrected struct {
	Before, After *activity.Activity
	// Correction is all that is now kept of the activity's outing.
	Correction profile.Correction
}

// Correct keeps a change to an activity in the athlete's file. The id may be [activity.Latest].
func (s *Source) Correct(ctx context.Context, id string, change Change) (done Corrected, _ error) {
	if s.athleteFile == "" {
		return done, errors.New("this server has no home folder to keep it in")
	}
	set, remove, err := change.read()
	if err != nil {
		return done, err
	}
	done.Before, err = s.Activity(ctx, id)
	if errors.Is(err, activity.ErrNotFound) && s.corrections()[id] != (profile.Correction{}) && set.Keys() == nil {
		// The activity is gone, and what was said of it can still be taken back.
		done.Before = &activity.Activity{ID: id}
		done.After = done.Before
		takeBack := func(f *profile.File) error { return f.Correct(id, set, remove) }
		return done, profile.Update(ctx, s.athleteFile, takeBack)
	}
	if err != nil {
		return done, err
	}
	m, err := s.backends(ctx)
	if err != nil {
		return done, err
	}
	id = done.Before.ID
	o, own, err := m.uncorrected(ctx, id, change, &set)
	if err != nil {
		return done, err
	}
	err = profile.Update(ctx, s.athleteFile, func(f *profile.File) error {
		if err := write(f, o, id, set, remove); err != nil {
			return err
		}
		return checkResult(own, set, f.Corrections[id].Or(o.Correction))
	})
	if err != nil {
		return done, err
	}
	m.corrections = s.corrections()
	done.Correction = m.corrections[id].Or(m.outingOf(ctx, own).Correction)
	done.After, err = m.Activity(ctx, id)
	if err != nil {
		done.After = done.Before // it is saved all the same
	}
	return done, nil
}

// read returns what a change sets, but for its crop, and the names of what it takes back.
func (c Change) read() (set profile.Correction, remove []string, _ error) {
	set.Race = c.Race
	given := map[string]string{"exclude": c.Exclude, "distance": c.Distance, "time": c.Time}
	for _, name := range profile.CorrectionKeys {
		if text := strings.TrimSpace(given[name]); text != "" {
			if err := set.Read(name, text); err != nil {
				return set, nil, err
			}
		}
	}
	// A position that is given replaces the one before, even if it is the very start or end.
	for name, position := range map[string]string{"from": c.From, "to": c.To} {
		if strings.TrimSpace(position) != "" {
			remove = append(remove, name)
		}
	}
	for _, name := range c.Remove {
		name = strings.ToLower(name)
		switch {
		case name == "true" && (set.Keys() != nil || remove != nil): // exclude=records remove=true
			remove = append(remove, set.Keys()...)
			set = profile.Correction{}
		case name == "all", name == "true":
			remove = append(remove, profile.CorrectionKeys...)
		case name == "crop":
			remove = append(remove, "from", "to")
		case slices.Contains(profile.CorrectionKeys, name):
			remove = append(remove, name)
		case name != "false":
			return set, nil, fmt.Errorf("remove takes all, or any of %s, and not %.40q",
				strings.Join(profile.CorrectionKeys, ", "), name)
		}
	}
	if set.Keys() == nil && remove == nil {
		return set, nil, fmt.Errorf("give any of %s, or remove", strings.Join(profile.CorrectionKeys, ", "))
	}
	return set, remove, nil
}

// uncorrected returns an activity as it is without corrections, and its outing.
// It finds the positions of the change in its recording, and puts them into set.
func (m merged) uncorrected(
	ctx context.Context, id string, change Change, set *profile.Correction,
) (o outing.Outing, own *activity.Activity, err error) {
	if strings.TrimSpace(change.From+change.To) == "" || slices.Contains(change.Remove, "true") {
		own, err = m.ownActivity(ctx, id)
		if err != nil {
			return o, nil, err
		}
		return m.outingOf(ctx, own), own, nil
	}
	o, rec, err := m.open(ctx, id)
	if err != nil {
		return o, nil, err
	}
	span, err := laps.Range(rec, change.From, change.To)
	if err != nil {
		return o, nil, err
	}
	if span.First > 0 {
		set.From = rec.Set.At(streams.Time, span.First)
	}
	if span.Last < rec.Set.Len()-1 {
		set.To = rec.Set.At(streams.Time, span.Last)
	}
	if span.Len() < 2 || !rec.Set.Has(streams.Time) {
		return o, nil, errors.New("a crop must leave at least two samples that have a time")
	}
	return o, rec.Activity, nil
}

// write puts a change into the file. What is said of one recording holds for its
// outing, and so replaces what was said of the others. Only a repeat can be
// excluded, or made to count, by itself.
func write(f *profile.File, o outing.Outing, id string, set profile.Correction, remove []string) error {
	repeat := o.Lead().ID != id
	if set.Exclude == profile.FromNone {
		remove = append(remove, "exclude")
		excluded := cmp.Or(f.Corrections[id].Exclude, profile.FromNone) != profile.FromNone
		apart := f.Corrections[id].Exclude == profile.FromNone
		if !apart && (!repeat || excluded) {
			set.Exclude = ""
		}
	}
	for _, m := range o.Members {
		replaced := slices.Concat(remove, set.Keys())
		if repeat && set.Exclude != profile.FromRecords {
			replaced = slices.DeleteFunc(replaced, func(name string) bool { return name == "exclude" })
		}
		if _, has := f.Corrections[m.ID]; has && m.ID != id {
			if err := f.Correct(m.ID, profile.Correction{}, replaced); err != nil {
				return err
			}
		}
	}
	return f.Correct(id, set, remove)
}

// checkResult refuses a new official distance or time with which the result is one that nobody can have.
func checkResult(own *activity.Activity, set, all profile.Correction) error {
	if set.Distance == 0 && set.Time == 0 || all.Crops() && (all.Distance == 0 || all.Time == 0) {
		return nil
	}
	result := activity.Activity{Sport: own.Sport}
	result.Distance = activity.Some(cmp.Or(all.Distance, own.Distance.Or(0)))
	result.MovingTime = activity.Some(cmp.Or(all.Time, own.Time().Or(0)))
	if logbook.Impossible(&result) {
		return fmt.Errorf("%s m in %s is faster than anyone has been in this sport: write a time as 1:35:00 or 42:10",
			units.Count(int(result.Distance.Float())), units.Duration(result.MovingTime.Float()))
	}
	return nil
}
