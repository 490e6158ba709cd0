package listing

import (
	"cmp"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// Created shows an activity that was entered by hand, with its description within quoteTokens.
func Created(a *activity.Activity, style units.Style, quoteTokens int) string {
	facts := []string{format.Labelled("⏱️", units.Clock(a.ElapsedTime.Float()))}
	if a.Distance.Or(0) > 0 {
		facts = append(facts,
			"📏 "+style.Format(units.Distance, a.Distance.Float()),
			format.Labelled("💨", style.Format(style.Motion(), a.AverageSpeed.Float())))
	}
	facts = append(facts, render.TextIf(a.Commute, "commute"), render.TextIf(a.Trainer, "trainer"))
	return format.Lines(format.Heading(a), format.Dots(facts...),
		format.Block(a.Description, quoteTokens), format.Labelled("View on Strava:", a.URL))
}

// Update shows each field that changed with its old and new value.
func Update(w activity.Write, edit activity.Edit, quoteTokens int) string {
	b, a := w.Before, w.After
	unmet := edit.Unmet(a)
	name := func(of *activity.Activity) string { return format.Quote(of.Name, quoteTokens) }
	gear := func(of *activity.Activity) string {
		if of.GearID == "" {
			return "none"
		}
		return format.Quote(cmp.Or(of.Gear, of.GearID), min(quoteTokens, 40))
	}
	var changes, warnings []string
	for _, f := range []struct {
		label, before, after string
		changed, refused     bool
	}{
		{"Name", name(b), name(a), b.Name != a.Name, unmet.Name != nil},
		{"Sport", b.Sport.Label(), a.Sport.Label(), b.Sport != a.Sport, unmet.Sport != nil},
		{"Gear", gear(b), gear(a), b.GearID != a.GearID || gear(b) != gear(a), unmet.GearID != nil},
		{"Muted", yesOrNo(b.Muted), yesOrNo(a.Muted), b.Muted != a.Muted, unmet.Muted != nil},
		{"Commute", yesOrNo(b.Commute), yesOrNo(a.Commute), b.Commute != a.Commute, unmet.Commute != nil},
		{"Trainer", yesOrNo(b.Trainer), yesOrNo(a.Trainer), b.Trainer != a.Trainer, unmet.Trainer != nil},
	} {
		if f.changed {
			changes = append(changes, f.label+": "+f.before+" → "+f.after)
		}
		if f.refused {
			warnings = append(warnings, strings.ToLower(f.label))
		}
	}
	if unmet.Description != nil {
		warnings = append(warnings, "description")
	}
	changes = append(changes, updateDescription(w.Before.Description, w.After.Description, quoteTokens))

	title := "✅ Updated on Strava: activity " + w.After.ID
	if format.Lines(changes...) == "" {
		title = "Nothing changed on Strava: activity " + w.After.ID
		if warnings == nil {
			title += " was already so"
		}
	}
	var warning string
	if warnings != nil {
		warning = format.Warnings("Strava did not save this as given: " + format.Commas(warnings...))
	}
	return format.Lines(title, format.Heading(w.After), format.Lines(changes...), warning)
}

func updateDescription(before, after string, quoteTokens int) string {
	block := func(text string) string {
		if quoted := format.Block(text, quoteTokens); quoted != "" {
			return "\n" + quoted
		}
		return " none"
	}
	added, kept := strings.CutPrefix(after, strings.TrimSpace(before)+"\n")
	switch {
	case before == after:
		return ""
	case kept && strings.TrimSpace(before) != "":
		return "Description, kept:" + block(before) + "\nAdded to its end:" + block(added)
	}
	return "Description was:" + block(before) + "\nDescription is now:" + block(after)
}

func yesOrNo(on bool) string {
	if on {
		return "yes"
	}
	return "no"
}
