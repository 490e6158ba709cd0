package dedup

import (
	"slices"
	"strings"
)

// This file tells apart sentences that are spelt alike.

// contrast reports whether two sentences with the same decisive terms still
// say different things: "some" against "all", "by 20 W" against "to 20 W".
func contrast(a, b sentence) bool {
	for _, c := range [...]class{amount, manner} {
		x, y := only(a.meaning.set, c), only(b.meaning.set, c)
		if len(x) > 0 && len(y) > 0 && !slices.Equal(x, y) {
			return true
		}
	}
	return !a.meaning.arrangedLike(b.meaning) || negatedByPrefix(a.words, b.words) || spansDiffer(a.words, b.words)
}

// contraryWords holds sets of small words that make one part of an activity
// into different spans: "within the reps" is not "across the reps".
var contraryWords = [][2][]string{
	{{"within", "inside", "in", "during"}, {"across", "between"}},
	{{"into", "entering"}, {"out", "leaving"}},
}

// spansDiffer reports whether each sentence has one side of a contrary more often than the other has.
func spansDiffer(a, b []string) bool {
	surplus := func(side []string) (n int) {
		for _, w := range side {
			n += count(a, w) - count(b, w)
		}
		return n
	}
	return slices.ContainsFunc(contraryWords, func(sides [2][]string) bool {
		return surplus(sides[0])*surplus(sides[1]) < 0
	})
}

func count(words []string, word string) (n int) {
	for _, w := range words {
		if w == word {
			n++
		}
	}
	return n
}

// english reports whether the vocabulary knows enough of a sentence to find
// its streams, spans, directions and negations.
func (s sentence) english() bool { return 3*len(only(s.meaning.terms, word)) < 2*len(s.words) }

// swapsAWord reports whether each of two sentences in another language has a
// word that the other lacks in any spelling. It may be a stream or a direction.
func (f *Filter) swapsAWord(a, b sentence) bool {
	if a.english() && b.english() {
		return false
	}
	hasOwn := func(a, b sentence) bool {
		own := a.meaning.beyond(b.meaning)
		return slices.ContainsFunc(a.words, func(w string) bool {
			alike := func(other string) bool {
				return !slices.Contains(a.words, other) && max(Ratio(w, other), Ratio(other, w)) >= f.threshold
			}
			return slices.Contains(own, term{word, stem(w)}) && !slices.ContainsFunc(b.words, alike)
		})
	}
	return hasOwn(a, b) && hasOwn(b, a)
}

var negatingPrefixes = strings.Fields("un in im ir il non dis mis ab an a sub over under de")

// negatedByPrefix reports whether a word that only one sentence has is a word
// of the other behind a negating prefix, as "unsustainable" is.
func negatedByPrefix(a, b []string) bool {
	oneWay := func(a, b []string) bool {
		for _, w := range a {
			for _, prefix := range negatingPrefixes {
				rest, ok := strings.CutPrefix(w, prefix)
				if ok && len(rest) > 3 && slices.Contains(b, rest) && !slices.Contains(b, w) {
					return true
				}
			}
		}
		return false
	}
	return oneWay(a, b) || oneWay(b, a)
}
