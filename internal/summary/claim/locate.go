package claim

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

var (
	ordinals  = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
	cardinals = strings.Fields("one two three four five six seven eight nine ten eleven twelve")
)

// familyWords holds what people call a part, in the singular.
var familyWords = map[string]Family{
	"rep": Rep, "interval": Rep, "repeat": Rep, "repetition": Rep, "bout": Rep,
	"rest": Rest, "recovery": Rest, "climb": Climb, "ascent": Climb, "pause": Pause,
	"lap": Lap, "split": Split, "km": Kilometre, "kilometre": Kilometre, "kilometer": Kilometre, "mile": Mile,
	"half": Half, "quarter": Quarter,
}

// Pieces of the patterns of places.
var (
	oneWord = `(?:(?:work|hard) )?(rep|interval|repeat|repetition|bout|rest|recovery|climb|ascent|pause|lap|split|km|` +
		`kilometre|kilometer|mile|half|quarter)(?: period)?`
	manyWord = `(?:(?:work|hard) )?(reps|intervals|repeats|repetitions|bouts|rests|rest periods|recoveries|climbs|` +
		`ascents|pauses|laps|splits|kilometres|kilometers|miles|halves|quarters)`
	anyWord  = `(?:` + manyWord + `|` + oneWord + `)`
	ordinal  = `(` + strings.Join(ordinals, "|") + `|\d+(?:st|nd|rd|th)|opening|last|final|closing)`
	cardinal = `(` + strings.Join(cardinals, "|") + `|\d+)`
	through  = ` ?(?:-|–|—|to|through) ?`
	clock    = `(\d+:\d\d(?::\d\d)?)`
	length   = `(\d+(?:\.\d+)?) ?(km|mi|m|min)`
)

// A placeForm is one way to name a place, and how to find it from the groups of its pattern.
type placeForm struct {
	pattern *regexp.Regexp
	find    func(w *Workout, groups []string) (Place, bool)
}

var placeForms = sync.OnceValue(func() []placeForm {
	form := func(pattern string, find func(*Workout, []string) (Place, bool)) placeForm {
		return placeForm{regexp.MustCompile(`^(?:the |your )?(?:` + pattern + `)\b`), find}
	}
	const outing = `(?:ride|run|swim|walk|hike|workout|session|activity|range)`
	return []placeForm{
		form(`between `+clock+` and `+clock, (*Workout).betweenTimes),
		form(clock+through+clock, (*Workout).betweenTimes),
		form(length+through+length, (*Workout).betweenLengths),
		form(`(km|mi) (\d+\.\d+)`+through+`(km|mi) (\d+\.\d+)`, (*Workout).betweenMarks),
		form(`(\d+:\d\d:\d\d)`, (*Workout).atTime),
		form(`(first|opening|last|final|closing) (?:`+cardinal+` )?(minutes?|min|hours?)`, (*Workout).endMinutes),
		form(`(first|opening|last|final|closing) `+cardinal+` (?:`+manyWord+`|(km))`, (*Workout).endParts),
		form(`first `+oneWord+` to the last`, (*Workout).allParts),
		form(ordinal+` `+oneWord, (*Workout).nthPart),
		form(anyWord+` ?#?(\d+)`+through+`(?:[a-z]+ )?(\d+)`, (*Workout).runOfParts),
		form(`(?:`+manyWord+`) (\d+(?:(?:, ?|,? and )\d+)*)`, (*Workout).listOfParts),
		form(oneWord+` ?#?(\d+(?:, ?[a-z]+ \d+)+$|\d+(?:\.\d+)?)`, (*Workout).listOfParts),
		form(`(?:each|every) (?:of the (?:`+cardinal+` )?)?`+anyWord, (*Workout).eachPart),
		form(`(?:all |both )?(?:of )?(?:the )?(?:`+cardinal+` )?`+manyWord, (*Workout).allParts),
		form(`warm[- ]?up`, only(WarmUp)),
		form(`(?:cool|warm)[- ]?down`, only(CoolDown)),
		form(`(?:whole |entire )?`+outing+`|overall|all$|whole$`, only(All)),
	}
})

