// Package streams holds the samples of one recording, column by column, and
// defines what every figure computed from them has in common.
//
// Samples are not seconds. Sample i stands for the step since sample i-1 and
// weighs that step's length; the first has no weight, and nor has a pause. A
// missing sample is NaN, never zero. Readings that no sensor can have made are
// found once, reported as [Fault]s and hidden from every statistic, while
// [Set.Raw] keeps them for those who ask for the rows.
package streams

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/mcp-strava/mcp-strava/units"
)

// MaxSamples is the most samples that a recording may have: three weeks at 1 Hz.
const MaxSamples = 2_000_000

// ErrEmpty is returned for a recording without a single sample.
var ErrEmpty = errors.New("the recording holds no samples")

// Data is what a source read, before any checking. NaN marks a missing sample.
type Data struct {
	Columns    map[Key][]float64
	Longitudes []float64 // beside the latitudes in Columns[LatLng]
	Gait       units.Gait

	// Timer, if the source knows it, holds for each sample the seconds that the
	// device's timer ran since the sample before. Means then cover timer time,
	// as the device's own do, instead of moving time.
	Timer []float64

	// Fields are the streams that the file declares itself, up to [MaxFields].
	Fields []Field
	// Unread are the file's names for the streams that the source left out.
	Unread []string
}

// A Set is the checked, immutable samples of one recording. It is safe for
// concurrent use. The slices that it returns are shared: never write to them.
type Set struct {
	body
	memo sync.Map
}

// A body is what a set shares with those that [Set.With] makes of it.
type body struct {
	n       int
	gait    units.Gait
	columns []*stream // by key; nil if not recorded
	own     []own     // by key, from firstOwn
	lng     []float64
	notes   []string
	unread  []string

	time, distance []float64 // the axes: never NaN, never decreasing; nil if absent
	recorded       []float64 // seconds of each step that were not a pause
	weights        []float64 // the part of each step that means cover
	byTimer        bool

	data  Data  // what the set was made from
	mends mends // see [Set.Mend]

	source     func(index int) []float64 // of the columns, if the set was thawed
	shelvedLng int
	room       func(n int) []float64 // likewise; see [Set.Room]
	// shelvedDistance stands in for distance, which many questions have no use for.
	shelvedDistance func() []float64
}

// A stream is one column as it was given and, once it has been used, as checked.
type stream struct {
	raw  []float64
	once sync.Once
	column

	thawed  bool // see [Thaw]: its faults are known, and its columns are shelved
	shelved shelved
}

// New checks d and takes its slices over. Streams of unequal length are padded
// with missing samples and time that runs backwards is bridged; [Set.Notes]
// says so. A stream without a single reading counts as not recorded.
func New(d Data) (*Set, error) { return newSet(d, mends{}) }

func newSet(d Data, m mends) (*Set, error) {
	s := &Set{body: body{gait: d.Gait, unread: d.Unread, data: d, mends: m}}
	for _, col := range d.Columns {
		s.n = max(s.n, len(col))
	}
	if s.n > MaxSamples {
		return nil, fmt.Errorf("the recording has %s samples, and the limit is %s",
			units.Count(s.n), units.Count(MaxSamples))
	}
	for k := range Key(len(table)) {
		col := d.Columns[k]
		if !slices.ContainsFunc(col, isReading) {
			continue
		}
		if len(col) < s.n {
			s.notes = append(s.notes, fmt.Sprintf(
				"The %s stream has only %s of the %s samples; it is taken to end early.",
				k, units.Count(len(col)), units.Count(s.n)))
		}
		s.put(k, col)
	}
	s.declare(d.Fields)
	if len(s.Keys()) == 0 {
		return nil, ErrEmpty
	}
	if s.Has(LatLng) {
		s.lng = pad(d.Longitudes, s.n)
	}
	s.layAxes()
	s.weigh(d.Timer)
	return s, nil
}

