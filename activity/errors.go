package activity

import (
	"errors"
	"fmt"
)

// What can go wrong with any source. A source wraps these in an error whose
// text tells the athlete the cause and the way out.
var (
	// ErrNotFound means that nothing has the id.
	ErrNotFound = errors.New("not found")
	// ErrNoRecording means that the thing exists but has no samples.
	ErrNoRecording = errors.New("no recording")
	// ErrUnavailable means that this source cannot have such data, as files have no kudos.
	ErrUnavailable = errors.New("not available from this source")
	// ErrNotConnected means that there is neither a Strava sign-in nor an archive.
	ErrNotConnected = errors.New("not connected")
)

// Explain returns an error that is of the given kind for [errors.Is], and whose
// text is only the formatted sentence.
func Explain(kind error, format string, args ...any) error {
	return &explained{kind, fmt.Sprintf(format, args...)}
}

type explained struct {
	kind error
	text string
}

func (e *explained) Error() string { return e.text }
func (e *explained) Unwrap() error { return e.kind }
