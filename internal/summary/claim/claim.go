// Package claim holds statements about a workout against its figures.
//
// A [Claim] says which figure does what, and where. It is evaluated by the
// figure table and worded here, so the words of a [Finding] are true even if
// the claim was not.
package claim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Kind is a kind of claim.
type Kind string

// The kinds.
const (
	Level      Kind = "level"
	Extreme    Kind = "extreme"
	Trend      Kind = "trend"
	Comparison Kind = "comparison"
	Steadiness Kind = "steadiness"
	Event      Kind = "event"
)

// Kinds lists every kind.
var Kinds = []Kind{Level, Extreme, Trend, Comparison, Steadiness, Event}

// A Scope says how a claim about several parts is meant.
type Scope string

// The scopes.
const (
	Within Scope = "within" // of the samples inside each part
	Across Scope = "across" // of the parts' figures, from one to the next
)

// A Predicate is what a claim says of its figure. Of a pace, up and high mean fast.
type Predicate string

// The predicates.
const (
	Highest Predicate = "highest"
	Lowest  Predicate = "lowest"
	Rising  Predicate = "rising"
	Falling Predicate = "falling"
	Flat    Predicate = "flat"
	Higher  Predicate = "higher"
	Lower   Predicate = "lower"
	Same    Predicate = "same"
	Steady  Predicate = "steady"
	Uneven  Predicate = "uneven"
	Spike   Predicate = "spike"
	Jump    Predicate = "jump"
	Drop    Predicate = "drop"
	Dropout Predicate = "dropout"
	Stop    Predicate = "stop"
)

// Predicates lists what each kind of claim can say.
var Predicates = map[Kind][]Predicate{
	Extreme:    {Highest, Lowest},
	Trend:      {Rising, Falling, Flat},
	Comparison: {Higher, Lower, Same},
	Steadiness: {Steady, Uneven},
	Event:      {Spike, Jump, Drop, Dropout, Stop},
}

// A Claim is one statement about a workout.
type Claim struct {
	Kind   Kind
	Figure Figure
	Over   Place
	Scope  Scope
	// Says may be empty in a trend, a comparison or a steadiness, which then asks what holds.
	Says Predicate
	Than Place // what a comparison is with

	// The rest is optional.
	At        Place  // where an extreme or an event is
	Value     Number // the figure; in a trend or a comparison, the size of the change
	EveryStep bool   // a trend across parts holds from each of them to the next
}

// A Truth is how a claim stands to the data. The greater of two is the worse.
type Truth uint8

// The truths.
const (
	Holds   Truth = iota
	Unclear       // neither borne out nor plainly false, such as a near miss
	Refuted
)

// A Finding is what the data shows where a claim pointed.
type Finding struct {
	Claim Claim
	Truth Truth // of the claim
	// Text is a sentence that is true whether or not the claim was.
	Text string
	// Value is the figure of a level or an extreme, in stored units.
	Value float64
	// Absent marks an event that did not happen.
	Absent bool

	outcome Predicate      // what holds, if it holds of all the parts alike
	shown   []streams.Span // the parts, peaks or events that Text tells of one by one
	size    float64        // how far it stands out, from 0 to 1
	brief   bool           // it tells of stops or faults that took hardly any time
}

// ErrNoFigure says that the data cannot give the figure of a claim.
var ErrNoFigure = errors.New("the data has no such figure there")

// Evaluate holds a claim against the data. It fails if the claim is incomplete,
// or is about a figure that the data cannot give.
func (w *Workout) Evaluate(c Claim) (Finding, error) {
	if err := c.validate(); err != nil {
		return Finding{}, err
	}
	c = c.canonical()
	var f Finding
	var err error
	switch {
	case c.Kind == Level:
		f, err = w.level(c)
	case c.Kind == Extreme && c.Scope == Within:
		f, err = w.peak(c)
	case c.Kind == Extreme:
		f, err = w.ranking(c)
	case c.Kind == Trend && c.Scope == Within:
		f, err = w.trendWithin(c)
	case c.Kind == Trend:
		f, err = w.trendAcross(c)
	case c.Kind == Comparison:
		f, err = w.comparison(c)
	case c.Kind == Steadiness && c.Scope == Within:
		f, err = w.steadinessWithin(c)
	case c.Kind == Steadiness:
		f, err = w.steadinessAcross(c)
	default:
		f, err = w.event(c)
	}
	f.Claim = c
	return f, err
}

func (c Claim) validate() error {
	needsPredicate := c.Kind == Extreme || c.Kind == Event
	switch {
	case !slices.Contains(Kinds, c.Kind):
		return errors.New("it is of no known kind")
	case c.Figure.Def == nil && c.Says != Stop:
		return errors.New("it names no figure")
	case len(c.Over.Parts) == 0, c.Over.IsMoment() && c.Kind != Event:
		return errors.New("it names no span")
	case (c.Says != "" || needsPredicate) && !slices.Contains(Predicates[c.Kind], c.Says):
		return fmt.Errorf("a claim of the kind %s cannot say that", c.Kind)
	case c.Kind == Comparison && (len(c.Than.Parts) == 0 || c.Than.IsMoment() || c.Than.key() == c.Over.key()):
		return errors.New("it compares with nothing else")
	}
	return nil
}

// canonical returns the one form of the claims that mean the same.
func (c Claim) canonical() Claim {
	several := len(c.Over.Parts) > 1
	switch {
	case !several, c.Kind == Comparison, c.Kind == Event:
		c.Scope = Within
	case c.Scope != Within:
		c.Scope = Across
	}
	if c.Says == Stop {
		c.Figure = Figure{}
	}
	if c.Kind != Comparison {
		c.Than = Place{}
	} else if c.Over.precedes(c.Than) { // the later is held against the earlier
		c.Over, c.Than = c.Than, c.Over
		c.Says = opposites[c.Says]
	}
	return c
}

var opposites = map[Predicate]Predicate{Higher: Lower, Lower: Higher, Same: Same, Rising: Falling, Falling: Rising}

// agreement returns how what a claim says stands to the outcome. Only the
// opposite outcome refutes it: where "no change" ends is a matter of taste.
func agreement(says, outcome Predicate) Truth {
	switch {
	case says == "" || says == outcome:
		return Holds
	case opposites[says] == outcome && outcome != "":
		return Refuted
	}
	return Unclear
}
