package figure

import "github.com/mcp-strava/mcp-strava/streams"

// WithSet returns the subject with a set of the same samples that has more streams.
func (s Subject) WithSet(set *streams.Set) Subject {
	rec := *s.Recording
	rec.Set = set
	s.Recording = &rec
	return s
}
