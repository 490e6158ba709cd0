package store

import (
	"testing"
	"time"
)

func TestStravaDigestsAreShortLived(t *testing.T) {
	s, now := New(t.TempDir()), time.Now()
	defer s.Close()
	put := func() {
		if err := s.PutStravaDigest(t.Context(), "ann", "1", StravaDigest{"v", []byte("x")}, now); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(when, session string, at time.Time, want int) {
		t.Helper()
		if got, err := s.StravaDigests(t.Context(), session, at); err != nil || len(got) != want {
			t.Errorf("%s: %v, %v; want %d digests", when, got, err, want)
		}
	}
	put()
	expect("within a week", "ann", now.Add(167*time.Hour), 1)
	expect("for another athlete", "bob", now, 0)
	expect("after a week, for anyone", "bob", now.Add(168*time.Hour), 0)
	expect("once expired", "ann", now, 0)
	put()
	if err := s.ForgetAPIData(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect("after logging out", "ann", now, 0)

	now = now.AddDate(0, 0, -8)
	put()
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	expect("expired before the database was opened", "ann", now, 0)
}
