package format

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A depth is how much is said about each stream.
type depth int

const (
	bare     depth = iota // the mean, the extremes and that there were faults
	brief                 // also their places, the trend and the first fault
	findings              // also spread, spikes and changes of level
)

// stopped stands in for the pace of someone who is standing still.
const stopped = "stopped"

// A streamView words the features of one stream.
type streamView struct {
	features.Stream
	set              *streams.Set
	style            units.Style
	quantity         units.Quantity
	mean, peak, gain float64 // the named figures, which are the source's own where it has them
}

func (v streamView) number(x float64) string { return v.style.Number(v.quantity, x) }

// value returns a sample's reading. Standing still has no pace.
func (v streamView) value(i int) string { return Reading(v.style, v.quantity, v.set.At(v.Key, i)) }

// Reading prints a stored value without its unit, or "stopped" where it is too slow for a pace.
func Reading(style units.Style, q units.Quantity, x float64) string {
	if text := style.Number(q, x); text != units.Absent || math.IsNaN(x) {
		return text
	}
	return stopped
}

// render returns the stream's section, with an outline of so many points.
func (v streamView) render(d depth, points int) string {
	info := v.set.Info(v.Key)
	title := info.Emoji + " " + StreamTitle(info, v.style) + ":"
	if d == bare {
		title = strings.TrimPrefix(title, info.Emoji+" ")
	}
	if v.Max < 0 {
		return title + " no readings here"
	}
	lines := []string{title + " " + v.headline(d)}
	if d >= findings {
		lines = append(lines, v.spread(), v.terrain())
	}
	if d >= brief {
		lines = append(lines, Labelled("Trend:", TrendIn(v.Trend, v.quantity, v.style)))
	}
	if d >= findings {
		lines = append(lines, v.spikes(), v.steps(), v.outline(points))
	}
	return join("\n  ", append(lines, v.faults(d)))
}

// StreamTitle returns a stream's label with the unit that it is shown in.
func StreamTitle(info streams.Info, style units.Style) string {
	if unit := UnitName(style, info.Quantity); unit != "" {
		return info.Label + " (" + unit + ")"
	}
	return info.Label // that of a declared stream holds its unit
}

// UnitName returns a unit as a column's title gives it: a pace is in "min/km".
func UnitName(style units.Style, q units.Quantity) string {
	if q == units.Pace {
		return "min" + style.Unit(q)
	}
	return style.Unit(q)
}

func (v streamView) headline(d depth) string {
	at := func(label string, i int) string {
		if v.value(i) == stopped {
			label += ":"
		}
		text := v.value(i) + " at " + When(v.set, i, v.style)
		if d == bare && i != v.Max {
			text = v.value(i)
		} else if d == bare {
			text = v.value(i) + " at " + Moment(v.set, i, v.style)
		}
		if i == v.Max && label != "" && Differs(v.style, v.quantity, v.peak, v.set.At(v.Key, i)) {
			text = v.number(v.peak) + " as recorded (samples: " + text + ")"
		} else if i == v.Max && label != "" && v.peak > 0 {
			text = v.number(v.peak) + strings.TrimPrefix(text, v.value(i))
		}
		return label + " " + text
	}
	low, high := "min", "max"
	if v.quantity == units.Pace {
		low, high = "slowest", "fastest"
	}
	top := at(high, v.Max)
	if v.SoundMax != v.Max && v.SoundMax >= 0 {
		top += ", probably a glitch; otherwise " + strings.TrimPrefix(at("", v.SoundMax), " ")
	}
	return Commas(v.average(), at(low, v.Min), top)
}

// asRecorded prints a figure, and beside it that of the samples if it is another.
func (v streamView) asRecorded(figure, sampled float64) string {
	if Differs(v.style, v.quantity, figure, sampled) {
		return v.number(figure) + " as recorded (samples: " + v.number(sampled) + ")"
	}
	return v.number(figure)
}

func (v streamView) average() string {
	sampled, clean := v.number(v.Mean.Value), v.number(v.Mean.Clean)
	text := "avg " + v.asRecorded(v.mean, v.Mean.Value)
	coverage := Coverage(v.Mean)
	switch {
	case sampled == units.Absent && (v.Key == streams.Power || v.Faults != nil && v.Mean.Coverage < 0.5):
		return "no average, as only " + coverage + " have a reading"
	case sampled == units.Absent:
		return ""
	case v.Key == streams.Speed && Differs(v.style, v.quantity, v.mean, v.Mean.Value):
		// The source's moving time is its own.
		return fmt.Sprintf("avg %s as recorded (%s over the samples' %s)", v.number(v.mean), sampled, v.set.Basis())
	case sampled != clean && (v.Faults != nil || v.Mean.Coverage < 0.95):
		return fmt.Sprintf("%s (%s without sensor faults)", text, clean)
	case v.Mean.Coverage < 0.9 && v.Key != streams.Speed:
		return fmt.Sprintf("%s (from the %s with a reading)", text, coverage)
	}
	return text
}

// Beside returns the source's own figure in brackets, to follow the one from the
// samples, if it [Differs] from that.
func Beside(style units.Style, q units.Quantity, own, sampled float64) string {
	if !Differs(style, q, own, sampled) {
		return ""
	}
	return " (the activity's own figure: " + style.Number(q, own) + ")"
}

// Differs reports whether a source's own figure is over 0.5% from that of the samples, and prints otherwise.
func Differs(style units.Style, q units.Quantity, own, sampled float64) bool {
	return own > 0 && math.Abs(own/sampled-1) > 0.005 && style.Number(q, own) != style.Number(q, sampled)
}

