package intervals

import (
	"context"
	"errors"
	"time"
)

// longestWait is the longest rate limit that [Service.Sync] waits out.
const longestWait = 20 * time.Minute

// A Status says what is here of an athlete's activities.
type Status struct {
	Athlete    string // their name
	Folder     string
	Activities int // without stubs
	Files      int // that are here
	Awaited    int // files that have yet to arrive
	Newest     time.Time
	Stubs      string // a sentence that counts them and gives the remedy, if there are any
}

// Status returns what is here now. It makes no request.
func (s *Service) Status() Status {
	h := s.snapshot().held
	here, all := h.progress()
	status := Status{
		Athlete: h.athlete.Name, Folder: s.worker.root,
		Activities: len(h.entries), Files: here, Awaited: all - here,
	}
	if len(h.entries) > 0 {
		status.Newest = h.entries[0].began
	}
	if len(h.stubs) > 0 {
		status.Stubs = stubNotice(len(h.stubs))
	}
	return status
}

// Check lists all the activities, and does not wait for their files.
func (s *Service) Check(ctx context.Context) error {
	s.insist()
	now, err := s.await(ctx, time.Time{}, func(st state) bool { return st.asked.IsZero() && st.pass == nil })
	if err != nil || now.lookErr != nil {
		return errors.Join(err, now.lookErr)
	}
	return now.passErr
}

// Sync lists all the activities and fetches every file that is not here, even one
// that failed a moment ago. It calls waiting before it waits out a rate limit.
func (s *Service) Sync(ctx context.Context, waiting func(error)) error {
	s.update(func() { s.passed, s.eager = time.Time{}, true })
	for {
		s.insist()
		now, err := s.await(ctx, time.Time{}, func(state) bool { return false })
		if err != nil {
			return err
		}
		limit, limited := errors.AsType[limitError](now.failure())
		if !limited || time.Until(limit.until) > longestWait {
			return now.failure()
		}
		waiting(limit)
		if err := sleep(ctx, max(time.Until(limit.until), s.opts.Pace)); err != nil {
			return err
		}
	}
}
