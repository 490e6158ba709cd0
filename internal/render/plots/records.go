package plots

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/season"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Curves are the activities and the periods whose curves are drawn together:
// three at most, and more than one unless that is a period.
type Curves struct {
	Activities []render.Selection
	Periods    []logbook.Period
	Book       *logbook.Book
	System     units.System
}

// A subject is a stream in a family of sports, of which records are kept.
type subject struct {
	key   streams.Key
	sport activity.Sport
}

// A namedCurve is a curve with what it is of.
type namedCurve struct {
	curve
	name    string // in the chart
	heading string // in the caption, with its warnings
	spoken  string // in a question
}

// Plot draws the bests of each: a period's as get_records finds them, and an
// activity's at the same lengths.
func (c Curves) Plot(args Args, on Canvas) (Plot, error) {
	subjects, err := c.subjects(args, on)
	if err != nil {
		return Plot{}, err
	}
	for _, of := range subjects {
		curves, err := c.curves(of, on)
		if err != nil {
			return Plot{}, err
		}
		if slices.ContainsFunc(curves, func(c namedCurve) bool { return len(c.curve) > 1 }) {
			return c.draw(of, curves), nil
		}
	}
	return Plot{}, toolkit.WithCalls(errors.New("there are no bests of that kind to draw a curve of"),
		format.Call("get_records", "after", args.After, "before", args.Before))
}

// subjects returns what the curves may be of, the likeliest first.
func (c Curves) subjects(args Args, on Canvas) ([]subject, error) {
	usual := []subject{{streams.Power, activity.Ride}, {streams.Speed, activity.Run}}
	if args.Sport != "" {
		sport, known := sportname.Parse[activity.Sport](args.Sport)
		if !known {
			return nil, fmt.Errorf("%.40q is not a sport: name one, such as ride, run or swim", args.Sport)
		}
		usual = []subject{{streams.Power, sport.Family()}, {streams.Speed, sport.Family()}}
		if (units.Style{Gait: sport.Gait()}).Motion() == units.Pace {
			slices.Reverse(usual)
		}
	}
	var named streams.Key
	switch {
	case len(c.Activities) > 0:
		s, err := on.selectIn(c.Activities[0], args.Keys)
		if err != nil {
			return nil, err
		}
		k, err := s.curveKey(args)
		if err != nil {
			return nil, s.leadOn(err)
		}
		if k == streams.Power || k == streams.Speed || len(c.Periods) == 0 && !k.Own() && !k.Derived() {
			return []subject{{k, s.Activity.Sport.Family()}}, nil
		}
		err = errors.New("curves are overlaid for power or pace, " +
			"and those of two activities for other recorded streams too")
		return nil, toolkit.WithCalls(err, s.RangeCall("plot", "chart", "curve", "keys", args.Keys))
	case args.Keys == nil:
		return usual, nil
	case len(args.Keys) == 1:
		named, _ = streams.ParseKey(args.Keys[0])
	}
	usual = slices.DeleteFunc(usual, func(of subject) bool { return of.key != named })
	if len(usual) == 0 {
		again := format.Call("plot", "id", args.ID.ID, "chart", "curve", "keys", []string{"pace"},
			"after", args.After, "before", args.Before, "against", args.Against, "sport", args.Sport)
		return nil, toolkit.WithCalls(errors.New("a period's curve is of power (rides) or of pace (runs)"), again)
	}
	return usual, nil
}

func (c Curves) curves(of subject, on Canvas) (curves []namedCurve, err error) {
	for _, a := range c.Activities {
		s := selection{Selection: a, Canvas: on}
		if of.key == streams.Speed && s.Set.Gait() != of.sport.Gait() {
			err := errors.New("the speeds of two different sports do not go on one curve")
			return nil, toolkit.WithCalls(err, s.RangeCall("plot", "chart", "curve"))
		}
		name := format.Commas(format.Date(s.Activity.Start), on.name(s.Activity))
		drawn := s.curve(of.key, c.lengths(of))
		curves = append(curves, namedCurve{drawn, name, s.Heading(on.Tokens / 6), "activity " + s.Activity.ID})
	}
	for _, p := range c.Periods {
		p.Sport = cmp.Or(p.Sport, string(of.sport))
		drawn, err := c.periodCurve(p, of, on)
		if err != nil {
			return nil, err
		}
		curves = append(curves, drawn)
	}
	return curves, nil
}

// lengths returns those for which records are kept: beside a period, only those that it can have.
func (c Curves) lengths(of subject) (lengths []chart.Tick) {
	values, name := logbook.Durations[:], render.EffortDuration
	if of.key == streams.Speed {
		values, name = logbook.Distances[:], render.EffortDistance
	}
	for _, v := range values {
		if of.key != streams.Speed || len(c.Periods) == 0 || logbook.Raced(of.sport.Gait(), v) {
			lengths = append(lengths, chart.Tick{Value: v, Label: name(v)})
		}
	}
	return lengths
}

