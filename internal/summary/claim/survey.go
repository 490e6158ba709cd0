package claim

import (
	"cmp"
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
	switch k := c.Figure.Stream; {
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
	switch family := c.Over.Family(); {
	case family == Rep && c.Scope == Across:
		score += high
	case family == Rep, !intervals && (family == All || family == Half):
		score += middling
	case family == Climb && c.Figure.Stream == streams.Speed:
		score -= middling // it tells more of the gradients
	}
	return score
}

// Survey returns up to n findings of the server's own, those that bear most on a question first.
func (w *Workout) Survey(q Question, n int) []Finding {
	const (
		leastFindings   = 3
		farBehind       = 3   // in relevance; such a finding is about something else
		samenessPenalty = 0.6 // for each earlier finding of the same kind and figure
	)
	type scored struct {
		Finding
		score float64
	}
	var all []scored
	for _, c := range w.candidates(q) {
		f, err := w.Evaluate(c)
		if err == nil && (!f.Absent && !f.brief || slices.Contains(q.Predicates, c.Says)) {
			all = append(all, scored{f, w.Relevance(q, f)})
		}
	}
	var chosen []Finding
	for len(all) > 0 && len(chosen) < n {
		best := slices.MaxFunc(all, func(a, b scored) int { return cmp.Compare(a.score, b.score) })
		if len(chosen) >= leastFindings && best.score < w.Relevance(q, chosen[0])-farBehind {
			break
		}
		chosen = append(chosen, best.Finding)
		all = slices.DeleteFunc(all, func(s scored) bool {
			return best.Contains(s.Finding) || retells(best.Finding, s.Finding)
		})
		for i, s := range all {
			if s.Claim.Kind == best.Claim.Kind && s.Claim.Figure == best.Claim.Figure {
				all[i].score -= samenessPenalty
			}
		}
	}
	return chosen
}

// retells reports whether two findings list the same figures of the same parts.
func retells(a, b Finding) bool {
	lists := func(c Claim) bool { return c.Scope == Across && c.Kind != Extreme }
	sameParts := a.Claim.Figure == b.Claim.Figure && a.Claim.Over.key() == b.Claim.Over.key()
	byHalves := a.Claim.Figure == b.Claim.Figure && a.Claim.ofTheHalves() && b.Claim.ofTheHalves()
	return sameParts && lists(a.Claim) && lists(b.Claim) || byHalves
}

// ofTheHalves reports whether a claim's finding gives the figure of each half of the workout.
func (c Claim) ofTheHalves() bool {
	return c.Kind == Trend && c.Over.Family() == All ||
		c.Kind == Comparison && c.Over.Family() == Half && c.Than.Family() == Half
}

// candidates returns what is worth asking the data: every kind of claim, of the
// chosen streams, over the main parts and those that the question names.
func (w *Workout) candidates(q Question) []Claim {
	whole := w.Every(All)
	places := []Place{whole, w.Every(Rep), w.Every(Climb), w.Every(Quarter)}
	var named []Place
	for _, place := range q.Places {
		if place.IsMoment() {
			place = w.Around(place, eventSeconds)
		}
		named = append(named, w.inMotion(place))
	}
	places = append(places, named...)
	figures := slices.Clone(q.Figures)
	for _, k := range w.Keys {
		figures = append(figures, Mean(k))
	}
	var claims []Claim
	for _, name := range w.OtherFigures() {
		if f, _ := w.Figure(name); f.Def != figure.Duration {
			claims = append(claims, Claim{Kind: Level, Figure: f, Over: whole})
		}
	}
	for _, place := range append([]Place{whole}, named...) {
		if !place.moving {
			claims = append(claims, Claim{Kind: Event, Says: Stop, Over: place})
		}
	}
	for _, f := range figures {
		if f.Def == figure.Decoupling { // it is a change already, and a change of it tells nothing
			for _, place := range append([]Place{whole}, named...) {
				claims = append(claims, Claim{Kind: Level, Figure: f, Over: place})
			}
			continue
		}
		halves := w.parts[Half]
		if len(halves) > 0 {
			first, second := PlaceOf(halves[0]), PlaceOf(halves[1])
			claims = append(claims, Claim{Kind: Comparison, Figure: f, Over: second, Than: first})
		}
		for i := 1; i < len(named); i++ {
			claims = append(claims, Claim{Kind: Comparison, Figure: f, Over: named[i], Than: named[i-1]})
		}
		for _, place := range places {
			claims = append(claims, claimsOver(f, place)...)
		}
	}
	return claims
}

// claimsOver returns the claims of one figure in one place.
func claimsOver(f Figure, place Place) []Claim {
	claims := []Claim{
		{Kind: Trend, Scope: Across},
		{Kind: Steadiness, Scope: Across},
		{Kind: Level},
		{Kind: Extreme, Scope: Across, Says: Highest},
	}
	switch {
	case f.Def == figure.Decoupling && len(place.Parts) == 1: // it is a trend itself
		return []Claim{{Kind: Level, Figure: f, Over: place}}
	case len(place.Parts) == 1:
		claims = append(claims, Claim{Kind: Event, Says: Spike}, Claim{Kind: Event, Says: Dropout})
	case place.Family() != Quarter && f.ofAStream():
		claims = append(claims, Claim{Kind: Trend, Scope: Within})
	}
	// The lowest reading of power or speed is a standstill, which says nothing.
	if len(place.Parts) > 1 || f.Stream != streams.Power && f.Stream != streams.Speed {
		claims = append(claims, Claim{Kind: Extreme, Scope: Across, Says: Lowest})
	}
	for i := range claims {
		claims[i].Figure, claims[i].Over = f, place
	}
	return claims
}
