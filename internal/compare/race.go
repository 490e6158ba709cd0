package compare

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Race is the entries' times over the distance that all of them covered.
type Race struct {
	// From and To are in metres on the entries' own distance, unless Relative:
	// the ranges then began in different places, and each counts from its start.
	From, To float64
	Relative bool

	entries []Entry
}

// A Road says whether an entry followed the first one's road.
type Road uint8

// The answers.
const (
	UnknownRoad Road = iota // one of them has no positions
	SameRoad
	OtherRoad
)

// sameStart is how many metres apart two ranges may begin, as those given by a
// distance do where samples are sparse.
const sameStart = 50

// shortestRace is how many metres the entries must share.
const shortestRace = 100

// NewRace reports false unless all entries have time and share 100 m. Whole
// recordings are aligned by their own distance, which counts what a privacy
// zone hides; ranges are aligned by their starts.
func NewRace(entries []Entry, fromStart bool) (Race, bool) {
	var starts, ends, lengths []float64
	for _, e := range entries {
		if e.Set == nil || !e.Set.Has(streams.Time) || !e.Set.Has(streams.Distance) {
			return Race{}, false
		}
		start, end := e.Set.At(streams.Distance, e.Span.First), e.Set.At(streams.Distance, e.Span.Last)
		starts = append(starts, start)
		ends = append(ends, end)
		lengths = append(lengths, end-start)
	}
	r := Race{From: slices.Max(starts), To: slices.Min(ends), entries: entries}
	if !fromStart && r.From-slices.Min(starts) > sameStart {
		r.From, r.To, r.Relative = 0, slices.Min(lengths), true
	}
	return r, r.To-r.From >= shortestRace
}

// A Split is one part of a race.
type Split struct {
	From, To float64
	Times    []float64 // s that each entry took, without pauses
	Gaps     []float64 // s that each is behind the first entry at To, since the start
}

// Splits cuts the race at the multiples of a length; a split of under a tenth of it
// joins its neighbour. The time at which a distance was reached is interpolated
// between the samples on either side.
func (r Race) Splits(length float64) []Split {
	const sliver = 0.1
	marks := []float64{r.From}
	for n := math.Floor(r.From/length+sliver) + 1; (n+sliver)*length < r.To; n++ {
		marks = append(marks, n*length)
	}
	marks = append(marks, r.To)
	splits := make([]Split, len(marks)-1)
	var first []float64
	for _, e := range r.entries {
		clock := r.clock(e, marks)
		if first == nil {
			first = clock
		}
		for i := range splits {
			split := &splits[i]
			split.From, split.To = marks[i], marks[i+1]
			split.Times = append(split.Times, clock[i+1]-clock[i])
			split.Gaps = append(split.Gaps, clock[i+1]-clock[0]-(first[i+1]-first[0]))
		}
	}
	return splits
}

// own returns a distance of the race on an entry's own axis.
func (r Race) own(e Entry, metres float64) float64 {
	if r.Relative {
		return metres + e.Set.At(streams.Distance, e.Span.First)
	}
	return metres
}

// clock returns the counted seconds of an entry's range at each rising mark.
func (r Race) clock(e Entry, marks []float64) []float64 {
	const rounding = 1e-6 // metres
	d, weights := e.Set.Values(streams.Distance), e.Set.Weights()
	clock := make([]float64, len(marks))
	i, seconds := e.Span.First, 0.0
	for m, mark := range marks {
		mark = r.own(e, mark)
		for i < e.Span.Last && d[i] < mark-rounding {
			i++
			seconds += weights[i]
		}
		clock[m] = seconds
		if i > e.Span.First && d[i] > mark {
			clock[m] -= weights[i] * (d[i] - mark) / (d[i] - d[i-1])
		}
	}
	return clock
}

// Road compares an entry's positions with the first one's at 20 distances.
// The road is the same if nine in ten agree within 100 m and 2% of the
// distance so far, which is how far two odometers drift apart.
func (r Race) Road(entry int) Road {
	const (
		probes = 20
		slack  = 100  // metres
		drift  = 0.02 // of the distance so far
	)
	place := func(e Entry, metres float64) (lat, lng float64) {
		if !e.Set.Has(streams.LatLng) {
			return math.NaN(), math.NaN()
		}
		i := min(e.Set.Search(streams.Distance, r.own(e, metres)), e.Set.Len()-1)
		return e.Set.At(streams.LatLng, i), e.Set.Longitudes()[i]
	}
	seen, near := 0, 0
	for n := 1; n <= probes; n++ {
		metres := r.From + (r.To-r.From)*float64(n)/probes
		lat1, lng1 := place(r.entries[0], metres)
		lat2, lng2 := place(r.entries[entry], metres)
		apart := streams.Apart(lat1, lng1, lat2, lng2)
		if !math.IsNaN(apart) {
			seen++
		}
		if apart <= slack+drift*metres {
			near++
		}
	}
	switch {
	case seen < probes/2:
		return UnknownRoad
	case 10*near >= 9*seen:
		return SameRoad
	}
	return OtherRoad
}

// Swings returns the splits in which an entry won and lost most against the first
// entry, or -1 where it never won, or never lost, half a second.
func Swings(splits []Split, entry int) (won, lost int) {
	won, lost = -1, -1
	least, most := -0.5, 0.5
	for i, split := range splits {
		switch d := split.Times[entry] - split.Times[0]; {
		case d < least:
			won, least = i, d
		case d > most:
			lost, most = i, d
		}
	}
	return won, lost
}
