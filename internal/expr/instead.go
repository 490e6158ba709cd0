package expr

import (
	"fmt"
	"strings"
)

// Elsewhere is how a [Mistake] can be mended in another clause than its own.
type Elsewhere struct {
	// Moved is a comparison that could stand in samples, and Left is the clause without it.
	Moved, Left string
	// GroupBy is the group_by that the clause needs.
	GroupBy string
}

// Ambiguous is [Place.Fail] for the comparison from here to end, which can mean two
// things: that with other words for a name, or the same said of samples.
func (p Place) Ambiguous(end Place, name Word, other, problem string) {
	m := name.mistake(problem)
	m.Mended = name.Replace(len(name.Text), other)
	m.Moved = strings.TrimSpace(p.To(end))
	before := strings.TrimSpace(p.source.text[:p.offset])
	after := strings.TrimSpace(p.source.text[end.offset:])
	if rest, joined := strings.CutPrefix(after, "and "); joined {
		after = rest
	} else {
		before = strings.TrimSuffix(before, " and")
	}
	m.Left = strings.TrimSpace(before + " " + after)
	panic(m)
}

// NeedsGroups is [Place.Fail] for an item that is right with another group_by.
func (p Place) NeedsGroups(groupBy, problem string, args ...any) {
	m := p.mistake(fmt.Sprintf(problem, args...))
	m.GroupBy = groupBy
	panic(m)
}
