package format

import "github.com/mcp-strava/mcp-strava/internal/fit"

// Fits reports whether text costs at most maxTokens.
func Fits(text string, maxTokens int) bool { return fit.Fits(text, maxTokens) }

// FitCount returns render(k) for the largest k from 0 to n that fits, and that
// k. Its cost must grow with k. If nothing fits, the result is render(0).
func FitCount(maxTokens, n int, render func(k int) string) (string, int) {
	return fit.Count(maxTokens, n, render)
}

// Shorten returns text if it costs at most maxTokens, and otherwise its longest
// beginning that does so with an ellipsis.
func Shorten(text string, maxTokens int) string { return fit.Shorten(text, maxTokens) }
