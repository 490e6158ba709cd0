package fit

import (
	"strings"
	"unicode/utf8"

	"github.com/mcp-strava/mcp-strava/budget"
)

// mostPerToken is more things, or bytes, than one token ever pays for. It bounds the work on a huge input.
const mostPerToken = 8

// Fits reports whether text costs at most maxTokens.
func Fits(text string, maxTokens int) bool {
	return len(text) <= maxTokens || budget.Estimate(text) <= maxTokens
}

// Count returns render(k) for the largest k from 0 to n that fits, and that
// k. render shows k of n things and says what it left out, so its cost must
// grow with k, though render(n) may be cheaper for having nothing to say. If
// nothing fits, the result is render(0).
func Count(maxTokens, n int, render func(k int) string) (string, int) {
	if n <= mostPerToken*maxTokens {
		if text := render(n); n == 0 || Fits(text, maxTokens) {
			return text, n
		}
	}
	fits, tooMany := 0, min(n, mostPerToken*max(maxTokens, 1))
	for tooMany-fits > 1 {
		if k := (fits + tooMany) / 2; Fits(render(k), maxTokens) {
			fits = k
		} else {
			tooMany = k
		}
	}
	return render(fits), fits
}

// Shorten returns text if it costs at most maxTokens, and otherwise its longest
// beginning that does so with an ellipsis.
func Shorten(text string, maxTokens int) string {
	if budget.Estimate(text) <= maxTokens {
		return text
	}
	short, _ := Count(maxTokens, min(len(text), mostPerToken*maxTokens), func(n int) string {
		for n > 0 && n < len(text) && !utf8.RuneStart(text[n]) {
			n--
		}
		return strings.TrimRight(text[:n], " \n>") + "…"
	})
	return short
}