// restOfAValue matches after what only looks like a place: "in rep 1 to 3:42/km", "in rep 1 to 5 W".
var restOfAValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[:.]\d| ?(?:%|/|(?:w|watts|bpm|rpm|spm)\b))`)
})

// Locate returns the place that text names, such as "rep 2", "the last three
// intervals", "laps 7, 9 and 11" or "0:10:00-0:20:00".
func (w *Workout) Locate(text string) (Place, bool) {
	text = strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(text, "_", " "))), " ")
	text = strings.TrimPrefix(text, "from ")
	place, size := w.LocateStart(text)
	return place, size == len(text) && len(place.Parts) > 0
}

// LocateStart reads the place with which a text in lower case starts, and
// returns the length of its words. The length is 0 if the text starts with
// none, and the place is empty if the workout has no such place.
func (w *Workout) LocateStart(text string) (Place, int) {
	for _, form := range placeForms() {
		match := form.pattern.FindStringSubmatch(text)
		if match == nil || restOfAValue().MatchString(text[len(match[0]):]) {
			continue
		}
		groups := slices.DeleteFunc(slices.Clone(match[1:]), func(group string) bool { return group == "" })
		place, ok := form.find(w, groups)
		if !ok {
			place = Place{}
		}
		return place, len(match[0])
	}
	return Place{}, 0
}

func only(family Family) func(*Workout, []string) (Place, bool) {
	return func(w *Workout, _ []string) (Place, bool) { return w.Every(family), true }
}

// familyOf returns the family that a word names, in the singular or the plural.
func familyOf(word string) Family {
	word = strings.NewReplacer(" periods", "", "ies", "y", "lves", "lf").Replace(word)
	return familyWords[strings.TrimSuffix(word, "s")]
}

// count reads a whole number in digits or as a word, or returns 0.
func count(word string) int {
	n, _ := strconv.Atoi(strings.TrimRight(word, "stndrh")) // "3rd"; a word gives 0
	return cmp.Or(n, slices.Index(cardinals, word)+1, slices.Index(ordinals, word)+1)
}

func fromTheEnd(word string) bool { return word == "last" || word == "final" || word == "closing" }

// numbered returns the parts of a family that have the given numbers, if all of them exist.
func (w *Workout) numbered(family Family, numbers []int) (Place, bool) {
	var place Place
	for _, part := range w.parts[family] {
		if slices.Contains(numbers, part.Number) {
			place.Parts = append(place.Parts, part)
		}
	}
	return place, len(place.Parts) == len(numbers)
}

func (w *Workout) nthPart(groups []string) (Place, bool) {
	if fromTheEnd(groups[0]) {
		return w.endParts([]string{groups[0], "1", groups[1]})
	}
	return w.numbered(familyOf(groups[1]), []int{max(count(groups[0]), 1)})
}

func (w *Workout) endParts(groups []string) (Place, bool) {
	n := count(groups[1])
	family := familyOf(groups[2])
	if family == Kilometre || family == Mile {
		unit := map[Family]float64{Kilometre: units.Kilometre, Mile: units.Mile}[family]
		return w.end(streams.Distance, float64(n)*unit, fromTheEnd(groups[0]))
	}
	parts := w.parts[family]
	if n < 1 || n > len(parts) {
		return Place{}, false
	}
	if fromTheEnd(groups[0]) {
		return PlaceOf(parts[len(parts)-n:]...), true
	}
	return PlaceOf(parts[:n]...), true
}

func (w *Workout) runOfParts(groups []string) (Place, bool) {
	family := familyOf(groups[0])
	first, last := count(groups[1]), count(groups[2])
	if last < first || last-first >= len(w.parts[family]) {
		return Place{}, false
	}
	var numbers []int
	for n := range last - first + 1 {
		numbers = append(numbers, first+n)
	}
	return w.numbered(family, numbers)
}

func (w *Workout) listOfParts(groups []string) (Place, bool) {
	family := familyOf(groups[0])
	var numbers []int
	for word := range strings.FieldsSeq(strings.ReplaceAll(groups[1], ",", " ")) {
		if word != "and" && familyOf(word) != family {
			numbers = append(numbers, count(word))
		}
	}
	return w.numbered(family, numbers)
}

// allParts finds "the reps". A count, as in "the five reps", must be right.
func (w *Workout) allParts(groups []string) (Place, bool) {
	place := w.Every(familyOf(groups[len(groups)-1]))
	return place, len(groups) == 1 || count(groups[0]) == len(place.Parts)
}

func (w *Workout) eachPart(groups []string) (Place, bool) {
	place, ok := w.allParts(groups)
	place.Each = true
	return place, ok
}

func (w *Workout) betweenTimes(groups []string) (Place, bool) { return w.between(groups[0], groups[1]) }

func (w *Workout) betweenLengths(groups []string) (Place, bool) {
	return w.between(groups[0]+groups[1], groups[2]+groups[3])
}

func (w *Workout) betweenMarks(groups []string) (Place, bool) {
	return w.between(groups[1]+groups[0], groups[3]+groups[2])
}

// between finds a span, which must lie in the range but for rounding.
func (w *Workout) between(from, to string) (Place, bool) {
	span, err := laps.Range(w.Recording, from, to)
	if err != nil {
		return Place{}, false
	}
	inside := span.Intersect(w.Span)
	return PlaceOf(w.snapped(inside)), inside.Len() > 1 && span.Len()-inside.Len() <= snapSamples
}

func (w *Workout) atTime(groups []string) (Place, bool) {
	i, err := laps.Locate(w.Recording, groups[0])
	span := streams.Span{First: i - 1, Last: i + 1}.Intersect(w.Span)
	return PlaceOf(Part{Family: moment, Span: span}), err == nil && span.Len() > 1
}

func (w *Workout) endMinutes(groups []string) (Place, bool) {
	seconds := 60.0
	if strings.HasPrefix(groups[len(groups)-1], "hour") {
		seconds = 3600
	}
	if len(groups) == 3 {
		seconds *= float64(count(groups[1]))
	}
	return w.end(streams.Time, seconds, fromTheEnd(groups[0]))
}

// end finds the span of some length along an axis at the start or at the end of the range.
func (w *Workout) end(axis streams.Key, size float64, last bool) (Place, bool) {
	span := w.Span
	from, to := w.Set.At(axis, span.First), w.Set.At(axis, span.Last)
	if !(size > 0 && size <= to-from) {
		return Place{}, false
	}
	if last {
		span.First = w.Set.Search(axis, to-size)
	} else {
		span.Last = w.Set.Search(axis, from+size)
	}
	span = span.Intersect(w.Span)
	return PlaceOf(w.snapped(span)), span.Len() > 1
}
