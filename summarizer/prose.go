package summarizer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-strava/mcp-strava/streams"
)

var (
	commentary = lazyRegexp(`(?i),\s*(?:which|indicating|suggesting|showing|reflecting)\b.*`)
	atMoment   = lazyRegexp(`(?i)\bat \d+:\d\d:\d\d\b(?: \((?:km|mi) [\d.]+\))?`)
	// "Your max heart rate is" is about the athlete, and "from lap 2" has no end.
	elsewhere = lazyRegexp(`(?i)\b(?:your|\w+['’]s) max\w* (?:heart rate|hr) is\b|\bfrom lap \d+,? (?:the|your|on\w*|av\w+|mean)\b`)
	pastTense = lazyRegexp(`(?i)\b(?:was|were|averaged|peaked|reached)\b`)
	// neutralWords change nothing about which samples a statistic covers.
	neutralWords = strings.Fields(`a an the this your their his her its you athlete athletes rider riders runner runners s was were is are had has
		of at in on for from during over across throughout with and while reached recorded came value reading output
		overall whole entire total ride run swim workout session activity about around approximately approx roughly nearly`)
)

// proseClaims returns, by the offset of their numbers, the claims of a sentence
// that says nothing but that statistics of streams have values, in the span
// that it names or else in the statement's. One word more ("on the climbs",
// "normalized", "not") could change the meaning, and there are none.
func (p *plan) proseClaims(sentence string, s statement, span streams.Span, others []streams.Span, located, continues bool) map[int]claim {
	sentence = commentary().ReplaceAllString(sentence, "")
	moment := atMoment().MatchString(sentence) // a peak at a moment may be a local one
	sentence = atMoment().ReplaceAllStringFunc(sentence, func(m string) string { return strings.Repeat(" ", len(m)) })
	values, named := mentions(sentence), scopes(sentence)
	if len(values) == 0 || elsewhere().MatchString(sentence) || s.Kind == Advice && !pastTense().MatchString(sentence) { // a target, not a claim
		return nil
	}
	base := claim{span: span, others: others, anywhere: moment}
	claims := map[int]claim{}
	from := 0
	leads := len(named) > 0 && named[0][0] < values[0].start // spans come before their figures
	var previous claim
	for i, m := range values {
		lead := sentence[from:m.start]
		c, ok := p.leadClaim(lead, m, base, previous)
		if i == len(values)-1 {
			lead += " " + sentence[m.end:]
			ok = ok && !statisticWord().MatchString(sentence[m.end:]) && !streamName().MatchString(sentence[m.end:])
		}
		own := scopes(lead)
		if !ok || len(own) > 1 || len(named) > 1 && len(own) == 0 || !plain(lead) {
			return nil
		}
		switch {
		case len(own) == 1:
			if c.span, c.others, ok = p.locate(lead[own[0][0]:own[0][1]], span); !ok {
				return nil
			}
			for _, at := range named { // does a span belong to the figure before it or after it?
				if other, _, ok := p.locate(sentence[at[0]:at[1]], span); ok && !leads {
					c.others = append(c.others, other)
				}
			}
		case !located:
			return nil
		case len(named) == 1:
			c.others = slices.Concat(c.others, []streams.Span{p.Span})
		case (s.dependent || continues || s.Span == "" && p.askedOfAPart()) && !wholeWord().MatchString(sentence):
			c.anywhere = true
		}
		claims[m.start], previous, from = c, c, m.end
	}
	return claims
}

// leadClaim reads the words that lead up to a value. They must name one
// statistic, and one stream unless the unit or the claim before does.
func (p *plan) leadClaim(lead string, m mention, c, previous claim) (claim, bool) {
	words, names := statisticWord().FindAllString(lead, -1), streamName().FindAllString(lead, -1)
	if m.count || len(words) != 1 || len(names) > 1 {
		return c, false
	}
	c.statistic, c.number, c.unit = statisticNamed(words[0]), m.number, m.unit
	c.rough, c.orMean = roughWord().MatchString(lead), strings.HasSuffix(strings.ToLower(words[0]), "est")
	if len(names) == 1 {
		c.key, _ = streams.ParseKey(names[0])
		return c, true
	}
	if m.unit == "" {
		c.key = previous.key
		return c, previous.number != ""
	}
	for _, k := range streams.Keys() {
		// Metres and percentages measure too many things to name a stream.
		if c.key = k; k.Info(p.Style.Gait).Measured && k != streams.Altitude && k != streams.Grade && len(p.readings(c)) > 0 {
			return c, true
		}
	}
	return c, false
}

// plain reports whether text holds only spans, statistics, streams and neutral words.
func plain(text string) bool {
	text = streamName().ReplaceAllString(statisticWord().ReplaceAllString(scopeExpr().ReplaceAllString(text, " "), " "), " ")
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".,:;()'’=~≈!", r) })
	return !slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(neutralWords, w) })
}

// askedOfAPart reports whether the question may set the span of an answer that names none.
func (p *plan) askedOfAPart() bool { return scopeWord().MatchString(p.Prompt) }
