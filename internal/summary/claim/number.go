package claim

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Number is a value as somebody wrote it. The zero Number is none.
type Number struct {
	Digits string // "4:30", "1,240"
	Unit   string // in lower case and without spaces; may be empty
	Rough  bool   // it came after "about"
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(about |around |approximately |roughly |nearly |almost |~ ?|≈ ?)?` +
		`(-?(?:\d{1,3}(?:,\d{3})+\b|\d+(?::\d\d)*)(?:\.\d+)?)` +
		`(?: ?(%|° ?[cf]\b|(?:(?:min ?)?(?:/ ?|per )(?:km|mile|mi|100 ?m|100 ?yd|500 ?m)|km/h|kph|mph|m/s|m/h|ft/h|` +
		`bpm|rpm(?: per leg)?|spm|steps/min|strokes/min|watts?|w|kj|km|mi|m|ft)\b))?`)
})

// NumberStart reads the number with which a text in lower case starts, and
// returns the length of its words, or 0.
func NumberStart(text string) (Number, int) {
	match := numberPattern().FindStringSubmatch(text)
	if match == nil {
		return Number{}, 0
	}
	unit := strings.NewReplacer(" per leg", "", "per ", "/", " ", "").Replace(match[3])
	return Number{Digits: match[2], Unit: unit, Rough: match[1] != ""}, len(match[0])
}

// How far, as a share of itself, a written number may be from the figure.
// Within a slack it holds, and within a miss it is not plainly false.
const (
	meanSlack  = 0.005 // of a mean: a device and the samples differ by this much
	roughSlack = 0.025 // after "about"
	nearMiss   = 0.02
	roughMiss  = 0.1 // after "about"
)

// A sense is one way to understand a number, in stored units.
type sense struct {
	value float64
	step  float64 // of its last digit
	round bool    // it may be rounded to tens
}

// digits returns the number as it is written, with a pace or a time in seconds.
func (n Number) digits() (sense, bool) {
	text := strings.ReplaceAll(n.Digits, ",", "")
	value, err := strconv.ParseFloat(text, 64)
	round := math.Mod(value, 10) == 0
	if strings.Contains(text, ":") {
		value, err = units.ParseTime(text)
		round = false
	}
	_, decimals, _ := strings.Cut(text, ".")
	return sense{value: value, step: math.Pow10(-len(decimals)), round: round}, err == nil
}

// senses returns what a number can mean as a value of a figure, the likeliest first.
func (w *Workout) senses(f Figure, n Number) []sense {
	written, ok := n.digits()
	q := w.quantity(f)
	unit := n.Unit
	if f.Def.PerHour {
		unit = strings.TrimSuffix(unit, "/h")
	}
	perDistance := strings.HasPrefix(strings.TrimPrefix(unit, "min"), "/")
	if !ok || perDistance && !strings.Contains(n.Digits, ":") { // 4.30 /km may be 4:30 or 4:18
		return nil
	}
	if q == units.Plain && unit == "" {
		return []sense{written}
	}
	stored, err := w.Style.Parse(q, n.Digits+unit)
	if err != nil {
		return nil
	}
	values := []float64{stored}
	switch {
	case q == units.Cadence: // per leg or in steps, whatever it is called
		values = append(values, written.value, w.Style.Store(q, written.value))
	case unit == "" && !strings.Contains(n.Digits, ":"): // the samples are sent in stored units
		values = append(values, written.value)
	}
	var all []sense
	for _, v := range values {
		scale := 1.0
		if written.value != 0 && q != units.Temperature {
			scale = math.Abs(v / written.value)
		}
		all = append(all, sense{value: v, step: written.step * scale, round: written.round})
	}
	return all
}

// against returns how a sense stands to a figure, of which it may miss a share and still hold.
func (s sense) against(actual, slack float64, rough bool) Truth {
	const halfStep = 0.51 // with room for a figure that was rounded before
	miss := nearMiss
	if rough {
		slack, miss = roughSlack, roughMiss
	}
	off, size := math.Abs(s.value-actual), math.Abs(s.value)
	switch {
	case off <= max(halfStep*s.step, slack*size):
		return Holds
	case off <= max(s.step, miss*size), s.round && off <= min(5*s.step, roughMiss*size):
		return Unclear
	}
	return Refuted
}

// valueTruth returns how a number stands to a value. It holds if it is the
// source's figure or that of the samples, rounded.
func (w *Workout) valueTruth(f Figure, n Number, v figure.Value) Truth {
	if n.Digits == "" {
		return Holds
	}
	senses := w.senses(f, n)
	if len(senses) == 0 {
		return Unclear
	}
	slack := meanSlack
	if f.Def.OfSamples {
		slack = 0
	}
	best := Refuted
	for _, s := range senses {
		best = min(best, s.against(v.V, slack, n.Rough), s.against(v.Sampled, slack, n.Rough))
		if clean, ok := v.Warning(figure.Faulty); ok {
			best = min(best, max(Unclear, s.against(clean, slack, n.Rough)))
		}
	}
	return best
}

// changeTruth returns how a number stands to the change from one value to
// another, as a percentage of either or as their difference.
func (w *Workout) changeTruth(f Figure, n Number, from, to float64) Truth {
	if n.Digits == "" {
		return Holds
	}
	written, ok := n.digits()
	q := w.quantity(f)
	difference := math.Abs(to - from)
	var sizes []float64
	switch {
	case n.Unit == "%" && w.proportional(f):
		sizes = []float64{100 * difference / from}
		if q == units.Pace { // of the speed or of the time
			sizes = append(sizes, 100*difference/to)
		}
	case n.Unit == strings.ToLower(w.Unit(f)) && q != units.Pace:
		sizes = []float64{math.Abs(w.Style.Convert(q, to) - w.Style.Convert(q, from))}
	}
	if !ok || len(sizes) == 0 {
		return Unclear
	}
	written.value = math.Abs(written.value)
	best := Refuted
	for _, size := range sizes {
		best = min(best, written.against(size, 0, n.Rough))
		const otherBase = 0.25 // a change may be reckoned from either end, or from rounded figures
		if math.Abs(written.value-size) <= max(2*written.step, otherBase*size) {
			best = min(best, Unclear)
		}
	}
	return best
}
