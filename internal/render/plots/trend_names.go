package plots

import (
	"regexp"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
)

// spokenForms turn the commonest terms of the query language into an athlete's words, in order.
var spokenForms = []struct {
	term   *regexp.Regexp
	spoken string
}{
	{regexp.MustCompile(`^avg\((\w+)\)$`), "average $1"},
	{regexp.MustCompile(`^(min|max)\((\w+)\)$`), "$1 $2"},
	{regexp.MustCompile(`^best\((\w+), ([^()]+)\)$`), "best $2 $1"},
	{regexp.MustCompile(`^zone\((\w+)\)$`), "$1 zone"},
	{regexp.MustCompile(`\bheartrate\b`), "heart rate"},
	{regexp.MustCompile(`\bwatts\b`), "power"},
}

// abbreviation matches the figures that are known by their initials.
var abbreviation = regexp.MustCompile(`\b(tss|np|if|ef|vam|gap|trimp)\b`)

// plainly returns what a chart calls a column or a grouping. Its caption keeps the name that can be typed.
func plainly(name string) string {
	for _, form := range spokenForms {
		name = form.term.ReplaceAllString(name, form.spoken)
	}
	return abbreviation.ReplaceAllStringFunc(name, strings.ToUpper)
}

// capitalized returns a text with a capital first letter.
func capitalized(text string) string {
	return strings.TrimSuffix(format.Sentence(text), ".")
}

// withUnit returns the label of an axis.
func withUnit(name, unit string) string {
	if unit == "" {
		return capitalized(plainly(name))
	}
	return capitalized(plainly(name)) + " (" + unit + ")"
}
