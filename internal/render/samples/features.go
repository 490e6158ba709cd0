package samples

import (
	"slices"
	"sync"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/workout"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func featuresReply(r Request) (toolkit.Reply, error) {
	top := format.Lines(r.marker("features", 0), r.about(r.Budget))
	bottom := format.Lines(r.queryHint(), supersedes)
	const breaks = 4 // tokens between the three
	body, err := r.features(r.Budget - budget.Estimate(top+bottom) - breaks)
	return toolkit.Reply{Text: format.Sections(format.Lines(top, body), bottom)}, err
}

// The levels of detail of a stream's section; see [format.Features.Stream].
const (
	bareStreams = iota
	briefStreams
	fullStreams
)

const (
	// comfortable is the estimate, about 2,900 o200k tokens, beyond which the overview gives up some detail.
	comfortable = 4200

	mostPoints, fewPoints     = 12, 6 // of an outline
	mostFindings, fewFindings = 5, 3
	mostListed, fewListed     = 12, 3 // climbs, and pauses
	someListed                = 6
	fewStreams, fewRows       = 3, 2
)

// An overview is the features reply, with the levels that are lowered to make it fit.
type overview struct {
	Request
	story  workout.Story
	report *features.Report
	parts  partsTable
	worded map[[2]int][]string // the streams' sections, by detail and points

	findings, listed int // how many lines open it; how many climbs and pauses are listed
	repTable, reps   int // 1 for a row to each rep, 0 for a list; how many reps
	detail, points   int // of the streams' sections
	streams          int // how many of them
	wide, rows       int // 1 for every column of the laps; how many rows
}

// features returns the derived features, without a heading, within maxTokens.
func (r Request) features(maxTokens int) (string, error) {
	division, err := r.divide()
	if err != nil {
		return "", err
	}
	report := meanwhile(func() *features.Report { return features.New(r.Set, r.keys, r.Span, division) })
	story := workout.Tell(r.Selection)
	o := &overview{
		Request: r, story: story, report: report(),
		worded:   map[[2]int][]string{},
		findings: mostFindings, listed: mostListed, repTable: 1, detail: fullStreams, points: mostPoints, wide: 1,
	}
	o.parts = newPartsTable(r, o.report, o.story.Session())
	slices.SortStableFunc(o.report.Streams, func(a, b features.Stream) int { return rank(a.Key) - rank(b.Key) })
	o.reps = len(o.story.Session().Reps())
	o.streams = len(o.report.Streams)
	o.rows = min(len(division.Parts), maxTokens)   // a row costs a token at least
	fit.Text(comfortable, o.text, o.comforts()...) // only to lower the levels: the budget decides the text
	return fit.Text(maxTokens, o.text, o.cuts()...), nil
}

// meanwhile starts work on another goroutine, and returns what waits for its result.
func meanwhile[T any](work func() T) func() T {
	result := sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }() // result panics again for whoever waits, who can recover
		result()
	}()
	return result
}

// rank puts the streams of exertion before those of the surroundings, which are the first to be left out.
func rank(k streams.Key) int {
	return slices.Index([]streams.Key{streams.Cadence, streams.Altitude, streams.Temperature, streams.Grade}, k)
}

// comforts returns the cuts that are made to keep the overview short, even if the budget has room.
func (o *overview) comforts() []fit.Cut {
	cuts := []fit.Cut{fit.Lower(&o.points, fewPoints), fit.Lower(&o.listed, someListed)}
	if o.split == (laps.Split{}) && o.named == nil {
		cuts = append(cuts, fit.Lower(&o.wide, 0))
	}
	return cuts
}

