package format

import "github.com/mcp-strava/mcp-strava/budget"

// Fits reports whether text costs at most maxTokens.
func Fits(text string, maxTokens int) bool {
	return len(text) <= maxTokens || budget.Estimate(text) <= maxTokens
}

// FitCount returns render(k) for the largest k from 0 to n that fits, and that
// k. render shows k of n things and says what it left out, so its cost must
// grow with k, though render(n) may be cheaper for having nothing to say. If
// nothing fits, the result is render(0).
func FitCount(maxTokens, n int, render func(k int) string) (string, int) {
	// Every thing costs a token at least, which bounds the work for a huge n.
	if n <= 8*maxTokens {
		if text := render(n); n == 0 || Fits(text, maxTokens) {
			return text, n
		}
	}
	fits, tooMany := 0, min(n, 8*max(maxTokens, 1))
	for tooMany-fits > 1 {
		if k := (fits + tooMany) / 2; Fits(render(k), maxTokens) {
			fits = k
		} else {
			tooMany = k
		}
	}
	return render(fits), fits
}
