// Package derive finds a stream by the name that a caller gave, and computes it
// if it is not a recorded one: kj, wbal, wkg, torque and smooth(stream, 30s).
// Every tool that takes the name of a stream looks it up here.
package derive

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// An UnknownError is returned for a name that is no stream's.
type UnknownError struct{ Name string }

func (e UnknownError) Error() string { return fmt.Sprintf("there is no stream called %.40q", e.Name) }

// A Stream is a stream that was found by name.
type Stream struct {
	// Set is the set that was searched, with the stream added if it had to be computed.
	// It lacks the stream if that, or one that it is computed from, was not recorded.
	Set *streams.Set
	Key streams.Key
	// Name is what finds it again, such as "smooth(watts,30s)".
	Name string
	// Level is the stream that it is a reading of: Key, unless it is smoothed.
	Level streams.Key
	// Pace says that it is a smoothed speed that was asked for as a pace.
	Pace bool
	// Computed says that it is not a recorded stream.
	Computed bool
	// Basis are the thresholds that went into it.
	Basis []profile.Threshold
	// Model is that of a W′ balance, and otherwise zero.
	Model Model
}

// Find looks up a name in a set. The profile gives that day's thresholds, and may be nil.
func Find(set *streams.Set, p *profile.Profile, name string) (Stream, error) {
	head, arguments := split(name)
	k, known := set.Find(head)
	switch {
	case arguments != nil && slices.Contains(smoothNames, head):
		return smoothed(set, p, arguments)
	case known && k == streams.WPrimeBalance:
		return wPrimeBalance(set, p, arguments)
	case arguments != nil: // a declared title can hold brackets
		k, known = set.Find(name)
	}
	if !known {
		return Stream{}, unknown(set, name)
	}
	found := Stream{Set: set, Key: k, Name: set.Name(k), Level: k, Computed: k.Derived()}
	if !k.Derived() || !Possible(set, k) {
		return found, nil
	}
	var values []float64
	switch k {
	case streams.Work:
		values = set.WorkSoFar()
	case streams.Torque:
		values = torque(set)
	case streams.PowerToWeight:
		weight := threshold(p, profile.Weight)
		if !weight.Known() {
			return Stream{}, errors.New("the athlete's weight is not known, and wkg needs it: save it with set_profile")
		}
		values = perKilogram(set, weight.Value)
		found.Basis = []profile.Threshold{weight}
	}
	found.Set = set.With(k, values)
	return found, nil
}

// Possible reports whether a set has what a derived stream is computed from.
func Possible(set *streams.Set, k streams.Key) bool {
	lacks := func(from streams.Key) bool { return !set.Has(from) }
	if k == streams.Torque && set.Gait() != units.Cycling {
		return false // steps and strokes turn no crank
	}
	return k.Derived() && !slices.ContainsFunc(set.Info(k).From, lacks)
}

// Offered returns the names of the streams that a set has or can have beyond Strava's.
func Offered(set *streams.Set) (recorded, derived []string) {
	for _, k := range set.Further() {
		if set.Info(k).From == nil {
			recorded = append(recorded, set.Name(k))
		}
	}
	for _, k := range streams.FurtherKeys() {
		if Possible(set, k) {
			derived = append(derived, k.String())
		}
	}
	return recorded, derived
}

// split separates "smooth(watts, 30s)" into its first word, in lower case, and its
// arguments, which are nil without brackets.
func split(name string) (head string, arguments []string) {
	name = strings.TrimSpace(name)
	head, rest, opened := strings.Cut(name, "(")
	rest, closed := strings.CutSuffix(rest, ")")
	if !opened || !closed {
		return name, nil
	}
	arguments = []string{}
	depth, start := 0, 0
	for i, r := range rest + "," {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case (r == ',' || r == ';') && depth == 0 && strings.TrimSpace(rest) != "":
			arguments = append(arguments, strings.TrimSpace(rest[start:i]))
			start = i + 1
		}
	}
	return strings.ToLower(strings.TrimSpace(head)), arguments
}

// unknown returns the error for a name that was not found, which may be of a stream that is not read.
func unknown(set *streams.Set, name string) error {
	if set.IsUnread(name) {
		return fmt.Errorf("the file holds %.40q, but that stream is not read", name)
	}
	return UnknownError{name}
}

func threshold(p *profile.Profile, k profile.Kind) profile.Threshold {
	if p == nil {
		return profile.Threshold{}
	}
	return p.Get(k)
}

// with returns the stream with values under a key of its own, or under the one
// that the same name was given before.
func (s Stream) with(info streams.Info, values func() []float64) (Stream, error) {
	s.Name, s.Computed = info.Name, true
	if k, ok := s.Set.Find(info.Name); ok && s.Set.Name(k) == info.Name {
		s.Key = k
		return s, nil
	}
	var ok bool
	s.Set, s.Key, ok = s.Set.WithOwn(info, values())
	if !ok {
		return Stream{}, errors.New("there are too many derived streams")
	}
	return s, nil
}
