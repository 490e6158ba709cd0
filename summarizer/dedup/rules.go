package dedup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A meaning is a finding as the rules see it.
type meaning struct {
	terms []term // in the sentence's order
	set   []term // each once, without joints and without what another implies
}

// streamOfUnit holds the units that name their stream.
var streamOfUnit = map[string]string{
	"W": "power", "bpm": "heartrate", "rpm": "cadence",
	"km/h": "speed", "mph": "speed", "/km": "speed", "/mi": "speed", "°C": "temp", "°F": "temp",
}

func understand(text string) meaning {
	m := meaning{terms: read(text)}
	add := func(t term) {
		if !slices.Contains(m.set, t) {
			m.set = append(m.set, t)
		}
	}
	for _, t := range m.terms {
		oneOfIt := func(p term) bool { return p.class == place && kind(p) == t.name } // "lap 3" implies "lap"
		implied := t.class == part && slices.ContainsFunc(m.terms, oneOfIt)
		if t.class != joint && !implied {
			add(t)
		}
	}
	for _, f := range only(m.terms, figure) {
		if name, ok := streamOfUnit[kind(f)]; ok {
			add(term{stream, name})
		}
	}
	return m
}

// kind returns a figure's unit, what a place counts, or any other term's class.
func kind(t term) string {
	switch t.class {
	case figure:
		return strings.TrimLeft(t.name, "-0123456789.,:")
	case place:
		what, _, _ := strings.Cut(t.name, "=")
		return what
	}
	return string(t.class)
}

func (m meaning) has(classes ...class) bool { return len(only(m.set, classes...)) > 0 }

// beyond returns the terms that m has and o lacks.
func (m meaning) beyond(o meaning) []term {
	return slices.DeleteFunc(slices.Clone(m.set), func(t term) bool { return slices.Contains(o.set, t) })
}

var everywhere = term{amount, "all"}

// covers reports whether a reader of m learns nothing from o, and why.
func (m meaning) covers(o meaning) (reason string, ok bool) {
	if len(o.set) < 2 || !m.arrangedLike(o) {
		return "", false
	}
	adds, omits := o.beyond(m), m.beyond(o)
	if len(adds) == 0 && len(omits) == 0 {
		return "says the same in other words", true
	}
	// "Steady throughout" covers "steady in lap 2", and "on every climb" covers
	// "on the last climb". A mean or an extreme of the whole says nothing of a part.
	holdsEverywhere := slices.Contains(omits, everywhere) && !m.has(statistic, negation, place)
	if holdsEverywhere && len(adds) == 1 && adds[0].class == place {
		rest := slices.DeleteFunc(slices.Clone(omits), func(t term) bool {
			return t == everywhere || t == term{part, kind(adds[0])} || t.class == figure && kind(t) == ""
		})
		sameParts := !m.has(part) || slices.Contains(omits, term{part, kind(adds[0])})
		if len(rest) == 0 && sameParts && (!o.has(figure) || o.has(relation)) {
			return "is a narrower case that adds no figure", true
		}
	}
	// A sentence that names no part of the activity is about all of it.
	whole := func(t term) bool { return t == everywhere && !m.has(place, part) }
	if slices.ContainsFunc(adds, func(t term) bool { return !whole(t) }) {
		return "", false
	}
	detail := func(t term) bool {
		measured := t.class == figure && !slices.Contains([]string{"", "s", "km", "mi", "m"}, kind(t))
		return whole(t) || !m.has(negation, relation) && (t.class == manner || measured)
	}
	if slices.ContainsFunc(omits, func(t term) bool { return !detail(t) }) {
		return "", false
	}
	return "says the same with no more detail", true
}

// arrangedLike reports whether the terms that m and o share play the same
// roles in both. "From 200 to 250 W" is not "from 250 to 200 W", and "power
// rose while heart rate fell" is not "heart rate rose while power fell".
func (m meaning) arrangedLike(o meaning) bool {
	for _, t := range only(m.set, figure, place) {
		a, b := m.role(t), o.role(t)
		if a != b && a != "" && b != "" {
			return false
		}
	}
	return slices.Equal(m.order(o), o.order(m)) || slices.Equal(m.clauses(o), o.clauses(m))
}