// Coverage says how many samples a mean rests on: "40% of samples".
func Coverage(a streams.Average) string {
	if a.Coverage < 0.01 {
		return units.Fixed(max(0.1, 100*a.Coverage), 1) + "% of samples"
	}
	return units.Fixed(math.Floor(100*a.Coverage), 0) + "% of samples"
}

func (v streamView) spread() string {
	if math.IsNaN(v.P50) {
		return ""
	}
	low, high := v.P10, v.P90
	sd := v.delta(v.SD, v.Mean.Clean)
	if v.quantity == units.Pace {
		low, high, sd = high, low, -sd
	}
	percentile := func(x float64) string { return Reading(v.style, v.quantity, x) }
	return Commas(fmt.Sprintf("p10/50/90 %s/%s/%s", percentile(low), percentile(v.P50), percentile(high)),
		Labelled("SD", withSeconds(units.Fixed(sd, v.style.Finer(v.quantity, v.P50, decimals(sd))), v.quantity)))
}

func (v streamView) delta(d, at float64) float64 { return v.style.Delta(v.quantity, d, at) }

func withSeconds(number string, q units.Quantity) string {
	if q == units.Pace && number != units.Absent {
		return number + " s"
	}
	return number
}

// some lists the first few of n things, and says how many there are if it leaves any out.
func some(label, which string, n int, items []string) string {
	if n > len(items) {
		label += fmt.Sprintf(" (%s; the %s)", units.Count(n), which)
	}
	return Labelled(label+":", join("; ", items))
}

func (v streamView) spikes() string {
	verdicts := [...]string{
		features.Uncertain: "unconfirmed", features.Effort: "real effort", features.Glitch: "probably a glitch",
	}
	var items []string
	for _, s := range v.Spikes[:min(3, len(v.Spikes))] {
		items = append(items, fmt.Sprintf("%s at %s for %s s, %s",
			v.value(s.Peak), Moment(v.set, s.Span.First, v.style), units.Fixed(s.Seconds, 0), verdicts[s.Verdict]))
	}
	return some("Spikes", "highest", len(v.Spikes), items)
}

func (v streamView) steps() string {
	shown := slices.Clone(v.Steps[:min(3, len(v.Steps))])
	slices.SortFunc(shown, func(a, b features.Step) int { return cmp.Compare(a.At, b.At) })
	var items []string
	for _, s := range shown {
		before := Reading(v.style, v.quantity, s.Before)
		after := Reading(v.style, v.quantity, s.After)
		items = append(items, fmt.Sprintf("%s→%s near %s", before, after, Moment(v.set, s.At, v.style)))
	}
	return some("Level changes", "largest", len(v.Steps), items)
}

func (v streamView) terrain() string {
	if math.IsNaN(v.Gain) {
		return ""
	}
	shown := slices.Clone(v.Turns)
	slices.SortStableFunc(shown, func(a, b features.Turn) int { return cmp.Compare(b.Depth, a.Depth) })
	shown = shown[:min(5, len(shown))]
	slices.SortFunc(shown, func(a, b features.Turn) int { return cmp.Compare(a.At, b.At) })
	var items []string
	for _, t := range shown {
		kind := "valley"
		if t.Summit {
			kind = "summit"
		}
		items = append(items, fmt.Sprintf("%s %s at %s", kind, v.value(t.At), When(v.set, t.At, v.style)))
	}
	return join("\n  ", []string{
		Commas("Gain "+v.asRecorded(v.gain, v.Gain), "loss "+v.number(v.Loss)),
		some("Turning points", "largest", len(v.Turns), items),
	})
}

func (v streamView) outline(points int) string {
	shown := slices.Sorted(slices.Values(v.Shape[:min(points, len(v.Shape))]))
	if len(shown) < 3 {
		return ""
	}
	items := make([]string, len(shown))
	for p, i := range shown {
		items[p] = Moment(v.set, i, v.style) + "=" + v.value(i)
	}
	return "Shape: " + strings.Join(items, " ")
}

func (v streamView) faults(d depth) string {
	if len(v.Faults) == 0 {
		return ""
	}
	if d == bare {
		return "⚠️ " + Plural(len(v.Faults), "sensor fault", "sensor faults")
	}
	// Impossible readings come first, the worst of them first; then the longest gaps.
	shown := slices.Clone(v.Faults)
	slices.SortStableFunc(shown, func(a, b streams.Fault) int {
		return cmp.Or(cmp.Compare(b.Worst, a.Worst), cmp.Compare(b.Span.Len(), a.Span.Len()))
	})
	shown = shown[:min(len(shown), 2*int(d)-1)] // one at the depth brief, three at findings
	gap := slices.IndexFunc(v.Faults, func(f streams.Fault) bool { return f.Kind == streams.Dropout })
	if gap >= 0 && shown[len(shown)-1].Kind != streams.Dropout {
		shown = append(shown, v.Faults[gap])
	}
	slices.SortFunc(shown, func(a, b streams.Fault) int { return cmp.Compare(a.Span.First, b.Span.First) })
	var items []string
	for _, f := range shown {
		what := map[streams.FaultKind]string{
			streams.Dropout:    "no signal",
			streams.Impossible: "impossible " + v.number(f.Worst) + " at",
			streams.Frozen:     "stuck on " + v.number(f.Worst) + " at",
		}[f.Kind]
		if f.Kind == streams.Dropout && f.Span.Len() == 1 && f.Span.First > 0 {
			f.Span.First-- // one empty sample stands for the whole step before it
		}
		items = append(items, what+" "+Period(v.set, f.Span, v.style))
	}
	return some("⚠️ Sensor faults, kept out of extremes and trend", "worst", len(v.Faults), items)
}
