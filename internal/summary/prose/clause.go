package prose

import (
	"cmp"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A clause is the words of one assertion, with what it takes over from the clause before.
type clause struct {
	w     *claim.Workout
	words []word

	predicate word
	value     word
	figure    claim.Figure
	statistic role // average, median or unknown
	places    []claim.Place
	moment    claim.Place
	placeAt   int  // the index of the word of the first place, or -1
	ofWhole   bool // it names the whole, perhaps beside a part
	lenient   bool // its place is a guess
}

var predicates = []role{peak, superlative, reached, direction, comparative, steadiness}

func index(words []word, roles ...role) int {
	return slices.IndexFunc(words, func(w word) bool { return slices.Contains(roles, w.role) })
}

func has(words []word, roles ...role) bool { return index(words, roles...) >= 0 }

// cut divides a sentence into clauses of at most one value each.
func cut(words []word) [][]word {
	var clauses [][]word
	start := 0
	for i, w := range words {
		before, after := words[start:i], words[i+1:]
		end := index(after, joint)
		if end >= 0 {
			after = after[:end]
		}
		// A colon after a predicate leads to its value: "max power: 500 W".
		complete := has(before, number) || has(before, predicates...) && has(before, placeName) && w.text != ":"
		asserts := has(after, number) || has(after, predicates...)
		secondValue := has(before, number) && (w.role == number || w.role == to && asserts)
		if w.role == joint && complete && asserts || secondValue {
			clauses = append(clauses, before)
			start = i
		}
	}
	return append(clauses, words[start:])
}

// hasRange reports whether a number is only the end of a range, as in "200-420 W" and "over 300 W".
func hasRange(words []word) bool {
	for i := 1; i < len(words); i++ {
		before := words[i-1]
		if words[i].role == number && (before.role == number || before.text == "over") {
			return true
		}
	}
	return false
}

// assertionsOf returns all that a sentence asserts, or false if any of it is not understood.
func assertionsOf(w *claim.Workout, words []word, context Context) ([]assertion, bool) {
	if has(words, unknown) || hasRange(words) {
		return nil, false
	}
	words = slices.DeleteFunc(slices.Clone(words), func(w word) bool { return w.role == neutral })
	var clauses []*clause
	for _, words := range cut(words) {
		c := &clause{w: w, words: words, placeAt: -1}
		if !c.fill() || len(clauses) > 0 && !c.follow(clauses[len(clauses)-1]) {
			return nil, false
		}
		clauses = append(clauses, c)
	}
	var all []assertion
	for i, c := range clauses {
		if len(c.places) == 0 && !c.ofWhole && len(c.moment.Parts) == 0 {
			if context == Unplaced {
				return nil, false
			}
			c.lenient = context == Likely
		}
		var previous, next *clause
		if i > 0 {
			previous = clauses[i-1]
		}
		if i+1 < len(clauses) {
			next = clauses[i+1]
		}
		assertions := c.assertions(previous, next)
		if assertions == nil {
			return nil, false
		}
		for _, a := range assertions {
			a.lenient = a.lenient || c.lenient || c.place().Loose()
			all = append(all, a)
		}
	}
	return all, true
}

// fill gives each word its slot. It reports false if two want the same one.
func (c *clause) fill() bool {
	var names []string
	for i, w := range c.words {
		switch {
		case w.role == reached && has(c.words, peak, superlative): // "reached a peak of"
		case slices.Contains(predicates, w.role):
			if c.predicate.role != unknown {
				return false
			}
			c.predicate = w
		case w.role == average || w.role == median:
			if c.statistic != unknown {
				return false
			}
			c.statistic = w.role
		case w.role == number:
			c.value = w
		case w.role == placeName && !c.addPlace(i):
			return false
		}
		if w.name != "" {
			names = append(names, w.name)
		}
	}
	// "Pace fell" and "the minimum pace" can mean faster or slower.
	upOrDown := c.predicate.name == "" && c.predicate.role != unknown && c.predicate.role != steadiness
	if upOrDown && slices.Contains(names, "pace") {
		return false
	}
	return c.settleFigure(names)
}

func (c *clause) addPlace(i int) bool {
	place := c.words[i].place
	switch {
	case place.Family() == claim.All:
		c.ofWhole = true
	case place.IsMoment():
		known := len(c.moment.Parts) > 0
		c.moment = place
		return !known
	case len(c.places) == 0:
		c.places = []claim.Place{place}
		c.placeAt = i
	case !slices.Equal(c.places[0].Spans(), place.Spans()): // not "the first rep (lap 3)"
		c.places = append(c.places, place)
	}
	return true
}

// streamOfUnit holds the units that name their stream. Metres and percentages measure too many things.
var streamOfUnit = map[string]streams.Key{
	"w": streams.Power, "watt": streams.Power, "watts": streams.Power, "bpm": streams.HeartRate,
	"rpm": streams.Cadence, "spm": streams.Cadence, "steps/min": streams.Cadence, "strokes/min": streams.Cadence,
	"km/h": streams.Speed, "kph": streams.Speed, "mph": streams.Speed, "m/s": streams.Speed,
	"/km": streams.Speed, "min/km": streams.Speed, "/mi": streams.Speed, "min/mi": streams.Speed,
	"/mile": streams.Speed, "min/mile": streams.Speed, "/100m": streams.Speed, "/500m": streams.Speed,
	"°c": streams.Temperature, "°f": streams.Temperature,
}

// settleFigure finds the one figure that the names and the unit agree on, if they name any.
func (c *clause) settleFigure(names []string) bool {
	for _, name := range names {
		if name == output {
			continue
		}
		f, ok := c.w.Figure(name)
		if !ok || c.figure.Def != nil && c.figure != f {
			return false
		}
		c.figure = f
	}
	if k, ok := streamOfUnit[c.value.number.Unit]; ok && c.figure.Def == nil {
		c.figure = claim.Mean(k)
	}
	if slices.Contains(names, output) {
		if c.figure.Def == nil {
			c.figure = claim.Mean(c.w.Output())
		}
		return c.figure == claim.Mean(streams.Power) || c.figure == claim.Mean(streams.Speed)
	}
	return true
}

// follow takes over what the clause leaves unsaid from the one before. It
// reports false if its own place may be meant for that one too.
func (c *clause) follow(before *clause) bool {
	c.figure = cmp.Or(c.figure, before.figure)
	if c.predicate.role == unknown && c.statistic == unknown {
		c.statistic = before.statistic
		if before.predicate.role == peak || before.predicate.role == reached {
			return false // "peaked at 199 bpm and 595 W", or "at 199 bpm at 451 W"
		}
	}
	if len(c.places) > 0 || c.ofWhole {
		return len(before.places) > 0 || before.ofWhole
	}
	c.places = before.places[:min(1, len(before.places))]
	c.ofWhole = before.ofWhole
	// "Lap 2 averaged 300 W and peaked at 900 W" is surer than "Power averaged 300 W in lap 2 and peaked at 900 W".
	c.lenient = before.lenient || before.trails()
	return true
}

// trails reports whether the clause's place comes after its value.
func (c *clause) trails() bool { return c.value.role == number && c.placeAt > index(c.words, number) }

// place returns what the clause is about.
func (c *clause) place() claim.Place {
	if len(c.places) == 0 {
		return c.w.Every(claim.All)
	}
	return c.places[0]
}

// beforePlace returns the word that leads to the clause's own place, if any.
func (c *clause) beforePlace() word {
	if c.placeAt < 1 {
		return word{}
	}
	return c.words[c.placeAt-1]
}

// claim returns a claim of the clause's figure, place and predicate.
func (c *clause) claim(kind claim.Kind, scope claim.Scope) claim.Claim {
	of := c.figure
	if c.statistic == median && of.Def == figure.Avg {
		of.Def = figure.Percentile
	}
	made := claim.Claim{Kind: kind, Figure: of, Over: c.place(), Scope: scope, Value: c.value.number}
	if kind != claim.Level {
		made.Says = c.predicate.says
	}
	return made
}

// asserts returns the clause's one assertion, with its senses.
func (c *clause) asserts(lenient bool, senses ...claim.Claim) []assertion {
	if len(senses) == 0 {
		return nil
	}
	return []assertion{{senses: senses, lenient: lenient, end: c.value.end}}
}
