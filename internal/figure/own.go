package figure

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Own is what it takes to word a figure of a stream that only its set knows,
// such as a declared or a smoothed one. It is zero for any other stream.
type Own struct {
	Name     string
	Unit     string // if the quantity is [units.Foreign]
	Quantity units.Quantity
}

// OwnOf describes a stream of a set, which may be nil.
func OwnOf(set *streams.Set, k streams.Key) Own {
	if set == nil || !k.Own() {
		return Own{}
	}
	info := set.Info(k)
	own := Own{Name: info.Name, Quantity: info.Quantity}
	switch info.Quantity {
	case units.Pace: // see [Args.Pace]
		own.Quantity = units.Speed
	case units.Foreign:
		own.Unit = info.Unit
	}
	return own
}

// In returns the arguments with what a set knows of their streams.
func (args Args) In(set *streams.Set) Args {
	if args.Own == (Own{}) {
		args.Own = OwnOf(set, args.Stream)
	}
	if args.OtherOwn == (Own{}) {
		args.OtherOwn = OwnOf(set, args.Other)
	}
	return args
}

// WithSet returns the subject with a set of the same samples that has more streams.
func (s Subject) WithSet(set *streams.Set) Subject {
	rec := *s.Recording
	rec.Set = set
	s.Recording = &rec
	return s
}

// fromPower reports whether a stream is power, or computed from it.
func (s Subject) fromPower(k streams.Key) bool {
	computed := s.Set != nil && k > streams.Moving && slices.Contains(s.Set.Info(k).From, streams.Power)
	return k == streams.Power || computed
}
