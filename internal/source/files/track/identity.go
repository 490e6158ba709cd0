package track

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-strava/mcp-strava/streams"
)

// idPrefix starts the id of an activity that has none from Strava.
const idPrefix = "f"

// ServicePrefix starts the ids of intervals.icu.
const ServicePrefix = "i"

// ServiceID reports whether id is one of intervals.icu's.
func ServiceID(id string) bool { return strings.HasPrefix(id, ServicePrefix) }

// OwnID reports whether id is of a kind that Strava does not give.
func OwnID(id string) bool { return strings.HasPrefix(id, idPrefix) || ServiceID(id) }

// ErrIndexing marks an answer that cannot be given until more files have been read.
var ErrIndexing = errors.New("the archive is still being indexed")

// ID returns an id that depends only on when and where the track was recorded,
// so that it survives renaming, moving and compressing the file. Call it before
// [Track.Recording].
func (t *Track) ID() string {
	if t.id != "" {
		return t.id
	}
	facts := fmt.Sprint(t.Activity.Start.Unix(), t.Len())
	for _, k := range []streams.Key{streams.Time, streams.LatLng, Longitude} {
		if col := t.Column(k); len(col) > 0 {
			facts += fmt.Sprintf(" %.4f %.4f %.4f", col[0], col[len(col)/2], col[len(col)-1])
		}
	}
	return HashID(facts)
}

// KeepID makes [Track.ID] return an id that the track had before its reader improved.
func (t *Track) KeepID(id string) { t.id = id }

// HashID returns an id made from facts.
func HashID(facts string) string {
	sum := sha256.Sum256([]byte(facts))
	return fmt.Sprintf("%s%x", idPrefix, sum[:5])
}
