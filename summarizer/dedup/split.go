package dedup

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var (
	// A sentence ends at closing punctuation before white space, which leaves
	// "4.5 km" and "4:30 min/km" whole.
	sentenceEnd = lazyRegexp(`[.!?…]+["'”’)\]*_]*\s+|[。！？]+\s*|\n\s*`)
	// Text that ends like this is not a sentence yet.
	unfinished   = lazyRegexp(`(?i)(?:^\s*\d+|\b(?:e\.g|i\.e|vs|approx|ca|cf|no|mt|st|dr|avg|incl|resp))\.$`)
	paragraphEnd = lazyRegexp(`\n[ \t\r]*\n\s*`)
)

func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Split cuts text into sentences. Each keeps the white space that follows it,
// so joining the pieces gives the text back. A line break ends a sentence, and
// text without any punctuation thus falls into its lines and paragraphs.
func Split(text string) []string {
	var pieces []string
	start := 0
	for _, m := range sentenceEnd().FindAllStringIndex(text, -1) {
		if strings.TrimSpace(text[start:m[1]]) == "" || !endsSentence(text[start:m[0]], text[m[0]:m[1]], text[m[1]:]) {
			continue
		}
		pieces = append(pieces, text[start:m[1]])
		start = m[1]
	}
	if start < len(text) {
		pieces = append(pieces, text[start:])
	}
	return pieces
}

func endsSentence(before, mark, after string) bool {
	if strings.Contains(mark, "\n") || mark[0] != '.' {
		return true
	}
	next, _ := utf8.DecodeRuneInString(after)
	if unicode.IsLower(next) {
		return false
	}
	const longest = 12 // no abbreviation or item number is longer
	tail := before
	if len(tail) > longest {
		tail = "x" + tail[len(tail)-longest:] // the letter keeps it from passing for the start of a line
	}
	lower := strings.ToLower(tail)
	if unicode.IsDigit(next) && (strings.HasSuffix(lower, "max") || strings.HasSuffix(lower, "min")) {
		return false // "max. 181 bpm"
	}
	return !unfinished().MatchString(tail + ".")
}

// paragraphs cuts text at blank lines, which stay with the paragraph before.
func paragraphs(text string) []string {
	var out []string
	start := 0
	for _, m := range paragraphEnd().FindAllStringIndex(text, -1) {
		end := m[0] + strings.LastIndexByte(text[m[0]:m[1]], '\n') + 1 // indentation belongs to the next
		out = append(out, text[start:end])
		start = end
	}
	if start < len(text) {
		out = append(out, text[start:])
	}
	return out
}
