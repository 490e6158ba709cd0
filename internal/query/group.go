package query

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Kind is a way to group.
type Kind uint8

// The kinds.
const (
	Ungrouped Kind = iota
	Splits         // laps, or lengths of time or distance
	Fractions      // halves, thirds or quarters, or the two ends
	InZones
	Bins
	Stretches
)

// A Grouping is group_by as it was read.
type Grouping struct {
	Kind  Kind
	Split laps.Split // of Splits
	Parts int        // of Fractions
	Ends  float64    // of Fractions that are the first and the last so many seconds or metres; otherwise 0
	// Field is the stream of InZones and Bins, or the axis of Fractions.
	Field
	Width float64       // of Bins, in the unit shown
	Zones profile.Zones // of InZones

	parts []laps.Part // of Splits
}

// ofReadings reports whether it groups samples by their readings.
func (g Grouping) ofReadings() bool { return g.Kind == InZones || g.Kind == Bins }

// A Group is the samples that make one row.
type Group struct {
	Span    streams.Span // of a split, a fraction or a stretch
	Number  int          // of a split, a fraction, a zone or a stretch, from 1
	Partial bool         // a split that the range or the recording cuts short
	// Low and High bound a zone or a bin, in the unit shown. High is not part of
	// it, and is infinite for the last zone and the slowest paces.
	Low, High float64

	steps   []streams.Span // the steps that match; each span is one stretch
	samples []streams.Span // the samples that match
	share   *streams.Share // the exact marks, if the group is all of a half or a quarter by distance
}

const usualGroupings = "lap, km, mile, a length, half, ends(5km), zone(…), bin(…) or stretch"

func (b *binder) grouping(g *expr.Grouping) {
	at := g.Place
	switch {
	case g.Zone:
		z := b.zones(g.End, g.Word)
		b.Grouping = Grouping{Kind: InZones, Field: b.zoned(z), Zones: z}
	case g.Length != nil:
		at = g.Length.Place
		b.split(*g.Length)
	default:
		b.namedGrouping(g.Call)
	}
	if b.Grouping.Kind == Splits {
		b.cut(at)
	}
}

var fractions = map[string]int{"half": 2, "halves": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4}

func (b *binder) namedGrouping(c expr.Call) {
	_, isField := fieldNamed(c.Text)
	extra := c.Arguments
	switch {
	case c.Text == "none" || c.Text == "all":
	case fractions[c.Text] > 0:
		extra = b.fractions(c)
	case c.Text == "ends":
		extra = b.ends(c)
	case c.Text == "stretch" || c.Text == "stretches":
		if b.Where == "" {
			c.Like("where: smooth(watts,30s) > 300 and duration >= 30s, with group_by: stretch").Fail(
				"a stretch is an unbroken run in which a condition holds, so it needs where")
		}
		b.Grouping.Kind = Stretches
	case IsBin(c.Text):
		if len(extra) == 0 || extra[0].Amount != nil {
			c.End.Like(binExample).Fail("expected a stream in brackets")
		}
		extra = b.bins(c.Place, b.field(extra[0].Name), extra[1:])
	case isField:
		extra = b.bins(c.Place, b.field(c.Word), extra)
	case splitNamed(c.Text).Method != laps.Auto:
		b.Grouping = Grouping{Kind: Splits, Split: splitNamed(c.Text)}
	default:
		valid := []string{"lap", "km", "mile", "hour", "minute", "half", "third", "quarter", "ends"}
		valid = append(valid, "zone", "bin", "stretch")
		c.Unknown("grouping", append(valid, fieldNames()...), usualGroupings)
	}
	if len(extra) > 0 {
		extra[0].Fail("group by one thing, and narrow it with where, from and to")
	}
}

// splitNamed returns the split that a word such as "km" or "hour" names. Otherwise its method is [laps.Auto].
func splitNamed(name string) laps.Split {
	split, err := laps.ParseSplit(name)
	if err != nil {
		split, _ = laps.ParseSplit("1" + name)
	}
	return split
}

func (b *binder) split(a expr.Amount) {
	seconds, metres := length(a, true)
	b.Grouping = Grouping{Kind: Splits, Split: laps.Split{Method: laps.ByTime, Length: seconds}}
	if metres > 0 {
		b.Grouping.Split = laps.Split{Method: laps.ByDistance, Length: metres}
	}
}

