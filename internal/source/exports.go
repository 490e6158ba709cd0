package source

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
)

// An exporter is a back end that can hold Strava's bulk exports.
type exporter interface {
	Exports() []outing.Export
}

// outdated are pairs of exports of one account.
type outdated []struct{ older, newer outing.Export }

// outdatedExports pairs each export with the later ones, whether they share a folder or not.
func (m merged) outdatedExports() (pairs outdated) {
	var all []outing.Export
	for _, l := range m.local {
		if x, ok := l.Backend.(exporter); ok {
			all = append(all, x.Exports()...)
		}
	}
	for _, older := range all {
		for _, newer := range all {
			if newer.Supersedes(older) {
				pairs = append(pairs, outdated{{older, newer}}...)
			}
		}
	}
	return pairs
}

// deleted reports whether an activity was deleted on Strava between two exports.
func (pairs outdated) deleted(a *activity.Activity) bool {
	for _, pair := range pairs {
		if a.Origin == activity.FromFiles && pair.older.IDs[a.ID] && !pair.newer.IDs[a.ID] {
			return true
		}
	}
	return false
}

// drop returns the members that were not deleted, and the ids of those that were.
func (pairs outdated) drop(members []outing.Member) (kept []outing.Member, ids []string) {
	kept = slices.DeleteFunc(members, func(m outing.Member) bool {
		gone := pairs.deleted(m.Activity)
		if gone {
			ids = append(ids, m.ID)
		}
		return gone
	})
	return kept, ids
}
