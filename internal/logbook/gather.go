package logbook

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/units"
)

// Recordings supplies the samples of many activities.
type Recordings interface {
	// Locate says how to read each of the listed activities. If laps is set, the
	// recordings must have their laps, which is slower.
	Locate(ctx context.Context, listed []*activity.Activity, laps bool) ([]Location, error)
	// AwaitIndex returns when every file is indexed, or ctx ends.
	AwaitIndex(ctx context.Context)
	// Memory returns what is kept under a key from one call to the next.
	Memory(ctx context.Context, key string) *Memory
}

// A Location is where the recording of one activity is.
type Location struct {
	// Version changes whenever the recording does.
	Version string
	// Absent says that the source which has the activity knows that it has no recording.
	Absent bool
	// Costly says that reading it spends one of Strava's requests.
	Costly bool
	// Read calls use with the recording, which is valid only until use returns. It
	// calls it again if the first copy proves damaged. Its error is
	// [activity.ErrNoRecording], or else says in a sentence why it cannot be read now.
	// Read is nil if there is no recording.
	Read func(ctx context.Context, use func(*activity.Recording)) error
}

// A Survey is something to find out about each of many recordings.
type Survey[T any] struct {
	// Key names all that Measure depends on besides its subject. Results are kept
	// under it, so that asking again costs nothing. It may be empty.
	Key    string
	System units.System // of the subjects' Style
	Laps   bool         // Measure looks at the laps
	// Measure is called on all cores, and maybe after [Gather] has returned. A
	// stream is read from the store when it is first used, so only those that it
	// uses cost anything. Their memory is reused: T must not hold the subject's
	// Set, nor any slice that the Set returns.
	Measure func(figure.Subject) T
}

// A State is how far an activity's recording has been read.
type State uint8

// The states.
const (
	Unread      State = iota // it may be read later
	NoRecording              // the activity has only totals
	Measured
)

// Gathered is the outcome of a [Survey], in the order of its activities.
type Gathered[T any] struct {
	Results []T // shared between calls; the zero T unless the state is Measured
	States  []State
	// Unread is how many are in that state, and Why says in a sentence what to do about it.
	Unread int
	Why    string
}

// AwaitIndex waits for files that are still being indexed, for up to three quarters
// of the time to the book's Deadline. A listing says what is still missing.
func (b *Book) AwaitIndex() {
	ctx := b.ctx
	if !b.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(b.Deadline)*3/4)
		defer cancel()
	}
	b.Recordings.AwaitIndex(ctx)
}

// DigestsOf returns the digest of each activity, or nil where it would cost a request.
func (b *Book) DigestsOf(activities []*activity.Activity) ([]*Digest, error) {
	b.expectAll(activity.Listing{Activities: activities})
	r, err := b.digest(activity.Listing{Activities: activities}, nil)
	digests := make([]*Digest, len(r.Entries))
	for i := range r.Entries {
		digests[i] = r.Entries[i].Digest
	}
	return digests, err
}

// costlyReaders is how many recordings are asked of Strava at once.
const costlyReaders = 4

// Gather measures the recordings of some activities. Of those that cost a
// request it reads as many as the rate limit allows, in the order given. At the
// book's Deadline it returns what it has, and a survey with a Key goes on.
func Gather[T any](b *Book, activities []*activity.Activity, s Survey[T]) (Gathered[T], error) {
	g := Gathered[T]{Results: make([]T, len(activities)), States: make([]State, len(activities))}
	locations, err := b.Recordings.Locate(b.ctx, activities, s.Laps)
	if err != nil {
		return g, err
	}
	b.expectAll(activity.Listing{Activities: activities})
	w := &work[T]{Survey: s, activities: activities, locations: locations, memory: NewMemory()}
	if s.Key != "" {
		w.memory = b.Recordings.Memory(b.ctx, b.memoryKey(s.Key, s.System))
	}
	w.pending = w.collect(b, &g)
	if len(w.pending) == 0 {
		return g, nil
	}
	finished, err := w.await(b)
	if err != nil {
		return g, err
	}
	g.Unread = len(w.collect(b, &g))
	why := w.why.Load()
	switch {
	case g.Unread == 0:
	case finished && why != nil:
		g.Why = *why
	case s.Key == "":
		g.Why = "Reading them all takes longer than a host waits: narrow the dates or the sport."
	default:
		g.Why = "The reading goes on in the background: ask again shortly."
	}
	return g, nil
}

