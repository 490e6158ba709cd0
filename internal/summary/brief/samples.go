package brief

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file lays the samples out: in blocks of a minute, one line to a stream.
//
//	@1:00:00 km 28.6
//	heartrate 76*21 75 76 75*37
//	altitude 2281 2267 2253 …
//
// Values are whole numbers of the stream's last decimal, as a decimal point
// costs two more tokens.

const (
	blockSamples = 60 // the most in a block
	leastSamples = 10 // a block with fewer goes on into the next minute
	missing      = "?"
	timeDecimals = 3
)

// A column is one line of every block.
type column struct {
	name, unit string
	values     []float64
	decimals   int
}

// A block is the text of some samples.
type block struct {
	span   streams.Span
	text   string
	tokens int
}

// A sheet is the streams that are sent.
type sheet struct {
	w       *claim.Workout
	columns []column
	implied []string // the chosen streams that follow from those
}

func newSheet(w *claim.Workout, keys []streams.Key) *sheet {
	s := &sheet{w: w}
	if !w.Set.Has(streams.Time) && w.Set.Has(streams.Distance) && !slices.Contains(keys, streams.Distance) {
		keys = append([]streams.Key{streams.Distance}, keys...)
	}
	for _, k := range keys {
		info := w.Info(k)
		switch {
		case k == streams.Time || !w.Set.Has(k):
		case s.follows(k, keys):
			s.implied = append(s.implied, w.StreamName(k))
		case k == streams.LatLng:
			s.add("lat", info, w.Set.Raw(k))
			s.add("lng", info, w.Set.Longitudes())
		case k == streams.Speed: // in m/s, so never "pace"
			s.add("speed", info, w.Set.Raw(k))
		default:
			s.add(w.StreamName(k), info, w.Set.Raw(k))
		}
	}
	return s
}

// follows reports whether a stream can be worked out from others that are sent.
func (s *sheet) follows(k streams.Key, keys []streams.Key) bool {
	const leastCoverage = 0.9
	sent := func(source streams.Key) bool {
		if !slices.Contains(keys, source) || !s.w.Set.Has(source) {
			return false
		}
		readings := 0
		for _, v := range s.w.Set.Raw(source)[s.w.Span.First : s.w.Span.Last+1] {
			if !math.IsNaN(v) {
				readings++
			}
		}
		return float64(readings) >= leastCoverage*float64(s.w.Span.Len())
	}
	switch k {
	case streams.Distance, streams.Moving:
		return s.w.Set.Has(streams.Time) && sent(streams.Speed)
	case streams.Grade:
		return sent(streams.Altitude) && (sent(streams.Distance) || s.follows(streams.Distance, keys))
	}
	return false
}

// add adds a column with the precision of a page's rows, less the decimals that are always zero.
func (s *sheet) add(name string, info streams.Info, values []float64) {
	spare := info.Decimals
	for i := s.w.Span.First; i <= s.w.Span.Last && spare > 0; i++ {
		n, ok := scaled(values[i], info.Decimals)
		for ok && n%int64(math.Pow10(spare)) != 0 {
			spare--
		}
	}
	s.columns = append(s.columns, column{name: name, unit: info.Unit, values: values, decimals: info.Decimals - spare})
}

// scaled returns a value in units of its last decimal, or false if it is missing or absurdly large.
func scaled(v float64, decimals int) (int64, bool) {
	const largest = 1e17
	n := math.Round(v * math.Pow10(decimals))
	return int64(n), math.Abs(n) < largest
}

// legend says how to read the blocks.
func (s *sheet) legend() string {
	start := "Every sample follows, in blocks. A block starts with @ and its time, and has one line for each stream. " +
		"Samples are 1 s apart, unless a line \"step\" gives the seconds from each to the one before."
	if !s.w.Set.Has(streams.Time) {
		start = "Every sample follows, in blocks. A block starts with @, and has one line for each stream."
	}
	var scales []string
	for _, c := range s.columns {
		step := units.Fixed(math.Pow10(-c.decimals), c.decimals)
		scales = append(scales, strings.TrimSpace(fmt.Sprint(c.name, " in ", step, " ", c.unit)))
	}
	return format.Lines(
		start+" 7*3 is 7 7 7, and "+missing+" is a missing sample.",
		format.Labelled("Units:", strings.Join(scales, "; ")),
		format.Labelled("Left out, as they follow from these:", strings.Join(s.implied, ", ")))
}

// blocks cuts the range at every full minute, and after at most size samples.
func (s *sheet) blocks(size int) []block {
	minute := func(i int) float64 { return math.Floor(s.w.Set.At(streams.Time, i) / 60) }
	var all []block
	first := s.w.Span.First
	for i := first; i <= s.w.Span.Last; i++ {
		count := i - first + 1
		if i == s.w.Span.Last || count == size || count >= leastSamples && minute(i+1) > minute(i) {
			span := streams.Span{First: first, Last: i}
			text := s.text(span)
			all = append(all, block{span, text, budget.Estimate(text)})
			first = i + 1
		}
	}
	return all
}

// text returns one block, with its final line break.
func (s *sheet) text(span streams.Span) string {
	set := s.w.Set
	var b strings.Builder
	b.WriteString("@")
	if set.Has(streams.Time) {
		mark := math.Floor(set.At(streams.Time, span.First))
		b.WriteString(units.Clock(mark))
		if set.Has(streams.Distance) {
			b.WriteString(" " + s.w.Style.Place(set.At(streams.Distance, span.First)))
		}
		steps, regular := s.steps(span, mark)
		if !regular {
			writeRuns(&b, "step", steps)
		}
	}
	cells := make([]string, span.Len())
	for _, c := range s.columns {
		for i := range cells {
			cells[i] = missing
			if n, ok := scaled(c.values[span.First+i], c.decimals); ok {
				cells[i] = strconv.FormatInt(n, 10)
			}
		}
		writeRuns(&b, c.name, cells)
	}
	return b.String() + "\n"
}

// steps returns the seconds from each sample to the one before, or for the
// first to the mark, and whether they are those of one sample a second.
func (s *sheet) steps(span streams.Span, mark float64) (steps []string, regular bool) {
	const second = 1000 // milliseconds
	before, _ := scaled(mark, timeDecimals)
	regular = true
	for i := span.First; i <= span.Last; i++ {
		now, _ := scaled(s.w.Set.At(streams.Time, i), timeDecimals)
		regular = regular && now-before == int64(min(i-span.First, 1))*second
		steps = append(steps, strconv.FormatFloat(float64(now-before)/second, 'f', -1, 64))
		before = now
	}
	return steps, regular
}

// writeRuns writes a new line of cells, with equal neighbours as one.
func writeRuns(b *strings.Builder, name string, cells []string) {
	b.WriteString("\n" + name)
	for i := 0; i < len(cells); {
		run := 1
		for i+run < len(cells) && cells[i+run] == cells[i] {
			run++
		}
		b.WriteByte(' ')
		b.WriteString(cells[i])
		if run > 1 {
			b.WriteByte('*')
			b.WriteString(strconv.Itoa(run))
		}
		i += run
	}
}
