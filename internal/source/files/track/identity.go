package track

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// idPrefix starts the id of an activity that has none from Strava.
const idPrefix = "f"

// OwnID reports whether id is of the kind that only a file can give.
func OwnID(id string) bool { return strings.HasPrefix(id, idPrefix) }

// ErrIndexing marks an answer that cannot be given until more files have been read.
var ErrIndexing = errors.New("the archive is still being indexed")

// ID returns an id that depends only on when and where the track was recorded,
// so that it survives renaming, moving and compressing the file. Call it before
// [Track.Recording].
func (t *Track) ID() string {
	facts := fmt.Sprint(t.Activity.Start.Unix(), t.Len())
	for _, k := range []streams.Key{streams.Time, streams.LatLng, Longitude} {
		if col := t.Column(k); len(col) > 0 {
			facts += fmt.Sprintf(" %.4f %.4f %.4f", col[0], col[len(col)/2], col[len(col)-1])
		}
	}
	return HashID(facts)
}

// HashID returns an id made from facts.
func HashID(facts string) string {
	sum := sha256.Sum256([]byte(facts))
	return fmt.Sprintf("%s%x", idPrefix, sum[:5])
}

// SameStart is how far apart two records of one outing can start.
const SameStart = 2 * time.Minute

// SameOuting reports whether a and b are two records of one outing: they start
// within [SameStart], overlap for 80% of the longer, and are not plainly
// different sports.
func SameOuting(a, b *activity.Activity) bool {
	if a.Start.IsZero() || b.Start.IsZero() {
		return false
	}
	if x, y := a.Sport.Gait(), b.Sport.Gait(); x != y && x != units.Other && y != units.Other {
		return false
	}
	lead := b.Start.Sub(a.Start).Seconds()
	x, y := a.ElapsedTime.Float(), b.ElapsedTime.Float()
	if math.IsNaN(x + y) {
		return lead == 0
	}
	return math.Abs(lead) <= SameStart.Seconds() && min(x, lead+y)-max(0, lead) >= 0.8*max(x, y)
}
