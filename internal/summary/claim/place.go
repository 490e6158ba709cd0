package claim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Place is where a claim holds: one part, or several in order.
type Place struct {
	Parts []Part
	// Each is set if the words meant every part on its own, as "each rep" does.
	Each bool

	moving bool // the parts are all those of their family that are no standstill
}

// PlaceOf returns the place of some parts.
func PlaceOf(parts ...Part) Place { return Place{Parts: parts} }

// Every returns the place of all the parts of a family.
func (w *Workout) Every(family Family) Place { return PlaceOf(w.parts[family]...) }

// Family returns the family of the first part, or nothing for no place.
func (p Place) Family() Family {
	if len(p.Parts) == 0 {
		return ""
	}
	return p.Parts[0].Family
}

// IsMoment reports whether the place is one time rather than a span.
func (p Place) IsMoment() bool { return p.Family() == moment }

// Loose reports whether people differ on the bounds of the place: a half may be
// of the time or of the distance, and "km 3" may start or end at 3 km.
func (p Place) Loose() bool {
	return slices.Contains([]Family{Half, Quarter, WarmUp, CoolDown, Climb, Pause, Split}, p.Family())
}

// Spans returns the span of each part.
func (p Place) Spans() []streams.Span {
	var spans []streams.Span
	for _, part := range p.Parts {
		spans = append(spans, part.Span)
	}
	return spans
}

// extent returns the span from the start of the first part to the end of the last.
func (p Place) extent() streams.Span {
	return streams.Span{First: p.Parts[0].Span.First, Last: p.Parts[len(p.Parts)-1].Span.Last}
}

// key is the same for places of the same samples, whatever they are called.
func (p Place) key() string { return fmt.Sprint(p.Spans()) }

// precedes orders places by their start, and the wider first.
func (p Place) precedes(other Place) bool {
	a, b := p.extent(), other.extent()
	if a == b {
		return p.key() < other.key()
	}
	return a.First < b.First || a.First == b.First && a.Last > b.Last
}

// holds reports whether one of the parts holds all of a span.
func (p Place) holds(span streams.Span) bool {
	return slices.ContainsFunc(p.Parts, func(part Part) bool { return part.Span.Intersect(span) == span })
}

// touches reports whether one of the parts shares a sample with a span.
func (p Place) touches(span streams.Span) bool { return p.shares(span, 1) }

// shares reports whether one of the parts has at least n samples of a span.
func (p Place) shares(span streams.Span, n int) bool {
	return slices.ContainsFunc(p.Parts, func(part Part) bool { return part.Span.Intersect(span).Len() >= n })
}

// Around returns the span that reaches some seconds to either side of a place.
func (w *Workout) Around(p Place, seconds float64) Place {
	span := p.extent()
	if w.Set.Has(streams.Time) {
		span.First = min(span.First, w.Set.Search(streams.Time, w.Set.At(streams.Time, span.First)-seconds))
		span.Last = max(span.Last, w.Set.Search(streams.Time, w.Set.At(streams.Time, span.Last)+seconds))
	}
	return PlaceOf(Part{Family: unnamed, Span: span.Intersect(w.Span)})
}

// inMotion leaves the standstills, such as a swim's laps of rest, out of all the laps.
func (w *Workout) inMotion(p Place) Place {
	if p.Family() != Lap || len(p.Parts) != len(w.parts[Lap]) {
		return p
	}
	stands := func(part Part) bool { return w.Cell(Mean(streams.Speed), part) == standstill }
	moving := slices.DeleteFunc(slices.Clone(p.Parts), stands)
	if len(moving) == 0 {
		return p
	}
	return Place{Parts: moving, moving: true}
}

// Before returns the part that comes before a single part in its family.
func (w *Workout) Before(p Place) (Place, bool) {
	if len(p.Parts) != 1 {
		return Place{}, false
	}
	return w.numbered(p.Family(), []int{p.Parts[0].Number - 1})
}

// Peers returns the sets among which a single part may be ranked: every family
// that has its span, since lap 5 may also be the second rep.
func (w *Workout) Peers(p Place) []Place {
	var sets []Place
	for _, family := range Families {
		set := w.Every(family)
		if len(p.Parts) == 1 && len(set.Parts) > 1 && slices.Contains(set.Spans(), p.Parts[0].Span) {
			sets = append(sets, set)
		}
	}
	return sets
}

// Name returns what a model is to call the part: "rep 2", "first half".
func (p Part) Name() string {
	switch {
	case p.Family == Half:
		return ordinals[p.Number-1] + " half"
	case p.Number == 0:
		return string(p.Family)
	}
	return fmt.Sprint(p.Family, " ", p.Number)
}

// Plural returns what all the parts of the family are called.
func (f Family) Plural() string {
	switch f {
	case Half:
		return "halves"
	case Kilometre:
		return "kilometres"
	}
	return string(f) + "s"
}

// where names a place with its times, and the distance at which it starts.
func (w *Workout) where(p Place) string {
	span := p.extent()
	period := format.Period(w.Set, span, w.Style)
	var from string
	if w.Set.Has(streams.Time) && w.Set.Has(streams.Distance) && span.First > 0 {
		from = "from " + w.Style.Place(w.Set.At(streams.Distance, span.First))
	}
	switch {
	case p.Family() != unnamed:
		return w.name(p) + " (" + format.Commas(period, from) + ")"
	case from != "":
		return period + " (" + from + ")"
	}
	return period
}

// name names a place within a sentence: "rep 2", "the 5 reps", "laps 7, 9 and 11".
func (w *Workout) name(p Place) string {
	count := len(p.Parts)
	first, last := p.Parts[0], p.Parts[count-1]
	switch {
	case first.Family == All && first.Span == w.Set.All():
		return "the whole activity"
	case first.Family == All:
		return "the whole range"
	case count == 1 && (first.Number == 0 || first.Family == Half):
		return "the " + first.Name()
	case count == 1:
		return first.Name()
	case count == len(w.parts[first.Family]):
		return fmt.Sprint("the ", count, " ", first.Family.Plural())
	case p.moving:
		return fmt.Sprint("the ", count, " moving ", first.Family.Plural())
	case count == last.Number-first.Number+1:
		return fmt.Sprint(first.Family.Plural(), " ", first.Number, "–", last.Number)
	}
	var numbers []string
	for _, part := range p.Parts[:count-1] {
		numbers = append(numbers, strconv.Itoa(part.Number))
	}
	return fmt.Sprint(first.Family.Plural(), " ", strings.Join(numbers, ", "), " and ", last.Number)
}

// when returns the time and the distance of a sample, and the rep, climb or lap that it is in.
func (w *Workout) when(i int, over Place) string {
	text := format.When(w.Set, i, w.Style)
	if len(over.Parts) == 1 && !slices.Contains([]Family{All, Half, Quarter, unnamed}, over.Family()) {
		return text
	}
	for _, family := range []Family{Rep, Rest, Climb, Lap} {
		for _, part := range w.parts[family] {
			if part.Span.First < i && i <= part.Span.Last {
				return text + ", in " + part.Name()
			}
		}
	}
	return text
}
