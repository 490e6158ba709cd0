package render

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
)

// Days returns the days that are covered: "Mon 1 Jun 2026 to Mon 8 Jun 2026 (today)".
func Days(p logbook.Period) string {
	today := format.Date(p.Now)
	last := today
	switch {
	case p.Before.IsZero() && p.After.IsZero():
		return "all dates"
	case p.After.After(p.Now):
		return "from " + boundLabel(p.After) + ", which is in the future (today is " + today + ")"
	case p.Before.IsZero() || p.Before.After(p.Now):
	case calendar.StartsDay(p.Before):
		last = format.Date(p.Before.Add(-time.Second))
	default:
		last = boundLabel(p.Before)
	}
	text := boundLabel(p.After) + " to " + last
	switch {
	case p.After.IsZero():
		text = "up to and including " + last
	case boundLabel(p.After) == last:
		text = last
	}
	if last == today {
		text += " (today)"
	}
	if !p.OwnClocks {
		zone, _ := cmp.Or(p.After, p.Before).Zone()
		text += ", " + zone + " time"
	}
	return text
}

func boundLabel(t time.Time) string {
	if calendar.StartsDay(t) {
		return format.Date(t)
	}
	return format.DateTime(t)
}

// Period returns the sport, if one was named, and the days.
func Period(p logbook.Period) string {
	if p.Sport == "" {
		return Days(p)
	}
	return format.Dots("sport "+format.Quote(p.Sport, 30), Days(p))
}

// Notes returns the warnings that go with any figure made from a listing of the
// period: that the search stopped early, that the data ends before the period
// does, and what the source left out.
func Notes(p logbook.Period, list activity.Listing, maxTokens int) string {
	var notes []string
	if list.Incomplete != "" {
		notes = append(notes, "Incomplete, so totals and rankings may be too low. "+list.Incomplete)
	}
	end := p.Now
	if !p.Before.IsZero() && p.Before.Before(end) {
		end = p.Before.Add(-time.Second)
	}
	until := p.Local(list.KnownUntil)
	if !until.IsZero() && calendar.Day(until).Before(calendar.Day(end)) {
		notes = append(notes, "The data ends on "+format.Date(until)+": later days are unknown, not rest days.")
	}
	if p.RanOn {
		notes = append(notes,
			"This runs up to today. For only the week, month or year in after, give the same words as before.")
	}
	notes = slices.Concat(notes, list.Warnings, marked(list.Activities))
	text, shown := format.FitCount(maxTokens, len(notes), func(k int) string {
		if k == len(notes) {
			return format.Warnings(notes...)
		}
		more := format.Plural(len(notes)-k, "more warning does", "more warnings do")
		return format.Lines(format.Warnings(notes[:k]...), "⚠️ "+more+" not fit.")
	})
	if shown == 0 {
		return format.Shorten(format.Warnings(notes...), maxTokens)
	}
	return text
}

// marked names the activities that the athlete corrected, and those whose file is damaged.
func marked(activities []*activity.Activity) (notes []string) {
	var corrected, damaged []string
	for _, a := range activities {
		if a.Standing.Correction != "" {
			corrected = append(corrected, a.ID+" ("+a.Standing.Correction+")")
		}
		if a.Damaged {
			damaged = append(damaged, a.ID)
		}
	}
	if corrected != nil {
		notes = append(notes, "The athlete's corrections apply to "+outing.Some(corrected))
	}
	if damaged != nil {
		notes = append(notes, "Counted as far as its cut-off or damaged file goes: "+outing.Some(damaged))
	}
	return notes
}
