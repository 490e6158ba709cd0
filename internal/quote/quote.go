// Package quote makes people's words, and the text of errors, safe to put in a
// sentence: they cannot then pass for a heading, a notice or a marker.
package quote

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-strava/mcp-strava/internal/fit"
)

const (
	// emojiJoiner is the one invisible character that stays, since emojis are built with it.
	emojiJoiner = '\u200D'
	// readPerToken is how many bytes of a text are read for each token that it may cost.
	readPerToken = 16
)

// Line returns someone's words on one line between double quotes, shortened
// with an ellipsis to about maxTokens. Double quotes inside become single ones,
// so the text cannot end its own quotation, and bars become slashes, so it
// cannot leave its cell.
func Line(text string, maxTokens int) string {
	line := strings.Map(func(r rune) rune {
		switch r {
		case '"', '“', '”', '„', '＂':
			return '\''
		case '|':
			return '/'
		}
		return r
	}, strings.Join(strings.Fields(Defuse(prefix(text, readPerToken*maxTokens))), " "))
	return `"` + fit.Shorten(line, maxTokens) + `"`
}

// Block returns a longer text with "> " before each of its lines, shortened
// with an ellipsis to about maxTokens.
func Block(text string, maxTokens int) string {
	var lines []string
	for line := range strings.Lines(Defuse(prefix(text, readPerToken*maxTokens))) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, "> "+line)
		}
	}
	return fit.Shorten(strings.Join(lines, "\n"), maxTokens)
}

var markerLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\[[\s\x{200D}]*(mcp-strava|fulfilled)`)
})

// Defuse returns text without control characters, invisible characters and
// anything that reads as one of this server's markers. Every kind of line break
// becomes "\n". It does not quote: use it for text that is laid out already.
func Defuse(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\v' || r == '\f' || r == 0x85 || r == 0x2028 || r == 0x2029:
			return '\n'
		case r == '\t':
			return ' '
		case unicode.IsControl(r), r >= utf8.RuneSelf && r != emojiJoiner && unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	if strings.Contains(text, "[") {
		text = markerLike().ReplaceAllString(text, "($1")
	}
	return text
}

// prefix bounds the work on a huge text, which ends in an ellipsis if it was cut.
func prefix(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:max(bytes, 0)], "") + "…"
}

// Sentence starts text with a capital and ends it with a full stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "_:-") { // not a name from the API
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if last := text[len(text)-1]; !strings.ContainsRune(".?!}", rune(last)) {
		text += "."
	}
	return text
}
