// Package format turns values into the text that a model reads. It computes no
// figure: it names, rounds, quotes and fits to a budget.
//
// Everything that a person typed goes through [Quote], [Name] or [Block], after
// which it cannot pass for a heading, a notice or a marker.
package format

import "github.com/mcp-strava/mcp-strava/internal/quote"

// nameTokens is the most that one name may cost.
const nameTokens = 70

// Name quotes a short text, such as the name of an activity or a person.
func Name(text string) string { return Quote(text, nameTokens) }

// Quote returns someone's words on one line between double quotes, shortened to
// about maxTokens. They can end neither their quotation nor a table's cell.
func Quote(text string, maxTokens int) string { return quote.Line(text, maxTokens) }

// Block returns a longer text with "> " before each line, shortened to about maxTokens.
func Block(text string, maxTokens int) string { return quote.Block(text, maxTokens) }

// Defuse returns text without control characters, invisible characters and
// anything that reads as one of this server's markers. It does not quote.
func Defuse(text string) string { return quote.Defuse(text) }
