package summarizer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

var (
	valueExpr = lazyRegexp(`(?i)((?:\B-)?\b\d(?:[\d,.:]*\d)?)\s*(` +
		`(?:min\s*)?(?:/|per)\s*(?:km|mile|mi|100\s?m|100\s?yd|500\s?m)\b|(?:km/h|kph|mph|m/s|bpm|rpm|spm|steps/min|strokes/min|watts?|w|met(?:er|re)s|m|ft|feet)\b|°\s?[cf]\b|%` +
		`)?(-?(?:min\w*|s|sec\w*|h|hours?|km|k|mi|miles?|st|nd|rd|th)\b)?`)
	statisticWord = lazyRegexp(`(?i)\b(?:averag(?:e|ed|ing)|avg|mean|median|max|maximum|maximal|peak|peaked|peaking|highest|top|fastest|min|minimum|lowest|slowest)\b`)
	roughWord     = lazyRegexp(`(?i)\b(?:about|around|approx\w*|roughly|nearly|near|almost|close to|some)\b|[~≈]`)
	// A figure beside these is a bound, a change or another measure, not the plain statistic.
	notPlainBefore = lazyRegexp(`(?i)(?:\b(?:by|to|from|above|below|over|under|than|between|past|exceed\w*|least|most|target\w*)|[-–+±<>]|\d\s+and)\W*(?:about|around|roughly)?\s*$` +
		`|\b(?:normali[sz]ed|weighted|best|threshold|ftp|not|never|\d+[- ]?(?:s|sec\w*|min\w*))\b`)
	// Anywhere in a sentence, these make its figure a difference or leave samples out.
	otherMeasure  = lazyRegexp(`(?i)\b(?:drift\w*|sw[iu]ng\w*|gaps?|differ\w+|var(?:y|ie[sd]|ia\w+)|fluctuat\w+|spread|range[sd]?|deviation|sd|chang\w+|gained|lost|apart|aside|except\w*|exclud\w+|ignor\w+|without|otherwise)\b`)
	notPlainAfter = lazyRegexp(`(?i)^\s*(?:[-–]\s*\d|(?:to|and)\s+\d|(?:higher|lower|more|less|faster|slower|above|below|drop|rise|increase|decrease|gain)\b)`)
)

// A mention is a number in a text.
type mention struct {
	start, end   int
	number, unit string
	count        bool // a duration, a distance or an ordinal: no stream's value
}

// mentions returns the numbers in text that are not part of a span.
func mentions(text string) []mention {
	masked := []byte(text)
	for _, at := range scopes(text) {
		copy(masked[at[0]:], strings.Repeat("_", at[1]-at[0]))
	}
	var out []mention
	for _, m := range valueExpr().FindAllSubmatchIndex(masked, -1) {
		found := mention{start: m[0], end: max(m[3], m[5]), number: text[m[2]:m[3]], count: m[6] >= 0}
		if m[4] >= 0 {
			found.unit = strings.Replace(strings.Join(strings.Fields(strings.ToLower(text[m[4]:m[5]])), ""), "per", "/", 1)
		}
		out = append(out, found)
	}
	return out
}

// scopes returns where text names spans. "4:30-4:40 /km" is none.
func scopes(text string) [][]int {
	return slices.DeleteFunc(scopeExpr().FindAllStringIndex(text, -1), func(at []int) bool { return strings.Contains(text[at[0]:at[1]], "/") })
}

func statisticNamed(word string) string {
	switch word = strings.ToLower(word); {
	case strings.HasPrefix(word, "av") || word == "mean":
		return "mean"
	case word == "median":
		return word
	case strings.HasPrefix(word, "min") || word == "lowest" || word == "slowest":
		return "min"
	}
	return "max"
}

