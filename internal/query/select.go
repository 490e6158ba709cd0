package query

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Measure is one item of select: a figure with its arguments.
type Measure struct {
	*figure.Def
	figure.Args
	When string // the condition of time_in, as it was read
}

// Field returns the stream that is measured, or that the figure rests on.
func (m Measure) Field() Field {
	if m.Takes == figure.Nothing && len(m.Needs) > 0 {
		return Field{Key: m.Needs[0], Quantity: m.Def.Quantity}
	}
	return Field{Key: m.Stream, Quantity: m.Args.Quantity(m.Def), Own: m.Own, level: m.Stream}
}

// Amount returns one of the measure's values, for arithmetic.
func (m Measure) Amount(style units.Style, v float64) Amount {
	q := m.Args.Quantity(m.Def)
	switch {
	case m.Unitless, q == units.Plain:
		return Amount{V: v}
	case q == units.Foreign:
		return Amount{V: v, Unit: unitOf(m.Own.Unit)}
	case m.Difference:
		a := shownAs(style, q, v)
		a.Quantity = units.Plain // a bare number beside it has no offset, and is no pace
		return a
	case m.PerHour:
		return Amount{V: style.Convert(q, v), Unit: unitOf(style.Unit(q) + "/" + hour)}
	}
	return AmountOf(style, q, v)
}

// column adds one item of select, which may be arithmetic.
func (b *binder) column(term expr.Term) {
	f := Compile(term, func(item expr.Call) int {
		i := b.index(b.figure(item))
		if i >= MaxMeasures {
			item.Fail("there are too many items: the limit is %d", MaxMeasures)
		}
		return i
	})
	blank := func(i int) Amount { return b.Measures[i].Amount(b.Style, math.NaN()) }
	f.Check(term.Start(), b.Style, blank, func(i int) *figure.Def { return b.Measures[i].Def })
	b.add(f)
}

// index returns the place of a measure among the query's, adding it if need be.
func (q *Query) index(m Measure) int {
	if !slices.Contains(q.Measures, m) {
		q.Measures = append(q.Measures, m)
	}
	return slices.Index(q.Measures, m)
}

func (q *Query) add(f *Formula) {
	if !slices.ContainsFunc(q.Columns, f.Equal) {
		q.Columns = append(q.Columns, f)
	}
}

// addDefaults selects what a request leaves unsaid.
func (q *Query) addDefaults() {
	if q.Measures == nil {
		q.add(Single(q.index(Measure{Def: figure.Duration})))
		q.add(Single(q.index(Measure{Def: figure.Distance})))
	}
	if q.Grouping.ofReadings() && slices.Contains(q.Measures, Measure{Def: figure.Duration}) {
		q.add(Single(q.index(Measure{Def: figure.Share})))
	}
}

// thresholdFigure returns the figure that is a threshold of this name, or nil.
func thresholdFigure(name string) *figure.Def {
	switch {
	case name == "weight":
		return figure.Threshold(profile.Weight)
	case name == "rest_hr":
		return figure.Threshold(profile.RestHR)
	case name == "max_hr" || !slices.Contains(expr.ThresholdNames, name): // max_hr is max(heartrate)
		return nil
	}
	kind, _ := thresholdNamed(name)
	return figure.Threshold(kind)
}

// figureNamed is [figure.Named] that also knows "p95".
func figureNamed(name string) *figure.Def {
	digits, ok := strings.CutPrefix(name, "p")
	if ok && digits != "" && strings.Trim(digits, "0123456789.") == "" {
		return figure.Percentile
	}
	return figure.Named(name)
}

