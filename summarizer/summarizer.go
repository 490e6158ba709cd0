package summarizer

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/summary/throttle"
)

// uncollectedAge is how long the outcome of a job waits in memory for its caller.
const uncollectedAge = 15 * time.Minute

// A Summarizer runs summaries, which can outlast the calls that ask for them.
// It is safe for concurrent use.
type Summarizer struct {
	claims Claims

	mu      sync.Mutex
	jobs    map[string]*job
	lanes   map[ModelInfo]*lane
	running sync.WaitGroup
}

// A lane is what all the jobs for one model share.
type lane struct {
	slots chan struct{} // bounds the calls at once
	gate  *throttle.Gate
}

// A job is one summary in the making. Summarizer.mu guards its fields, but for
// the outcome, which is fixed once done is closed.
type job struct {
	regenerate bool
	cancel     context.CancelFunc
	waiters    int
	progress   Progress
	moved      chan struct{} // closed and replaced when progress changes
	ended      time.Time

	done    chan struct{}
	summary *Summary
	err     error
}

// New returns a summarizer that keeps its work in claims.
func New(claims Claims) *Summarizer {
	return &Summarizer{claims: claims, jobs: map[string]*job{}, lanes: map[ModelInfo]*lane{}}
}

// Close stops the summaries that are running. What they have finished is kept.
func (s *Summarizer) Close() {
	s.mu.Lock()
	for _, j := range s.jobs {
		j.cancel()
	}
	s.mu.Unlock()
	s.running.Wait()
}

// Summarize answers a request, or returns the answer to an identical one.
//
// If some calls failed it returns both an error and a summary of what was read,
// and a retry pays only for the rest. Cancelling ctx stops the work unless
// another request is waiting for it.
func (s *Summarizer) Summarize(ctx context.Context, req Request) (*Summary, error) {
	p, err := newPlan(req)
	if err != nil {
		return nil, err
	}
	// A rate limit that was learnt since must not turn away a request that is being collected.
	if _, err := p.cost(math.MaxInt); err != nil {
		return nil, err
	}
	var deadline <-chan time.Time
	if !req.Deadline.IsZero() {
		// Even a request that comes late gets the moment that a look-up takes.
		const lookUp = 250 * time.Millisecond
		deadline = time.After(max(time.Until(req.Deadline), lookUp))
	}
	j := s.join(ctx, p)
	for {
		s.mu.Lock()
		progress, moved := j.progress, j.moved
		s.mu.Unlock()
		if req.Progress != nil {
			req.Progress(progress)
		}
		select {
		case <-moved:
		case <-deadline:
			s.leave(p.key, j, false)
			return nil, &UnfinishedError{progress}
		case <-ctx.Done():
			s.leave(p.key, j, true)
			return nil, ctx.Err()
		case <-j.done:
			s.leave(p.key, j, true)
			return j.summary, j.err
		}
	}
}

// Cost returns the calls that a request would make and the most input that they
// would take, or the error with which it would be refused. It makes no call.
func (s *Summarizer) Cost(req Request) (Usage, error) {
	p, err := newPlan(req)
	if err != nil {
		return Usage{}, err
	}
	s.mu.Lock()
	gate := s.lane(p.model).gate
	s.mu.Unlock()
	return p.cost(gate.Limit())
}

// lane returns the lane of a model. The caller holds s.mu.
func (s *Summarizer) lane(model ModelInfo) *lane {
	if s.lanes[model] == nil {
		s.lanes[model] = &lane{slots: make(chan struct{}, max(1, model.Parallel)), gate: throttle.NewGate()}
	}
	return s.lanes[model]
}

// join returns the job of a plan, which it starts if there is none.
func (s *Summarizer) join(ctx context.Context, p *plan) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, j := range s.jobs {
		if !j.ended.IsZero() && time.Since(j.ended) > uncollectedAge {
			delete(s.jobs, key)
		}
	}
	// Repeating a call that regenerates collects its job, and does not start another.
	known := s.jobs[p.key]
	if known != nil && (known.ended.IsZero() || known.regenerate || !p.Regenerate) {
		known.waiters++
		return known
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j := &job{
		regenerate: p.Regenerate, cancel: cancel, waiters: 1,
		progress: Progress{Stage: "starting", Total: p.Span.Len()},
		moved:    make(chan struct{}), done: make(chan struct{}),
	}
	s.jobs[p.key] = j
	r := &run{plan: p, lane: s.lane(p.model), claims: s.claims, report: func(progress Progress) {
		s.mu.Lock()
		defer s.mu.Unlock()
		close(j.moved)
		j.progress, j.moved = progress, make(chan struct{})
	}}
	s.running.Go(func() {
		defer close(j.done)
		defer cancel()
		j.err = recovering(func() (err error) {
			j.summary, err = r.once(ctx)
			return err
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		j.ended = time.Now()
	})
	return j
}

// leave ends one wait for a job. If it is the last and final, the job ends too.
func (s *Summarizer) leave(key string, j *job, final bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.waiters--
	if j.waiters == 0 && final {
		j.cancel()
		if s.jobs[key] == j {
			delete(s.jobs, key)
		}
	}
}

// recovering turns a panic in work into an error: a job has no caller that could.
func recovering(work func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			slog.Error("a summary panicked", "panic", p, "stack", string(debug.Stack()))
			err = fmt.Errorf("the summary hit a bug (%T); the server's log has the details", p)
		}
	}()
	return work()
}
