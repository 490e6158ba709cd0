package intervals

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A worker changes the folder, one step at a time.
type worker struct {
	*folder
	client client
}

// locked runs a step while no other process runs one, on the folder as it is then.
// So several servers share one download and one count of requests.
func (w *worker) locked(ctx context.Context, step func(context.Context) error) error {
	const poll = 10 * time.Millisecond
	if err := os.MkdirAll(w.root, 0o700); err != nil {
		return unusable(err)
	}
	lock := flock.New(filepath.Join(w.root, "lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, poll); err != nil {
		return unusable(err)
	}
	if err := w.read(); err != nil {
		return err
	}
	for _, draft := range w.drafts {
		_ = os.Remove(draft) // it only takes room
	}
	return step(ctx)
}

// errMissed wraps the failure of one file, after which the others may still come.
type errMissed struct{ error }

// fetch downloads an original, unless it is here by now.
func (w *worker) fetch(ctx context.Context, id string, need need) error {
	r, listed := w.catalog.Records[id]
	if !listed || !r.hasOriginal() || w.files[id] != "" {
		return nil
	}
	data, extension, err := w.client.original(ctx, id, need)
	absent := saysGone(err) || errors.Is(err, refusal(http.StatusUnprocessableEntity)) ||
		errors.Is(err, ErrKey) && w.keyStands(ctx)
	switch {
	case err == nil:
		return w.keep(r, data, extension)
	case !absent && !errors.As(err, new(fault)) && !errors.As(err, new(refusal)):
		return err
	}
	w.catalog.Misses[id] = miss{At: time.Now(), Count: w.catalog.Misses[id].Count + 1, Absent: absent}
	if saveErr := w.saveCatalog(); saveErr != nil || absent {
		return saveErr
	}
	return errMissed{err}
}

// due reports whether an entry's file should be asked for in the round that began at a time.
// One that keeps failing is given ever longer rests, unless eager is set.
func (e entry) due(round time.Time, eager bool) bool {
	const quickTries, lastDoubling, absentRest = 3, 10, 30 * day
	if !e.hasOriginal() || e.file != "" {
		return false
	}
	var rest time.Duration
	switch {
	case e.miss.Absent && e.miss.At.Sub(e.began) > day: // a new activity's file may come after its record
		rest = absentRest
	case e.miss.Count >= quickTries && !eager:
		rest = time.Minute << min(e.miss.Count-quickTries, lastDoubling)
	}
	return e.miss.At.Add(rest).Before(round)
}
