package summarizer

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

const (
	maxOutput  = 20 << 10 // bytes of one answer
	maxRepeats = 10
	maxPhrase  = 400 // the longest phrase, in characters, that counts as looping
	mostStops  = 4   // stop sequences that a back end takes
)

// stopSequences end an answer. Back ends take the first few; all of them are
// applied again here, since some ignore or refuse them.
var stopSequences = []string{
	"</s>", "<|eot_id|>", "<|im_end|>", "\nassistant",
	"<|im_start|>", "<|endoftext|>", "<|end|>", "<|start_header_id|>", "<end_of_turn>",
	"\nAssistant:", "\nASSISTANT:", "\nUser:", "\nuser\n", "\nHuman:",
}

// guard returns the usable part of an answer, and whether its end is missing.
func guard(c Completion) (text string, cut bool, err error) {
	text, cut = c.Text, c.Truncated
	if _, answer, ok := strings.Cut(text, "</think>"); ok {
		text = answer
	} else if strings.HasPrefix(strings.TrimSpace(text), "<think>") || cut && text == "" {
		return "", cut, fmt.Errorf("%w: it spent its output on thinking; choose a model that answers at once", ErrEmpty)
	}
	if len(text) > maxOutput {
		text, cut = text[:maxOutput], true
	}
	text = strings.TrimSpace(strings.ToValidUTF8(text, ""))
	if looping(text) {
		return "", cut, ErrLoop
	}
	for _, stop := range stopSequences {
		if before, _, ok := strings.Cut(text, stop); ok {
			text, cut = before, false
		}
	}
	sentences := dedup.Split(text)
	if cut && len(sentences) > 1 && !structured(text) {
		text = strings.Join(sentences[:len(sentences)-1], "")
	}
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return "", cut, ErrEmpty
	}
	return strings.TrimSpace(text), cut, nil
}

// looping reports whether text names a chat role more than ten times, or
// repeats a word, a part of one or a phrase more than ten times in a row.
func looping(text string) bool {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(text), separates)
	roles := map[string]int{}
	for _, w := range words {
		if slices.Contains([]string{"assistant", "user", "system", "human"}, w) {
			roles[w]++
			if roles[w] > maxRepeats {
				return true
			}
		}
	}
	s := []rune(strings.Join(words, " ") + " ")
	for period := 1; period <= min(maxPhrase, len(s)/(maxRepeats+1)); period++ {
		run := 0
		for i := period; i < len(s); i++ {
			if s[i] != s[i-period] {
				run = 0
				continue
			}
			run++
			// The digits of 250.00000000000003 are no loop.
			notDigit := func(r rune) bool { return !unicode.IsDigit(r) }
			if run == maxRepeats*period && slices.ContainsFunc(s[i-period:i], notDigit) {
				return true
			}
		}
	}
	return false
}
