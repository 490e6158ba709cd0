package files

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
)

// A Shelf is a folder of files that were fetched from a service, with what the
// service says of each. Its keeper lists it, so it is never searched. A Shelf
// does not change: its keeper makes a new one.
type Shelf struct {
	Items []Shelved
}

// A Shelved is one activity of a shelf.
type Shelved struct {
	Name    string // of its file, in the archive's folder
	Stamp   string // changes whenever the file or what is said of it does
	HasFile bool
	// Describe puts what the service says on the tracks of the file, and returns at
	// least one. It gets none if there is no file, or if that is unreadable.
	Describe func(tracks []*track.Track, unreadable error) []*track.Track
}

// look returns the files as they are now, which is previous if nothing has changed.
func (a *Archive) look(previous *tree) (*tree, error) {
	if a.opts.Shelf == nil {
		return scan(a.opts.Path, previous)
	}
	shelf := a.opts.Shelf()
	if previous != nil && previous.shelf == shelf {
		return previous, nil
	}
	t := &tree{dir: a.opts.Path, shelf: shelf}
	for i := range shelf.Items {
		item := &shelf.Items[i]
		t.entries = append(t.entries, entry{name: item.Name, stamp: item.Stamp, shelved: item})
	}
	slices.SortFunc(t.entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	return t, nil
}

// tracks returns the activities of an entry, with their ids.
func (t *tree) tracks(ctx context.Context, e *entry) ([]*track.Track, error) {
	if e.shelved != nil && !e.shelved.HasFile {
		return e.shelved.Describe(nil, nil), nil
	}
	tracks, err := t.readTracks(ctx, e)
	if e.shelved == nil || mayPass(err) || ctx.Err() != nil {
		return tracks, err
	}
	return e.shelved.Describe(tracks, err), nil
}

func (t *tree) readTracks(ctx context.Context, e *entry) ([]*track.Track, error) {
	r, err := t.open(e)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	tracks, err := activityfile.ReadContext(ctx, r)
	if err != nil {
		return nil, err
	}
	for _, read := range tracks {
		read.Activity.ID = read.ID()
	}
	return tracks, nil
}

// Refresh takes in what has changed on the shelf.
func (a *Archive) Refresh() {
	_, _ = a.refresh() // it fails only once the archive is closed
}

// IDOf returns the id of the last activity in the named file, which it reads
// ahead of the others if need be. It returns "" if there is none.
func (a *Archive) IDOf(ctx context.Context, name string) string {
	x, err := a.refresh()
	if err != nil {
		return ""
	}
	at := slices.IndexFunc(x.plan.jobs, func(j *job) bool { return j.name == name })
	if at < 0 {
		return ""
	}
	x.add(ctx, x.plan.jobs[at])
	x.mu.Lock()
	defer x.mu.Unlock()
	if s := x.summaries[name]; s != nil && len(s.Legs) > 0 {
		return s.Legs[len(s.Legs)-1].Activity.ID
	}
	return ""
}
