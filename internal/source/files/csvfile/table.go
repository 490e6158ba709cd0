package csvfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/mcp-strava/mcp-strava/internal/source/files/plaintext"
	"github.com/mcp-strava/mcp-strava/units"
)

// Limits on one file.
const (
	maxBytes   = 128 << 20
	maxRows    = 200_000
	maxColumns = 200 // later ones are not read
	maxLine    = 1 << 20
)

// A line is one record, with where it starts in the file.
type line struct {
	number int
	cells  []string
}

// readTable returns the records that are not blank.
func readTable(r io.Reader) ([]line, error) {
	var all strings.Builder
	if _, err := io.Copy(&all, plaintext.NewReader(io.LimitReader(r, maxBytes+1))); err != nil {
		return nil, err
	}
	text := norm.NFC.String(all.String())
	if len(text) > maxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxBytes>>20)
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty")
	}
	if strings.HasPrefix(text, "PK ") { // a zip, whose control characters have become spaces
		return nil, errors.New("it is a spreadsheet's own format: save it as CSV")
	}
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	number := 0
	for row := range strings.Lines(text) {
		number++
		if len(row) > maxLine {
			return nil, fmt.Errorf("line %s is longer than the limit of %d MB", units.Count(number), maxLine>>20)
		}
	}
	reader := newReader(text, delimiter(text))
	var lines []line
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		number, _ := reader.FieldPos(0)
		cells = slices.Clone(cells[:min(len(cells), maxColumns)])
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			lines = append(lines, line{number, cells})
		}
		if len(lines) > maxRows+maxTitle {
			return nil, fmt.Errorf("it has more than the limit of %s rows", units.Count(maxRows))
		}
	}
}

func newReader(text string, comma rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = comma
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = !unicode.IsSpace(comma)
	return reader
}

// delimiter returns the separator that cuts the first line of some width into
// the most cells. That line is the header, which has no decimal commas.
func delimiter(text string) rune {
	const wide = 5
	best, most := ',', 0
	for row := range strings.Lines(text[:min(len(text), 1<<16)]) {
		for _, comma := range ",;\t|" {
			if cells, _ := newReader(row, comma).Read(); len(cells) > most {
				best, most = comma, len(cells)
			}
		}
		if most > 2*wide || most >= wide && strings.Contains(strings.ToLower(row), "id") {
			break
		}
	}
	return best
}

// plain undoes the ways in which spreadsheets protect a value (="123" and '123),
// makes full-width characters ordinary, and empties what stands for "no value".
func plain(cell string) string {
	cell = norm.NFKC.String(cell)
	if inner, ok := strings.CutPrefix(cell, `="`); ok {
		return strings.TrimSuffix(inner, `"`)
	}
	cell = strings.TrimPrefix(cell, "'")
	switch strings.ToLower(cell) {
	case "na", "n/a", "#n/a", "#nv", "nan", "null", "none", "nil", "-", "–", "—", "--", `\n`:
		return ""
	}
	return cell
}
