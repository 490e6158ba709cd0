package render

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/units"
)

// The limits of lists.
const (
	MaxSearch   = 100 // bytes, as a cursor has to carry them
	CatalogRows = 50  // the most segments, efforts, routes or clubs in one reply
)

// A Part is a section of a reply whose rows need not all be shown.
type Part struct {
	Name   string // what asks for it alone
	Title  string
	Header []string             // nil if a row is one cell of running text
	Row    func(i int) []string // nil if the title says it all
	N      int                  // the rows that there are
	From   int                  // the first to show
	Limit  int                  // the most to show; 0 for no limit
	Open   bool                 // there are more than N
	Note   string               // follows the rows
	Next   func(offset int) string
}

// render shows at most k rows, and the call for the rest.
func (p Part) render(k int) string {
	if p.Limit > 0 {
		k = min(k, p.Limit)
	}
	from := min(p.From, p.N)
	to := min(from+k, p.N)
	var rows [][]string
	for i := from; i < to; i++ {
		rows = append(rows, p.Row(i))
	}
	body := format.Table(p.Header, rows)
	if p.Header == nil {
		body = format.Lines(slices.Concat(rows...)...)
	}
	var place, more string
	switch {
	case p.N > 0 && from == p.N:
		place = "nothing is left"
	case to > from && p.Open:
		place = fmt.Sprintf("%s–%s", units.Count(from+1), units.Count(to))
	case to > from && to-from < p.N:
		place = fmt.Sprintf("%s–%s of %s", units.Count(from+1), units.Count(to), units.Count(p.N))
	}
	if to < p.N || p.Open {
		more = "More: " + p.Next(to)
	}
	return format.Lines(format.Dots(p.Title, place), body, p.Note, more)
}

// FitParts returns a head and as many rows of each part as fit, the same number
// of each. If not even one does, it gives up the last parts, for which later
// returns the call. heads are tried in order: a shorter one is used only where
// the longer leaves no room for any part.
func FitParts(maxTokens int, heads []string, parts []Part, later func(names []string) string) string {
	shorterHeads := len(heads) - 1 // how many come after the one that is shown
	headTokens, kept, rows := maxTokens, len(parts), 1
	for _, p := range parts {
		rows = max(rows, min(p.N-p.From, maxTokens))
	}
	return fit.Text(maxTokens, func() string {
		sections := []string{format.Shorten(heads[len(heads)-1-shorterHeads], headTokens)}
		var names []string
		for i, p := range parts {
			if i < kept {
				sections = append(sections, p.render(rows))
			} else {
				names = append(names, p.Name)
			}
		}
		if names != nil && later != nil {
			sections = append(sections, "Left out for length: "+later(names))
		}
		return format.Sections(sections...)
	}, fit.Lower(&rows, 1), fit.Lower(&kept, 1), fit.Lower(&shorterHeads, 0), fit.Lower(&kept, 0),
		fit.Lower(&headTokens, 0))
}

// CheckSearch refuses words to search for that a cursor could not carry.
func CheckSearch(words string) error {
	if len(words) > MaxSearch {
		return fmt.Errorf("the argument search is too long: give a few words, of %d bytes at most", MaxSearch)
	}
	return nil
}

// HoldsWords reports whether each of the words is in a name or in its description.
func HoldsWords(words, name, description string) bool {
	return activity.Filter{Search: words}.Matches(&activity.Activity{Name: name, Description: description})
}

// SearchLabel says which words were searched for.
func SearchLabel(words string) string { return format.Labelled("with", QuotedIfAny(words)) }

// IncompleteNote returns the warning that a list is not whole, if why is not empty.
func IncompleteNote(why string) string { return format.Shorten(format.Warnings(why), 200) }

// FailedPart returns a part that says why it has no rows.
func FailedPart(title string, err error) Part {
	return Part{Title: title + ": not shown. " + format.Shorten(format.Sentence(format.Defuse(err.Error())), 220)}
}

// LinesPart returns a part whose rows are lines of text.
func LinesPart(title string, lines []string) Part {
	return Part{Title: title, N: len(lines), Row: func(i int) []string { return lines[i : i+1] }}
}

// FetchedPart returns the part for a list that Strava may have sent only the start of.
func FetchedPart[T any](title string, list activity.List[T], err error, row func(T) []string) Part {
	switch {
	case err != nil:
		return FailedPart(title, err)
	case len(list.Items) == 0:
		return Part{Title: title + ": none."}
	}
	return Part{
		Title: title, N: len(list.Items), Note: IncompleteNote(list.Incomplete),
		Row: func(i int) []string { return row(list.Items[i]) },
	}
}
