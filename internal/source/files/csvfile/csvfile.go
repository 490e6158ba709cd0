// Package csvfile reads the tables of Strava's bulk export, as Strava writes
// them in any language and as spreadsheets save them again.
//
// It never guesses: a cell that could mean two things is left out, and a warning
// names its line.
package csvfile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/internal/source/files/plaintext"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Row is one activity of activities.csv.
type Row struct {
	// Activity has its Start in UTC, or zero if that could not be read.
	activity.Activity
	File       string        // relative to the table's folder; empty for a manual entry
	Precision  time.Duration // how far the true start can be from Start
	KnownSport bool          // false for a name in a language that is not known
	// Rough reports that Distance is the rounded one that the athlete was shown.
	Rough bool
}

// Read returns the rows of activities.csv, and sentences about those that it
// could not read in full. The text of an error completes "cannot read the file:".
func Read(r io.Reader) (rows []Row, warnings []string, err error) {
	lines, err := readTable(r)
	if err != nil {
		return nil, nil, err
	}
	l, lines, err := findLayout(lines)
	if err != nil {
		return nil, nil, err
	}
	p := newParser(l, lines)
	rows = make([]Row, 0, len(lines))
	for _, line := range lines {
		if row, ok := p.row(line); ok {
			rows = append(rows, row)
		}
	}
	return rows, p.warnings(), nil
}

// A parser reads rows by the conventions of the whole table.
type parser struct {
	*layout
	order   order
	marks   [numFields]byte // the decimal mark of each column
	shown   float64         // metres in the unit of shownDistance
	cutLine int             // the last line, if it alone is too short
	faults  []fault
}

// Units that distances are shown in, in metres.
const kilometre, yard = 1000, 0.9144

// A fault is one kind of trouble, with its first example.
type fault struct {
	outcome, example string
	count            int
}

func newParser(l *layout, lines []line) *parser {
	p := &parser{layout: l, shown: kilometre}
	l.sortDistances(lines)
	if n := len(lines); n > 1 && len(lines[n-1].cells) < len(l.header) &&
		!slices.ContainsFunc(lines[:n-1], func(row line) bool { return len(row.cells) < len(l.header) }) {
		p.cutLine = lines[n-1].number
	}
	var polls [numFields]poll
	var all poll
	dates := make([]string, len(lines))
	for i, line := range lines {
		dates[i] = l.cell(line, date)
		for f := shownDistance; f < numFields; f++ {
			polls[f].add(l.cell(line, f))
		}
	}
	for _, column := range polls[elapsed:] {
		all.points += column.points
		all.commas += column.commas
	}
	for f := range p.marks {
		p.marks[f] = cmp.Or(polls[f].mark(), all.mark(), polls[shownDistance].mark())
	}
	p.order = orderOf(dates)
	for _, line := range lines {
		exact, _ := parseNumber(l.cell(line, distance), p.marks[distance])
		shown, _ := parseNumber(l.cell(line, shownDistance), p.marks[shownDistance])
		if math.Abs(exact/shown/units.Mile-1) < 0.01 {
			p.shown = units.Mile
			break
		}
	}
	return p
}

func (p *parser) complain(l line, cell, problem, outcome string) {
	at := slices.IndexFunc(p.faults, func(f fault) bool { return f.outcome == outcome })
	if at < 0 {
		at = len(p.faults)
		example := fmt.Sprintf("line %d: %s %s", l.number, quote.Line(cell, 20), problem)
		p.faults = append(p.faults, fault{outcome: outcome, example: example})
	}
	p.faults[at].count++
}

func (p *parser) warnings() (sentences []string) {
	for _, f := range p.faults {
		more := ""
		if f.count > 1 {
			more = fmt.Sprintf(" (and %s more like it)", units.Count(f.count-1))
		}
		sentences = append(sentences, fmt.Sprintf("In activities.csv, %s%s. %s", f.example, more, f.outcome))
	}
	return sentences
}

func (p *parser) row(l line) (r Row, ok bool) {
	text := func(f field, most int) string { return plaintext.Clip(p.cell(l, f), most) }
	r.File = p.fileName(l)
	r.ID, ok = parseID(p.cell(l, id))
	switch {
	case ok:
	case p.header != nil && key(p.cell(l, id)) == key(p.header[p.at[id]]): // two tables pasted together
		return r, false
	case !looksLikeDate(p.cell(l, date)):
		p.complain(l, cmp.Or(l.cells...), "does not start an activity", "Such rows are skipped.")
		return r, false
	default:
		p.complain(l, p.cell(l, id), "is not a whole id, as when a spreadsheet has rounded it",
			"Such activities get an id of their own; the export's original file has the true ones.")
		r.ID = track.HashID(p.cell(l, date) + r.File + p.cell(l, elapsed))
	}
	if problem := p.misshapen(l); problem != "" {
		p.complain(l, p.cell(l, id), problem, "The names and figures of such rows come from their files alone.")
		r.File = (&layout{at: p.at}).fileName(l)
		l.cells = l.cells[:min(len(l.cells), max(p.at[id], p.at[date])+1)]
	}
	r.Name, r.Description, r.Gear = text(name, 1000), text(description, 20_000), text(gear, 1000)
	if plain(r.Gear) == "" {
		r.Gear = ""
	}
	r.Sport, r.KnownSport = sportname.Parse[activity.Sport](plain(text(sport, 100)))
	r.KnownSport = r.KnownSport || p.english && r.Sport != ""
	r.Commute = parseBool(p.cell(l, commute))
	r.Trainer = strings.HasPrefix(string(r.Sport), "Virtual")
	r.Manual = r.File == "" && p.at[file] >= 0
	p.date(l, &r)
	p.figures(l, &r)
	p.setting(l, &r)
	return r, true
}

