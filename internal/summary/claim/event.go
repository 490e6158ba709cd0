package claim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	eventSeconds = 30   // how far an event may be from the time that is claimed for it
	maxEvents    = 3    // that a sentence lists
	eventSize    = 0.4  // how far an event stands out, beside a change
	briefShare   = 0.01 // of the time; stops or faults that take less hardly matter
)

// An occurrence is one spike, change of level, sensor fault or stop.
type occurrence struct {
	span  streams.Span
	size  float64 // the larger are told first
	value float64 // the reading that it led to, or NaN
	text  string
}

var eventNouns = map[Predicate][2]string{
	Spike:   {"spike", "spikes"},
	Jump:    {"lasting rise", "lasting rises"},
	Drop:    {"lasting drop", "lasting drops"},
	Dropout: {"sensor fault", "sensor faults"},
	Stop:    {"stop", "stops"},
}

func (w *Workout) event(c Claim) (Finding, error) {
	if c.Says != Stop && (!c.Figure.ofAStream() || !w.Set.Has(c.Figure.Stream)) || !w.Set.Has(streams.Time) {
		return Finding{}, ErrNoFigure
	}
	over := c.Over
	if over.IsMoment() {
		over = w.Around(over, eventSeconds)
	}
	found := slices.DeleteFunc(w.occurrences(c), func(o occurrence) bool {
		if c.Says == Stop { // one that only starts where a lap ends is not in it
			return !over.shares(o.span, 2)
		}
		return !over.touches(o.span)
	})
	nouns := eventNouns[c.Says]
	subject := "there was"
	if len(found) > 1 {
		subject = "there were"
	}
	if c.Says != Stop {
		subject = w.streamLabel(c.Figure.Stream) + " had"
	}
	if len(found) == 0 {
		// The detectors would rather miss an event than invent one, so this refutes nothing.
		text := sentence("%s no %s that stands out in %s", subject, nouns[0], w.where(over))
		return Finding{Text: text, Truth: Unclear, Absent: true}, nil
	}
	f := Finding{Truth: w.eventTruth(c, found), outcome: c.Says, size: eventSize}
	slices.SortStableFunc(found, func(a, b occurrence) int { return cmp.Compare(b.size, a.size) })
	var texts []string
	for _, o := range found[:min(len(found), maxEvents)] {
		texts = append(texts, o.text)
		f.shown = append(f.shown, o.span)
	}
	var total, largest string
	seconds := w.timeTaken(c.Says, found, over)
	if seconds > 0 {
		f.brief = seconds < briefShare*w.seconds(over.extent())
		if len(found) > 1 {
			total = ", " + units.Duration(seconds) + " in all"
		}
	}
	if len(found) > maxEvents {
		largest = ", the largest"
	}
	f.Text = sentence("%s %s in %s%s: %s", subject, format.Plural(len(found), nouns[0], nouns[1]), w.where(over),
		total+largest, strings.Join(texts, "; "))
	return f, nil
}

// timeTaken returns the seconds of the stops or of the sensor faults in a place. Other events take none.
func (w *Workout) timeTaken(says Predicate, found []occurrence, over Place) (seconds float64) {
	switch says {
	case Stop:
		return w.subject(over).Get(figure.Stopped).V
	case Dropout:
		for _, fault := range found {
			seconds += fault.size
		}
	}
	return seconds
}

// eventTruth returns whether one of the events has the time and the value that are claimed.
func (w *Workout) eventTruth(c Claim, found []occurrence) Truth {
	best := Refuted
	for _, o := range found {
		truth := Holds
		switch {
		case len(c.At.Parts) > 0 && !w.Around(c.At, eventSeconds).touches(o.span):
			continue
		case c.Value.Digits != "" && math.IsNaN(o.value):
			truth = Unclear
		case c.Value.Digits != "":
			truth = w.valueTruth(c.Figure, c.Value, figure.Value{V: o.value, Sampled: o.value})
		}
		best = min(best, truth)
	}
	return best
}

// occurrences returns all the events of the sort that a claim names.
func (w *Workout) occurrences(c Claim) []occurrence {
	var all []occurrence
	at := func(i int) string { return format.When(w.Set, i, w.Style) }
	lasting := func(span streams.Span, seconds float64) {
		text := units.Duration(seconds) + " long from " + at(span.First)
		all = append(all, occurrence{span, seconds, math.NaN(), text})
	}
	of := Mean(c.Figure.Stream)
	switch c.Says {
	case Stop:
		for _, pause := range w.pauses {
			lasting(pause.Span, pause.Seconds)
		}
	case Dropout:
		for _, fault := range w.describe(of.Stream).Faults {
			span := streams.Span{First: max(0, fault.Span.First-1), Last: fault.Span.Last}
			lasting(span, w.seconds(span))
		}
	case Spike:
		for _, spike := range w.describe(of.Stream).Spikes {
			value := w.Set.At(of.Stream, spike.Peak)
			text := w.text(of, value) + " at " + at(spike.Peak)
			if spike.Verdict == features.Glitch {
				text += ", probably a glitch"
			}
			all = append(all, occurrence{spike.Span, value, value, text})
		}
	default:
		for _, step := range w.describe(of.Stream).Steps {
			if (step.After > step.Before) == (c.Says == Jump) {
				text := fmt.Sprintf("%s to %s near %s", w.number(of, step.Before), w.text(of, step.After), at(step.At))
				span := streams.Span{First: step.At, Last: step.At}
				all = append(all, occurrence{span, math.Abs(step.After - step.Before), step.After, text})
			}
		}
	}
	return all
}
