package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// printable reports whether v is a number of a size worth printing.
func printable(v float64) bool { return math.Abs(v) < 1e15 }

// Fixed prints v with the given decimals and commas between thousands.
// It never prints a negative zero.
func Fixed(v float64, decimals int) string {
	if !printable(v) {
		return Absent
	}
	pow := math.Pow10(decimals)
	rounded := math.Round(math.Abs(v)*pow) / pow // halves round up, as people expect
	text := strconv.FormatFloat(rounded, 'f', decimals, 64)
	whole := strings.IndexByte(text+".", '.')
	for i := whole - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	if v < 0 && rounded != 0 {
		return "-" + text
	}
	return text
}

// Signed is [Fixed] with a plus sign on values that print above zero.
func Signed(v float64, decimals int) string {
	text := Fixed(v, decimals)
	if v > 0 && strings.ContainsAny(text, "123456789") {
		return "+" + text
	}
	return text
}

// Count prints a whole number with commas between thousands.
func Count(n int) string { return Fixed(float64(n), 0) }

// Clock prints a moment of elapsed time as h:mm:ss.
func Clock(seconds float64) string { return clock(seconds, true) }

// Duration prints a length of time as m:ss, or as h:mm:ss from an hour up.
func Duration(seconds float64) string { return clock(seconds, false) }

func clock(seconds float64, hours bool) string {
	if !printable(seconds) {
		return Absent
	}
	n, sign := int64(math.Round(seconds)), ""
	if n < 0 {
		n, sign = -n, "-"
	}
	if hours || n >= 3600 {
		return fmt.Sprintf("%s%d:%02d:%02d", sign, n/3600, n/60%60, n%60)
	}
	return fmt.Sprintf("%s%d:%02d", sign, n/60, n%60)
}
