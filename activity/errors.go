package activity

import "errors"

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
