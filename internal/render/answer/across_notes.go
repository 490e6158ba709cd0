package answer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// Warnings says what makes the answer incomplete.
func (v Across) Warnings(maxTokens int) string {
	var unread string
	switch {
	case v.Unread > 0:
		unread = fmt.Sprintf("Incomplete: %s not read yet. %s",
			format.Plural(v.Unread, "recording is", "recordings are"), format.Sentence(format.Defuse(v.WhyUnread)))
	case v.WhyUnread != "":
		unread = "Incomplete. " + format.Sentence(format.Defuse(v.WhyUnread))
	}
	unread = format.Shorten(format.Warnings(unread), maxTokens/2)
	return format.Lines(unread, render.Notes(v.Period, v.Listing, maxTokens/2))
}

// Notes say what was left out, what is in doubt and what the figures rest on, the weightiest first.
func (v Across) Notes() []string {
	var notes []string
	say := func(n int, one, many string) {
		if n > 0 {
			notes = append(notes, format.Plural(n, one, many)+".")
		}
	}
	for i, m := range v.Measures() {
		notes = append(notes, v.doubts(m, v.Each[i]))
	}
	if len(v.Barred) > 0 {
		notes = append(notes, fmt.Sprintf("Passed over for a best or an extreme, as faulty or excluded from records: %s, such as id %s.",
			format.Plural(len(v.Barred), "activity", "activities"), v.Barred[0].ID))
	}
	say(v.Undecided, "activity lacks a figure that where compares, and is left out",
		"activities lack a figure that where compares, and are left out")
	say(v.Ungrouped, "activity is in no group, and is left out", "activities are in no group, and are left out")
	for _, why := range commonest(v.Lacks) {
		notes = append(notes, fmt.Sprintf("Left out (%s): %s.", units.Count(v.Lacks[why]), why))
	}
	for i, m := range v.Measures() {
		notes = append(notes, v.lacking(m, v.Each[i]), loadMethods(m, v.Each[i]), standing(v.Each[i]),
			render.TextIf(m.Def == figure.Share, "share is of time."))
	}
	say(v.FromTotals, "activity has the figures of Strava's listing, not of its samples",
		"activities have the figures of Strava's listing, not of their samples")
	if at := v.Timeline(); at >= 0 && v.Empty > 0 && (v.Sort < 0 || v.Reversed) {
		name := v.Groupings[at].Name
		say(v.Empty, name+" in between has no row", name+"s in between have no row")
	}
	if v.AssumedReserve > 0 {
		notes = append(notes, fmt.Sprintf("wbal assumes a W′ of %g kJ and, unless it is given one, "+
			"takes each day's FTP for critical power; write both as in wbal(250W,20kJ).", v.AssumedReserve))
	}
	return append(notes, v.zoneNotes(), v.thresholdNote())
}

// commonest returns the two keys with the highest counts.
func commonest[K cmp.Ordered](counts map[K]int) []K {
	keys := slices.SortedFunc(maps.Keys(counts), func(x, y K) int { return cmp.Or(counts[y]-counts[x], cmp.Compare(x, y)) })
	return keys[:min(len(keys), 2)]
}

func (v Across) doubts(m query.Measure, each question.Measuring) string {
	if each.Doubted == 0 {
		return ""
	}
	f := render.Figure{Def: m.Def, Args: m.Args, Of: v.Subject}
	f.Warnings = each.Doubt.Warnings
	why := strings.TrimSpace(strings.ReplaceAll(strings.TrimLeft(f.Doubts(), ";, "), "⚠️ ", ""))
	if f.Has(figure.Estimated) {
		why = "the power is an estimate, not a meter's"
	}
	return format.Warnings(fmt.Sprintf("%s is in doubt in %s, such as id %s%s", itemName(m),
		format.Plural(each.Doubted, "activity", "activities"), each.Example.ID, render.TextIf(why != "", ": "+why)))
}

// lacking says why some activities gave no figure.
func (v Across) lacking(m query.Measure, each question.Measuring) string {
	var without int
	for _, n := range each.Reasons {
		without += n
	}
	if without == 0 {
		return ""
	}
	why := commonest(each.Reasons)[0]
	return fmt.Sprintf("No %s in %s, %sas %s.", itemName(m), units.Count(without),
		render.TextIf(each.Reasons[why] < without, "mostly "), render.Because(why))
}

// standing tells a duration from the moving time that lists show, where they differ.
func standing(each question.Measuring) string {
	const notable = 1.01
	return render.TextIf(each.Timed > notable*each.Moving,
		"duration is timer time, of which "+units.Duration(each.Timed-each.Moving)+" was standing; moving_time leaves that out.")
}

func loadMethods(m query.Measure, each question.Measuring) string {
	if m.Def != figure.Load {
		return ""
	}
	var texts []string
	for method, n := range each.Methods {
		if n > 0 {
			texts = append(texts, units.Count(n)+" "+render.LoadMethods[method])
		}
	}
	return format.Sentence(format.Labelled("Loads:", format.Commas(texts...)))
}

// zoneNotes says what each stream's zones are built on, with their bounds if those never change.
func (v Across) zoneNotes() string {
	byStream := map[string][]profile.Zones{}
	for _, z := range v.Zones {
		label := z.Key.Info(v.Subject.Style.Gait).Label
		byStream[label] = append(byStream[label], z)
	}
	var notes []string
	for _, label := range slices.Sorted(maps.Keys(byStream)) {
		all, style := byStream[label], v.Subject.Style
		latest := all[len(all)-1]
		var bounds, origins []string
		for i := range latest.Floors {
			bounds = append(bounds, render.ZoneBounds(latest, i, style))
		}
		if len(all) == 1 {
			notes = append(notes, label+" zones ("+format.Commas(bounds...)+") are from "+render.ZonesOrigin(latest, style)+".")
			continue
		}
		var thresholds []profile.Threshold
		for _, z := range all {
			if !z.Own() {
				thresholds = append(thresholds, z.Threshold)
			} else if origin := render.ZonesOrigin(z, style); !slices.Contains(origins, origin) {
				origins = append(origins, origin)
			}
		}
		notes = append(notes, label+" zones are each day's, from "+format.Commas(append(origins, v.ranges(thresholds))...)+".")
	}
	return format.Lines(notes...)
}

