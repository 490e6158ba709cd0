package logbook

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Source lists activities.
type Source interface {
	List(ctx context.Context, filter activity.Filter) (activity.Listing, error)
}

// Digests supplies the digests of many recordings.
type Digests interface {
	// Digests returns by id those that it has of the listed activities, nil for
	// one that it found to have no recording. If making one is costly it makes
	// only some of the wanted ones, in order, and unread says why it stopped.
	Digests(ctx context.Context, listed, wanted []*activity.Activity) (
		digests map[string][]byte, unread string, err error)
}

// Options are what a book is made from.
type Options struct {
	Source  Source
	Digests Digests // nil to go by the listing alone
	// Recordings serves [Gather], which answers with what it has at the Deadline, unless that is zero.
	Recordings Recordings
	Deadline   time.Time
	Athlete    profile.Athlete
	// Zone is that of the athlete's days. If it is nil, an activity belongs to the
	// day on which it started where it took place, as in Strava's own calendar.
	Zone *time.Location
}

// A Book is the athlete's activities as one call sees them. It reads them when
// they are first needed, and is not safe for concurrent use.
type Book struct {
	Options
	ctx context.Context // of the call

	wanted, held days                           // what to read, and what was read
	entries      []*Entry                       // of the days held, oldest first
	speakers     map[topic]*speakers            // among the entries, once they are needed
	incomplete   bool                           // their listing failed or stopped early
	inHand       map[string]*activity.Recording // by id
}

// An Entry is one activity of the book.
type Entry struct {
	*activity.Activity
	Date   time.Time // the calendar date that it counts on; zero if unknown
	Digest *Digest   // nil if the recording has not been read

	measured *float64 // its load, once it is worked out; NaN if it needs a guess
	shows    *showing // likewise what it shows of the thresholds
}

// Open returns the book for one call.
func Open(ctx context.Context, opts Options) *Book {
	b := &Book{Options: opts, ctx: ctx, inHand: map[string]*activity.Recording{}}
	b.Athlete.Evidence = b
	return b
}

// Day returns the calendar date that an activity counts on, or zero if it has none.
func (b *Book) Day(a *activity.Activity) time.Time {
	switch {
	case a.Start.IsZero():
		return time.Time{}
	case b.Zone != nil:
		return calendar.Day(a.Start.In(b.Zone))
	}
	return calendar.Day(a.Start)
}

// Profile returns the thresholds that apply to an activity.
func (b *Book) Profile(a *activity.Activity) *profile.Profile { return b.Athlete.On(b.Day(a), a) }

// Subject returns a recording with that day's thresholds, ready for any figure.
func (b *Book) Subject(rec *activity.Recording, style units.Style) figure.Subject {
	if rec.Set != nil {
		b.inHand[rec.Activity.ID] = rec
	}
	s := b.subject(rec)
	s.Style = style
	return s
}

func (b *Book) subject(rec *activity.Recording) figure.Subject {
	s := figure.Whole(rec, b.Profile(rec.Activity), units.Style{})
	s.UsualLoad = func() float64 { return b.usualLoad(rec.Activity) }
	return s
}

// A Reading is some activities with their digests.
type Reading struct {
	activity.Listing
	Entries []Entry // newest first
	Unread  string  // why some recordings were not read, if they might be later
}

// A Rank picks the activities whose recordings are worth a request, the most promising first.
type Rank func([]*activity.Activity) []*activity.Activity

// List returns the activities of a period, newest first.
func (b *Book) List(p Period) (activity.Listing, error) {
	return p.List(b.ctx, b.Source, activity.Filter{})
}

// Read returns the activities of a period with their digests.
func (b *Book) Read(p Period, rank Rank) (Reading, error) {
	list, err := b.List(p)
	if err != nil {
		return Reading{}, err
	}
	b.expectAll(list)
	r, err := b.digest(list, rank(list.Activities))
	relist(&r, func() (activity.Listing, error) { return b.List(p) })
	return r, err
}

// relist gives a reading's activities the totals that their source lists now.
// Strava's change when their samples have just been read and cleaned.
func relist(r *Reading, list func() (activity.Listing, error)) {
	justRead := func(e Entry) bool { return e.Origin == activity.FromStrava && e.Digest != nil && e.Sampled == nil }
	if !slices.ContainsFunc(r.Entries, justRead) {
		return
	}
	now, err := list()
	if err != nil || len(now.Activities) != len(r.Entries) {
		return
	}
	for i, a := range now.Activities {
		if a.ID == r.Entries[i].ID {
			r.Activities[i], r.Entries[i].Activity = a, a
		}
	}
}

// WithDigests returns listed activities with the digests that cost no request.
func (b *Book) WithDigests(list activity.Listing) (Reading, error) {
	b.expectAll(list)
	return b.digest(list, nil)
}

// digest gives listed activities their digests. Those of the wanted ones are worth a request.
func (b *Book) digest(list activity.Listing, wanted []*activity.Activity) (Reading, error) {
	return b.digestBy(digestOf, list, wanted)
}

// digestBy is [Book.digest] with the way to make the digest of a recording that is in hand and has none.
func (b *Book) digestBy(
	inHand func(*activity.Recording) *Digest, list activity.Listing, wanted []*activity.Activity,
) (r Reading, err error) {
	r = Reading{Listing: list, Entries: make([]Entry, len(list.Activities))}
	var digests map[string][]byte
	if b.Digests != nil {
		digests, r.Unread, err = b.Digests.Digests(b.ctx, list.Activities, wanted)
	}
	memory := NewMemory()
	if b.Recordings != nil {
		memory = b.Recordings.Memory(b.ctx, "digests")
	}
	for i, a := range list.Activities {
		data, looked := digests[a.ID]
		e := Entry{Activity: a, Date: b.Day(a), Digest: memory.decode(a.ID, data)}
		rec := b.inHand[a.ID]
		switch {
		case e.Digest != nil:
		case rec != nil:
			e.Digest = inHand(rec)
		case looked && data == nil:
			e.Digest = &Digest{}
		}
		r.Entries[i] = e
	}
	return r, err
}

// unread reports whether an entry has a recording on Strava that has yet to be fetched.
func (b *Book) unread(e *Entry) bool {
	return b.Digests != nil && e.Digest == nil && e.Origin == activity.FromStrava && measurable(e.Activity)
}
