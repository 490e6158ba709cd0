package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/units"
)

// partWord finds signs that a text is about a part of the workout, even one without a name.
var partWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:laps?|km \d|kilomet\w+|miles?|splits?|climb\w*|descen\w+|\w*hills?|` +
		`flats?|intervals?|reps?|sprints?|surges?|efforts?|recover\w+|rests?|half|halves|first|second|third|` +
		`last|final|early|later?|start\w*|end(?:ed|ing)?|finish\w*|when|before|after|minutes?|hours?|` +
		`sections?|segments?|parts?|phases?|beg[aiu]n\w*|open(?:ed|ing)|clos(?:ed|ing)|then|next|once|until|` +
		`mid\w*|push\w*|attacks?|blocks?|stretch\w*|periods?|zones?)\b|\d:\d\d:\d\d|\d\s*min\b`)
})

// beyondClaims finds what a question asks of zones, load and best efforts, which no claim gives.
var beyondClaims = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:zones?|z[1-7]|tss|trimp|load|ftp|threshold|intensity factor|p[br]s?|` +
		`records?|personal best|best efforts)\b|\b(?:best|fastest|peak) \d`)
})

// An intent is what some words of a question ask for.
type intent struct {
	stems   string // the beginnings of those words; one that ends in a dot is a whole word
	kinds   []claim.Kind
	says    claim.Predicate
	figures string // their names
	family  claim.Family
}

var (
	changes  = []claim.Kind{claim.Trend, claim.Comparison}
	levels   = []claim.Kind{claim.Level}
	extremes = []claim.Kind{claim.Extreme}
	lengths  = strings.Fields("km kms kilometre kilometer mile") // after a number they name no splits
)

var intents = []intent{
	{stems: "fade fadi tire fatigu bonk blow blew die. died crack", kinds: changes, figures: output + " decoupling"},
	{stems: "drift decoupl aerobic efficien", kinds: []claim.Kind{claim.Trend}, figures: "heartrate decoupling"},
	{stems: "pacing paced negative positive", kinds: append(changes, claim.Steadiness), figures: output},
	{stems: "trend chang rise rising rose fall fell drop declin hold held develop progress respon", kinds: changes},
	{stems: "slow fast quick", figures: "speed"},
	{stems: "compar versus vs than. difference", kinds: []claim.Kind{claim.Comparison}},
	{stems: "stead consisten even. evenly stable smooth vari erratic", kinds: []claim.Kind{claim.Steadiness}},
	{stems: "peak max highest top fastest best hardest strongest sprint", kinds: extremes, says: claim.Highest},
	{stems: "lowest minimum slowest worst weakest easiest", kinds: extremes, says: claim.Lowest},
	{stems: "averag avg mean typical", kinds: levels},
	{stems: "hard intens effort easy strong", kinds: levels, figures: output + " heartrate np"},
	{stems: "stop paus break rest. rested", kinds: []claim.Kind{claim.Event}, says: claim.Stop},
	{stems: "spike surge burst attack", kinds: []claim.Kind{claim.Event}, says: claim.Spike},
	{stems: "dropout sensor strap glitch fault broke", kinds: []claim.Kind{claim.Event}, says: claim.Dropout},
	{stems: "heart cardi", figures: "heartrate"},
	{stems: "hot. heat cold weather", figures: "temp"},
	{stems: "hill climb uphill", family: claim.Climb},
	{stems: "gain ascen", kinds: levels, figures: "gain"},
	{stems: "far. distance", kinds: levels, figures: "distance"},
	{stems: "fast. hot. cold.", kinds: levels},
	{stems: "out. start begin slow. slowed slower worse. better improv", kinds: changes},
	{stems: "walk", kinds: changes, figures: "speed cadence"},
	{stems: "recover", kinds: []claim.Kind{claim.Trend}, figures: "heartrate", family: claim.Rest},
	{stems: "interval rep. reps.", family: claim.Rep},
	{stems: "lap. laps.", family: claim.Lap},
	{stems: "km. kms. kilomet", family: claim.Kilometre},
	{stems: "mile. miles.", family: claim.Mile},
}

// matches reports whether a word, or one in a phrase, shows the intent.
func (in intent) matches(phrase string) bool {
	for word := range strings.FieldsSeq(phrase) {
		starts := func(stem string) bool { return strings.HasPrefix(word+".", stem) }
		if slices.ContainsFunc(strings.Fields(in.stems), starts) {
			return true
		}
	}
	return false
}

// mostNamed bounds the places that are taken from a question, and the things that it asks for in vain.
const mostNamed = 8

// An inquiry is a question while it is read.
type inquiry struct {
	claim.Question
	w              *claim.Workout
	named, implied []string // figures
}

// Ask returns what a question is about. Words that it does not know are passed over.
func Ask(w *claim.Workout, question string) claim.Question {
	q := inquiry{w: w}
	q.Beyond = beyondClaims().MatchString(question)
	var before word
	for _, word := range split(w, question) {
		q.read(word, before)
		before = word
	}
	// "Did I fade?" is about the output, but not "Did my cadence fade?".
	if len(q.named) == 0 || !slices.Contains(q.implied, output) {
		q.named = append(q.named, q.implied...)
	}
	for _, name := range q.named {
		if name == output {
			name = w.StreamName(w.Output())
		}
		if f, ok := w.Figure(name); ok && !slices.Contains(q.Figures, f) {
			q.Figures = append(q.Figures, f)
		}
	}
	return q.Question
}

// read takes in one word of the question.
func (q *inquiry) read(word, before word) {
	_, placeLength := q.w.LocateStart(word.text)
	switch {
	case word.role == figureName && q.w.Records(word.name):
		q.named = append(q.named, word.name)
	case word.role == figureName:
		q.lack(word.text)
	case before.text == "between" && word.place.Family() == claim.Rep && len(word.place.Parts) > 1:
		q.addPlace(q.w.Every(claim.Rest))
	case before.text == "much" && word.text == "climbing":
		q.addIntents("gain")
	case word.role == placeName:
		q.addPlace(word.place)
	case before.role == number && slices.Contains(lengths, word.text):
	case strings.HasSuffix(word.text, "splits") && q.w.Style.System == units.Imperial:
		q.addPlace(q.w.Every(claim.Mile))
	case strings.HasSuffix(word.text, "splits"):
		q.addPlace(q.w.Every(claim.Kilometre))
	default:
		q.addIntents(word.text)
		if placeLength > 0 {
			q.lack(word.text)
		}
	}
}

func (q *inquiry) addIntents(phrase string) {
	for _, in := range intents {
		if !in.matches(phrase) {
			continue
		}
		q.Kinds = append(q.Kinds, in.kinds...)
		q.implied = append(q.implied, strings.Fields(in.figures)...)
		q.addPlace(q.w.Every(in.family))
		if in.says != "" {
			q.Predicates = append(q.Predicates, in.says)
		}
	}
}

func (q *inquiry) addPlace(place claim.Place) {
	same := func(p claim.Place) bool { return slices.Equal(p.Spans(), place.Spans()) }
	known := slices.ContainsFunc(q.Places, same)
	if len(place.Parts) > 0 && place.Family() != claim.All && !known && len(q.Places) < mostNamed {
		q.Places = append(q.Places, place)
	}
}

func (q *inquiry) lack(words string) {
	if !slices.Contains(q.Lacking, words) && len(q.Lacking) < mostNamed {
		q.Lacking = append(q.Lacking, words)
	}
}
