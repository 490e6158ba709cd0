package prose

import (
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/streams"
)

// This file says what each sort of clause asserts. Nil means that it is not understood.

// localSeconds is how far to either side a peak "at 0:31:00" may be merely a local one.
const localSeconds = 30

func (c *clause) assertions(previous, next *clause) []assertion {
	role := c.predicate.role
	timed := len(c.moment.Parts) > 0
	extreme := role == peak || role == superlative || role == reached
	// "From 0:10:00 to 0:20:00" and "from rep 2 to rep 5" are one place, unlike "from rep 2".
	spanned := c.beforePlace().role == from && strings.Contains(c.words[c.placeAt].text, " to ")
	switch {
	case c.figure.Def == nil, timed && !extreme, has(c.words, came) && !extreme:
		return nil
	case has(c.words, constancy) && role != steadiness && c.statistic == unknown:
		return nil
	case role == direction && c.value.role == number && has(c.words, from) && !spanned:
		return c.fromTo(next)
	case role == unknown && previous != nil && c.words[0].role == to:
		return c.arrival(previous)
	case has(c.words, from) && !spanned:
		return nil
	case role == comparative:
		return c.comparison()
	case has(c.words, than, thanBefore):
		return nil
	case role == direction:
		return c.trend()
	case has(c.words, to, by):
		return nil
	case role == superlative && c.placeAt >= 0 && c.beforePlace().role != preposition:
		return c.ranking()
	case len(c.places) > 1:
		return nil
	case extreme:
		return c.extreme()
	case role == steadiness:
		return c.steadiness()
	}
	return c.level()
}

// level reads "Lap 3 averaged 451 W". Without "averaged" a moment may be meant.
func (c *clause) level() []assertion {
	if c.value.role != number {
		return nil
	}
	senses := []claim.Claim{c.claim(claim.Level, claim.Across)}
	if c.place().Each || c.saysAll() {
		senses = append(senses, c.claim(claim.Level, claim.Within))
	}
	return c.asserts(c.statistic == unknown && c.figure.Def == figure.Avg, senses...)
}

// saysAll reports whether the place is "all the reps" or "both halves", which may mean each of them.
func (c *clause) saysAll() bool {
	if c.placeAt < 0 {
		return false
	}
	first, _, _ := strings.Cut(c.words[c.placeAt].text, " ")
	return first == "all" || first == "both"
}

// extreme reads "Heart rate peaked at 199 bpm in rep 2", and "The highest heart rate came in rep 2".
func (c *clause) extreme() []assertion {
	valued := c.value.role == number
	timed := len(c.moment.Parts) > 0
	if c.statistic != unknown || c.place().Each || !valued && !timed && c.placeAt < 0 {
		return nil
	}
	local := c.claim(claim.Extreme, claim.Within)
	local.At = c.moment
	global := local
	global.Over = c.w.Every(claim.All)
	if !timed {
		global.At = c.place()
	}
	if c.predicate.role == reached && !valued {
		return nil
	}
	senses := []claim.Claim{local}
	// "The highest power, 950 W, came in rep 2" is also about the whole.
	ofWhole := c.predicate.role == superlative && c.trails() || has(c.words, came) || c.ofWhole
	switch {
	case !valued && !timed:
		senses = []claim.Claim{global}
	case ofWhole && len(c.places) > 0:
		senses = append(senses, global)
	}
	if valued && len(c.place().Parts) > 1 && c.predicate.role == superlative { // the best of their means
		senses = append(senses, c.claim(claim.Extreme, claim.Across))
	}
	if timed {
		nearby := local
		nearby.Over = c.w.Around(c.moment, localSeconds)
		senses = append(senses, nearby)
	}
	return c.asserts(c.predicate.role == reached || !valued, senses...)
}

// ranking reads "Rep 2 was the fastest". "The highest heart rate" may be the mean or the peak.
func (c *clause) ranking() []assertion {
	winner := c.place()
	sets := c.w.Peers(winner)
	switch {
	case len(winner.Parts) > 1 || len(c.places) > 2 || len(c.moment.Parts) > 0:
		return nil
	case len(c.places) == 2:
		sets = c.places[1:]
	case winner.Family() != claim.Lap:
		sets = slices.DeleteFunc(sets, func(set claim.Place) bool { return set.Family() != winner.Family() })
	}
	var senses []claim.Claim
	for _, set := range sets {
		sense := c.claim(claim.Extreme, claim.Across)
		sense.Over, sense.At = set, winner
		senses = append(senses, sense)
		if c.statistic == unknown && c.predicate.name == "" && c.figure.Def == figure.Avg {
			sense.Scope = claim.Within
			senses = append(senses, sense)
		}
		// A runner's "strongest" may be by pace or by power.
		if c.predicate.name == output && c.value.role != number && c.w.Set.Has(streams.Power) {
			sense.Figure = claim.Mean(streams.Power)
			senses = append(senses, sense)
		}
	}
	return c.asserts(false, senses...)
}

