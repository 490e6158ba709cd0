package samples

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A partsTable is the laps or splits of the features, one to a row.
type partsTable struct {
	Request
	report  *features.Report
	reps    []analysis.Rep
	repeats bool // the reps are a set, and so are never merged or ranked with their rests
	columns []partColumn
	cells   map[[2]int][]string // of each part or group, by its first and last number
}

// A partColumn is one figure of one stream.
type partColumn struct {
	title string
	def   *figure.Def
	key   streams.Key
	minor bool // it is left out of a narrow table
}

// The marks in the table.
const faultMark, partialMark, risingMark, fallingMark = "!", "*", "↑", "↓"

func newPartsTable(r Request, report *features.Report, session analysis.Session) partsTable {
	t := partsTable{Request: r, report: report, reps: session.Reps(), repeats: session.IsSet()}
	t.cells = map[[2]int][]string{}
	t.columns = []partColumn{{title: "time", def: figure.Duration}}
	if report.Totals.Distance > 0 {
		t.columns = append(t.columns, partColumn{title: r.Style.Unit(units.Distance), def: figure.Distance},
			partColumn{title: format.UnitName(r.Style, r.Style.Motion()), def: figure.Avg, key: streams.Speed})
	}
	if r.Set.Has(streams.Altitude) {
		t.columns = append(t.columns, partColumn{"gain " + r.Style.Unit(units.Elevation), figure.Gain, 0, true})
	}
	// The fewer streams are asked for, the more there is room to say of each.
	const few = 3
	closely := r.named != nil && len(report.Streams) <= few
	short := map[streams.Key]string{streams.HeartRate: "HR", streams.Power: "W", streams.Cadence: "cadence"}
	for _, s := range report.Streams {
		info := r.Set.Info(s.Key)
		name := cmp.Or(short[s.Key], info.Label)
		ofExertion := s.Key == streams.HeartRate || s.Key == streams.Power
		shown := ofExertion || s.Key == streams.Cadence || r.named != nil
		if shown && (s.Key != streams.Speed || !(report.Totals.Distance > 0)) {
			t.columns = append(t.columns, partColumn{name, figure.Avg, s.Key, !ofExertion && r.named == nil})
		}
		low, high := "min "+name, "max "+name
		if info.Quantity == units.Pace {
			low, high = "slowest", "fastest"
		}
		if closely {
			t.columns = append(t.columns, partColumn{low, figure.Min, s.Key, true})
		}
		if closely || ofExertion {
			t.columns = append(t.columns, partColumn{high, figure.Max, s.Key, true})
		}
	}
	return t
}

// text returns the table in at most so many rows. Parts are grouped to fit, unless
// that would merge reps with their rests: then a call leads to the others.
func (t partsTable) text(rows int, wide bool) string {
	division := t.report.Division
	parts := division.Parts
	// With nothing but distance, splits by distance would say nothing.
	telling := len(t.report.Streams) > 0 || t.Set.Has(streams.Time)
	if len(parts) == 0 || division.Split.Method != laps.ByLap && (len(parts) == 1 || !telling) {
		return ""
	}
	title := "🏁 " + format.DivisionTitle(division)
	var more string
	switch {
	case rows >= len(parts):
	case rows < 2:
		return title + ": " + t.call("features", "split", format.SplitName(division.Split))
	case t.repeats:
		rest := laps.Group(parts[rows:], len(parts))[0]
		more = format.Plural(len(parts)-rows, "more row", "more rows") + ": " + t.zoom(rest)
		parts = parts[:rows]
	default:
		size := (len(parts) + rows - 1) / rows
		parts = laps.Group(parts, size)
		title = fmt.Sprintf("%s, grouped by %d to fit", title, size)
		more = "Zoom in: " + t.zoom(parts[0])
	}
	table := t.table(parts, wide)
	return format.Lines(title, table, t.legend(table), t.ranking(), more)
}