// fractions binds "half(time)", and returns the arguments that are left. Without
// an axis it is the distance, if any.
func (b *binder) fractions(c expr.Call) []expr.Argument {
	f, args := Field{Key: streams.Time}, c.Arguments
	if b.Set.Totals(b.Span).Distance > 0 {
		f.Key = streams.Distance
	}
	if len(args) > 0 && args[0].Amount == nil {
		f = b.field(args[0].Name)
		args = args[1:]
	}
	b.need(c.Place, f.Key)
	if f.Key != streams.Time && f.Key != streams.Distance {
		c.Fail("halves are by time or by distance, as in half(time)")
	}
	b.Grouping = Grouping{Kind: Fractions, Parts: fractions[c.Text], Field: f}
	return args
}

// ends binds "ends(5km)", and returns the arguments that are left.
func (b *binder) ends(c expr.Call) []expr.Argument {
	if len(c.Arguments) == 0 || c.Arguments[0].Amount == nil {
		c.Like("ends(5km) or ends(30min)").Fail("ends takes a distance or a time")
	}
	seconds, metres := length(*c.Arguments[0].Amount, true)
	axis := Field{Key: streams.Time}
	if metres > 0 {
		axis.Key = streams.Distance
	}
	b.need(c.Place, axis.Key)
	b.Grouping = Grouping{Kind: Fractions, Parts: 2, Ends: max(seconds, metres), Field: axis}
	if total := b.Set.Totals(b.Span); seconds > total.Counted/2 || metres > total.Distance/2 {
		c.Like("half").Fail("these ends would overlap: take at most half of the range")
	}
	return c.Arguments[1:]
}

// IsBin reports whether a word of group_by asks for bins.
func IsBin(name string) bool {
	return slices.Contains([]string{"bin", "bins", "bucket", "histogram"}, name)
}

const binExample = "bin(grade, 2), bin(watts, 50) or bin(pace, 30s)"

// usualWidths are those of bins, in the unit shown.
var usualWidths = map[units.Quantity]float64{
	units.Elevation: 100, units.Speed: 5, units.Pace: 30, units.HeartRate: 10, units.Cadence: 10, units.Power: 50,
}

// bins binds a stream's bins, whose width may be the first argument, and returns those that are left.
func (b *binder) bins(at expr.Place, f Field, args []expr.Argument) []expr.Argument {
	info := b.Set.Info(f.Key)
	given := len(args) > 0
	switch {
	case given && args[0].Amount == nil:
		args[0].Like(binExample).Fail("expected a number")
	case given && (f.Key == streams.Time || f.Key == streams.Distance):
		b.split(*args[0].Amount)
		return args[1:]
	case !info.Measured:
		at.Like(binExample).Fail("%s has no bins: group by a length such as 10min or 5km", f)
	case b.readings(f.Key) == nil:
		b.need(at.Like(binExample), f.Key)
	}
	b.Grouping = Grouping{Kind: Bins, Field: f, Width: cmp.Or(usualWidths[f.Quantity], info.Notable)}
	if !given {
		return nil
	}
	b.Grouping.Width = b.width(f, *args[0].Amount)
	return args[1:]
}

// width reads a difference between two readings, and returns it in the unit shown.
func (b *binder) width(f Field, a expr.Amount) float64 {
	width, err := units.ParseTime(a.Number + a.Unit)
	least, unit := 1.0, "seconds"
	if f.Quantity != units.Pace {
		zero, _ := b.Style.Parse(f.Quantity, "0"+a.Unit)
		width, err = b.Style.Parse(f.Quantity, a.Number+a.Unit)
		width = math.Round(b.Style.Delta(f.Quantity, width-zero, 0)*1000) / 1000
		least = 0.1
		if f.Quantity.Fine() {
			least = 0.001
		}
		unit = cmp.Or(f.Own.Unit, b.Style.Unit(f.Quantity), "its unit")
	}
	if err != nil || width < least {
		a.Like(binExample).Fail("expected the width of a bin in %s, %g or more", unit, least)
	}
	return width
}

var splitAxes = map[laps.Method]streams.Key{laps.ByTime: streams.Time, laps.ByDistance: streams.Distance}

// cut finds the laps or splits, unless they would be too many.
func (b *binder) cut(at expr.Place) {
	split := b.Grouping.Split
	if axis, ok := splitAxes[split.Method]; ok {
		b.need(at, axis)
		n := (b.Set.At(axis, b.Span.Last) - b.Set.At(axis, b.Span.First)) / split.Length
		if n > maxGroups {
			at.Fail("that makes about %s groups, and the limit is %s: widen them, or narrow the range with from and to",
				units.Fixed(n, 0), units.Count(maxGroups))
		}
	}
	d, err := laps.Cut(b.Recording, b.Span, split, b.Style.System)
	if err != nil || d.Split.Method != split.Method {
		at.Fail("there are no usable laps here: group by km, mile or a time; " +
			"analyze_activity finds intervals without laps")
	}
	b.Grouping.parts = d.Parts
}
