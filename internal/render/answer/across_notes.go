package answer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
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
		notes = append(notes, fmt.Sprintf(
			"Passed over for a best or an extreme, as faulty or excluded from records: %s, such as id %s.",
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
			meanings[m.Def])
	}
	say(v.FromTotals, "activity has the figures of Strava's listing, not of its samples",
		"activities have the figures of Strava's listing, not of their samples")
	notes = append(notes, v.emptyPeriods())
	if v.AssumedReserve > 0 {
		notes = append(notes, fmt.Sprintf("wbal assumes a W′ of %g kJ and, unless it is given one, "+
			"takes each day's FTP for critical power; write both as in wbal(250W,20kJ).", v.AssumedReserve))
	}
	return append(notes, v.zoneNotes(), v.thresholdNote())
}

// meanings settle what the names of some figures leave open.
var meanings = map[*figure.Def]string{
	figure.Share: "share is of time; share(distance) is of distance.",
	figure.Fade:  "fade is the speed lost in the second half.",
	figure.EF:    "ef is normalized power, or grade-adjusted m/min, per bpm.",
}

// emptyPeriods counts the periods without a row, and names them if they are few.
func (v Across) emptyPeriods() string {
	const few = 6
	if len(v.Empty) == 0 || v.Sort >= 0 && !v.Reversed {
		return ""
	}
	name := v.Groupings[v.Timeline()].Name
	text := format.Plural(len(v.Empty), name+" has no row", name+"s have no row")
	if len(v.Empty) > few {
		return text + "."
	}
	var each []string
	for _, period := range v.Empty {
		each = append(each, periodText(name, period.First))
	}
	return text + ": " + format.Commas(each...) + "."
}

// commonest returns the two keys with the highest counts.
func commonest[K cmp.Ordered](counts map[K]int) []K {
	byCount := func(x, y K) int { return cmp.Or(counts[y]-counts[x], cmp.Compare(x, y)) }
	keys := slices.SortedFunc(maps.Keys(counts), byCount)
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
	stood := units.Duration(each.Timed - each.Moving)
	return render.TextIf(each.Timed > notable*each.Moving,
		"duration is timer time, of which "+stood+" was standing; moving_time leaves that out.")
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
		notes = append(notes, label+" zones "+v.zonesBasis(byStream[label])+".")
	}
	return format.Lines(notes...)
}

// zonesBasis says what the zones of one stream are built on, to follow the word "zones".
func (v Across) zonesBasis(all []profile.Zones) string {
	style := v.Subject.Style
	if len(all) == 1 {
		var bounds []string
		for i := range all[0].Floors {
			bounds = append(bounds, render.ZoneBounds(all[0], i, style))
		}
		return "(" + format.Commas(bounds...) + ") are from " + render.ZonesOrigin(all[0], style)
	}
	var origins []string
	var thresholds []profile.Threshold
	for _, z := range all {
		if z.Own() {
			origins = append(origins, render.ZonesOrigin(z, style))
		} else {
			thresholds = append(thresholds, z.Threshold)
		}
	}
	origins = append(toolkit.WithoutRepeats(origins), v.ranges(thresholds))
	return "are each day's, from " + format.Commas(origins...)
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
