// Package expr turns the text of a query into a syntax tree. It knows no
// recording, no stream and no figure: names stay words, and amounts stay text,
// until whoever evaluates the tree gives them a meaning.
//
// Its reader is a model that has seen only a few lines of description, so the
// language takes the spellings that people use, and every node keeps its place.
package expr

// The limits of a clause.
const (
	maxText   = 1000 // bytes
	maxValues = 24   // comparisons and listed values in a condition
	maxDepth  = 8    // brackets and negations within one another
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

// An Argument is a name or an amount.
type Argument struct {
	Place
	Name   Word
	Amount *Amount // nil for a name
}

// A Call is a name with its arguments, if any: "np", "avg(watts)", "best(watts, 5min)".
type Call struct {
	Word
	Arguments []Argument
	Bracketed bool
	End       Place // after its last argument
}

// A Condition is an [All], an [Any], a [Not], a [Comparison], a [Missing] or a [Motion].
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

// An Operator is the kind of a test. Its text is how it is written.
type Operator string

// The operators.
const (
	AtLeast Operator = ">="
	AtMost  Operator = "<="
	Unequal Operator = "!="
	Above   Operator = ">"
	Below   Operator = "<"
	Equal   Operator = "="
	Faster  Operator = "faster than"
	Slower  Operator = "slower than"
	Between Operator = "between" // two values, both included
	OneOf   Operator = "in"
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
