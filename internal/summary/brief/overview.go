package brief

import (
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/streams"
)

// maxParts bounds the parts of one family that are measured for the overview.
const maxParts = 100

// A row is one span of the overview, with every name that it has.
type row struct {
	part  claim.Part
	names []string
}

// overview returns the named parts with their means, as many as fit in maxTokens.
func overview(w *claim.Workout, maxTokens int) string {
	header := []string{"part", "span"}
	for _, k := range w.Keys {
		header = append(header, strings.TrimSpace(w.StreamName(k)+" "+w.Unit(claim.Mean(k))))
	}
	var table [][]string
	for _, r := range rows(w) {
		cells := []string{strings.Join(r.names, " = "), period(w, r.part.Span)}
		for _, k := range w.Keys {
			cells = append(cells, w.Cell(claim.Mean(k), r.part))
		}
		table = append(table, cells)
	}
	var counts []string
	for _, family := range claim.Families {
		n := len(w.Parts(family))
		if n > 1 && family != claim.Half && family != claim.Quarter {
			counts = append(counts, format.Plural(n, string(family), family.Plural()))
		}
	}
	title := format.Commas("Sport: "+w.Activity.Sport.Label(), format.Labelled("with", format.Commas(counts...)))
	text, _ := format.FitCount(maxTokens, len(table), func(n int) string {
		return format.Lines(title+". Means of its parts:", format.Table(header, table[:max(n, 1)]))
	})
	return text
}

// rows returns the parts, the most telling first. Parts of the same span share a row.
func rows(w *claim.Workout) []row {
	var all []row
	for _, family := range claim.Families {
		parts := w.Parts(family)
		for _, part := range parts[:min(len(parts), maxParts)] {
			i := slices.IndexFunc(all, func(r row) bool { return r.part.Span == part.Span })
			if i >= 0 {
				all[i].names = append(all[i].names, part.Name())
			} else {
				all = append(all, row{part, []string{part.Name()}})
			}
		}
	}
	return all
}

// period returns the times of a span, in ASCII.
func period(w *claim.Workout, span streams.Span) string {
	return strings.ReplaceAll(format.Period(w.Set, span, w.Style), "–", "-")
}
