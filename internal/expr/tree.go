// Package expr turns the text of a query into a syntax tree. It knows no
// recording, no stream and no figure: names stay words, and amounts stay text,
// until whoever evaluates the tree gives them a meaning.
//
// Its reader is a model that has seen only a few lines of description, so the
// language takes the spellings that people use, and every node keeps its place.
package expr

// The limits of a clause.
const (
	maxText     = 1000 // bytes
	maxValues   = 24   // comparisons and listed values in a condition
	maxDepth    = 8    // brackets and negations within one another
	maxOperands = 64   // items and numbers, arguments included
)

// A Word is a name as it was typed, in lower case. The zero Word is none.
type Word struct {
	Place
	Text string
}

// An Amount is a number with its unit, such as "30 km/h", or a share of a
// threshold, such as "90% of ftp". A threshold alone has no Number.
type Amount struct {
	Place
	Number, Unit string
	Threshold    Word
	Factor       string // as in "ftp * 1.2"
}

// A Term is a [Call], an [Amount] or an [Operation].
type Term interface{ Start() Place }

// An Operation is arithmetic on two terms.
type Operation struct {
	Place
	At          Place // of the sign
	Sign        byte  // +, -, * or /
	Left, Right Term
}

// An Argument is a name, an amount or any other term.
type Argument struct {
	Place
	Name   Word
	Amount *Amount // nil unless it is an amount
	Term   Term    // nil for a name or an amount
}

// AsTerm returns the argument, whatever its kind.
func (a Argument) AsTerm() Term {
	switch {
	case a.Amount != nil:
		return *a.Amount
	case a.Term != nil:
		return a.Term
	}
	return Call{Word: a.Name, End: a.Place}
}

// A Call is a name with its arguments, if any: "np", "avg(watts)", "best(watts, 5min)".
type Call struct {
	Word
	Arguments []Argument
	Bracketed bool
	Condition Condition // of [TimeIn]
	End       Place     // after its last argument
}

// TimeIn is the name of the item that takes a condition.
const TimeIn = "time_in"

// Plain reports whether the call is only a name.
func (c Call) Plain() bool { return !c.Bracketed && c.Arguments == nil && c.Condition == nil }

// A Condition is an [All], an [Any] or a [Not] of others. On samples it is a
// [Comparison], a [Missing] or a [Motion]; on activities, a [Bound] or an [Attribute].
type Condition interface{ Start() Place }

// All holds where each of its parts does.
type All struct {
	Place
	Parts []Condition
}

// Any holds where one of its parts does.
type Any struct {
	Place
	Parts []Condition
}

// Not holds where its part does not.
type Not struct {
	Place
	Part Condition
}

// A Comparison tests something that has a name: a stream, "lap", or a stretch's "duration".
type Comparison struct {
	Place
	Name Word
	// Zone says that the test is of the zone that the reading is in. Without a Name, it is of heart rate.
	Zone bool
	Test Test
}

// Missing holds where a stream has no reading or, if Present, where it has one.
type Missing struct {
	Place
	Name    Word
	Present bool
}

// Motion holds while moving, or else while stopped.
type Motion struct {
	Place
	Moving bool
}

// A Bound compares a term of an activity with others, as in "distance > 20km".
type Bound struct {
	Place
	Term     Term
	Operator Operator
	Values   []Term
	Outside  bool // the opposite is meant
	End      Place
}

// An Attribute compares something of an activity with words, as in "name contains tempo".
// Without an Operator it says that the attribute is true.
type Attribute struct {
	Word
	Operator Operator
	Values   []Word
	Outside  bool // the opposite is meant
}

// An Operator is the kind of a test. Its text is how it is written.
type Operator string

// The operators.
const (
	AtLeast  Operator = ">="
	AtMost   Operator = "<="
	Unequal  Operator = "!="
	Above    Operator = ">"
	Below    Operator = "<"
	Equal    Operator = "="
	Faster   Operator = "faster than"
	Slower   Operator = "slower than"
	Between  Operator = "between" // two values, both included
	OneOf    Operator = "in"
	Contains Operator = "contains"
	Absent   Operator = "is missing"
)

// A Test is what follows a name in a comparison, such as "> 5" or "not in (2, 4)".
type Test struct {
	Place
	Operator Operator
	Values   []Amount
	Outside  bool
}

// A Grouping is group_by: a length such as "10min", zones, or a name with its arguments.
type Grouping struct {
	Call           // its Word is the stream of zones, and may then be none
	Length *Amount // nil unless it is a length
	Zone   bool
}
