package plots

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/derive"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
)

const (
	mostPanels  = 8              // that fit on a page
	mostNames   = 4 * mostPanels // that are looked up, repeats and absent streams included
	sparseBelow = 0.05           // of the time with a reading: such a stream is drawn only if it is named
)

// plottable reports whether a stream has a reading to draw in the selection.
func (s selection) plottable(k streams.Key) bool {
	if !s.Set.Has(k) || !s.Set.Info(k).Measured {
		return false
	}
	lowest, highest := s.Set.Extremes(k, s.Span)
	if lowest < 0 {
		return false
	}
	if s.Set.At(k, lowest) != 0 || s.Set.At(k, highest) != 0 || k == streams.Grade || k == streams.Temperature {
		return true
	}
	// Nothing but zeros is a rest if the sensor reads more elsewhere, and otherwise no sensor.
	_, peak := s.Set.Extremes(k, s.Set.All())
	return s.Set.At(k, peak) != 0
}

// coverage returns the share of the selection in which a stream has a reading that counts.
func (s selection) coverage(k streams.Key) float64 {
	var read float64
	for _, w := range s.Set.Samples(k, s.Span) {
		read += w
	}
	all := floats.Sum(s.Set.Weights()[s.Span.First+1 : s.Span.Last+1])
	if all > 0 {
		return read / all
	}
	return 1
}

// plainNames lists streams as an athlete says them. Each name is also one that keys takes.
func (s selection) plainNames(keys ...streams.Key) string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = strings.ToLower(s.Set.Info(k).Label)
		if found, ok := s.Set.Find(names[i]); !ok || found != k {
			names[i] = s.Set.Name(k)
		}
	}
	return strings.Join(names, ", ")
}

// has says what can be drawn, for an error.
func (s selection) has() string {
	available, _ := divide(s.Set.AllKeys(), s.plottable)
	return "it has " + cmp.Or(format.Shorten(s.plainNames(available...), s.Tokens/4), "no stream that can be drawn")
}

// naming returns the selection with the streams that the caller named, derived ones added to its set.
func (s selection) naming(names []string) (selection, error) {
	if len(names) > mostNames {
		return s, s.tooMany()
	}
	for _, name := range names {
		found, err := derive.Find(s.Set, s.Profile, name)
		switch {
		case errors.As(err, new(derive.UnknownError)), err == nil && !found.Set.Info(found.Key).Measured:
			return s, fmt.Errorf("%.40q is not a stream to draw; %s", name, s.has())
		case err != nil:
			return s, err
		case !slices.ContainsFunc(s.named, func(old derive.Stream) bool { return old.Key == found.Key }):
			s.Subject = s.WithSet(found.Set)
			s.named = append(s.named, found)
		}
	}
	return s, nil
}

func (s selection) tooMany() error {
	return toolkit.WithCalls(fmt.Errorf("a chart has room for %d streams", mostPanels), s.RangeCall("plot"))
}

// keys returns the named streams or, if there are none, those of the usual
// ones that are worth drawing. The note names what was left out, and what derived streams rest on.
func (s selection) keys(usual ...streams.Key) (keys []streams.Key, note string, err error) {
	wanted := usual
	if s.named != nil {
		wanted = nil
	}
	for _, found := range s.named {
		wanted = append(wanted, found.Key)
	}
	keys, missing := divide(wanted, s.plottable)
	lacks := "there are no readings of " + s.plainNames(missing...) + " here"
	switch {
	case len(keys) == 0:
		return nil, "", fmt.Errorf("%s; %s", lacks, s.has())
	case len(keys) > mostPanels:
		return nil, "", s.tooMany()
	case s.named != nil:
		return keys, format.Lines(render.TextIf(missing != nil, format.Warnings(lacks)), s.derivation()), nil
	}
	dense, sparse := divide(keys, func(k streams.Key) bool { return s.coverage(k) >= sparseBelow })
	if dense == nil || sparse == nil {
		return keys, "", nil
	}
	return dense, format.Warnings("left out for having hardly any readings: " + s.plainNames(sparse...)), nil
}

// derivation says what the derived streams rest on.
func (s selection) derivation() string { return render.DerivedNotes(s.named, s.Style) }

func divide(keys []streams.Key, holds func(streams.Key) bool) (yes, no []streams.Key) {
	for _, k := range keys {
		if holds(k) {
			yes = append(yes, k)
		} else {
			no = append(no, k)
		}
	}
	return yes, no
}

// key returns the one stream of a chart: the named one, or the first of the
// usual ones that is worth drawing.
func (s selection) key(args Args, usual ...streams.Key) (streams.Key, error) {
	keys, _, err := s.keys(usual...)
	switch {
	case err != nil:
		return 0, err
	case len(args.Keys) > 1:
		next := s.RangeCall("plot", "chart", args.Chart, "keys", render.Names(s.Set, keys[:1]))
		return 0, toolkit.WithCalls(fmt.Errorf("a %s shows one stream", args.Chart), next)
	}
	return keys[0], nil
}
