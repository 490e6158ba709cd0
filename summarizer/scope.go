package summarizer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

const (
	clockExpr = `\d+:\d\d(?::\d\d)?`
	toExpr    = `\s*(?:-|–|—|to|through)\s*`
)

var (
	// scopeExpr finds a span in prose: laps, or from one time or place to another.
	scopeExpr = lazyRegexp(`(?i)\blaps?\s*#?\d+(?:` + toExpr + `(?:lap\s*)?\d+)?\b` +
		`|(?:between\s+` + clockExpr + `\s+and\s+|` + clockExpr + toExpr + `)` + clockExpr + `(?:\s*(?:min)?/\s*\w+)?` +
		`|\b(?:km|mi|mile)\s+[\d.]*\d` + toExpr + `(?:(?:km|mi|mile)\s+)?[\d.]*\d`)
	// scopeWord finds any sign that a sentence is about less than all the data.
	scopeWord = lazyRegexp(`(?i)\b(?:laps?|km \d|kilomet\w+|miles?|splits?|climb\w*|descen\w+|\w*hills?|flats?|intervals?|reps?|sprints?|surges?|efforts?|recover\w+|rests?|half|halves|first|second|third|last|final|early|late|later|start|end|finish|warm\W?up|cool\W?down|when|while|before|after|minutes?|hours?|sections?|segments?|parts?|phases?` +
		`|beg[aiu]n\w*|start\w+|open(?:ed|ing)|ended|ending|finish\w+|clos(?:ed|ing)|then|next|once|until|middle|mid\w*|push\w*|attacks?|blocks?|stretch\w*|periods?|zones?)\b|\d:\d\d:\d\d|\d\s*min\b`)
	wholeWord = lazyRegexp(`(?i)\b(?:overall|whole|entire|total|all)\b`)
	spanEnds  = lazyRegexp(`^(?:from |between )?([a-z]*)\s*#?([\d:.]+)\s*([a-z]*?)(?:(?:` + toExpr + `|\s+and\s+)([a-z]*)\s*([\d:.]+)\s*([a-z]*))?$`)
)

// streamName finds the name of a measured stream.
var streamName = sync.OnceValue(func() *regexp.Regexp {
	var names []string
	for _, k := range streams.Keys() {
		if info := k.Info(0); info.Measured {
			names = append(append(names, info.Name), info.Aliases...)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	return regexp.MustCompile(`(?i)\b(?:` + strings.ReplaceAll(strings.Join(names, "|"), "_", "[ _-]") + `)\b`)
})

// locate returns the span that text names, and the others that it may mean.
// The model was looking at about.
func (p *plan) locate(text string, about streams.Span) (span streams.Span, others []streams.Span, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	m := spanEnds().FindStringSubmatch(text)
	if m == nil {
		whole := text == "" || wholeWord().MatchString(text) && !scopeWord().MatchString(text)
		return about, []streams.Span{p.Span, p.set.All()}, whole
	}
	prefix, from, to := strings.TrimSuffix(m[1], "s"), m[2], m[5]
	if to == "" && prefix == "lap" {
		to = from
	}
	if to == "" || prefix == "lap" && strings.Contains(text, " and ") {
		return about, nil, false
	}
	fromUnit := m[3]
	if fromUnit == "" {
		fromUnit = m[6]
	}
	span, err := laps.Range(p.Recording, prefix+from+fromUnit, prefix+to+m[6])
	if err != nil || span.Intersect(p.Span).Len() < 2 {
		return about, nil, false
	}
	others = []streams.Span{span.Intersect(about)} // all that the model saw of it
	if strings.Count(from+to, ":") == 2 {          // 1:20 may be hours and minutes
		if long, err := laps.Range(p.Recording, from+":00", to+":00"); err == nil {
			others = append(others, long)
		}
	}
	if prefix != "" && prefix != "lap" { // "km 3-5" may include the third kilometre
		if n, err := strconv.Atoi(from); err == nil && n > 0 {
			if wide, err := laps.Range(p.Recording, prefix+strconv.Itoa(n-1), prefix+to); err == nil {
				others = append(others, wide)
			}
		}
	}
	return span, others, true
}
