package prose

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
)

// A role is what a word does in a sentence.
type role uint8

const (
	unknown     role = iota
	neutral          // changes nothing about what is asserted
	joint            // may start another clause
	preposition      // leads to a place
	figureName
	placeName
	number
	average     // "averaged", "mean"
	median      // "median"
	peak        // "peaked", "max"
	superlative // "highest", "fastest"
	reached     // "hit", which need not be the peak
	came        // "came in lap 5", which places the peak of the whole
	direction   // "rose"
	comparative // "higher"
	steadiness  // "steady"
	constancy   // "stayed", which a mean does not show
	scope       // "within", "across"
	than
	thanBefore // "than the one before"
	from
	to
	by
)

// A word is a word, a phrase, a number or a place.
type word struct {
	role   role
	text   string
	end    int // its offset in the sentence
	says   claim.Predicate
	name   string // of the figure that it names or implies
	scope  claim.Scope
	place  claim.Place
	number claim.Number
}

// output stands for power where there is any, and else for speed.
const output = "output"

// longestPhrase is the most words in a phrase of the lexicon or the name of a stream.
const longestPhrase = 4

// lexicon holds the phrases whose meaning is certain. It is short on purpose: a
// sentence with any other word is neither confirmed nor struck.
var lexicon = sync.OnceValue(func() map[string]word {
	all := map[string]word{}
	add := func(w word, phrases string) {
		for phrase := range strings.SplitSeq(phrases, "|") {
			all[phrase] = w
		}
	}
	add(word{role: neutral}, "a|an|the|your|you|its|was|were|had|at|just|recorded|ran|rode|"+
		"was run|were run|was ridden|were ridden|of the day|.|!|)|=")
	add(word{role: joint}, "and|with|while|but|,|;|:|(")
	add(word{role: preposition}, "in|on|of|for|during|over|through")
	add(word{role: constancy}, "stayed|remained|held|throughout")
	add(word{role: average}, "average|averaged|averaging|avg|mean")
	add(word{role: median}, "median")
	add(word{role: peak, says: claim.Highest}, "peak|peaked|peaking|max|maximum|maximal|top")
	add(word{role: peak, says: claim.Lowest}, "min|minimum|bottomed out")
	add(word{role: superlative, says: claim.Highest}, "highest")
	add(word{role: superlative, says: claim.Lowest}, "lowest")
	add(word{role: superlative, says: claim.Highest, name: "speed"}, "fastest|quickest")
	add(word{role: superlative, says: claim.Lowest, name: "speed"}, "slowest")
	add(word{role: superlative, says: claim.Highest, name: output}, "strongest")
	add(word{role: superlative, says: claim.Lowest, name: output}, "weakest")
	add(word{role: reached, says: claim.Highest}, "reached|hit")
	add(word{role: came}, "came|occurred|was hit|was reached")
	add(word{role: direction, says: claim.Rising}, "rose|increased|climbed|drifted up|went up")
	add(word{role: direction, says: claim.Falling}, "fell|dropped|decreased|declined|faded|went down")
	add(word{role: direction, says: claim.Rising, name: "speed"}, "quickened|sped up")
	add(word{role: direction, says: claim.Falling, name: "speed"}, "slowed|slowed down")
	add(word{role: comparative, says: claim.Higher}, "higher")
	add(word{role: comparative, says: claim.Lower}, "lower")
	add(word{role: comparative, says: claim.Higher, name: "speed"}, "faster|quicker")
	add(word{role: comparative, says: claim.Lower, name: "speed"}, "slower")
	add(word{role: steadiness, says: claim.Steady}, "steady|stable|consistent|constant")
	add(word{role: steadiness, says: claim.Steady, name: "speed"}, "evenly paced")
	add(word{role: steadiness, says: claim.Uneven}, "uneven|erratic|variable")
	add(word{role: scope, scope: claim.Within}, "within")
	add(word{role: scope, scope: claim.Across}, "across")
	add(word{role: than}, "than")
	add(word{role: thanBefore}, "than the one before|than the previous one")
	add(word{role: from}, "from")
	add(word{role: to}, "to")
	add(word{role: by}, "by")
	add(word{role: figureName, name: "np"}, "normalized power|normalised power|np")
	add(word{role: figureName, name: "gap"}, "grade-adjusted pace")
	add(word{role: figureName, name: "gain"}, "elevation gain")
	add(word{role: figureName, name: "decoupling"}, "decoupling|aerobic decoupling")
	add(word{role: figureName, name: "power"}, "power output|wattage")
	add(word{role: figureName, name: "cadence"}, "step rate|turnover")
	return all
})

// split returns the words of a text.
func split(w *claim.Workout, text string) []word {
	lower := strings.Map(func(r rune) rune { // only ASCII, which keeps the offsets
		if r < utf8.RuneSelf {
			return unicode.ToLower(r)
		}
		return r
	}, text)
	var words []word
	for rest := strings.TrimSpace(lower); rest != ""; {
		next, size := firstWord(w, rest)
		next.text = rest[:size]
		next.end = len(strings.TrimRightFunc(lower, unicode.IsSpace)) - len(rest) + size
		words = append(words, next)
		rest = strings.TrimSpace(rest[size:])
	}
	return words
}

// firstWord reads the word with which a text starts, and returns its length.
func firstWord(w *claim.Workout, text string) (word, int) {
	const set = "the set"
	place, size := w.LocateStart(text)
	if size > 0 {
		if len(place.Parts) == 0 {
			return word{}, size // the workout has no such place
		}
		return word{role: placeName, place: place}, size
	}
	n, size := claim.NumberStart(text)
	if size > 0 {
		return word{role: number, number: n}, size
	}
	ends := wordEnds(text)
	for i := len(ends) - 1; i >= 0; i-- {
		phrase := text[:ends[i]]
		if known, ok := lexicon()[phrase]; ok {
			return known, len(phrase)
		}
		if phrase == set && len(w.Parts(claim.Rep)) > 0 {
			return word{role: placeName, place: w.Every(claim.Rep)}, len(phrase)
		}
		if k, ok := w.Stream(phrase); ok && strings.Count(phrase, " ") <= strings.Count(w.Info(k).Label, " ") {
			return word{role: figureName, name: phrase}, len(phrase)
		}
	}
	return word{}, ends[0]
}

// wordEnds returns where each of the first few words of a text ends. A mark is a word by itself.
func wordEnds(text string) []int {
	inWord := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-'’", r)
	}
	var ends []int
	for at := 0; len(ends) < longestPhrase; at++ {
		rest := strings.TrimLeftFunc(text[at:], inWord)
		end := len(text) - len(rest)
		if end == at {
			break
		}
		ends = append(ends, end)
		at = end
		if !strings.HasPrefix(rest, " ") {
			break
		}
	}
	if ends == nil {
		_, size := utf8.DecodeRuneInString(text)
		return []int{size}
	}
	return ends
}