func (t partsTable) table(parts []laps.Part, wide bool) string {
	split := t.report.Division.Split
	header := []string{"split", "start", "rep"}
	if format.Numbered(split) {
		header[0] = format.SplitName(split) + " no"
	}
	for _, c := range t.columns {
		header = append(header, c.title)
	}
	rows := make([][]string, len(parts))
	for p, part := range parts {
		timed := wide && t.Set.Has(streams.Time) && split.Method != laps.ByTime
		rows[p] = []string{
			format.PartLabel(split, part) + render.TextIf(part.Partial, partialMark),
			render.TextIf(timed, format.Moment(t.Set, part.Span.First, t.Style)), t.repOf(part),
		}
		for c, cell := range t.cellsOf(part) {
			rows[p] = append(rows[p], render.TextIf(wide || !t.columns[c].minor, cell))
		}
	}
	return format.Table(header, rows)
}

// repOf returns the number of the rep that a part lies in, if any.
func (t partsTable) repOf(part laps.Part) string {
	i := slices.IndexFunc(t.reps, func(r analysis.Rep) bool { return r.Span.Intersect(part.Span) == part.Span })
	return render.TextIf(i >= 0 && t.repeats, strconv.Itoa(i+1))
}

// cellsOf returns a part's cell in each column.
func (t partsTable) cellsOf(part laps.Part) []string {
	key := [2]int{part.Number, part.Through}
	if t.cells[key] == nil {
		for _, c := range t.columns {
			t.cells[key] = append(t.cells[key], t.cell(c, part.Span))
		}
	}
	return t.cells[key]
}

func (t partsTable) cell(c partColumn, sp streams.Span) string {
	subject := t.Over(sp)
	if c.def.Takes == figure.Nothing {
		return render.Get(subject, c.def).Number()
	}
	f := render.Of(subject, c.def, c.key)
	// What a rest's first sample shows of speed and cadence belongs to the part before.
	moves := c.key == streams.Speed || c.key == streams.Cadence
	if !f.Known() || moves && (f.V == 0 || t.Set.Totals(sp).Counted == 0) {
		return units.Absent
	}
	if c.def != figure.Avg {
		return f.Number()
	}
	const faultShare = 0.02 // by which a sensor fault must move a mean to be marked
	clean, faulty := f.Warning(figure.Faulty)
	text := f.Number() + render.TextIf(faulty && math.Abs(f.V-clean) > faultShare*math.Abs(clean), faultMark)
	trend := subject.Of(figure.Trend, c.key).Trend
	terrain := c.key == streams.Altitude || c.key == streams.Grade
	switch {
	case terrain || !trend.Significant() || math.Abs(trend.Change()) < t.Set.Info(c.key).Notable:
		return text
	case trend.Slope > 0:
		return text + risingMark
	}
	return text + fallingMark
}

// legend explains the marks that a table holds.
func (t partsTable) legend(table string) string {
	_, rows, _ := strings.Cut(table, "\n") // a stream's name in the header is no mark
	var marks []string
	explain := func(mark, meaning string) {
		if strings.ContainsAny(rows, mark) {
			marks = append(marks, mark+" "+meaning)
		}
	}
	pace := render.TextIf(t.Style.Motion() == units.Pace, " (a pace: got faster, slower)")
	explain(risingMark+fallingMark, "rose, fell within the row"+pace)
	explain(partialMark, "partial")
	explain(faultMark, "the average counts a sensor's dropout or stuck reading, as Strava's does")
	return render.TextIf(marks != nil, "Marks: "+strings.Join(marks, "; ")+".")
}

// ranking names the fastest and the slowest part, unless those are a rep and a rest.
func (t partsTable) ranking() string {
	c := t.report.Comparison
	if c.Ranked < 2 || t.repeats {
		return ""
	}
	name := func(p laps.Part) string {
		speed := render.Of(t.Over(p.Span), figure.Avg, streams.Speed)
		return format.PartName(t.report.Division.Split, p) + " (" + speed.Text() + ")"
	}
	return "Fastest " + name(c.Fastest) + ", slowest " + name(c.Slowest) + "."
}

// zoom returns the call that shows a group of parts one by one.
func (t partsTable) zoom(group laps.Part) string {
	r, split := t.Request, t.report.Division.Split
	r.From, r.To = r.Position(group.Span.First), r.Position(group.Span.Last)
	if split.Method == laps.ByLap && !group.Partial {
		r.From, r.To = fmt.Sprint("lap ", group.Number), fmt.Sprint("lap ", group.Through)
	}
	return r.call("features", "split", format.SplitName(split))
}
