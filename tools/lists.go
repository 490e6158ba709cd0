package tools

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	listMaxSearch = 100 // bytes, as a cursor has to carry them
	catalogRows   = 50  // the most segments, efforts, routes or clubs in one reply
)

// A listPart is a section of a reply whose rows need not all be shown.
type listPart struct {
	name   string // what asks for it alone
	title  string
	header []string             // nil if a row is one cell of running text
	row    func(i int) []string // nil if the title says it all
	n      int                  // the rows that there are
	from   int                  // the first to show
	limit  int                  // the most to show; 0 for no limit
	open   bool                 // there are more than n
	note   string               // follows the rows
	next   func(offset int) string
}

// render shows at most k rows, and the call for the rest.
func (p listPart) render(k int) string {
	if p.limit > 0 {
		k = min(k, p.limit)
	}
	from := min(p.from, p.n)
	to := min(from+k, p.n)
	var rows [][]string
	for i := from; i < to; i++ {
		rows = append(rows, p.row(i))
	}
	body := format.Table(p.header, rows)
	if p.header == nil {
		body = format.Lines(slices.Concat(rows...)...)
	}
	var place, more string
	switch {
	case p.n > 0 && from == p.n:
		place = "nothing is left"
	case to > from && p.open:
		place = fmt.Sprintf("%s–%s", units.Count(from+1), units.Count(to))
	case to > from && to-from < p.n:
		place = fmt.Sprintf("%s–%s of %s", units.Count(from+1), units.Count(to), units.Count(p.n))
	}
	if to < p.n || p.open {
		more = "More: " + p.next(to)
	}
	return format.Lines(format.Dots(p.title, place), body, p.note, more)
}

// fitParts returns a head and as many rows of each part as fit, the same number
// of each. If not even one does, it gives up the last parts, for which later
// returns the call. heads are tried in order: a shorter one is used only where
// the longer leaves no room for any part.
func fitParts(maxTokens int, heads []string, parts []listPart, later func(names []string) string) string {
	render := func(head string, kept, k int) string {
		sections, names := []string{head}, []string{}
		for _, p := range parts[:kept] {
			sections = append(sections, p.render(k))
		}
		for _, p := range parts[kept:] {
			names = append(names, p.name)
		}
		if len(names) > 0 && later != nil {
			sections = append(sections, "Left out for length: "+later(names))
		}
		return format.Sections(sections...)
	}
	for _, head := range heads {
		for kept := len(parts); kept >= min(1, len(parts)); kept-- {
			if !format.Fits(render(head, kept, 1), maxTokens) {
				continue
			}
			most := 1
			for _, p := range parts[:kept] {
				most = max(most, p.n-p.from)
			}
			text, _ := format.FitCount(maxTokens, most-1, func(k int) string { return render(head, kept, k+1) })
			return text
		}
	}
	rest := render("", 0, 0)
	text, _ := format.FitCount(maxTokens, maxTokens, func(k int) string {
		return format.Sections(format.Shorten(heads[len(heads)-1], k), rest)
	})
	return text
}

func checkSearch(words string) error {
	if len(words) > listMaxSearch {
		return fmt.Errorf("the argument search is too long: give a few words, of %d bytes at most", listMaxSearch)
	}
	return nil
}

// holdsWords reports whether each of the words is in a name or in its description.
func holdsWords(words, name, description string) bool {
	return activity.Filter{Search: words}.Matches(&activity.Activity{Name: name, Description: description})
}

func searchLabel(words string) string { return format.Labelled("with", quotedIfAny(words)) }

// incompleteNote returns the warning that a list is not whole, if why is not empty.
func incompleteNote(why string) string { return format.Shorten(format.Warnings(why), 200) }

// failedPart returns a part that says why it has no rows.
func failedPart(title string, err error) listPart {
	return listPart{title: title + ": not shown. " + format.Shorten(format.Sentence(format.Defuse(err.Error())), 220)}
}

// linesPart returns a part whose rows are lines of text.
func linesPart(title string, lines []string) listPart {
	return listPart{title: title, n: len(lines), row: func(i int) []string { return lines[i : i+1] }}
}

// fetchedPart returns the part for a list that Strava may have sent only the start of.
func fetchedPart[T any](title string, list activity.List[T], err error, row func(T) []string) listPart {
	switch {
	case err != nil:
		return failedPart(title, err)
	case len(list.Items) == 0:
		return listPart{title: title + ": none."}
	}
	return listPart{
		title: title, n: len(list.Items), note: incompleteNote(list.Incomplete),
		row: func(i int) []string { return row(list.Items[i]) },
	}
}
