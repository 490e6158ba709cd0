package logbook

import (
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// A Tier is how an effort compares with the athlete's others.
type Tier uint8

// The tiers, the highest first.
const (
	AllTime   Tier = iota // no other is as good
	AtTheTime             // none before it was
	Recent                // none in the [RecentDays] before it was
)

// A Feat is an effort that stands out.
type Feat struct {
	Record
	Tier Tier
	// Beaten is the best before it, of all time or of the recent days. Its Activity is nil if there was none.
	Beaten Record
	Lead   float64 // see [Ranking.Lead]
}

// Feats are those of one activity.
type Feats struct {
	All []Feat // times first, and the shortest first
	// Unread counts the recordings on Strava that may hold better, but were not searched.
	Unread int
}

// Feats returns the efforts of an activity that are a record, or the best in
// [RecentDays]. It fetches no recording, and finds none while a listing is incomplete.
func (b *Book) Feats(a *activity.Activity) (feats Feats) {
	if a.Start.IsZero() || a.Standing.NoRecords || b.Digests == nil {
		return feats
	}
	// On Strava, the listings are worth their requests only once recordings have been searched.
	if a.Origin == activity.FromStrava {
		if stored, _, _ := b.Digests.Digests(b.ctx, []*activity.Activity{a}, nil); stored[a.ID] == nil {
			return feats
		}
	}
	since := a.Start.AddDate(0, 0, -RecentDays)
	recent := rankings(b.sameSport(a, activity.Filter{After: since, Before: a.Start.Add(time.Second)}))
	var events []Event
	for event, ranking := range recent {
		if ranking[0].Activity.ID == a.ID {
			events = append(events, event)
		}
	}
	if events == nil {
		return feats
	}
	entries := b.sameSport(a, activity.Filter{})
	if len(entries) < 2 {
		return feats
	}
	ever := rankings(entries)
	slices.SortFunc(events, compareEvents)
	for _, event := range events {
		if feat, ok := featOf(recent[event], ever[event]); ok {
			feats.All = append(feats.All, feat)
		}
	}
	for _, e := range entries {
		if e.unsearched() && e.Origin == activity.FromStrava {
			feats.Unread++
		}
	}
	return feats
}

// featOf returns how the best of the recent days stands among all efforts of its event.
func featOf(recent, ever Ranking) (Feat, bool) {
	feat := Feat{Record: recent[0]}
	own := feat.Activity
	earlier := slices.IndexFunc(ever, func(r Record) bool { return r.Activity.Start.Before(own.Start) })
	if earlier >= 0 {
		feat.Beaten = ever[earlier]
	}
	switch {
	case len(ever) > 0 && ever[0].Activity.ID == own.ID:
		feat.Tier = AllTime
		feat.Lead = ever.Lead()
	case earlier >= 0 && feat.level() > feat.Beaten.level():
		feat.Tier = AtTheTime
	case len(recent) > 1:
		feat.Tier, feat.Beaten = Recent, recent[1]
	default:
		return feat, false
	}
	return feat, true
}

// sameSport returns the entries of an activity's family of sports, or none if some may be missing.
func (b *Book) sameSport(a *activity.Activity, filter activity.Filter) []Entry {
	list, err := b.Source.List(b.ctx, filter)
	if err != nil || list.Incomplete != "" {
		return nil
	}
	family := a.Sport.Family()
	list.Activities = slices.DeleteFunc(slices.Clone(list.Activities), func(other *activity.Activity) bool {
		return other.Sport.Family() != family
	})
	reading, err := b.digest(list, nil)
	if err != nil {
		return nil
	}
	return reading.Entries
}
