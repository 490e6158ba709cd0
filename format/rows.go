package format

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/streams"
)

// Rows prints samples as comma-separated rows, exactly as they were recorded and
// in Strava's units, with an empty cell for a missing one.
type Rows struct {
	set     *streams.Set
	keys    []streams.Key
	columns []rowColumn
}

type rowColumn struct {
	values   []float64
	decimals int
	scale    float64
}

// NewRows returns the printer of some recorded streams. Position takes two
// columns, lat and lng.
func NewRows(set *streams.Set, keys []streams.Key) *Rows {
	r := &Rows{set: set, keys: keys}
	for _, k := range keys {
		decimals := set.Info(k).Decimals
		r.columns = append(r.columns, rowColumn{set.Raw(k), decimals, math.Pow10(decimals)})
		if k == streams.LatLng {
			r.columns = append(r.columns, rowColumn{set.Longitudes(), decimals, math.Pow10(decimals)})
		}
	}
	return r
}

// Header returns the line that names the columns.
func (r *Rows) Header() string {
	names := make([]string, len(r.keys))
	for i, k := range r.keys {
		names[i] = strings.ReplaceAll(r.set.Name(k), ",", ";") // "smooth(watts,30s)" is one column
		if k == streams.LatLng {
			names[i] = "lat,lng"
		}
	}
	return strings.Join(names, ",")
}

// Units returns the line that names each column's unit, in order.
func (r *Rows) Units() string {
	names := make([]string, len(r.keys))
	for i, k := range r.keys {
		names[i] = cmp.Or(r.set.Info(k).Unit, "no unit")
		if strings.Contains(names[i], ",") {
			names[i] = strings.ReplaceAll(r.set.Name(k)+" "+names[i], ",", "")
		}
	}
	return "Units: " + strings.Join(names, ", ")
}

// Text returns the rows of a span, without a final line break.
func (r *Rows) Text(span streams.Span) string {
	var text []byte
	for i := span.First; i <= span.Last; i++ {
		text = r.append(text, i)
	}
	return strings.TrimSuffix(string(text), "\n")
}

// Cost returns the estimated tokens of row i with its line break. That is its
// length, since it holds only digits and punctuation.
func (r *Rows) Cost(i int) int {
	cost := len(r.columns)
	for _, c := range r.columns {
		digits, decimals, ok := c.fixed(i)
		if !ok {
			continue
		}
		if digits < 0 {
			cost++
			digits = -digits
		}
		length := 1
		for power := int64(10); digits >= power; power *= 10 {
			length++
		}
		cost += max(length, decimals+1) + min(decimals, 1)
	}
	return cost
}

// fixed returns sample i as digits × 10^-decimals, without trailing zeros, or
// false if it is missing or absurdly large.
func (c rowColumn) fixed(i int) (digits int64, decimals int, ok bool) {
	scaled := c.values[i] * c.scale
	if !(math.Abs(scaled) < 1e17) {
		return 0, 0, false
	}
	digits, decimals = int64(scaled+math.Copysign(0.5, scaled)), c.decimals
	for decimals > 0 && digits%10 == 0 {
		digits /= 10
		decimals--
	}
	return digits, decimals, true
}

func (r *Rows) append(text []byte, i int) []byte {
	for _, c := range r.columns {
		if digits, decimals, ok := c.fixed(i); ok {
			if digits < 0 {
				text = append(text, '-')
				digits = -digits
			}
			unit := int64(math.Pow10(decimals))
			text = strconv.AppendInt(text, digits/unit, 10)
			if point := len(text); decimals > 0 {
				text = strconv.AppendInt(text, unit+digits%unit, 10) // the leading 1 keeps the zeros
				text[point] = '.'
			}
		}
		text = append(text, ',')
	}
	text[len(text)-1] = '\n'
	return text
}
