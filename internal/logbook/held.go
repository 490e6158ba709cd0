package logbook

import (
	"slices"
	"sort"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// days are calendar dates, both included.
type days struct{ first, last time.Time }

// expectAll is [Book.expect] for the days that the loads and thresholds of some activities rest on.
func (b *Book) expectAll(list activity.Listing) {
	var first, last *activity.Activity
	for _, a := range list.Activities {
		if a.Start.IsZero() {
			continue
		}
		if first == nil || a.Start.Before(first.Start) {
			first = a
		}
		if last == nil || a.Start.After(last.Start) {
			last = a
		}
	}
	if first != nil {
		b.expect(b.Day(first), b.Day(last), usualDays+heartDays)
	}
}

// expect notes that the days from first to last, and so many to either side,
// will be looked at, so that one listing serves them all.
func (b *Book) expect(first, last time.Time, margin int) {
	first, last = first.AddDate(0, 0, -margin), last.AddDate(0, 0, margin)
	if b.wanted == (days{}) || first.Before(b.wanted.first) {
		b.wanted.first = first
	}
	if b.wanted.last.IsZero() || last.After(b.wanted.last) {
		b.wanted.last = last
	}
}

// hold reads the expected days. rank may be nil, and then no recording is fetched.
func (b *Book) hold(rank Rank) (Reading, error) {
	var filter activity.Filter
	if b.wanted.first.Year() > 1 {
		filter.After = b.wanted.first.Add(-zoneSpread)
	}
	filter.Before = b.wanted.last.AddDate(0, 0, 1).Add(zoneSpread)
	b.held, b.entries, b.speakers, b.incomplete = b.wanted, nil, nil, true
	list, err := b.Source.List(b.ctx, filter)
	if err != nil {
		return Reading{}, err
	}
	var wanted []*activity.Activity
	if rank != nil {
		wanted = rank(list.Activities)
	}
	r, err := b.digestBy(evidenceOf, list, wanted)
	if wanted != nil {
		relist(&r, func() (activity.Listing, error) { return b.Source.List(b.ctx, filter) })
	}
	b.incomplete = err != nil || list.Incomplete != ""
	for i, e := range slices.Backward(r.Entries) {
		if !e.Date.IsZero() {
			b.entries = append(b.entries, &r.Entries[i])
		}
	}
	slices.SortStableFunc(b.entries, func(x, y *Entry) int { return x.Date.Compare(y.Date) })
	return r, err
}

// around returns the entries within so many days of a date, oldest first.
func (b *Book) around(day time.Time, reach int) []*Entry {
	held := b.holdAround(day, reach)
	return b.between(held.first, held.last)
}

// holdAround sees to it that the days within so many of a date are held, and returns them.
func (b *Book) holdAround(day time.Time, reach int) days {
	first, last := day.AddDate(0, 0, -reach), day.AddDate(0, 0, reach)
	if b.held == (days{}) || first.Before(b.held.first) || last.After(b.held.last) {
		b.expect(day, day, max(reach, heartDays))
		_, _ = b.hold(nil) // a failure leaves the book incomplete, and what rests on it says so
	}
	return days{first, last}
}

// between returns the entries held from one date to another, both included.
func (b *Book) between(first, last time.Time) []*Entry {
	return days{first, last}.of(b.entries)
}

// of returns those of some entries, oldest first, that are on these days.
func (d days) of(entries []*Entry) []*Entry {
	from, to := d.bounds(entries)
	return entries[from:to]
}

// bounds returns where [days.of] starts and ends.
func (d days) bounds(entries []*Entry) (from, to int) {
	from = sort.Search(len(entries), func(i int) bool { return !entries[i].Date.Before(d.first) })
	to = sort.Search(len(entries), func(i int) bool { return entries[i].Date.After(d.last) })
	return from, max(from, to)
}
