package dedup

import (
	"slices"
	"strconv"
	"strings"
)

// read returns the meaning of a sentence as terms, in the sentence's order.
func read(text string) []term {
	ws := words(text)
	terms := lookUp(ws)
	disambiguate(terms)
	terms = slices.DeleteFunc(terms, func(t term) bool { return t.class == filler })
	terms = unnegate(anchor(compose(terms)))
	if len(ws) > 1 && slices.Contains(imperatives, ws[0]) {
		terms = append(terms, term{advice, "should"})
	}
	return terms
}

var through, and, clauseEnd = term{joint, "range"}, term{joint, "and"}, term{joint, "clause"}

var imperatives = strings.Fields(`add avoid begin build drink ease eat focus go hold include increase keep maintain
	practise practice raise reduce start stay take use work`)

// disambiguate settles the words that have two meanings by what precedes them.
func disambiguate(terms []term) {
	var subject term // the last term that is no filler
	for i := 1; i < len(terms); i++ {
		before, t := terms[i-1], &terms[i]
		switch {
		case *t == term{part, "climb"} && (before.class == stream || before.class == manner && subject.class == stream):
			*t = term{direction, "up"} // "heart rate climbed"
		case *t == term{ordinal, "2"} && before.class == number && (i < 2 || terms[i-2].class != part):
			*t = term{unit, "s"} // "a 30 second sprint"
		case *t == term{ordinal, "3"} && before.class == ordinal:
			*t = term{part, "third"} // "the last third"
		case t.class == filler && t.name != "" && level(terms[i+1:]):
			t.class = relation // "over 300 W", unlike "over 20 minutes"
		case *t == and:
			const reach = 4 // terms from "between" to its "and"
			recent := terms[max(0, i-reach):i]
			k := slices.Index(recent, term{joint, "between"})
			if k >= 0 {
				recent[k].name = "from"
				*t = through
			}
		}
		if before.class != filler {
			subject = before
		}
	}
}

// level reports whether terms open with a value that a stream can be above.
func level(terms []term) bool {
	if len(terms) > 1 && terms[0].class == number {
		return terms[1].class == unit && streamOfUnit[terms[1].name] != ""
	}
	named := []term{{word, "threshold"}, {word, "ftp"}, {word, "target"}}
	return len(terms) > 0 && slices.Contains(named, terms[0])
}

// compose joins numbers, ordinals, units and parts into figures and places, so
// that "the third lap" and "lap 3" are one term, as are "an hour" and "60 min".
func compose(terms []term) []term {
	is := func(i int, classes ...class) bool { return i < len(terms) && slices.Contains(classes, terms[i].class) }
	links := func(i int) bool { return is(i+1, number) && (terms[i] == through || terms[i] == and) }
	counts := func(i int) bool { return is(i, number) && !strings.Contains(terms[i].name, ":") } // it is no time
	var out []term
	for i := 0; i < len(terms); i++ {
		t := terms[i]
		switch {
		case t.class == ordinal && counts(i+1) && is(i+2, unit, part): // last 5 km
			t = atEnd(t.name, terms[i+1].name, terms[i+2].name)
			i += 2
		case t == term{word, "next"} && !is(i+1, part, unit, number): // on the next ride
			t = term{advice, "should"}
		case t.class == ordinal && is(i+1, unit, part): // second half
			t = nth(t.name, terms[i+1].name)
			i++
		case t.class == ordinal: // "the quickest lap was the fourth"
			t = nth(t.name, nearestPart(terms, i))
		case numbered(t) && counts(i+1) && !is(i+2, unit): // lap 3, km 32 to 41
			for i++; links(i+1) && !is(i+3, unit); i += 2 {
				out = append(out, nth(terms[i].name, t.name), terms[i+1])
			}
			t = nth(terms[i].name, t.name)
		case t.class == number && is(i+1, unit):
			t = quantity(t.name, terms[i+1].name)
			i++
		case t.class == number && links(i+1) && is(i+3, unit): // from 34 to 27 km/h
			t = quantity(t.name, terms[i+3].name)
		case t.class == number:
			t = quantity(t.name, "")
		case t == term{unit, "W"}:
			t = term{stream, "power"}
		case t.class == unit:
			t.class = part // "the slowest kilometre"
		}
		out = append(out, t)
	}
	return out
}

// numbered reports whether a number after t says which one it is.
func numbered(t term) bool {
	return (t.class == part || t.class == unit) &&
		slices.Contains([]string{"lap", "interval", "climb", "zone", "set", "split", "segment", "km", "mi"}, t.name)
}

func nearestPart(terms []term, i int) string {
	for _, t := range slices.Backward(terms[:i]) {
		if t.class == part {
			return t.name
		}
	}
	after := only(terms[i:], part)
	if len(after) > 0 {
		return after[0].name
	}
	return ""
}

var seconds = map[string]float64{"s": 1, "min": 60, "h": 3600}

func quantity(n, unit string) term {
	if unit == "" && strings.Contains(n, ":") {
		return term{place, "time=" + strings.TrimLeft(n, "0:")}
	}
	x, err := strconv.ParseFloat(n, 64)
	if err != nil {
		return term{figure, n + unit}
	}
	if scale, ok := seconds[unit]; ok {
		x, unit = x*scale, "s"
	}
	return term{figure, strconv.FormatFloat(x, 'f', -1, 64) + unit}
}

func nth(n, what string) term {
	if what == "half" && n == "last" {
		n = "2"
	}
	if _, timed := seconds[what]; timed && (n == "1" || n == "last") {
		return atEnd(n, "1", what)
	}
	return term{place, what + "=" + n}
}

// atEnd returns the place of so many parts or units at the start or the end: "the last 5 km".
func atEnd(end, n, what string) term {
	if _, timed := seconds[what]; n == "1" && !timed {
		return nth(end, what)
	}
	return term{place, "stretch=" + end + " " + quantity(n, what).name}
}

// anchor rewrites "opened with ten minutes" as "the first ten minutes", its
// like at the end, and "after the second hour" as "after two hours".
func anchor(terms []term) []term {
	ends := map[term]string{{place, "start"}: "1", {place, "end"}: "last"}
	for i := 0; i+1 < len(terms); i++ {
		if n, ok := strings.CutPrefix(terms[i+1].name, "h="); ok && terms[i] == (term{relation, "after"}) {
			terms[i+1] = quantity(n, "h")
		}
		end, isEnd := ends[terms[i]]
		if isEnd && i+2 < len(terms) && terms[i+1] == clauseEnd && isDuration(terms[i+2]) {
			terms = slices.Replace(terms, i, i+3, atEnd(end, strings.TrimSuffix(terms[i+2].name, "s"), "s"))
		}
	}
	return terms
}

func isDuration(t term) bool { return t.class == figure && kind(t) == "s" }

// unnegate rewrites "never exceeded" as "always below" and "never fell below"
// as "always above".
func unnegate(terms []term) []term {
	opposite := map[term]term{{relation, "above"}: {relation, "below"}, {relation, "below"}: {relation, "above"}}
	for i := 0; i+1 < len(terms); i++ {
		if terms[i].class != negation {
			continue
		}
		j := i + 1
		if terms[j].class == direction && j+1 < len(terms) {
			j++
		}
		if flipped, ok := opposite[terms[j]]; ok {
			terms = slices.Replace(terms, i, j+1, term{amount, "all"}, flipped)
		}
	}
	return terms
}