// cuts returns the ways to shorten the overview, in the order in which they are taken.
func (o *overview) cuts() []fit.Cut {
	cuts := []fit.Cut{
		fit.Lower(&o.points, fewPoints), fit.Lower(&o.listed, fewListed), fit.Lower(&o.points, 0),
		fit.Lower(&o.detail, briefStreams), fit.Lower(&o.wide, 0),
	}
	// The reps of a set say what its laps would, unless those were asked for.
	if o.story.Session().IsSet() && o.split == (laps.Split{}) {
		cuts = append(cuts, fit.Lower(&o.rows, 0))
	}
	return append(cuts,
		fit.Lower(&o.detail, bareStreams), fit.Lower(&o.listed, 0), fit.Lower(&o.streams, fewStreams),
		fit.Lower(&o.repTable, 0), fit.Lower(&o.findings, fewFindings), fit.Lower(&o.rows, fewRows),
		fit.Lower(&o.streams, 0), fit.Lower(&o.findings, 1), fit.Lower(&o.rows, 0), fit.Lower(&o.reps, 0))
}

func (o *overview) text() string {
	return format.Sections(
		o.totals(),
		o.story.Findings(o.findings),
		o.story.Reps(o.repTable > 0, o.reps),
		format.Lines(o.story.Climbs(o.listed), o.story.Pauses(o.listed)),
		format.Lines(o.legend(), format.Lines(o.sections()[:o.streams]...), o.noTrends()),
		o.parts.text(o.rows, o.wide > 0),
		o.omissions(),
	)
}

// totals says how long and how far it was. A source's own totals can cover more
// than the samples: a privacy zone hides samples but not kilometres.
func (o *overview) totals() string {
	total := func(label string, d *figure.Def) string {
		f := render.Get(o.Subject, d)
		return render.TextIf(f.V > 0, format.Labelled(label, f.Text()+f.AsRecorded()))
	}
	line := "📊 " + format.Dots(total("", figure.Distance), total("moving", figure.MovingTime),
		total("elapsed", figure.Elapsed), total("elevation gain", figure.Gain),
		format.Plural(o.Span.Len(), "sample", "samples"),
		render.TextIf(!o.Set.Has(streams.Time), "no time stream, so no pace or durations"))
	const leastMetres, leastShare = 200, 0.01 // that are worth a mention
	distance := o.Get(figure.Distance)
	missing := distance.V - distance.Sampled
	if missing > max(leastMetres, leastShare*distance.Sampled) && o.detail > bareStreams {
		return format.Lines(line, "The samples lack "+o.Style.Format(units.Distance, missing)+
			" of that, as when a privacy zone hides the ends.")
	}
	return line
}

// omissions says what was left out to fit, if anything.
func (o *overview) omissions() string {
	var omitted []string
	for _, s := range o.report.Streams[o.streams:] {
		omitted = append(omitted, o.Set.Info(s.Key).Label)
	}
	switch {
	case o.streams == 0:
	case o.detail < fullStreams:
		omitted = append(omitted, "details of the streams")
	case o.points == 0:
		omitted = append(omitted, "shapes")
	}
	if o.wide == 0 && o.rows > 1 && o.detail == fullStreams {
		omitted = append(omitted, "some of the table's columns")
	}
	if omitted == nil {
		return ""
	}
	return "Left out to fit: " + format.Commas(omitted...) + ". Fewer keys or a shorter range shows more."
}

// divide cuts the range into laps or splits.
func (r Request) divide() (laps.Division, error) {
	division, err := laps.Cut(r.Recording, r.Span, r.split, r.Style.System)
	if err != nil {
		return division, toolkit.WithCalls(err, r.call("features"))
	}
	if r.kind != activity.KindActivity {
		division.Reason = laps.AsAsked // nobody expects laps of a route
	}
	return division, nil
}

// queryHint points to the tool for exact answers, with a call that suits the
// recording. That tool reads activities only.
func (r Request) queryHint() string {
	if r.kind != activity.KindActivity {
		return ""
	}
	example := "distance"
	for _, k := range []streams.Key{
		streams.Temperature, streams.Altitude, streams.Cadence, streams.Speed, streams.HeartRate, streams.Power,
	} {
		if slices.Contains(r.keys, k) {
			example = "max(" + k.String() + ")"
		}
	}
	if example == "distance" && !r.Set.Has(streams.Distance) {
		return ""
	}
	return "For an exact answer to one question: " + r.RangeCall("query_streams", "select", []string{example})
}