// role returns the word that leads to t: "by" 20 W is not "to" 20 W.
func (m meaning) role(t term) string {
	i := slices.Index(m.terms, t)
	if i > 0 && m.terms[i-1].class == joint && m.terms[i-1] != clauseEnd {
		return m.terms[i-1].name
	}
	return ""
}

// order lists the terms shared with o by kind, each kind in the sentence's order.
func (m meaning) order(o meaning) []term {
	group := func(t term) string {
		if t.class == figure {
			return "figure" + kind(t)
		}
		if t.class == part || t.class == place && m.has(relation) {
			return "where" // either side of "than" or "after"
		}
		return kind(t)
	}
	shared := slices.DeleteFunc(slices.Clone(m.set), func(t term) bool {
		return !slices.Contains(o.set, t) || t.class == word && !m.has(relation)
	})
	slices.SortStableFunc(shared, func(a, b term) int { return strings.Compare(group(a), group(b)) })
	for i, t := range m.terms {
		if t.class == negation && i+1 < len(m.terms) {
			shared = append(shared, m.terms[i+1]) // what is negated
		}
	}
	if m.has(negation, relation) && (len(only(m.set, stream)) > 1 || len(only(m.set, place)) > 1) {
		for _, c := range m.clauses(o) {
			shared = append(shared, term{joint, c})
		}
	}
	return shared
}

// clauses describes each clause by the terms that it shares with o, so that
// sentences with the same clauses in another order compare equal.
func (m meaning) clauses(o meaning) []string {
	var out []string
	var clause string
	var side []term // the terms on one side of a relation: "A after B" is not "B after A"
	for _, t := range append(slices.Clone(m.terms), clauseEnd) {
		ends := t == clauseEnd || t == and
		switch {
		case ends || t.class == relation:
			slices.SortStableFunc(side, func(a, b term) int { return cmp.Compare(a.class, b.class) })
			if len(side) > 0 {
				clause += fmt.Sprint(slices.Compact(side))
			}
			side = nil
			if !ends {
				clause += t.name
			} else if clause != "" {
				out = append(out, clause)
				clause = ""
			}
		case t.class == manner, t.class == word && !m.has(relation, negation):
		case slices.Contains(m.set, t) && slices.Contains(o.set, t):
			side = append(side, t)
		}
	}
	slices.Sort(out)
	return out
}

// relate settles how a later finding, which earlier does not cover, stands to
// it. It reports false when only a reader can tell.
func relate(earlier, later meaning) (c Class, reason string, settled bool) {
	adds, omits := later.beyond(earlier), earlier.beyond(later)
	shared := meaning{set: later.beyond(meaning{set: adds})}
	differs := func(classes ...class) bool {
		return len(only(adds, classes...)) > 0 && len(only(omits, classes...)) > 0
	}
	switch {
	case !shared.has(stream, part, place, word, figure):
		return New, "is about something else", true
	case !shared.has(stream) && differs(stream):
		return New, "is about another stream", true
	case len(only(adds, figure)) > 0:
		return Related, "adds a figure", true
	case differs(place, part) && len(only(adds, place)) > 0, differs(part):
		return Related, "is about another part of the activity", true
	case differs(stream):
		return Related, "is about another stream", true
	case differs(direction), differs(relation):
		return Related, "goes in another direction", true
	case differs(statistic), differs(amount):
		return Related, "is another aspect", true
	case earlier.has(negation) != later.has(negation) && len(only(append(adds, omits...), word, direction)) == 0:
		return Related, "says the opposite", true
	case earlier.has(advice) != later.has(advice):
		return Related, "one is advice, the other an observation", true
	case len(only(omits, place)) > 0 && !later.has(place):
		return Related, "is broader", true
	case len(adds) == 0 && len(omits) == 0:
		return Related, "relates the same things differently", true
	case 3*len(shared.set) < len(later.set):
		return New, "has little in common with it", true
	}
	return Related, "may be the same in other words", false
}
