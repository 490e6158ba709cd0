package claim

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Question is what a prompt asks about, as far as its words are known.
type Question struct {
	Figures    []Figure
	Kinds      []Kind
	Predicates []Predicate
	Places     []Place

	// Lacking holds the question's words for streams and parts that the workout does not have.
	Lacking []string
	// Beyond is set if it asks for what no claim can give: zones, load or a best effort.
	Beyond bool
}

// Open reports whether the question points at nothing in particular.
func (q Question) Open() bool { return len(q.Figures)+len(q.Kinds)+len(q.Places) == 0 }

// asksOfTheWhole reports whether the question wants one figure of a kind for the
// whole workout, as "my highest power" does, or plain "my cadence".
func (q Question) asksOfTheWhole(kind Kind) bool {
	switch {
	case len(q.Places) > 0 || slices.Contains(q.Kinds, Comparison):
		return false
	case len(q.Kinds) == 0:
		return kind == Level
	}
	return (kind == Level || kind == Extreme) && slices.Contains(q.Kinds, kind)
}

// What makes a finding bear on a question.
const (
	figureWeight    = 3
	placeWeight     = 3
	kindWeight      = 2
	wholeWeight     = 2
	predicateWeight = 1
)

// Relevance scores a finding for a question. What the question names counts
// most; among equals, what stands out and what tells most about effort.
func (w *Workout) Relevance(q Question, f Finding) float64 {
	c := f.Claim
	score := f.size + w.interest(c)
	sameFigure := func(asked Figure) bool {
		return asked == c.Figure || asked.ofAStream() && c.Figure.ofAStream() && asked.Stream == c.Figure.Stream
	}
	samePlace := func(asked Place) bool {
		if asked.IsMoment() {
			asked = w.Around(asked, eventSeconds)
		}
		if c.Over.moving {
			asked = w.inMotion(asked)
		}
		return asked.Family() != All && (asked.key() == c.Over.key() || asked.key() == c.Than.key())
	}
	figureAsked := slices.ContainsFunc(q.Figures, sameFigure)
	if figureAsked {
		score += figureWeight
	}
	if slices.ContainsFunc(q.Places, samePlace) {
		score += placeWeight
	}
	if c.Over.Family() == All && q.asksOfTheWhole(c.Kind) && (figureAsked || len(q.Figures) == 0 && !q.Open()) {
		score += wholeWeight
	}
	predicateAsked := slices.Contains(q.Predicates, c.Says)
	// A question about stops is none about spikes, though both are events.
	if slices.Contains(q.Kinds, c.Kind) && (c.Kind != Event || predicateAsked) {
		score += kindWeight
	}
	if predicateAsked {
		score += predicateWeight
	}
	return score
}

// interest rates a claim, from 0 to 2, for an athlete who asks nothing in particular.
func (w *Workout) interest(c Claim) (score float64) {
	const high, middling = 1, 0.5
	k := c.Figure.Stream
	switch {
	case c.Figure.Def == figure.Decoupling, k == w.Output():
		score = high
	case k == streams.HeartRate:
		score = (high + middling) / 2
	case k == streams.Power, c.Figure.Def == nil, c.Figure.Def == figure.NP, c.Figure.Def == figure.GAP:
		score = middling
	case k == streams.Altitude, k == streams.Grade, k == streams.Temperature:
		score = -middling // the course, not the athlete
	}
	// In a session of intervals the whole mixes work and rest, so the reps say more.
	intervals := len(w.parts[Rep]) > 1
	family := c.Over.Family()
	switch {
	case family == Rep && c.Scope == Across:
		score += high
	case family == Rep, !intervals && (family == All || family == Half):
		score += middling
	case family == Climb && c.Figure.Stream == streams.Speed:
		score -= middling // it tells more of the gradients
	}
	return score
}
