package activity

import (
	"strings"
	"time"
)

// A Filter selects activities. The zero Filter selects all of them.
type Filter struct {
	After  time.Time // started at or after this; zero for no bound
	Before time.Time // started before this; zero for no bound
	Sport  string    // see [Sport.Matches]
	Search string    // words that the name or the description must all hold
	Limit  int       // the source may stop after this many of the newest; 0 for all
}

// Matches reports whether the filter selects a.
func (f Filter) Matches(a *Activity) bool {
	if !f.After.IsZero() && a.Start.Before(f.After) || !f.Before.IsZero() && !a.Start.Before(f.Before) {
		return false
	}
	if f.Sport != "" && !a.Sport.Matches(f.Sport) {
		return false
	}
	for word := range strings.FieldsSeq(strings.ToLower(f.Search)) {
		if !strings.Contains(strings.ToLower(a.Name+"\n"+a.Description), word) {
			return false
		}
	}
	return true
}

// A Listing is the activities that a filter selected, with how complete it is.
type Listing struct {
	// Activities are newest first. They are shared: treat them as read-only.
	Activities []*Activity
	// More reports that the filter's Limit left older matches out, or may have.
	More bool
	// Incomplete is empty if the whole period was searched. Otherwise it says in
	// a sentence why not, such as a rate limit or an index still being built.
	Incomplete string
	// KnownUntil is the last moment that the source knows about, if it is a
	// snapshot: later days are unknown, not rest days. It is zero for a live source.
	KnownUntil time.Time
	// Warnings are sentences about things left out, such as an unreadable file.
	Warnings []string
}
