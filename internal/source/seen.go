package source

import (
	"slices"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/source/outing"
)

// seenKept is how long what a listing showed of an outing is relied on.
const seenKept = time.Hour

// seenOutings remembers, by the id of each member, the outings in recent listings that were not plain.
type seenOutings struct {
	mu   sync.Mutex
	byID map[string]seenOuting
}

type seenOuting struct {
	outing.Outing
	at time.Time
}

func (s *seenOutings) note(outings []outing.Outing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	for _, o := range outings {
		if o.Plain() {
			delete(s.byID, o.Lead().ID)
			continue
		}
		o.Members = slices.Clone(o.Members) // or the whole listing would be kept with them
		for _, member := range o.Members {
			s.byID[member.ID] = seenOuting{o, now}
		}
	}
}

// outing returns the outing in which an activity was last listed, or none.
func (s *seenOutings) outing(id string) outing.Outing {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seen := s.byID[id]; time.Since(seen.at) < seenKept {
		return seen.Outing
	}
	return outing.Outing{}
}
