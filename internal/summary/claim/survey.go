package claim

import (
	"cmp"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
)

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
		f, _ := w.Figure(name)
		if f.Def != figure.Duration {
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
