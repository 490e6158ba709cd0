package summarizer

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A claim is a figure together with what it is said to be.
type claim struct {
	key          streams.Key
	statistic    string // mean, median, min or max
	number, unit string
	span         streams.Span

	// The rest widens the doubt: the claim is not contradicted if it holds so.
	others []streams.Span // spans that may be meant instead
	rough  bool           // "about"
	orMean bool           // "the highest power" can be the highest of several means
	// anywhere is set if any part of the recording may be meant, so that only a
	// value that the stream never took is wrong.
	anywhere bool
	inside   bool // the same for any part of span
	soft     bool // the sentence may mean something else altogether
}

// verify holds a claim against the samples. It is confirmed if it is the true
// value rounded, and contradicted only if it is clearly off under every usual
// definition of its statistic, in every unit and span that may be meant.
func (p *plan) verify(c claim) Figure {
	actual := p.statistic(c.key, c.statistic, c.span)
	readings := p.readings(c)
	if len(readings) == 0 || !c.key.Info(p.Style.Gait).Measured || math.IsNaN(p.Style.Convert(c.key.Quantity(p.Style.Gait), actual)) {
		return Figure{Status: Unchecked}
	}
	f := Figure{Status: Confirmed, Key: c.key, Statistic: c.statistic, Span: c.span, Actual: actual}
	if slices.ContainsFunc(readings, func(r reading) bool { return math.Abs(r.value-actual) <= 0.51*r.step }) {
		return f
	}
	if c.soft || c.anywhere && p.withinRange(c.key, readings, p.set.All()) || c.inside && p.withinRange(c.key, readings, c.span) {
		return Figure{Status: Unchecked}
	}
	slack := max(1, c.span.Len()/50)
	spans := append([]streams.Span{
		c.span,
		{First: c.span.First + slack, Last: c.span.Last - slack},
		p.set.All().Intersect(streams.Span{First: c.span.First - slack, Last: c.span.Last + slack}),
	}, c.others...)
	for _, sp := range spans {
		for _, variant := range p.variants(c, sp) {
			if slices.ContainsFunc(readings, func(r reading) bool { return math.Abs(r.value-variant) <= r.doubt }) {
				return Figure{Status: Unchecked}
			}
		}
	}
	f.Status = Contradicted
	return f
}

func (p *plan) withinRange(k streams.Key, readings []reading, sp streams.Span) bool {
	lowest, highest := p.statistic(k, "min", sp), p.statistic(k, "max", sp)
	return slices.ContainsFunc(readings, func(r reading) bool { return r.value >= lowest-r.doubt && r.value <= highest+r.doubt })
}

// statistic returns a statistic as every tool computes it, or NaN.
func (p *plan) statistic(k streams.Key, name string, sp streams.Span) float64 {
	if !p.set.Has(k) || sp.Len() < 1 {
		return math.NaN()
	}
	switch name {
	case "mean":
		return p.set.Mean(k, sp).Value
	case "median":
		return p.set.Quantiles(k, []float64{0.5}, sp)[0]
	}
	lowest, highest := p.set.Extremes(k, sp)
	if i, ok := map[string]int{"min": lowest, "max": highest}[name]; ok && i >= 0 {
		return p.set.At(k, i)
	}
	return math.NaN()
}

// variants returns the claim's statistic under each definition that a reader
// of the rows might use: with or without weights, zeros and sensor faults.
func (p *plan) variants(c claim, sp streams.Span) []float64 {
	if sp.Len() < 1 {
		return nil
	}
	names := []string{c.statistic}
	if extreme := c.statistic == "min" || c.statistic == "max"; extreme && (c.key.Quantity(p.Style.Gait) == units.Pace || strings.Contains(c.number, ":")) {
		names = []string{"min", "max"} // is the highest pace the fastest?
	}
	if c.orMean {
		names = append(names, "mean")
	}
	var out []float64
	for _, name := range names {
		out = append(out, p.statistic(c.key, name, sp))
		quantile, isQuantile := map[string]float64{"min": 0, "median": 0.5, "max": 1}[name]
		if isQuantile {
			out = append(out, p.set.Quantiles(c.key, []float64{quantile}, sp)...) // while moving
		} else {
			out = append(out, p.set.Mean(c.key, sp).Clean)
		}
		for _, column := range [][]float64{p.set.Raw(c.key), p.set.Values(c.key)} {
			xs := slices.DeleteFunc(slices.Clone(column[sp.First:sp.Last+1]), math.IsNaN)
			out = append(out, unweighted(name, xs))
			out = append(out, unweighted(name, slices.DeleteFunc(xs, func(x float64) bool { return x == 0 })))
		}
	}
	if t := p.set.Totals(sp); c.key == streams.Speed && c.statistic == "mean" {
		out = append(out, t.Distance/t.Elapsed)
	}
	return out
}

// unweighted returns a statistic of xs, which it may reorder.
func unweighted(name string, xs []float64) float64 {
	switch {
	case len(xs) == 0:
		return math.NaN()
	case name == "min":
		return slices.Min(xs)
	case name == "max":
		return slices.Max(xs)
	case name == "median":
		slices.Sort(xs)
		return stat.Quantile(0.5, stat.Empirical, xs, nil)
	}
	return stat.Mean(xs, nil)
}

// A reading is one way to understand a written figure, in stored units.
type reading struct {
	value float64
	step  float64 // its last digit
	doubt float64 // how far off it may be before it is plainly wrong
}

// readings returns what a figure can mean. The model sees rows in stored units
// and statistics in the athlete's, so a bare number may be in either.
func (p *plan) readings(c claim) []reading {
	q := c.key.Quantity(p.Style.Gait)
	digits := strings.ReplaceAll(c.number, ",", "")
	written, err := strconv.ParseFloat(digits, 64)
	if strings.Contains(digits, ":") {
		written, err = units.ParseTime(digits)
	} else if strings.Contains(c.unit, "/") && !strings.HasSuffix(c.unit, "/h") && !strings.HasSuffix(c.unit, "/s") && q != units.Cadence {
		return nil // 4.30 /km may be 4:30 or 4:18
	}
	if err != nil || strings.Contains(c.number, ",") && !thousands().MatchString(c.number) {
		return nil
	}
	_, decimals, _ := strings.Cut(digits, ".")
	step := math.Pow10(-len(decimals))
	doubt := max(step, 0.02*math.Abs(written))
	if math.Mod(written, 10) == 0 {
		doubt = max(doubt, min(5, 0.1*math.Abs(written))) // it may be rounded to tens
	}
	if c.rough {
		doubt = max(2*step, 0.1*math.Abs(written))
	}
	var values []float64
	if v, err := p.Style.Parse(q, c.number+c.unit); err == nil {
		values = append(values, v)
	}
	if len(values) > 0 && (c.unit == "" && !strings.Contains(digits, ":") || q == units.Cadence) {
		values = append(values, written)
	}
	if len(values) > 0 && q == units.Cadence {
		values = append(values, p.Style.Store(q, written)) // steps, whatever it calls them
	}
	var out []reading
	for _, v := range values {
		scale := 1.0
		if written != 0 && q != units.Temperature {
			scale = math.Abs(v / written)
		}
		out = append(out, reading{v, step * scale, doubt * scale})
	}
	return out
}

var thousands = lazyRegexp(`^-?\d{1,3}(?:,\d{3})+(?:\.\d+)?$`)