// put gives a set that is being made a stream, unless that has no reading.
func (s *Set) put(k Key, col []float64) {
	if slices.ContainsFunc(col, isReading) {
		s.place(k, col)
	}
}

func (s *Set) place(k Key, col []float64) {
	if int(k) >= len(s.columns) {
		s.columns = append(s.columns, make([]*stream, int(k)+1-len(s.columns))...)
	}
	s.columns[k] = &stream{raw: pad(col, s.n)}
}

// pad returns col with exactly n samples, the added ones missing.
func pad(col []float64, n int) []float64 {
	for len(col) < n {
		col = append(col, math.NaN())
	}
	return col[:n]
}

// Len returns the number of samples.
func (s *Set) Len() int { return s.n }

// Gait returns how the recorded sport moves.
func (s *Set) Gait() units.Gait { return s.gait }

// Has reports whether the stream was recorded.
func (s *Set) Has(k Key) bool { return int(k) < len(s.columns) && s.columns[k] != nil }

// Keys returns those of Strava's streams that were recorded, in order. See also [Set.Further].
func (s *Set) Keys() []Key {
	return slices.DeleteFunc(Keys(), func(k Key) bool { return !s.Has(k) })
}

// Notes returns what had to be mended in the recording as a whole, in sentences.
func (s *Set) Notes() []string { return s.notes }

// Raw returns a stream as it was recorded, or nil. Compute with [Set.Values].
func (s *Set) Raw(k Key) []float64 {
	if recorded, mended := s.mends.original[k]; mended {
		return recorded
	}
	if s.Has(k) && s.columns[k].thawed {
		return s.shelf(s.columns[k].shelved.raw)
	}
	return s.given(k)
}

// given returns a stream as it was recorded or mended, before any check, or nil.
func (s *Set) given(k Key) []float64 {
	if !s.Has(k) {
		return nil
	}
	if s.columns[k].thawed {
		return s.shelf(s.columns[k].shelved.given)
	}
	return s.columns[k].raw
}

// Longitudes returns the longitudes that belong to the LatLng column, or nil.
func (s *Set) Longitudes() []float64 {
	if s.source != nil {
		return s.shelf(s.shelvedLng)
	}
	return s.lng
}

// Values returns a stream fit for computing, or nil if it was not recorded.
// Dropouts and impossible readings are NaN. Time and Distance have no NaN and
// never decrease.
func (s *Set) Values(k Key) []float64 {
	switch k {
	case Time:
		return s.time
	case Distance:
		if s.shelvedDistance != nil {
			return s.shelvedDistance()
		}
		return s.distance
	}
	return s.column(k).values
}

// At returns Values(k)[i], or NaN if the stream was not recorded.
func (s *Set) At(k Key, i int) float64 {
	if col := s.Values(k); col != nil {
		return col[i]
	}
	return math.NaN()
}

// Bytes returns about the most memory that the set holds, for a cache's bound.
func (s *Set) Bytes() int { return 8 * s.n * (len(s.AllKeys()) + len(s.mends.original) + 8) }

// Memo returns the value that compute gave for this key, calling it on first
// use, so that what is derived from a set lives exactly as long as the set.
// As with a context, key should be of a type private to the caller, and there
// should be few distinct keys.
func Memo[T any](s *Set, key any, compute func() T) T {
	once, ok := s.memo.Load(key)
	if !ok {
		once, _ = s.memo.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() T)()
}

// A wholeKey names a result of type T about all of one stream.
type wholeKey[T any] Key

// onceIfWhole returns what compute gives. If the spans are all of a long recording, which
// every part of a reply asks about, it is computed once.
func onceIfWhole[T any](s *Set, k Key, spans []Span, compute func() T) T {
	const long = 10_000 // samples; for fewer, remembering costs about as much as it saves
	if s.n < long || len(spans) != 1 || spans[0] != s.All() {
		return compute()
	}
	return Memo(s, wholeKey[T](k), compute)
}