func (c Curves) periodCurve(p logbook.Period, of subject, on Canvas) (namedCurve, error) {
	reading, err := c.Book.Read(p, logbook.ForRecords)
	if err != nil {
		return namedCurve{}, err
	}
	var r logbook.Records
	all := logbook.RecordsOf(reading.Entries)
	if len(all) > 0 {
		r = all[0] // the period has one family of sports
	}
	searched := format.Plural(r.Read, "recording", "recordings") + " searched"
	unsearched := format.Plural(r.Unread, "recording was", "recordings were") + " not searched, and may hold better"
	shown, aside, why := r.Times, r.Indoor, "indoor, virtual or on an e-bike"
	if of.key == streams.Power {
		shown, aside, why = r.Power, r.Spiky, "the meter gave impossible readings"
	}
	leftOut := "the period's curve leaves out " + format.Plural(aside, "activity", "activities") + ": " + why
	warnings := format.Warnings(
		render.TextIf(r.Unread > 0, unsearched), reading.Unread, render.TextIf(aside > 0, leftOut))
	doubts := season.RecordDoubts(r, shown, units.Style{System: c.System, Gait: of.sport.Gait()})
	days := render.Days(p)
	named := namedCurve{name: days, spoken: days}
	notes := render.Notes(p, reading.Listing, on.Tokens/10)
	named.heading = format.Lines(format.Dots(days, searched), notes, warnings, doubts)
	for _, record := range shown {
		named.curve = append(named.curve, bestOf(record, of.key))
	}
	return named, nil
}

// bestOf returns a record of power or of speed as a point of a curve.
func bestOf(record logbook.Record, k streams.Key) best {
	b := best{where: format.Date(record.Activity.Start)}
	if k == streams.Power {
		b.length = chart.Tick{Value: record.Seconds, Label: render.EffortDuration(record.Seconds)}
		b.value = record.Watts
	} else {
		b.length = chart.Tick{Value: record.Distance, Label: render.EffortDistance(record.Distance)}
		b.value = record.Distance / record.Seconds
	}
	const question = "What happened in activity %s, in my best %s there, which starts at %s?"
	b.ask.About = "this effort"
	b.ask.Question = fmt.Sprintf(question, record.Activity.ID, b.length.Label, units.Clock(record.Start))
	return b
}

func (c Curves) draw(of subject, named []namedCurve) Plot {
	y := axisOf(of.key.Info(of.sport.Gait()), units.Style{System: c.System, Gait: of.sport.Gait()})
	stream := strings.ToLower(of.key.Info(of.sport.Gait()).Label)
	p := Plot{lines: []string{curveLine(y.Label)}}
	p.Title = "Best " + stream
	if len(c.Periods) > 0 {
		plural := map[activity.Sport]string{activity.Ride: "rides", activity.Run: "runs", activity.Swim: "swims"}
		p.Title += " in " + cmp.Or(plural[of.sport], of.sport.Label())
		period := c.Periods[0]
		period.Sport = cmp.Or(period.Sport, string(of.sport))
		p.next = toolkit.HistoryArgs{}.Call("get_records", period.Args())
	} else {
		ids := []string{c.Activities[0].Activity.ID, c.Activities[1].Activity.ID}
		p.next = format.Call("compare_activities", "ids", ids)
	}
	if len(c.Activities) > 0 {
		p.of = c.Activities[0].Activity
	}
	if len(named) == 1 {
		only := named[0]
		p.Subtitle = only.name
		p.Drawing = curveStack(of.key, y, []curve{only.curve})
		p.heading = format.Dots("🏆 "+p.Title, only.heading)
		p.lines = append(p.lines, only.figures(y))
		question := "What does my " + stream + " curve say, for " + only.spoken + "?"
		p.ask = chart.Ask{About: "this curve", Question: question}
		return p
	}

	var curves []curve
	var legend []chart.Entry
	var spoken []string
	p.heading = "🏆 " + p.Title
	for i, one := range named {
		letter := overlaid[i].letter
		curves = append(curves, one.curve)
		spoken = append(spoken, one.spoken)
		legend = append(legend, chart.Entry{Label: letter + ": " + one.name, Color: chart.Palette()[i]})
		p.heading = format.Lines(p.heading, letter+" ("+overlaid[i].color+"): "+one.heading)
		none := format.Warnings(letter + " has no bests of " + stream + ", so it has no curve")
		p.lines = append(p.lines, cmp.Or(format.Labelled(letter+":", one.figures(y)), none))
	}
	stack := curveStack(of.key, y, curves)
	stack.Legend = legend
	p.Subtitle, p.Drawing = "Curves compared", stack
	question := "How do my " + stream + " curves compare: " + strings.Join(spoken, " against ") + "?"
	p.ask = chart.Ask{About: "these curves", Question: question}
	return p
}
