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
}

// What makes a finding bear on a question.
const (
	figureWeight    = 3
	placeWeight     = 3
	kindWeight      = 2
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
		return asked.Family() != All && (asked.key() == c.Over.key() || asked.key() == c.Than.key())
	}
	if slices.ContainsFunc(q.Figures, sameFigure) {
		score += figureWeight
	}
	if slices.ContainsFunc(q.Places, samePlace) {
		score += placeWeight
	}
	if slices.Contains(q.Kinds, c.Kind) {
		score += kindWeight
	}
	if slices.Contains(q.Predicates, c.Says) {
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
	case family == Rep, family == Climb, !intervals && (family == All || family == Half):
		score += middling
	}
	return score
}

// Survey returns up to n findings of the server's own, those that bear most on a question first.
func (w *Workout) Survey(q Question, n int) []Finding {
	const (
		leastFindings   = 4
		farBehind       = 4   // in relevance; such a finding is about something else
		samenessPenalty = 0.6 // for each earlier finding of the same kind and figure
	)
	type scored struct {
		Finding
		score float64
	}
	var all []scored
	for _, c := range w.candidates(q) {
		f, err := w.Evaluate(c)
		if err == nil && (!f.Absent || slices.Contains(q.Predicates, c.Says)) {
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
	return sameParts && lists(a.Claim) && lists(b.Claim)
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
		named = append(named, place)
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
		claims = append(claims, Claim{Kind: Event, Says: Stop, Over: place})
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
	case len(place.Parts) == 1:
		claims = append(claims, Claim{Kind: Event, Says: Spike}, Claim{Kind: Event, Says: Dropout})
	case place.Family() != Quarter:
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
