package csvfile

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcp-strava/mcp-strava/units"
)

// bare removes from a number the marks that only ever group digits.
func bare(cell string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || r == '\'' || r == '’' || r == '_':
			return -1
		case r == '−':
			return '-'
		}
		return r
	}, plain(cell))
}

// decimalMark returns the decimal mark that a number proves its writer to use,
// or 0 if it proves none, as "1,234" and "12" do not.
func decimalMark(number string) byte {
	last := strings.LastIndexAny(number, ".,")
	if last < 0 || strings.Trim(number, "0123456789.,+-eE") != "" {
		return 0
	}
	mark, whole := number[last], strings.TrimLeft(number[:last], "+-")
	switch {
	case strings.IndexByte(whole, mark) >= 0:
		return '.' + ',' - mark // one that repeats groups digits, so the decimal mark is the other
	case strings.ContainsAny(whole, ".,"), len(number)-last != 4, len(whole) > 3, whole == "", whole[0] == '0':
		return mark
	}
	return 0
}

// A poll counts the numbers that prove each decimal mark.
type poll struct{ points, commas int }

func (p *poll) add(cell string) {
	if strings.ContainsAny(cell, ".,") {
		switch decimalMark(bare(cell)) {
		case '.':
			p.points++
		case ',':
			p.commas++
		}
	}
}

// mark returns the decimal mark, or 0 unless the numbers agree on one.
func (p poll) mark() byte {
	switch {
	case p.points > 0 && p.commas == 0:
		return '.'
	case p.commas > 0 && p.points == 0:
		return ','
	}
	return 0
}

// parseNumber reads a number, by the given decimal mark if it proves none
// itself. It returns NaN for an empty cell, and false for one that it cannot
// read or that could mean two things.
func parseNumber(cell string, mark byte) (float64, bool) {
	if cell == "" {
		return math.NaN(), true
	}
	if v, err := strconv.ParseFloat(cell, 64); err == nil && mark == '.' && !math.IsInf(v, 0) {
		return v, true
	}
	number := bare(cell)
	if own := decimalMark(number); own != 0 {
		mark = own
	}
	switch {
	case number == "":
		return math.NaN(), true
	case mark == 0 && strings.ContainsAny(number, ".,"):
		return math.NaN(), false
	case mark == ',':
		number = strings.Replace(strings.ReplaceAll(number, ".", ""), ",", ".", 1)
	default:
		number = strings.ReplaceAll(number, ",", "")
	}
	v, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsInf(v, 0) {
		return math.NaN(), false
	}
	return v, true
}

// parseSeconds reads a duration, which a spreadsheet may show as h:mm:ss.
func parseSeconds(cell string, mark byte) (float64, bool) {
	if strings.Count(cell, ":") == 2 {
		v, err := units.ParseTime(plain(cell))
		return v, err == nil
	}
	return parseNumber(cell, mark)
}

// parseID reads an activity's id, in any spelling that has kept all its digits.
func parseID(cell string) (string, bool) {
	if n, err := strconv.ParseUint(cell, 10, 64); err == nil {
		return strconv.FormatUint(n, 10), true
	}
	number := bare(cell)
	if mantissa, exponent, ok := strings.Cut(strings.ToUpper(number), "E"); ok {
		digits := strings.NewReplacer(".", "", ",", "").Replace(mantissa)
		power, err := strconv.Atoi(exponent)
		scientific := err == nil && strings.IndexAny(mantissa, ".,") == 1 && power >= 0
		if !scientific || len(digits) <= power || strings.Trim(digits[power+1:], "0") != "" {
			return "", false
		}
		number = digits[:power+1]
	}
	if last := strings.LastIndexAny(number, ".,"); last >= 0 && number[last] == decimalMark(number) {
		if strings.Trim(number[last+1:], "0") != "" {
			return "", false
		}
		number = number[:last]
	}
	n, err := strconv.ParseUint(strings.NewReplacer(".", "", ",", "").Replace(number), 10, 64)
	return strconv.FormatUint(n, 10), err == nil
}

func parseBool(cell string) bool {
	switch strings.ToLower(plain(cell)) {
	case "true", "t", "yes", "y", "x", "1", "1.0", "1,0",
		"wahr", "ja", "vrai", "oui", "verdadero", "waar", "verdadeiro", "vero":
		return true
	}
	return false
}
