package dedup

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A term is one unit of a sentence's meaning: "pulse" and "heart rate" are
// both the term stream:heartrate.
type term struct {
	class class
	name  string
}

type class string

// The classes of vocabulary.txt. Numbers, units and ordinals end up in
// figures and places.
const (
	stream    class = "stream"
	direction class = "direction"
	statistic class = "statistic"
	negation  class = "negation"
	relation  class = "relation"
	amount    class = "amount"
	manner    class = "manner"
	advice    class = "advice"
	part      class = "part"
	place     class = "place"
	figure    class = "figure"
	word      class = "word"
	number    class = "number"
	unit      class = "unit"
	ordinal   class = "ordinal"
	joint     class = "joint"
	filler    class = "filler"
)

//go:embed vocabulary.txt
var vocabularyText string

const longestPhrase = 4

// Numbers in words, each list in order.
const (
	fromZero = `zero one two three four five six seven eight nine ten
		eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen`
	tensFromTwenty = `twenty thirty forty fifty sixty seventy eighty ninety hundred`
	fromSecond     = `second third fourth fifth sixth seventh eighth ninth tenth
		eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`
)

// vocabulary maps a phrase to its terms: as it is written, behind "=", and as stems.
var vocabulary = sync.OnceValue(func() map[string][]term {
	v := map[string][]term{}
	for entry := range strings.Lines(vocabularyText) {
		meaning, phrases, ok := strings.Cut(entry, " = ")
		if !ok || entry[0] == '#' {
			continue
		}
		var terms []term
		for field := range strings.FieldsSeq(meaning) {
			c, name, _ := strings.Cut(field, ":")
			terms = append(terms, term{class(c), name})
		}
		for phrase := range strings.SplitSeq(phrases, ",") {
			ws := words(phrase)
			v["="+strings.Join(ws, " ")] = terms
			key := strings.Join(stems(ws), " ")
			if v[key] == nil {
				v[key] = terms
			}
		}
	}
	for i, w := range strings.Fields(fromZero) {
		v["="+w] = []term{{number, strconv.Itoa(i)}}
	}
	for i, w := range strings.Fields(tensFromTwenty) {
		v["="+w] = []term{{number, strconv.Itoa(20 + 10*i)}}
	}
	for i, w := range strings.Fields(fromSecond) {
		v["="+w] = []term{{ordinal, strconv.Itoa(2 + i)}}
	}
	return v
})

var (
	token = lazyRegexp(strings.Join([]string{
		`(?:^|[\s(])[-−+]\d+(?:\.\d+)?`,            // -2.5
		`\d{1,3}(?:,\d{3})+\b`,                     // 1,200
		`\d+(?:[.,:]\d+)*(?:st\b|nd\b|rd\b|th\b)?`, // 4.5, 4:30, 3rd
		`°?\pL+(?:/\pL+)?|/\pL+`,                   // power, °c, km/h, /km
		`[%°;:–<>↑↓]`,                              // marks
		`-\B|\b-\d`,                                // a dash, alone or in 5-8
	}, "|"))
	plain = strings.NewReplacer("n't", " not", "n’t", " not", "'s", "", "’s", "", "−", "-")
)

// words cuts text into lower-case words, numbers and the marks that matter.
func words(text string) []string {
	text = plain.Replace(strings.ToLower(text))
	var ws []string
	for at := 0; at < len(text); {
		m := token().FindStringIndex(text[at:])
		if m == nil {
			break
		}
		w := text[at+m[0] : at+m[1]]
		if at+m[0] > 0 && len(w) > 1 && w[0] == '-' { // the dash of "5-8", not a sign
			w = "-"
			m[1] = m[0] + 1
		}
		ws = append(ws, strings.TrimLeft(w, " \t\r\n\f("))
		at += m[1]
	}
	return ws
}

func stems(ws []string) []string {
	out := make([]string, len(ws))
	for i, w := range ws {
		out[i] = stem(w)
	}
	return out
}

// stem strips the common English endings: "dropped", "drops" and "dropping" all give "drop".
func stem(w string) string {
	const shortest = 3
	bare := strings.HasSuffix(w, "ss") || strings.HasSuffix(w, "eed") // "less" and "speed" have no ending
	for _, ending := range [...]string{"ing", "ed", "ly", "s"} {
		if rest, ok := strings.CutSuffix(w, ending); ok && len(rest) >= shortest && !bare {
			w = rest
			break
		}
	}
	n := len(w)
	if n > shortest && (w[n-1] == 'e' || w[n-1] == w[n-2]) {
		return w[:n-1]
	}
	return w
}

// lookUp translates words into terms, phrase by phrase.
func lookUp(ws []string) []term {
	v := vocabulary()
	stemmed := stems(ws)
	var terms []term
	for i := 0; i < len(ws); {
		n := min(longestPhrase, len(ws)-i)
		var found []term
		for ; n > 0; n-- {
			found = v["="+strings.Join(ws[i:i+n], " ")]
			if found != nil {
				break
			}
			found = v[strings.Join(stemmed[i:i+n], " ")]
			if found != nil {
				break
			}
		}
		if found == nil {
			found, n = []term{unlisted(ws[i], stemmed[i])}, 1
		}
		terms = append(terms, found...)
		i += n
	}
	return terms
}

func unlisted(w, stemmed string) term {
	switch {
	case strings.ContainsAny(w, "<>↑↓"):
		return term{direction, w}
	case !strings.ContainsAny(w, "0123456789"):
		return term{word, stemmed}
	}
	digits := strings.TrimRight(w, "stndrh") // the letters of "st", "nd", "rd" and "th"
	if digits != w {
		return term{ordinal, digits}
	}
	comma := strings.LastIndexByte(w, ',')
	if comma >= 0 && len(w)-comma == len(",000") {
		w = strings.ReplaceAll(w, ",", "")
	}
	return term{number, strings.TrimPrefix(w, "+")}
}

// only returns the terms of the given classes, in order.
func only(terms []term, classes ...class) []term {
	var out []term
	for _, t := range terms {
		if slices.Contains(classes, t.class) {
			out = append(out, t)
		}
	}
	return out
}

// decisive returns the terms in which two sentences must agree, in order too,
// to be the same statement.
func decisive(terms []term) []term {
	terms = only(terms, stream, direction, statistic, negation, relation, part, place, figure)
	return slices.Compact(terms)
}