// work is the part of a survey that has yet to be done.
type work[T any] struct {
	Survey[T]
	activities []*activity.Activity
	locations  []Location
	memory     *Memory
	pending    []int // indices of activities

	done atomic.Int64
	why  atomic.Pointer[string] // the first reason that a recording was not read
}

// collect moves to g the results in memory that still hold, and returns the
// indices of those that it lacks.
func (w *work[T]) collect(b *Book, g *Gathered[T]) (lacking []int) {
	for i, a := range w.activities {
		if g.States[i] != Unread {
			continue
		}
		if w.locations[i].Read == nil {
			g.States[i] = NoRecording
			continue
		}
		r := w.memory.get(a, w.locations[i].Version)
		if r == nil || !r.holds(b) {
			lacking = append(lacking, i)
			continue
		}
		g.States[i] = r.state
		g.Results[i], _ = r.value.(T)
	}
	return lacking
}

// await starts the work, and waits until it is finished or the deadline has come.
func (w *work[T]) await(b *Book) (finished bool, err error) {
	ctx, stop := context.WithCancel(context.WithoutCancel(b.ctx))
	// The work may outlive the call, so it has a book of its own.
	own := &sharedBook{book: Open(ctx, b.Options)}
	own.book.wanted = b.wanted
	done := make(chan struct{})
	go func() {
		defer stop()
		defer close(done)
		w.run(ctx, own)
	}()
	var deadline <-chan time.Time
	if !b.Deadline.IsZero() {
		deadline = time.After(time.Until(b.Deadline))
	}
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return true, nil
		case <-ticker.C:
			progress.Report(b.ctx, int(w.done.Load()), len(w.pending), "Reading recordings")
		case <-b.ctx.Done():
			stop()
			return false, b.ctx.Err()
		case <-deadline:
			if w.Key == "" {
				stop()
			}
			return false, nil
		}
	}
}

// run measures the pending activities. Of two calls that ask the same, one waits for the other.
func (w *work[T]) run(ctx context.Context, book *sharedBook) {
	select {
	case w.memory.turn <- struct{}{}:
		defer func() { <-w.memory.turn }()
	case <-ctx.Done():
		return
	}
	var free, costly []int
	for _, i := range w.pending {
		if w.locations[i].Costly {
			costly = append(costly, i)
		} else {
			free = append(free, i)
		}
	}
	var workers sync.WaitGroup
	share := func(indices []int, among int) {
		var next atomic.Int64
		for range min(among, len(indices)) {
			workers.Go(func() {
				for ctx.Err() == nil {
					n := int(next.Add(1))
					if n > len(indices) {
						return
					}
					w.measure(ctx, book, indices[n-1])
					w.done.Add(1)
				}
			})
		}
	}
	share(free, runtime.GOMAXPROCS(0))
	share(costly, costlyReaders)
	workers.Wait()
}

// measure puts the result of one activity into the memory.
func (w *work[T]) measure(ctx context.Context, book *sharedBook, i int) {
	a, at := w.activities[i], w.locations[i]
	defer func() { // a panic in this goroutine would end the server
		if p := recover(); p != nil {
			w.why.CompareAndSwap(nil, new(fmt.Sprintf("Reading activity %s met a bug in mcp-strava: %v.", a.ID, p)))
		}
	}()
	if r := w.memory.get(a, at.Version); r != nil && book.holds(r) {
		return
	}
	r := &result{version: at.Version, of: identityOf(a), state: Measured}
	err := at.Read(ctx, func(rec *activity.Recording) {
		r.value = w.Measure(book.subject(rec, w.System, r))
	})
	switch {
	case errors.Is(err, activity.ErrNoRecording):
		r.state = NoRecording
	case err != nil:
		w.why.CompareAndSwap(nil, new(err.Error()))
		return
	}
	w.memory.put(a.ID, r)
}
