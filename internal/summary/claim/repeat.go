package claim

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// Key is the same for findings that ask the data the same thing, however their
// claims named the figure and the place, and whatever answer they expected.
func (f Finding) Key() string {
	c := f.Claim
	key := fmt.Sprint(c.Kind, " ", f.figureKey(), " ", c.Over.key())
	switch c.Kind {
	case Level:
		return key
	case Comparison:
		return fmt.Sprint(key, " than ", c.Than.key())
	case Extreme, Event:
		return fmt.Sprint(key, " ", c.Scope, " ", c.Says)
	}
	return fmt.Sprint(key, " ", c.Scope)
}

func (f Finding) figureKey() string {
	c := f.Claim
	switch {
	case c.Figure.Def == nil:
		return ""
	case c.Kind == Event, c.Kind == Extreme && c.Scope == Within: // these read single samples
		return fmt.Sprint("sample", int(c.Figure.Stream))
	default:
		return fmt.Sprint(c.Figure.Def.Name, int(c.Figure.Stream))
	}
}

// Contains reports whether a reader of f learns nothing from other: the peak of
// the whole contains the same peak of a lap, and a rise within every rep
// contains that within one.
func (f Finding) Contains(other Finding) bool {
	a, b := f.Claim, other.Claim
	switch {
	case f.Key() == other.Key():
		return true
	case f.figureKey() != other.figureKey() || len(other.shown) == 0:
		return false
	case b.Kind == Level:
		givesLevels := a.Kind == Level || a.Kind == Extreme && a.Scope == Across
		return givesLevels && len(b.Over.Parts) == 1 && slices.Contains(f.shown, b.Over.extent())
	case a.Kind != b.Kind || a.Scope != b.Scope || f.outcome != other.outcome:
		return false
	}
	outside := func(span streams.Span) bool { return !a.Over.holds(span) }
	untold := func(span streams.Span) bool { return !slices.Contains(f.shown, span) }
	return !slices.ContainsFunc(b.Over.Spans(), outside) && !slices.ContainsFunc(other.shown, untold)
}
