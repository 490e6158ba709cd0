package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/units"
)

// join joins the items that are not empty.
func join(separator string, items []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(items), func(s string) bool { return s == "" }), separator)
}

// Sections joins the texts that are not empty with blank lines.
func Sections(texts ...string) string { return join("\n\n", texts) }

// Lines joins the texts that are not empty with line breaks.
func Lines(texts ...string) string { return join("\n", texts) }

// Dots joins the texts that are not empty with " · ", for a line of facts.
func Dots(texts ...string) string { return join(" · ", texts) }

// Commas joins the texts that are not empty with commas.
func Commas(texts ...string) string { return join(", ", texts) }

// Labelled returns "label value", or nothing if the value is empty or absent,
// so that what was not measured drops out of [Dots], [Commas] and [Lines].
func Labelled(label, value string) string {
	if value == "" || value == units.Absent {
		return ""
	}
	return strings.TrimPrefix(label+" "+value, " ")
}

// Plural returns "1 lap" or "3 laps".
func Plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return units.Count(n) + " " + many
}

// Table returns rows of cells between bars, under a header. It is not padded,
// since padding costs tokens. A column in which every row is empty or absent is
// left out.
func Table(header []string, rows [][]string) string {
	var columns []int
	for c := range header {
		filled := func(row []string) bool { return c < len(row) && row[c] != "" && row[c] != units.Absent }
		if slices.ContainsFunc(rows, filled) {
			columns = append(columns, c)
		}
	}
	if columns == nil {
		return ""
	}
	var b strings.Builder
	for r, row := range slices.Concat([][]string{header}, rows) {
		if r > 0 {
			b.WriteByte('\n')
		}
		for i, c := range columns {
			if i > 0 {
				b.WriteByte('|')
			}
			if c < len(row) {
				b.WriteString(row[c])
			}
		}
	}
	return b.String()
}

// Call returns a tool call that works when pasted, from pairs of argument name
// and value: get_streams {"id":"1234","page":2}. Empty strings, empty lists and
// a zero int are left out.
func Call(tool string, pairs ...any) string {
	var args []string
	for pair := range slices.Chunk(pairs, 2) {
		var value bytes.Buffer
		enc := json.NewEncoder(&value)
		enc.SetEscapeHTML(false)
		if err := enc.Encode(pair[len(pair)-1]); err != nil {
			continue
		}
		switch text := strings.TrimSpace(value.String()); text {
		case `""`, "[]", "null", "0":
		default:
			// JSON leaves U+0085 as it is, and Defuse makes a line break of it.
			args = append(args, fmt.Sprintf("%q:%s", pair[0], strings.ReplaceAll(Defuse(text), "\n", `\n`)))
		}
	}
	return tool + " {" + strings.Join(args, ",") + "}"
}

// About rounds an estimate to two significant digits, upwards, and prints it.
func About(n int) string {
	step := 1
	for n/step >= 100 {
		step *= 10
	}
	return units.Count((n + step - 1) / step * step)
}

// Sentence starts text with a capital and ends it with a full stop.
func Sentence(text string) string { return quote.Sentence(text) }
