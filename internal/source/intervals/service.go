// Package intervals serves the athlete's activities from intervals.icu.
//
// It fetches each original once into the home folder, newest first, and package
// files reads it there like any other file. The service adds names, flags and the
// thresholds of the day. Nothing is ever written to the service.
package intervals

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
)

// Options configure a Service.
type Options struct {
	Key       string
	URL       string // default [DefaultURL]
	Home      string
	UserAgent string
	// Files say how the originals are read, less their Path and Shelf. The Patience
	// also sets how long a call waits for the service, and 0 is as long as it takes.
	Files files.Options

	Pace  time.Duration // between requests; the default keeps below 10 a second
	Fresh time.Duration // how long a look at the newest activities holds; default 10 s
}

const (
	// thoroughEvery is how often the older activities are listed again, for edits and deletions.
	thoroughEvery = 5 * time.Minute
	// mostMisses is how many files may fail in a row before the service is taken to be down.
	mostMisses = 3
	// indexEvery is how often the files that have arrived are handed to the index.
	indexEvery = 2 * time.Second
)

// A Service is safe for concurrent use. It works in the background from its first use until it is closed.
type Service struct {
	*files.Archive
	opts    Options
	worker  *worker
	begin   func() // reads the folder and starts the work, once
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	changed chan struct{} // closed and replaced whenever the state changes
	state
}

// state is what calls and the background tell each other.
type state struct {
	held *holdings
	idle bool // there is nothing that can be done now

	asked    time.Time // when a look at the newest activities was asked for; zero if none is waiting
	answered time.Time // when the last look ended, well or not
	round    time.Time // when it began
	pass     *pass     // under way
	passed   time.Time // when the last one ended

	wanted []string        // the ids of files that calls are waiting for
	focus  map[string]bool // those of the period last asked about
	misses int             // in a row
	eager  bool            // files that have failed get no rest

	// forLatest says that a call has asked for the latest activity. Its reply may be
	// partial, so even a call without a deadline does not wait for years of files.
	forLatest bool

	lookErr  error // of the last look
	passErr  error
	fetchErr error // of the last file that failed in this round
	stopped  bool  // by fetchErr, until the next look
}

// New returns a Service, without touching the disk or the network.
func New(opts Options) *Service {
	opts.URL = cmp.Or(opts.URL, DefaultURL)
	opts.UserAgent = cmp.Or(opts.UserAgent, "mcp-strava")
	opts.Pace = cmp.Or(opts.Pace, 110*time.Millisecond)
	opts.Fresh = cmp.Or(opts.Fresh, 10*time.Second)
	opts.Files.Location = cmp.Or(opts.Files.Location, time.Local)

	s := &Service{opts: opts, changed: make(chan struct{})}
	s.life, s.end = context.WithCancel(context.Background())
	f := newFolder(opts.Home, opts.URL, opts.Key)
	s.worker = &worker{f, client{&s.opts, newHTTPClient(), f.ledger}}
	s.begin = sync.OnceFunc(func() {
		_ = f.read() // the first step meets the same error, and reports it
		s.held = f.hold(nil, opts.Files.Location)
		s.running.Go(s.work)
	})
	opts.Files.Path = f.root
	opts.Files.Shelf = func() *files.Shelf { return s.snapshot().held.shelf() }
	s.Archive = files.New(opts.Files)
	return s
}

// Start looks for new activities in the background, ahead of the first call.
func (s *Service) Start() { go s.ask() }

// Close stops the work. What has arrived is kept.
func (s *Service) Close() {
	s.end()
	s.begin()
	s.running.Wait()
	s.Archive.Close()
	s.worker.client.http.CloseIdleConnections()
}

func (s *Service) snapshot() state {
	s.begin()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

// update changes the state, and wakes whoever waits on it.
func (s *Service) update(change func()) {
	s.begin()
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.announce()
}

// announce wakes whoever waits on the state, which must be locked.
func (s *Service) announce() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// ask has the newest activities looked at, unless that has just been done.
func (s *Service) ask() {
	s.update(func() {
		// Round(0) goes by the wall clock: the monotonic one stands still while the machine sleeps.
		if s.asked.IsZero() && time.Now().Round(0).Sub(s.answered).Abs() >= s.opts.Fresh {
			s.asked, s.idle = time.Now(), false
		}
	})
}

// insist has the newest activities looked at.
func (s *Service) insist() {
	s.update(func() { s.asked, s.idle = time.Now(), false })
}

// await waits until the state is enough, nothing more can be done, or the deadline
// passes, and reports progress meanwhile. The zero deadline is none.
func (s *Service) await(ctx context.Context, deadline time.Time, enough func(state) bool) (state, error) {
	var late <-chan time.Time
	if !deadline.IsZero() {
		late = time.After(time.Until(deadline))
	}
	for {
		s.mu.Lock()
		now, changed := s.state, s.changed
		s.mu.Unlock()
		if now.idle || enough(now) {
			return now, nil
		}
		here, all := now.held.progress()
		if here < all {
			progress.Report(ctx, here, all, "Fetching from intervals.icu")
		}
		select {
		case <-changed:
		case <-late:
			return s.snapshot(), nil
		case <-ctx.Done():
			return now, ctx.Err()
		case <-s.life.Done():
			return now, s.life.Err()
		}
	}
}
