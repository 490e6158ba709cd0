package query

import (
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Reader reads the parts of a question about many recordings of a sport,
// before any is at hand. It reads them as for a recording that has every stream
// and threshold, so only true mistakes fail, by [expr.Place.Fail].
type Reader struct{ b *binder }

// NewReader returns a reader that also knows the fields that files declared, and
// suggests the names of other items that its user knows.
func NewReader(sport activity.Sport, system units.System, fields []streams.Field, otherItems []string) Reader {
	data := streams.Data{Gait: sport.Gait(), Columns: map[streams.Key][]float64{}, Longitudes: []float64{0, 1}}
	for _, k := range slices.Concat(streams.Keys(), streams.FurtherKeys()) {
		if !k.Derived() {
			data.Columns[k] = []float64{0, 1}
		}
	}
	for _, f := range fields {
		f.Values = []float64{0, 1}
		data.Fields = append(data.Fields, f)
	}
	set, _ := streams.New(data) // it is neither empty nor too long
	rec := &activity.Recording{Activity: &activity.Activity{ID: standInID, Sport: sport}, Set: set}
	anyone := profile.Values{
		profile.FTP: 250, profile.MaxHR: 190, profile.ThresholdHR: 170, profile.ThresholdPace: 4, profile.Weight: 70,
	}
	athlete := &profile.Athlete{Arguments: []profile.Entry{{Sport: profile.Discipline(sport), Values: anyone}}}
	style := units.Style{System: system, Gait: sport.Gait()}
	return Reader{manyBinder(figure.Whole(rec, athlete.On(time.Time{}, rec.Activity), style), otherItems)}
}

// Subject returns the stand-in recording, which can name the streams of the measures that were read.
func (r Reader) Subject() figure.Subject { return r.b.Subject.Subject }

// AssumedReserve returns the W′ in kJ that was assumed for a wbal that was read, or 0.
func (r Reader) AssumedReserve() float64 {
	for _, s := range r.b.Derived {
		if s.Model.Assumed {
			return s.Model.Reserve
		}
	}
	return 0
}

// Item reads one item.
func (r Reader) Item(call expr.Call) Item { return Item{r.b.figure(call), call} }

// Samples reads a condition, and returns how it was read.
func (r Reader) Samples(tree expr.Condition) string {
	r.b.where(tree)
	return r.b.Where
}

// Band reads a grouping of samples by their readings.
func (r Reader) Band(g *expr.Grouping) Grouping {
	r.b.grouping(g)
	if !r.b.Grouping.ofReadings() {
		g.Fail("across activities, samples are grouped by zone(…) or bin(…); for splits use query_streams")
	}
	return r.b.Grouping
}

// Laps reports whether anything that was read looks at the laps.
func (r Reader) Laps() bool { return r.b.lapped }

// IsStream reports whether a name is that of a stream, and of no figure.
func (r Reader) IsStream(name expr.Word) bool {
	if name.Text == "" || IsFigure(name.Text) {
		return false
	}
	return expr.Catch(func() { r.b.field(name) }) == nil
}

// IsFigure reports whether a name alone is that of a figure or a threshold.
func IsFigure(name string) bool {
	d := figure.Named(name)
	return d != nil && d.Takes == figure.Nothing || thresholdFigure(name) != nil
}

// Names returns every word that an item can be alone.
func (r Reader) Names() []string {
	names := slices.Concat([]string{"weight"}, expr.ThresholdNames)
	for _, d := range figure.All() {
		names = append(append(names, d.Name), d.Aliases...)
	}
	for _, k := range r.b.Set.Further() {
		names = append(names, r.b.Set.Name(k))
	}
	return append(names, fieldNames()...)
}

// IsPercentile reports whether a name is such as "p95" or "median".
func IsPercentile(name string) bool { return figureNamed(name) == figure.Percentile }

// Percent returns which percentile an item asks for. The item must have an argument.
func Percent(item expr.Call) float64 { return percent(item, item.Arguments[1:]) }

// standInID is the id of the recording that a [Reader] reads for, which no activity has.
const standInID = "stand in"

func (b *binder) standsIn() bool { return b.Activity.ID == standInID }

// farthest returns the metres beyond which a bare distance must be meant in another unit.
func (b *binder) farthest() float64 {
	const ofAnyActivity = 1e6
	if b.many {
		return ofAnyActivity
	}
	return b.Set.At(streams.Distance, b.Set.Len()-1)
}
