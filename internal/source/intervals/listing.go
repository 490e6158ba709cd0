package intervals

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"
)

const (
	// firstPage is small, so that the newest activities are known at once.
	firstPage = 50
	laterPage = 1000
	// mostToVanish is the most activities that an empty listing is believed about.
	mostToVanish = 3
)

// A pass is a listing that goes back through the years, a page at a time. The
// service has no page numbers: each page is asked for by where the last one ended.
type pass struct {
	seen    map[string]bool
	known   []string  // the ids that the catalog had when it began
	reached time.Time // the local start of the oldest activity seen
}

// listNewest brings the newest activities up to date. It returns the pass that
// lists the rest, if thorough is set, the catalog has a gap, or the rest is little.
func (w *worker) listNewest(ctx context.Context, thorough bool) (*pass, error) {
	if thorough || w.stamp == "" {
		if err := w.identify(ctx); err != nil {
			return nil, err
		}
	}
	began := time.Now()
	page, err := w.client.list(ctx, began.UTC().Add(2*day), firstPage) // later than now in every zone
	if err != nil {
		return nil, err
	}
	if len(page) == 0 && len(w.catalog.Records) > mostToVanish {
		return nil, fmt.Errorf("intervals.icu listed no activities at all, so none was removed here. "+
			"If they are really gone, delete the folder %s", w.path(""))
	}
	p := &pass{seen: map[string]bool{}, known: slices.Collect(maps.Keys(w.catalog.Records))}
	gap := len(page) > 0 && !w.knows(page[len(page)-1])
	if err := w.take(p, page, gap); err != nil {
		return nil, err
	}
	if err := w.removeUnseen(ctx, p, p.reached); err != nil {
		return nil, err
	}
	w.ledger.Checked = began
	if !thorough && w.catalog.Whole && len(page) >= firstPage {
		p = nil
	}
	return p, w.ledger.save()
}

func (w *worker) knows(r record) bool {
	_, known := w.catalog.Records[r.ID]
	return known
}

// identify asks whose key this is. Each athlete has a folder, so that a new key
// of the same athlete fetches nothing again, and another athlete's deletes nothing.
func (w *worker) identify(ctx context.Context) error {
	a, err := w.client.athlete(ctx)
	if err != nil {
		return err
	}
	if a.ID != w.ledger.Athlete {
		w.ledger.Athlete = a.ID
		if err := errors.Join(w.ledger.save(), w.read()); err != nil {
			return err
		}
	}
	if reflect.DeepEqual(a, w.catalog.Athlete) {
		return nil
	}
	w.catalog.Athlete = a
	return w.saveCatalog()
}

// listOlder lists the next page of a pass. A short page may only be the most that
// the service gives, so the pass ends with one that brings nothing new.
func (w *worker) listOlder(ctx context.Context, p *pass) (ended bool, err error) {
	if len(p.seen) > 0 {
		before := len(p.seen)
		page, err := w.client.list(ctx, p.reached.Add(time.Second), laterPage)
		if err == nil {
			err = w.take(p, page, false)
		}
		if err != nil || len(p.seen) > before {
			return false, err
		}
	}
	if err := w.removeUnseen(ctx, p, time.Time{}); err != nil {
		return false, err
	}
	if w.catalog.Whole {
		return true, nil
	}
	w.catalog.Whole = true
	return true, w.saveCatalog()
}

// take puts a page into the catalog. gap says that activities may lie between it and those that are known.
func (w *worker) take(p *pass, page []record, gap bool) error {
	changed := gap && w.catalog.Whole
	w.catalog.Whole = w.catalog.Whole && !gap
	for _, r := range page {
		p.seen[r.ID] = true
		if start := r.wallClock(); !start.IsZero() && (p.reached.IsZero() || start.Before(p.reached)) {
			p.reached = start
		}
		changed = changed || w.catalog.Records[r.ID] != r
		w.catalog.Records[r.ID] = r
	}
	if !changed {
		return nil
	}
	return w.saveCatalog()
}

// removeUnseen removes the activities after a local time that a pass has not met.
// A listing can fall short in ways that do not show, so each is asked for by
// itself, and goes only if the service says that it is gone.
func (w *worker) removeUnseen(ctx context.Context, p *pass, after time.Time) error {
	for _, id := range p.known {
		r, kept := w.catalog.Records[id]
		if !kept || p.seen[id] || !after.IsZero() && !r.wallClock().After(after) {
			continue
		}
		now, err := w.client.activity(ctx, id)
		switch {
		case saysGone(err), errors.Is(err, ErrKey) && w.keyStands(ctx):
			err = w.forget(id)
		case err == nil && now != r:
			w.catalog.Records[id] = now
			err = w.saveCatalog()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keyStands reports whether the service still takes the key. It gives the same
// answer to a bad key as to a request for something that is not the athlete's.
func (w *worker) keyStands(ctx context.Context) bool {
	_, err := w.client.athlete(ctx)
	return err == nil
}