// check turns a statement into a finding whose figures have been held against
// the samples. The model was looking at about.
func (p *plan) check(s statement, about streams.Span) Finding {
	span, others, located := p.locate(s.Span, about)
	if named := scopes(s.Text); (s.Span == "" || !located) && len(named) == 1 {
		span, others, located = p.locate(s.Text[named[0][0]:named[0][1]], about)
	}
	field, hasField := fieldClaim(s)
	field.span, field.others, field.soft = span, others, !located
	field.anywhere = span == about && s.Span == "" && p.askedOfAPart()
	stated := func(m mention) bool { return hasField && !m.count && sameNumber(m.number, field.number) }
	appended := hasField && !slices.ContainsFunc(mentions(s.Text), stated)
	text := s.Text
	if appended {
		text += fmt.Sprintf(" (%s %s: %s)", field.statistic, strings.ToLower(field.key.Info(p.Style.Gait).Label), strings.TrimSpace(field.number+" "+field.unit))
	}
	f := Finding{Kind: s.Kind, Text: text, Spans: []streams.Span{span}, Seen: 1, said: s, placed: located && (s.Span != "" || span != about)}
	offset := 0
	for _, sentence := range dedup.Split(s.Text) {
		prose := p.proseClaims(sentence, s, span, others, located, offset > 0)
		from := 0
		for _, m := range mentions(sentence) {
			figure := Figure{Status: Unchecked}
			if c, plain := prose[m.start]; plain {
				figure = p.verify(c)
			} else if stated(m) {
				figure = p.verifyField(field, s, m, sentence, from, about)
			} else if m.unit == "" {
				continue
			}
			figure.End, from = offset+m.end, m.end
			f.Figures = append(f.Figures, figure)
		}
		offset += len(sentence)
	}
	if appended {
		figure := Figure{Status: Unchecked}
		if located {
			figure = p.verify(field)
		}
		figure.End = len(text) - len(")")
		f.Figures = append(f.Figures, figure)
	}
	return f
}

func sameNumber(a, b string) bool {
	plain := func(n string) string {
		if n = strings.ReplaceAll(n, ",", ""); strings.Contains(n, ".") {
			return strings.TrimSuffix(strings.TrimRight(n, "0"), ".")
		}
		return n
	}
	return plain(a) == plain(b)
}

// fieldClaim returns the claim that a statement's fields make, without its span.
func fieldClaim(s statement) (claim, bool) {
	key, known := streams.ParseKey(streamName().FindString(s.Stream))
	values := mentions(s.Value)
	if !known || len(values) != 1 || values[0].count || s.Statistic == "" || statisticWord().FindString(s.Statistic) != s.Statistic {
		return claim{}, false
	}
	return claim{key: key, statistic: statisticNamed(s.Statistic), number: values[0].number, unit: values[0].unit, rough: roughWord().MatchString(s.Value)}, true
}

// verifyField checks the fields' claim where it stands in a sentence, after
// sentence[:from]. The reader sees the sentence and not the fields, so
// wherever the two may mean different things the figure is unchecked.
func (p *plan) verifyField(c claim, s statement, m mention, sentence string, from int, about streams.Span) Figure {
	before, after := sentence[from:m.start], sentence[m.end:]
	if m.unit != "" {
		c.unit = m.unit
	}
	c.rough = c.rough || roughWord().MatchString(before)
	words, names := statisticWord().FindAllString(before, -1), streamName().FindAllString(before, -1)
	otherStatistic := len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return statisticNamed(w) == c.statistic })
	otherStream := len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { k, _ := streams.ParseKey(name); return k == c.key })
	if c.soft || otherStatistic || otherStream || s.Kind == Advice && len(words) == 0 {
		return Figure{Status: Unchecked}
	}
	c.orMean = true
	c.soft = s.Kind == Advice || len(words) > 1 || notPlainBefore().MatchString(before) || notPlainAfter().MatchString(after) ||
		otherMeasure().MatchString(sentence) || elsewhere().MatchString(sentence)
	c.inside = scopeWord().MatchString(scopeExpr().ReplaceAllString(sentence, " "))
	c.anywhere = c.anywhere || c.span == about && scopeWord().MatchString(sentence) && len(scopes(sentence)) == 0
	figure := p.verify(c)
	named := scopes(sentence)
	for _, at := range named {
		var ok bool
		c.span, c.others, ok = p.locate(sentence[at[0]:at[1]], about)
		if !ok || p.verify(c).Status != figure.Status && (len(named) == 1 || figure.Status == Contradicted) {
			return Figure{Status: Unchecked}
		}
	}
	return figure
}
