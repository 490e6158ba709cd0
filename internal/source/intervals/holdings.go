package intervals

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
)

// holdings are what is here at one moment. They never change.
type holdings struct {
	athlete athlete
	checked time.Time // when the newest activities were last listed; zero if never
	whole   bool      // see [catalog]
	entries []entry   // newest first
	stubs   []time.Time
	shelf   func() *files.Shelf

	catalogStamp string
}

// hold returns what the folder holds now. zone is for an athlete who names none.
func (f *folder) hold(previous *holdings, zone *time.Location) *holdings {
	h := &holdings{
		athlete: f.catalog.Athlete, checked: f.ledger.Checked, whole: f.catalog.Whole,
		catalogStamp: f.stamp,
	}
	if f.stamp == "" {
		h.checked = time.Time{}
	}
	if previous != nil && f.stamp != "" && previous.catalogStamp == f.stamp {
		h.entries, h.stubs = slices.Clone(previous.entries), previous.stubs
	} else {
		h.arrange(f.catalog, cmp.Or(h.athlete.location(), zone))
	}
	for i := range h.entries {
		h.entries[i].file = f.files[h.entries[i].ID]
	}
	if previous != nil && slices.Equal(previous.entries, h.entries) {
		h.shelf = previous.shelf // so that the archive sees no change
	} else {
		h.shelf = sync.OnceValue(h.newShelf)
	}
	return h
}

func (h *holdings) arrange(c catalog, zone *time.Location) {
	for id, r := range c.Records {
		if r.stub() {
			h.stubs = append(h.stubs, r.start(zone))
		} else {
			h.entries = append(h.entries, entry{record: r, began: r.start(zone), miss: c.Misses[id]})
		}
	}
	slices.SortFunc(h.entries, func(a, b entry) int {
		return cmp.Or(b.began.Compare(a.began), cmp.Compare(b.ID, a.ID))
	})
}

func (h *holdings) newShelf() *files.Shelf {
	shelf := &files.Shelf{Items: make([]files.Shelved, len(h.entries))}
	for i := range h.entries {
		e := &h.entries[i]
		facts := fmt.Appendf(nil, "%s %#v %s %t", describeVersion, e.record, e.began.Format(time.RFC3339), e.awaited())
		hash := sha256.Sum256(facts)
		shelf.Items[i] = files.Shelved{
			Name: h.nameOf(*e), Stamp: fmt.Sprintf("%x", hash[:8]), HasFile: e.file != "", Describe: e.describe,
		}
	}
	return shelf
}

// nameOf returns the name of an entry on the shelf.
func (h *holdings) nameOf(e entry) string {
	return path.Join(h.athlete.ID, cmp.Or(e.file, baseName(e.record, e.ownID())))
}

// find returns the entry with one of the service's own ids.
func (h *holdings) find(id string) (entry, bool) {
	for _, e := range h.entries {
		if e.ID == id || e.ownID() == id {
			return e, true
		}
	}
	return entry{}, false
}

// awaited returns the ids of the entries that f selects, and whose files have yet to arrive.
func (h *holdings) awaited(f activity.Filter) map[string]bool {
	ids, selected := map[string]bool{}, 0
	for _, e := range h.entries {
		if totals := e.totals(); !f.Matches(&totals) {
			continue
		}
		if e.awaited() {
			ids[e.ID] = true
		}
		selected++
		if selected == f.Limit {
			break
		}
	}
	return ids
}

// progress returns how many originals are here, and how many there are to have.
func (h *holdings) progress() (here, all int) {
	for _, e := range h.entries {
		if e.file != "" {
			here++
		}
		if e.file != "" || e.awaited() {
			all++
		}
	}
	return here, all
}

// stubsIn counts the stubs of f's period.
func (h *holdings) stubsIn(f activity.Filter) (n int) {
	period := activity.Filter{After: f.After, Before: f.Before}
	for _, start := range h.stubs {
		if period.Matches(&activity.Activity{Start: start}) {
			n++
		}
	}
	return n
}