// figure finds the figure of an item, which may be written "watts", "avg watts" or "avg_watts".
func (b *binder) figure(item expr.Call) Measure {
	if item.Condition != nil {
		return b.timeIn(item)
	}
	if d := thresholdFigure(item.Text); d != nil && item.Plain() {
		return Measure{Def: d}
	}
	for _, arg := range item.Arguments {
		if arg.Term != nil {
			arg.Fail("%.24s takes a stream here; a figure of figures, such as max(avg(heartrate)), "+
				"goes across activities in query_activities", item.Text)
		}
	}
	head, tail, joined := item.Cut()
	if joined && figureNamed(item.Text) == nil && !b.isField(item.Text) {
		d := figureNamed(head.Text)
		if head.Text == "total" || d != nil && d.Takes != figure.Nothing {
			item.Word = head
			item.Arguments = slices.Insert(item.Arguments, 0, expr.Argument{Place: tail.Place, Name: tail})
		}
	}
	d := figureNamed(item.Text)
	isField := b.isField(item.Text)
	switch {
	case item.Text == "sum" || item.Text == "total":
		return b.sum(item)
	case d == nil && isField && !item.Bracketed:
		d = figure.Avg
		item.Arguments = slices.Insert(item.Arguments, 0, expr.Argument{Place: item.Place, Name: item.Word})
	case item.Text == "slope":
		d = figure.Trend
	case d == nil:
		unknownFigure(item, b.otherItems)
	}
	if d == figure.Avg && len(item.Arguments) == 1 && figure.Named(item.Arguments[0].Name.Text) == figure.GAP {
		d, item.Arguments = figure.GAP, nil
	}
	for _, k := range d.Needs {
		b.need(item.Place, k)
	}
	if d.Takes == figure.Nothing {
		return b.withoutArgument(item, d)
	}
	return b.ofStream(item, d)
}

func unknownFigure(item expr.Call, others []string) {
	valid := append([]string{expr.TimeIn}, others...)
	usual := slices.Clone(valid)
	for _, d := range figure.All() {
		valid = append(append(valid, d.Name), d.Aliases...)
		usual = append(usual, d.Name)
	}
	if !item.Bracketed {
		valid = append(valid, fieldNames()...)
	}
	item.Unknown("function", valid, strings.Join(usual, ", "))
}

// withoutArgument checks what follows such a figure: nothing, or the stream that it rests on.
func (b *binder) withoutArgument(item expr.Call, d *figure.Def) Measure {
	m := Measure{Def: d}
	if d == figure.GAP && !b.many && (b.Set.Gait() != units.OnFoot || b.readings(streams.Grade) == nil) {
		item.Fail("grade-adjusted pace needs a run, walk or hike with altitude")
	}
	for i, arg := range item.Arguments {
		f, _ := fieldNamed(arg.Name.Text)
		restsOn := arg.Amount == nil && b.field(arg.Name).Key == m.Field().Key
		adjusts := d == figure.GAP && f.Key == streams.Speed
		if i > 0 || !restsOn && !adjusts {
			arg.Fail("%s takes no such argument: write it alone", d.Name)
		}
	}
	return m
}

// sum finds the total that the argument of sum means.
func (b *binder) sum(item expr.Call) Measure {
	var d *figure.Def
	if len(item.Arguments) == 1 {
		name := item.Arguments[0].Name.Text
		d = figure.Named(name)
		if f, ok := fieldNamed(name); ok && f.Key == streams.Power {
			d = figure.Work
		}
	}
	if d == nil || d.Takes != figure.Nothing {
		item.Fail("the totals are duration, distance, gain, loss and work")
	}
	item.Text, item.Arguments = d.Name, nil
	return b.figure(item)
}

// ofStream reads the stream of a figure, and what else it takes.
func (b *binder) ofStream(item expr.Call, d *figure.Def) Measure {
	args := item.Arguments
	switch {
	case len(args) == 0:
		item.End.Fail("expected a stream: %s", b.recorded())
	case d == figure.Best && args[0].Amount != nil: // best(5km)
		m := Measure{Def: d, Args: figure.Args{Stream: streams.Speed, Pace: true}}
		b.window(&m, args[0])
		if m.Metres == 0 || len(args) > 1 {
			args[0].Like(bestExample).Fail("best takes a stream, then a length")
		}
		return m
	case args[0].Amount != nil:
		args[0].Fail("expected a stream: %s", b.recorded())
	case len(args) > 2:
		args[2].Fail("%s takes no further argument", d.Name)
	}
	f := b.field(args[0].Name)
	m := Measure{Def: d, Args: figure.Args{Stream: f.Key, Pace: f.Quantity == units.Pace}}
	b.afterStream(&m, item, args[1:])
	m.Args = m.In(b.Set)

	fromDistance := f.Key == streams.Speed && (m.Def == figure.Avg || m.Def == figure.Best) && b.hasMotion()
	if !fromDistance {
		b.need(args[0].Place, f.Key)
	}
	placed := (m.OfSamples || m.Takes == figure.TwoStreams) && f.Key != streams.Moving
	if !placed && !b.Set.Info(f.Key).Measured {
		args[0].Fail("%s has no %s: select duration, moving_time, stopped or distance", f, m.Name)
	}
	if m.Def == figure.Trend {
		m.Pace = b.Set.Info(f.Key).Quantity == units.Pace
	}
	return m
}

