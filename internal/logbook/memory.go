package logbook

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"reflect"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Memory holds the results of one [Survey]. It is safe for concurrent use.
type Memory struct {
	turn chan struct{} // held by whoever is adding results

	mu      sync.Mutex
	results map[string]*result // by id
	digests map[string]decoded // likewise
}

// NewMemory returns an empty memory.
func NewMemory() *Memory {
	return &Memory{turn: make(chan struct{}, 1), results: map[string]*result{}, digests: map[string]decoded{}}
}

// A decoded is a digest with the stored form that it was read from.
type decoded struct {
	data   []byte
	digest *Digest
}

// decode is [Decode] for the digest of an activity, which is then shared between calls.
func (m *Memory) decode(id string, data []byte) *Digest {
	m.mu.Lock()
	defer m.mu.Unlock()
	known := m.digests[id]
	if !bytes.Equal(known.data, data) {
		known = decoded{data, Decode(data)}
		m.digests[id] = known
	}
	return known.digest
}

// A result is what a survey made of one recording, with all that it rests on.
type result struct {
	value   any
	state   State
	version string // of the recording
	of      uint64 // see [identityOf]
	// premises are what it took from the activities around it, such as a threshold.
	// Each reports whether a book still says the same.
	premises []func(*Book) bool
}

// An identity is what a source says of an activity that bears on its figures.
type identity struct {
	activity.Figures
	work, weightedPower     activity.Number
	calories                activity.Number
	setting                 activity.Setting
	doubted                 activity.Doubts
	thresholds              activity.Thresholds
	sport                   activity.Sport
	start                   int64
	trainer, estimatedPower bool
}

var identitySeed = maphash.MakeSeed()

// identityOf returns a hash, as the identity itself would be most of a result's size.
func identityOf(a *activity.Activity) uint64 {
	return maphash.Comparable(identitySeed, identity{
		a.Figures, a.Work, a.WeightedPower, a.Calories, a.Setting, a.Doubted,
		a.Thresholds, a.Sport, a.Start.Unix(), a.Trainer, a.EstimatedPower,
	})
}

// get returns the result for an activity as it is now, or nil.
func (m *Memory) get(a *activity.Activity, version string) *result {
	m.mu.Lock()
	r := m.results[a.ID]
	m.mu.Unlock()
	if r == nil || r.version != version || r.of != identityOf(a) {
		return nil
	}
	return r
}

func (m *Memory) put(id string, r *result) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results[id] = r
}

func (r *result) holds(b *Book) bool {
	for _, stands := range r.premises {
		if !stands(b) {
			return false
		}
	}
	return true
}

// memoryKey adds to a survey's key what all its subjects have in common.
func (b *Book) memoryKey(key string, system units.System) string {
	told := b.Athlete
	told.Zones, told.Evidence = nil, nil // these are premises
	return fmt.Sprintf("%q %s %v %v", key, system, b.Zone, told)
}

// A sharedBook lets many goroutines take thresholds from one book.
type sharedBook struct {
	mu   sync.Mutex
	book *Book
}

func (s *sharedBook) holds(r *result) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return r.holds(s.book)
}

// subject is [Book.Subject]. What it is asked of the book is noted in r.
func (s *sharedBook) subject(rec *activity.Recording, system units.System, r *result) figure.Subject {
	a, w := rec.Activity, witness{s, r}
	athlete := s.book.Athlete
	athlete.Evidence = w
	if athlete.Zones != nil {
		athlete.Zones = w.zones
	}
	subject := figure.Whole(rec, athlete.On(s.book.Day(a), a), units.Style{System: system, Gait: a.Sport.Gait()})
	subject.UsualLoad = func() float64 { return ask(w, func(b *Book) float64 { return b.usualLoad(a) }) }
	return subject
}

// A witness is the [profile.Evidence] of one result.
type witness struct {
	*sharedBook
	result *result
}

// ask puts a question to the book, and makes its answer a premise of the result.
func ask[T comparable](w witness, question func(*Book) T) T {
	w.mu.Lock()
	defer w.mu.Unlock()
	answer := question(w.book)
	w.result.premises = append(w.result.premises, func(b *Book) bool { return question(b) == answer })
	return answer
}

func (w witness) Nearby(k profile.Kind, day time.Time, sport activity.Sport) profile.Threshold {
	return ask(w, func(b *Book) profile.Threshold { return b.Nearby(k, day, sport) })
}

// An estimate is what [Book.Estimate] returns.
type estimate struct {
	profile.Threshold
	enough bool
}

func (w witness) Estimate(k profile.Kind, day time.Time, sport activity.Sport) (profile.Threshold, bool) {
	e := ask(w, func(b *Book) (e estimate) {
		e.Threshold, e.enough = b.Estimate(k, day, sport)
		return e
	})
	return e.Threshold, e.enough
}

func (w witness) zones() activity.Zones {
	zones := w.book.Athlete.Zones()
	same := func(b *Book) bool { return reflect.DeepEqual(b.Athlete.Zones(), zones) }
	w.result.premises = append(w.result.premises, same)
	return zones
}
