// Package prose reads English sentences as claims, for a model that cannot
// follow a schema, and reads what a question is about.
//
// It understands plain statements only. A sentence is confirmed if every word
// is known and all that it asserts holds, and refuted if every word is known
// and something that it asserts is false however it is read.
package prose

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
)

// A Context says what a sentence that names no place is about.
type Context uint8

// The contexts.
const (
	Whole    Context = iota // the whole range
	Likely                  // probably the whole: it can be confirmed, but not refuted
	Unplaced                // some part that was named before it: it can be neither
)

// A Verdict is how a sentence stands to the data.
type Verdict struct {
	Truth claim.Truth
	// Checks has one entry for each assertion, or none if the sentence was not understood.
	Checks []Check
	// Numbers holds the offset after each measured value in the sentence.
	Numbers []int
}

// A Check is what the data shows of one assertion. Its Truth is over all the ways to read it.
type Check struct {
	claim.Finding
	End int // the offset after its value, or 0
}

// An assertion is one thing that a sentence says, in each way that it can be read.
type assertion struct {
	senses  []claim.Claim
	lenient bool // it may mean yet something else, so it cannot be refuted
	end     int
}

// Judge holds a sentence against the data.
func Judge(w *claim.Workout, sentence string, context Context) Verdict {
	words := split(w, sentence)
	v := Verdict{Truth: claim.Unclear}
	for _, word := range words {
		if word.role == number && word.number.Unit != "" {
			v.Numbers = append(v.Numbers, word.end)
		}
	}
	assertions, understood := assertionsOf(w, words, context)
	if !understood {
		return v
	}
	v.Truth = claim.Holds
	for _, a := range assertions {
		check := a.check(w)
		v.Truth = max(v.Truth, check.Truth)
		v.Checks = append(v.Checks, check)
		if a.end > 0 && !slices.Contains(v.Numbers, a.end) {
			v.Numbers = append(v.Numbers, a.end)
		}
	}
	slices.Sort(v.Numbers)
	return v
}

// check holds if all the senses hold, and is refuted if all are.
func (a assertion) check(w *claim.Workout) Check {
	check := Check{End: a.end}
	for i, sense := range a.senses {
		f, err := w.Evaluate(sense)
		if err != nil || f.Truth == claim.Refuted && a.lenient {
			f.Truth = claim.Unclear
		}
		if i == 0 {
			check.Finding = f
		} else if f.Truth != check.Truth {
			check.Truth = claim.Unclear
		}
	}
	return check
}

// NamesAPart reports whether a text may be about less than the whole range.
func NamesAPart(w *claim.Workout, text string) bool {
	return partWord().MatchString(text) || slices.ContainsFunc(split(w, text), func(word word) bool {
		return word.role == placeName && word.place.Family() != claim.All
	})
}

// NamesAFigure reports whether a text names a stream or another figure.
func NamesAFigure(w *claim.Workout, text string) bool {
	return slices.ContainsFunc(split(w, text), func(word word) bool { return word.role == figureName })
}
