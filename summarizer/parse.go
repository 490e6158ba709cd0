package summarizer

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

// maxStatementTokens bounds one statement, so that several fit any call or reply.
const maxStatementTokens = 250

// A statement is a finding as the model wrote it.
type statement struct {
	Kind      Kind   `json:"kind"`
	Text      string `json:"text"`
	Stream    string `json:"stream,omitempty"`
	Span      string `json:"span,omitempty"`
	Statistic string `json:"statistic,omitempty"`
	Value     string `json:"value,omitempty"`

	// dependent marks prose that may go on about a part named before it.
	dependent bool
}

func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	jsonStart   = lazyRegexp(`[{,]\s*"(?:findings|verdicts|kind|text)"\s*:`)
	noFindings  = lazyRegexp(`"findings"\s*:\s*\[\s*\]`)
	decoration  = lazyRegexp("^\\s*(?:[-*+•>]\\s+|#+\\s+|\\d{1,3}[.)]\\s+)+|\\*\\*|```\\w*|[✓✔✅⚠\uFE0F]")
	headingWord = lazyRegexp(`(?i)\b(?:key|main|insights?|patterns?|findings?|summary|overview|analysis|observations?|stat\w+|metrics|figures|results?|answer|data|here|advice|recommendations?|what to do)\b`)
	advising    = lazyRegexp(`(?i)\b(?:should|recommend\w*|suggestions?|advice|consider|next time|try to|aim for|what to do)\b`)
)

// structured reports whether an answer is in fields rather than prose.
func structured(text string) bool { return jsonStart().MatchString(text) }

// objects returns the whole JSON objects in text that have a field, whatever
// surrounds them: an array, a code fence, chatter, or an end that is missing.
func objects(text, field string) []gjson.Result {
	var found []gjson.Result
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return found
		}
		var raw json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&raw) == nil && gjson.GetBytes(raw, field).Type == gjson.String {
			found, text = append(found, gjson.ParseBytes(raw)), text[start+len(raw):]
		} else {
			text = text[start+1:]
		}
	}
}

// parse returns the statements of an answer, in fields or in prose. Each run
// of sentences goes through filter first.
func parse(text string, filter func(prose string) string) []statement {
	if !structured(text) {
		return parseProse(filter(text))
	}
	var out []statement
	for _, o := range objects(text, "text") {
		field := func(name string) string { return format.Shorten(oneLine(o.Get(name).String()), 40) }
		s := statement{
			Kind: Kind(strings.ToLower(field("kind"))), Text: oneLine(o.Get("text").String()),
			Stream: field("stream"), Span: field("span"), Statistic: strings.ToLower(field("statistic")), Value: field("value"),
		}
		if len(dedup.Split(s.Text)) > 1 {
			s.Text = filter(s.Text)
		}
		if s.Kind != Pattern && s.Kind != Advice {
			s.Kind = Insight
		}
		if strings.ContainsFunc(s.Text, unicode.IsLetter) {
			out = append(out, s)
		}
	}
	return out
}

// parseProse makes a statement of each sentence. A heading that names a part of
// the activity is put in front of its sentences, so that each can stand alone.
func parseProse(text string) []statement {
	var out []statement
	var heading string
	dependent := false
	for raw := range strings.Lines(format.Defuse(text)) {
		raw = strings.TrimSpace(raw)
		line := strings.TrimSpace(decoration().ReplaceAllString(raw, ""))
		bold := strings.HasPrefix(raw, "**") && strings.HasSuffix(raw, "**") && !strings.HasSuffix(line, ".")
		if strings.HasPrefix(raw, "#") || strings.HasSuffix(line, ":") || bold {
			if title := strings.TrimSuffix(line, ":"); scopeWord().MatchString(title) || !streamName().MatchString(title) || heading == "" {
				heading = title
			} else {
				heading += ", " + title // a stream under a lap
			}
			dependent = dependent || !generalHeading(line)
			continue
		}
		for _, sentence := range dedup.Split(line) {
			if !strings.ContainsFunc(sentence, unicode.IsLetter) {
				continue
			}
			s := statement{Kind: Insight, Text: sentence, dependent: dependent}
			if advising().MatchString(heading + " " + sentence) {
				s.Kind = Advice
			}
			if len(heading) < 50 && (scopeWord().MatchString(heading) || streamName().MatchString(heading) && !streamName().MatchString(sentence)) {
				s.Text = heading + ": " + sentence
			}
			s.Text = oneLine(s.Text)
			out, dependent = append(out, s), dependent || scopeWord().MatchString(sentence)
		}
	}
	return out
}

// generalHeading reports whether a heading is known to name no part of the activity.
func generalHeading(line string) bool {
	return !scopeWord().MatchString(line) && plain(headingWord().ReplaceAllString(line, " "))
}

// oneLine returns a model's words as one bounded line that cannot pass for a
// marker, a heading or the mark of a checked figure.
func oneLine(text string) string {
	text = format.Defuse(decoration().ReplaceAllString(format.Defuse(text), ""))
	return format.Shorten(strings.Join(strings.Fields(text), " "), maxStatementTokens)
}