// scopes returns the scopes in which a clause about its place can be meant.
func (c *clause) scopes() []claim.Scope {
	lead := c.beforePlace()
	switch {
	case len(c.place().Parts) == 1:
		return []claim.Scope{claim.Within}
	case lead.role == scope && !c.place().Each:
		return []claim.Scope{lead.scope}
	case lead.role == from, lead.text == "with":
		return []claim.Scope{claim.Across}
	case c.place().Each:
		return []claim.Scope{claim.Within}
	}
	return []claim.Scope{claim.Across, claim.Within}
}

// steadiness reads "Cadence was steady across the reps".
func (c *clause) steadiness() []assertion {
	var senses []claim.Claim
	for _, scope := range c.scopes() {
		senses = append(senses, c.claim(claim.Steadiness, scope))
	}
	return c.asserts(true, senses...)
}

// leadsToValue reports whether a word of some role comes just before the value.
func (c *clause) leadsToValue(r role) bool {
	i := index(c.words, number)
	return i > 0 && c.words[i-1].role == r
}

var (
	comparatives = map[claim.Predicate]claim.Predicate{claim.Rising: claim.Higher, claim.Falling: claim.Lower}
	directions   = map[claim.Predicate]claim.Predicate{claim.Higher: claim.Rising, claim.Lower: claim.Falling}
)

// against returns the comparison that a direction makes of one place with an earlier one.
func (c *clause) against(later, earlier claim.Place) claim.Claim {
	made := c.claim(claim.Comparison, claim.Within)
	made.Over, made.Than = later, earlier
	made.Says = comparatives[c.predicate.says]
	made.Value = claim.Number{}
	return made
}

// trend reads "Pace slowed across the reps", "by 7%", and "Power fell to 412 W in rep 3".
func (c *clause) trend() []assertion {
	earlier, follows := c.w.Before(c.place())
	switch {
	case len(c.places) > 1:
		return nil
	case c.leadsToValue(to) && follows:
		return append(c.asserts(true, c.claim(claim.Level, claim.Across)),
			assertion{senses: []claim.Claim{c.against(c.place(), earlier)}, lenient: true})
	case has(c.words, to), has(c.words, by) != c.leadsToValue(by), c.value.role == number && !c.leadsToValue(by):
		return nil
	}
	var senses []claim.Claim
	for _, scope := range c.scopes() {
		sense := c.claim(claim.Trend, scope)
		sense.EveryStep = c.place().Each && scope == claim.Across
		senses = append(senses, sense)
	}
	if follows && c.beforePlace().role != scope { // "fell in rep 3" may be against rep 2
		senses = append(senses, c.against(c.place(), earlier))
	}
	// Within a span, something may have fallen for a while whatever its trend.
	return c.asserts(slices.Contains(c.scopes(), claim.Within), senses...)
}

// fromTo reads the first half of "Pace slowed from 3:45/km in rep 2 to 4:03/km in rep 5".
func (c *clause) fromTo(next *clause) []assertion {
	if next == nil || next.words[0].role != to || next.placeAt < 0 || len(c.places) != 1 ||
		!c.leadsToValue(from) || has(c.words, to, by, than, thanBefore) {
		return nil
	}
	change := assertion{senses: []claim.Claim{c.against(next.place(), c.place())}, lenient: true}
	return append(c.asserts(true, c.claim(claim.Level, claim.Across)), change)
}

// arrival reads the second half of such a sentence.
func (c *clause) arrival(previous *clause) []assertion {
	if !previous.leadsToValue(from) || !c.leadsToValue(to) || len(c.places) != 1 ||
		has(c.words, from, by, than, thanBefore) {
		return nil
	}
	return c.asserts(true, c.claim(claim.Level, claim.Across))
}

// comparison reads "Rep 5 was 7% slower than rep 1", and "Each rep was slower than the one before".
func (c *clause) comparison() []assertion {
	sized := c.leadsToValue(by) || index(c.words, number)+1 == index(c.words, comparative)
	if c.value.role == number && !sized || has(c.words, to) || c.placeAt < 0 || c.ofWhole {
		return nil
	}
	made := c.claim(claim.Comparison, claim.Within)
	earlier, follows := c.w.Before(c.place())
	stepwise := has(c.words, thanBefore) && len(c.places) == 1
	switch {
	case len(c.places) == 2 && c.placeAt < index(c.words, than) && !c.places[0].Each && !c.places[1].Each:
		made.Than = c.places[1]
		return c.asserts(made.Than.Loose(), made)
	case stepwise && follows:
		made.Than = earlier
	case stepwise && c.place().Each && c.value.role != number:
		made.Kind, made.Scope, made.EveryStep = claim.Trend, claim.Across, true
		made.Says = directions[made.Says]
	default:
		return nil
	}
	return c.asserts(false, made)
}