// misshapen says why a row's cells may not be in their columns, if so.
func (p *parser) misshapen(l line) string {
	holdsRow := func(cell string) bool { return strings.Contains(cell, "\n") && swallowed().MatchString(cell) }
	if len(l.cells) != len(p.header) && slices.ContainsFunc(l.cells, holdsRow) {
		return "has a quotation mark that is not closed, which hides the rows after it"
	}
	switch {
	case p.header == nil || len(l.cells) == len(p.header):
	case len(l.cells) > len(p.header) && cmp.Or(l.cells[len(p.header):]...) != "":
		return "has more cells than the header, as when a comma in a text or a number lacks quotes"
	case l.number == p.cutLine:
		return "is cut off"
	}
	return ""
}

// swallowed matches the start of a row inside a cell.
var swallowed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n\d{6,}[,;\t]`) })

func (p *parser) date(l line, r *Row) {
	start, timed, err := parseDate(p.cell(l, date), p.order)
	if err != nil {
		p.complain(l, p.cell(l, date), err.Error(),
			"Such activities take the date of their file, if they have one; write dates like 2024-03-15 09:30:00.")
		return
	}
	r.Start, r.Precision = start, 2*time.Minute
	if !timed { // noon keeps the day in nearly every zone
		p.complain(l, p.cell(l, date), "has no time of day",
			"Such activities take the time of their file, or else noon UTC.")
		r.Start, r.Precision = start.Add(12*time.Hour), 12*time.Hour
	}
}

// number returns the first of the fields that holds a figure, or NaN.
func (p *parser) number(l line, fields ...field) float64 {
	for _, f := range fields {
		parse := parseNumber
		if f == elapsed || f == elapsed2 || f == moving {
			parse = parseSeconds
		}
		v, ok := parse(p.cell(l, f), p.marks[f])
		switch {
		case !ok:
			p.complain(l, p.cell(l, f), "is not a number, or could be a decimal or thousands",
				"Such figures are left out, or taken from the activity's file.")
		case v < 0 || v > columns[f].most:
			p.complain(l, p.cell(l, f),
				"is impossible in its column, as when a spreadsheet has taken a decimal point for thousands",
				"Impossible figures are left out, or taken from the activity's file.")
		case !math.IsNaN(v):
			return v
		}
	}
	return math.NaN()
}

func (p *parser) figures(l line, r *Row) {
	positive := func(fields ...field) activity.Number { return track.Positive(p.number(l, fields...)) }
	r.Figures = activity.Figures{
		Distance:         positive(distance),
		ElapsedTime:      positive(elapsed, elapsed2),
		MovingTime:       positive(moving),
		ElevationGain:    activity.Some(p.number(l, gain)),
		AverageSpeed:     positive(averageSpeed),
		MaxSpeed:         positive(maxSpeed),
		AverageHeartRate: positive(heartRate),
		MaxHeartRate:     positive(maxHeartRate, maxHeartRate2),
		AverageCadence:   positive(cadence),
		AveragePower:     positive(power),
		MaxPower:         positive(maxPower),
	}
	r.WeightedPower = positive(weightedPower)
	r.Calories = positive(calories)
	r.RelativeEffort = positive(effort, effort2)
	r.Work = track.Positive(p.number(l, work) / 1000)
	r.Thresholds.Weight = positive(weight)
	r.EstimatedPower = r.AveragePower.Known() && !r.WeightedPower.Known()
	if !r.Distance.Known() {
		r.Distance, r.Rough = p.shownDistance(l, r.Sport), true
	}
	track.Fill(&r.AverageSpeed, track.Positive(r.Distance.Float()/r.MovingTime.Float()))
}

// shownDistance reads the distance that the athlete was shown: whole metres (or
// yards) in a swim, and otherwise kilometres (or miles) with two decimals.
func (p *parser) shownDistance(l line, sport activity.Sport) activity.Number {
	cell := bare(p.cell(l, shownDistance))
	mark, unit := byte('.'), p.shown
	if sport.Gait() == units.Swimming {
		unit = 1
		if p.shown != kilometre {
			unit = yard
		}
		if strings.Contains(cell, ".") {
			mark = ','
		}
	} else if strings.Contains(cell, ",") {
		mark = ','
	}
	v, _ := parseNumber(cell, mark)
	if v*unit > columns[distance].most {
		return activity.Number{}
	}
	return track.Positive(v * unit)
}

// Listed returns the row's activity without the figures that are too rough to hold samples against.
func (r *Row) Listed() *activity.Activity {
	a := r.Activity
	if r.Rough {
		a.Distance = activity.Number{}
	}
	return &a
}