func (v Across) thresholdNote() string {
	return format.Sentence(format.Labelled("At", v.ranges(v.Thresholds)))
}

// ranges names thresholds: each kind with its lowest and highest value, and where they came from.
func (v Across) ranges(all []profile.Threshold) string {
	style := v.Subject.Style
	var texts []string
	for kind := range profile.NumKinds {
		own := slices.DeleteFunc(slices.Clone(all), func(t profile.Threshold) bool { return t.Kind != kind })
		if len(own) == 1 {
			texts = append(texts, render.Threshold(own[0], style))
		}
		if len(own) < 2 {
			continue
		}
		slices.SortFunc(own, func(x, y profile.Threshold) int { return cmp.Compare(x.Value, y.Value) })
		low, high := render.ThresholdValue(own[0], style), render.ThresholdValue(own[len(own)-1], style)
		if low != high {
			low, _, _ = strings.Cut(low, " ")
			high = low + "–" + high
		}
		texts = append(texts, kind.Info("").Label+" "+high+" ("+originsOf(own, style)+")")
	}
	return format.Commas(texts...)
}

func originsOf(all []profile.Threshold, style units.Style) string {
	var origins []string
	for _, t := range all {
		if t.Origin == profile.FromNearby { // over many activities, the two are one
			t.Origin = profile.FromActivity
		}
		origin, _, _ := strings.Cut(render.Origin(profile.Threshold{Kind: t.Kind, Origin: t.Origin}, style), ":")
		origins = append(origins, render.TextIf(t.Provisional, "provisional ")+strings.TrimSuffix(origin, " of "))
	}
	slices.Sort(origins)
	return format.Commas(slices.Compact(origins)...)
}

// TrendText says where the first column is going, or nothing if the rows are no series over time.
func (v Across) TrendText() string {
	if len(v.Trends) == 0 || len(v.Rows) == 1 || v.Listing.Incomplete != "" {
		return ""
	}
	title := "Trend" + render.TextIf(len(v.Columns) > 1, " of "+v.ColumnName(0))
	tested := slices.DeleteFunc(slices.Clone(v.Trends), func(t question.Trend) bool { return !t.Tested })
	if len(tested) == 0 {
		return fmt.Sprintf("%s: not tested, as that takes %d points.", title, question.LeastPoints)
	}
	const mostInFull = 3 // series whose trend is given though it does not stand out
	var lines []string
	for _, t := range tested {
		if t.Significant() || len(tested) <= mostInFull {
			lines = append(lines, format.Commas(title, v.SeriesName(t))+": "+v.trendText(t))
		}
	}
	switch {
	case len(lines) == 0:
		lines = append(lines, fmt.Sprintf("%s: in none of the %d series is it distinguishable from wander.", title, len(tested)))
	case len(lines) < len(tested):
		lines = append(lines, fmt.Sprintf("In the other %d series it is not distinguishable from wander.", len(tested)-len(lines)))
	}
	return format.Lines(lines...)
}

// SeriesName tells one series from the others. It is empty if there are none.
func (v Across) SeriesName(t question.Trend) string {
	var names []string
	if t.Label != nil {
		names = append(names, v.LabelText(v.Groupings[1-v.Timeline()], *t.Label, t.Style))
	}
	if t.Sport != "" && len(v.Trends) > 1 {
		names = append(names, t.Sport.Label())
	}
	return format.Commas(names...)
}

func (v Across) trendText(t question.Trend) string {
	const daysPerYear = 365.25
	if t.Slope == 0 && t.Margin == 0 {
		return "none, it is constant."
	}
	days, per := daysPerYear/12, "a month"
	if name := v.Groupings[v.Timeline()].Name; name == "year" || name == "quarter" {
		days, per = daysPerYear, "a year"
	}
	scale, unit := query.Amount{V: days, Unit: t.Unit.Unit}.Shown()
	change, margin := t.Slope*scale, t.Margin*scale
	switch {
	case t.Unit.Clocked() && unit == "" && math.Abs(change)+margin >= 60:
		change, margin, unit = change/60, margin/60, "min"
	case t.Unit.Clocked():
		unit = "s" + unit
	case unit == "%":
		unit = "points"
	}
	// Two digits of the larger of the two.
	places := min(max(0, 1-int(math.Floor(math.Log10(max(math.Abs(change), margin))))), 6)
	size := strings.TrimSpace(units.Signed(change, places) + " " + unit)
	if t.Unit.Quantity == units.Pace {
		direction := " slower"
		if change < 0 {
			change, direction = -change, " faster"
		}
		size = units.Fixed(change, places) + " " + unit + direction
	}
	verdict := "not distinguishable from wander"
	if t.Significant() {
		verdict = "it stands out from wander"
	}
	return fmt.Sprintf("%s %s (95%% CI %s to %s): %s%s.", size, per, units.Fixed(change-margin, places),
		units.Fixed(change+margin, places), verdict, v.amongMany(t))
}

// amongMany explains an interval that leaves out zero, where the trend still does not stand out.
func (v Across) amongMany(t question.Trend) string {
	return render.TextIf(!t.Significant() && math.Abs(t.Slope) > t.Margin, ", among this many series")
}
