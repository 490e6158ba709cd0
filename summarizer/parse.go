package summarizer

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/internal/summary/prose"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

const (
	maxStatementTokens = 250 // so that several fit any call or reply
	maxHeading         = 50  // bytes of one that is put before its sentences
)

// A statement is a claim in fields, or else one sentence, as the model wrote it.
type statement struct {
	claim   gjson.Result
	kind    Kind
	text    string
	context prose.Context
}

func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	jsonStart  = lazyRegexp(`[{,]\s*"(?:claims|opinions|findings|figure|kind|text)"\s*:`)
	noClaims   = lazyRegexp(`"(?:claims|findings)"\s*:\s*\[\s*\]`)
	decoration = lazyRegexp("^\\s*(?:[-*+•>]\\s+|#+\\s+|\\d{1,3}[.)]\\s+)+|\\*\\*|```\\w*|[✓✔✅☑⚠\uFE0F]")
	advising   = lazyRegexp(
		`(?i)\b(?:should|recommend\w*|suggestions?|advice|consider|next time|try to|aim for|what to do)\b`)
	// generalHeading matches one that is known to name no part of the activity.
	generalHeading = lazyRegexp(`(?i)^(?:\W|key|main|insights?|patterns?|findings?|summary|overview|overall|analysis|` +
		`observations?|stat\w+|metrics|figures|results?|answer|data|here|are|is|the|your|advice|recommendations?|` +
		`what to do|ride|run|workout)*$`)
)

// structured reports whether an answer is in fields rather than prose.
func structured(text string) bool { return jsonStart().MatchString(text) }

// objects returns the whole JSON objects in text that have a kind, a figure or
// a text, whatever surrounds them: an array, a code fence, chatter, or an end that is missing.
func objects(text string) []gjson.Result {
	var found []gjson.Result
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return found
		}
		var raw json.RawMessage
		whole := json.NewDecoder(strings.NewReader(text[start:])).Decode(&raw) == nil
		isText := func(field gjson.Result) bool { return field.Type == gjson.String }
		if whole && slices.ContainsFunc(gjson.GetManyBytes(raw, "kind", "figure", "text"), isText) {
			found = append(found, gjson.ParseBytes(raw))
			text = text[start+len(raw):]
		} else {
			text = text[start+1:]
		}
	}
}

func (p *plan) hasStatement(answer string) bool { return len(p.parse(answer)) > 0 }

// parse returns the statements of an answer, in fields or in prose.
func (p *plan) parse(answer string) []statement {
	if !structured(answer) {
		return p.parseProse(answer)
	}
	var all []statement
	for _, o := range objects(answer) {
		kind := strings.ToLower(strings.TrimSpace(o.Get("kind").String()))
		if slices.Contains(claim.Kinds, claim.Kind(kind)) || !o.Get("text").Exists() {
			all = append(all, statement{claim: o})
			continue
		}
		s := statement{kind: Kind(kind)}
		if !slices.Contains([]Kind{Pattern, Advice, Cause}, s.kind) {
			s.kind = Insight
		}
		// The reader sees the sentence and not its fields.
		span := o.Get("span").String()
		place, _ := p.workout.Locate(span)
		if span != "" && place.Family() != claim.All {
			s.context = prose.Unplaced
		}
		all = append(all, p.sentences(s, "", o.Get("text").String())...)
	}
	return all
}

// sentences returns a statement like s of each sentence in a line, behind a heading, if any.
func (p *plan) sentences(s statement, heading, line string) []statement {
	var all []statement
	for _, sentence := range dedup.Split(oneLine(line, maxOutput)) {
		if !strings.ContainsFunc(sentence, unicode.IsLetter) {
			continue
		}
		next := s
		next.text = oneLine(sentence, maxStatementTokens)
		if s.kind == Insight && advising().MatchString(heading+" "+sentence) {
			next.kind = Advice
		}
		// A heading that names a part or the stream goes in front, so that the sentence can stand alone.
		namesFigure := prose.NamesAFigure(p.workout, heading) && !prose.NamesAFigure(p.workout, sentence)
		if len(heading) < maxHeading && (prose.NamesAPart(p.workout, heading) || namesFigure) {
			next.text = oneLine(heading+": "+sentence, maxStatementTokens)
		}
		all = append(all, next)
		if prose.NamesAPart(p.workout, sentence) {
			s.context = prose.Unplaced
		}
	}
	return all
}

// parseProse makes a statement of each sentence.
func (p *plan) parseProse(text string) []statement {
	var all []statement
	var heading string
	earlier := prose.Whole // what the lines so far leave a sentence about
	for raw := range strings.Lines(format.Defuse(text)) {
		raw = strings.TrimSpace(raw)
		line := strings.TrimSpace(decoration().ReplaceAllString(raw, ""))
		bold := strings.HasPrefix(raw, "**") && strings.HasSuffix(raw, "**") && !strings.HasSuffix(line, ".")
		if strings.HasPrefix(raw, "#") || strings.HasSuffix(line, ":") || bold {
			heading = p.nextHeading(heading, strings.TrimSuffix(line, ":"))
			continue
		}
		s := statement{kind: Insight, context: earlier}
		if !generalHeading().MatchString(heading) {
			s.context = prose.Unplaced
		}
		all = append(all, p.sentences(s, heading, line)...)
		if prose.NamesAPart(p.workout, line) {
			earlier = prose.Likely
		}
	}
	return all
}

// nextHeading returns the heading that holds from a title on. A stream under a lap adds to it.
func (p *plan) nextHeading(heading, title string) string {
	if heading != "" && prose.NamesAFigure(p.workout, title) && !prose.NamesAPart(p.workout, title) {
		outer, _, _ := strings.Cut(heading, ", ")
		if prose.NamesAPart(p.workout, outer) {
			return outer + ", " + title
		}
	}
	return title
}

// oneLine returns a model's words as one bounded line that cannot pass for a
// marker, a heading or the mark of a checked finding.
func oneLine(text string, maxTokens int) string {
	text = format.Defuse(decoration().ReplaceAllString(format.Defuse(text), ""))
	return format.Shorten(strings.Join(strings.Fields(text), " "), maxTokens)
}
