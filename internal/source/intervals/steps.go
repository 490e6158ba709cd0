package intervals

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"
)

// work runs steps for as long as the Service lives.
func (s *Service) work() {
	var indexed time.Time
	var rest time.Duration
	for s.life.Err() == nil {
		step := s.next()
		if step != nil {
			step()
			_ = sleep(s.life, s.opts.Pace/4) // lets another process take the lock
		}
		now := s.snapshot()
		if !now.held.checked.IsZero() && (step == nil || time.Since(indexed) > indexEvery) {
			s.Archive.Start()
			indexed = time.Now()
		}
		if step == nil {
			rest = now.rest(rest)
			s.awaitWork(rest)
		}
	}
}

// awaitWork waits until a call asks for something. After a rest other than 0, it asks for a look itself.
func (s *Service) awaitWork(rest time.Duration) {
	if rest > 0 {
		defer time.AfterFunc(rest, s.insist).Stop()
	}
	for s.life.Err() == nil {
		s.mu.Lock()
		idle, changed := s.idle, s.changed
		s.mu.Unlock()
		if !idle {
			return
		}
		select {
		case <-changed:
		case <-s.life.Done():
		}
	}
}

// failure returns what kept the last round from fetching everything, if anything did.
func (st state) failure() error { return cmp.Or(st.lookErr, st.passErr, st.fetchErr) }

// rest returns how long to wait before unfinished work is taken up again, or 0 for not at all.
func (st state) rest(last time.Duration) time.Duration {
	here, all := st.held.progress()
	err := st.failure()
	if limit, ok := errors.AsType[limitError](err); ok {
		return max(time.Until(limit.until), time.Second)
	}
	if err == nil || errors.Is(err, ErrKey) || st.held.whole && here == all {
		return 0
	}
	return min(max(2*last, time.Minute), time.Hour)
}

// next returns the most pressing step. If there is none, the Service is idle.
func (s *Service) next() func() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case !s.asked.IsZero():
		return s.look
	case s.lookErr != nil, s.round.IsZero():
		s.wanted = nil
	case len(s.wanted) > 0:
		id := s.wanted[0]
		return func() { s.fetch(id, urgent) }
	case s.pass != nil:
		return s.goOn
	case !s.stopped:
		if id := s.nextFile(); id != "" {
			return func() { s.fetch(id, backlog) }
		}
	}
	s.idle = true
	s.announce()
	return nil
}

// nextFile returns the newest file that is due. Those of the period last asked about
// come first, and those that have failed before come last.
func (st state) nextFile() string {
	var other, missed string
	for _, e := range st.held.entries {
		switch {
		case !e.due(st.round, st.eager):
		case e.miss.Count > 0:
			missed = cmp.Or(missed, e.ID)
		case st.focus[e.ID]:
			return e.ID
		default:
			other = cmp.Or(other, e.ID)
		}
	}
	return cmp.Or(other, missed)
}

// run runs a step of the worker, and then passes its error to settle, which may change the state.
func (s *Service) run(step func(context.Context) error, settle func(error)) {
	err := s.worker.locked(s.life, step)
	if err != nil && s.life.Err() == nil {
		slog.Debug("a step of the work with intervals.icu failed", "error", err)
	}
	held := s.worker.hold(s.snapshot().held, s.opts.Files.Location)
	s.update(func() {
		s.held = held
		settle(err)
	})
}

// look lists the newest activities, and begins a round of fetching.
func (s *Service) look() {
	before := s.snapshot()
	began := time.Now()
	thorough := before.pass == nil && began.Round(0).Sub(before.passed).Abs() > thoroughEvery
	var p *pass
	s.run(func(ctx context.Context) (err error) {
		p, err = s.worker.listNewest(ctx, thorough)
		return err
	}, func(err error) {
		s.asked, s.answered, s.lookErr = time.Time{}, time.Now(), err
		if err != nil {
			s.pass = nil
			return
		}
		s.round, s.misses, s.stopped, s.fetchErr = began, 0, false, nil
		if s.pass == nil {
			s.pass, s.passErr = p, nil
		}
		if entries := s.held.entries; len(entries) > 0 && entries[0].due(began, s.eager) {
			s.want(entries[0].ID)
		}
	})
}

// want has a file fetched before the others. The state must be locked.
func (s *Service) want(id string) {
	if !slices.Contains(s.wanted, id) {
		s.wanted = append(s.wanted, id)
		s.idle = false
	}
}

// goOn lists the next page of the pass.
func (s *Service) goOn() {
	p := s.snapshot().pass
	var ended bool
	s.run(func(ctx context.Context) (err error) {
		ended, err = s.worker.listOlder(ctx, p)
		return err
	}, func(err error) {
		s.passErr = err
		if ended || err != nil {
			s.pass = nil
		}
		if ended && err == nil {
			s.passed = time.Now()
		}
	})
}

func (s *Service) fetch(id string, need need) {
	s.run(func(ctx context.Context) error { return s.worker.fetch(ctx, id, need) }, func(err error) {
		s.wanted = slices.DeleteFunc(slices.Clone(s.wanted), func(other string) bool { return other == id })
		if err == nil {
			s.misses = 0
			return
		}
		s.misses++
		s.fetchErr = err
		s.stopped = s.misses >= mostMisses || !errors.As(err, new(errMissed))
	})
}
