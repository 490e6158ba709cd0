package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
)

// partWord finds signs that a text is about a part of the workout, even one without a name.
var partWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:laps?|km \d|kilomet\w+|miles?|splits?|climb\w*|descen\w+|\w*hills?|` +
		`flats?|intervals?|reps?|sprints?|surges?|efforts?|recover\w+|rests?|half|halves|first|second|third|` +
		`last|final|early|later?|start\w*|end(?:ed|ing)?|finish\w*|when|before|after|minutes?|hours?|` +
		`sections?|segments?|parts?|phases?|beg[aiu]n\w*|open(?:ed|ing)|clos(?:ed|ing)|then|next|once|until|` +
		`mid\w*|push\w*|attacks?|blocks?|stretch\w*|periods?|zones?)\b|\d:\d\d:\d\d|\d\s*min\b`)
})

// An intent is what some words of a question ask for.
type intent struct {
	stems   string // the beginnings of those words
	kinds   []claim.Kind
	says    claim.Predicate
	figures string // their names
	family  claim.Family
}

var (
	changes  = []claim.Kind{claim.Trend, claim.Comparison}
	extremes = []claim.Kind{claim.Extreme}
)

var intents = []intent{
	{stems: "fade fadi tire fatigu bonk blow blew die crack", kinds: changes, figures: output + " decoupling"},
	{stems: "drift decoupl aerobic efficien", kinds: []claim.Kind{claim.Trend}, figures: "heartrate decoupling"},
	{stems: "pacing paced negative positive", kinds: append(changes, claim.Steadiness), figures: output},
	{stems: "trend chang rise rising rose fall fell drop declin hold held develop progress respon", kinds: changes},
	{stems: "slow fast quick", figures: "speed"},
	{stems: "compar versus vs than differ", kinds: []claim.Kind{claim.Comparison}},
	{stems: "stead consisten even stable smooth vari erratic", kinds: []claim.Kind{claim.Steadiness}},
	{stems: "peak max highest top fastest best hardest strongest sprint", kinds: extremes, says: claim.Highest},
	{stems: "lowest minimum slowest worst weakest easiest", kinds: extremes, says: claim.Lowest},
	{stems: "averag avg mean typical", kinds: []claim.Kind{claim.Level}},
	{stems: "hard intens effort easy strong", kinds: []claim.Kind{claim.Level}, figures: output + " heartrate np"},
	{stems: "stop paus break", kinds: []claim.Kind{claim.Event}, says: claim.Stop},
	{stems: "spike surge burst attack", kinds: []claim.Kind{claim.Event}, says: claim.Spike},
	{stems: "dropout sensor strap glitch fault", kinds: []claim.Kind{claim.Event}, says: claim.Dropout},
	{stems: "heart cardi", figures: "heartrate"},
	{stems: "hot heat cold weather", figures: "temp"},
	{stems: "hill climb uphill", family: claim.Climb},
	{stems: "recover", kinds: []claim.Kind{claim.Trend}, family: claim.Rest},
	{stems: "interval", family: claim.Rep},
}

// Ask returns what a question is about. Words that it does not know are passed over.
func Ask(w *claim.Workout, question string) claim.Question {
	const mostPlaces = 8
	var q claim.Question
	var named, implied []string
	addPlace := func(place claim.Place) {
		same := func(p claim.Place) bool { return slices.Equal(p.Spans(), place.Spans()) }
		known := slices.ContainsFunc(q.Places, same)
		if len(place.Parts) > 0 && place.Family() != claim.All && !known && len(q.Places) < mostPlaces {
			q.Places = append(q.Places, place)
		}
	}
	for _, word := range split(w, question) {
		switch word.role {
		case figureName:
			named = append(named, word.name)
			continue
		case placeName:
			addPlace(word.place)
			continue
		}
		for _, in := range intents {
			starts := func(stem string) bool { return strings.HasPrefix(word.text, stem) }
			if slices.ContainsFunc(strings.Fields(in.stems), starts) {
				q.Kinds = append(q.Kinds, in.kinds...)
				implied = append(implied, strings.Fields(in.figures)...)
				addPlace(w.Every(in.family))
				if in.says != "" {
					q.Predicates = append(q.Predicates, in.says)
				}
			}
		}
	}
	// "Did I fade?" is about the output, but not "Did my cadence fade?".
	if len(named) == 0 || !slices.Contains(implied, output) {
		named = append(named, implied...)
	}
	for _, name := range named {
		if name == output {
			name = w.StreamName(w.Output())
		}
		if f, ok := w.Figure(name); ok && !slices.Contains(q.Figures, f) {
			q.Figures = append(q.Figures, f)
		}
	}
	return q
}