// afterStream reads the argument after the stream, if there is one.
func (b *binder) afterStream(m *Measure, item expr.Call, more []expr.Argument) {
	peak := item.Text == "max" && !m.Pace || item.Text == "min" && m.Pace
	switch {
	case m.Takes == figure.TwoStreams:
		if len(more) == 0 || more[0].Amount != nil {
			item.End.Like("corr(watts, heartrate)").Fail("%s takes two streams", m.Name)
		}
		m.Other = b.field(more[0].Name).Key
		b.need(more[0].Place, m.Other)
		m.Pace = false // a pace is infinite at rest, and has no correlation
	case m.Takes == figure.AShareOfTime:
		m.Percent = percent(item, more)
	case len(more) > 0 && (m.Takes == figure.AWindow || peak):
		if peak {
			m.Def = figure.Best
			b.need(item.Place, streams.Time)
		}
		b.window(m, more[0])
	case len(more) > 0:
		more[0].Fail("%s takes one stream; best(watts, 5min) finds the best window, "+
			"and from and to choose a range", m.Name)
	case m.Def == figure.Best && m.Pace, item.Text == "slowest" && !m.Pace:
		m.Def = figure.Min
	case m.Def == figure.Best:
		m.Def = figure.Max
	}
}

// percent reads which percentile is meant, from its name or its second argument.
func percent(item expr.Call, more []expr.Argument) float64 {
	text := strings.TrimPrefix(item.Text, "p")
	given := len(more) > 0
	switch {
	case given && more[0].Amount != nil && (item.Text == "percentile" || item.Text == "quantile"):
		text = more[0].Amount.Number
	case given:
		more[0].Like("p95(cadence)").Fail("%.24s takes one stream", item.Text)
	case item.Text == "median":
		text = "50"
	}
	percent, err := strconv.ParseFloat(text, 64)
	if given && (percent < 1 || item.Text == "quantile" && percent == 1) {
		percent *= 100
	}
	if err != nil || percent < 0 || percent > 100 {
		item.Like("p95(cadence)").Fail("a percentile is from 0 to 100")
	}
	return percent
}

const bestExample = "best(watts, 5min) or best(pace, 1km)"

// races are the lengths that have a name, in metres.
var races = map[string]float64{
	"km": units.Kilometre, "mile": units.Mile, "half_marathon": analysis.HalfMarathon, "marathon": analysis.Marathon,
}

// window reads the length of a best effort.
func (b *binder) window(m *Measure, arg expr.Argument) {
	at := arg.Like(bestExample)
	m.Metres = races[arg.Name.Text]
	if m.Metres == 0 && arg.Amount == nil {
		at.Fail("expected a number")
	}
	if m.Metres == 0 {
		amount := *arg.Amount
		amount.Place = at
		if amount.Unit == "m" && m.Stream != streams.Speed && len(amount.Number) < 3 {
			amount.Unit = "min"
		}
		m.Seconds, m.Metres = length(amount, m.Stream == streams.Speed)
	}
	switch {
	case m.Metres > 0 && m.Stream != streams.Speed:
		at.Fail("only pace and speed have a best over a distance: give a time")
	case m.Metres > 0:
		b.need(at, streams.Distance)
	}
}

// length reads an amount as seconds or as metres. If either could be meant, a
// bare number is refused, and so is "5m", which may be five minutes.
func length(a expr.Amount, either bool) (seconds, metres float64) {
	const shortest = 25 // m: one length of a pool
	metres, notLength := units.ParseLength(a.Number + a.Unit)
	seconds, notTime := units.ParseTime(a.Number + a.Unit)
	switch {
	case notLength == nil && metres < shortest:
		a.Fail("the shortest distance is %d m; for minutes write %smin", shortest, a.Number)
	case either && a.Unit == "" && !strings.Contains(a.Number, ":"):
		a.Fail("give the unit, as in %[1]ss, %[1]smin, %[1]sm or %[1]skm", a.Number)
	case notLength != nil && (notTime != nil || seconds < 1):
		a.Fail("expected a time of a second or more, or a distance, such as 30s, 5min, 400m or 1mi")
	}
	return seconds, metres
}
