package format

import (
	"cmp"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Emoji returns the sign of a sport.
func Emoji(sport activity.Sport) string {
	switch sport {
	case "Walk":
		return "🚶"
	case "Hike":
		return "🥾"
	case "WeightTraining":
		return "🏋️"
	case "Yoga":
		return "🧘"
	}
	if sport.Matches("ski") {
		return "⛷️"
	}
	byGait := map[units.Gait]string{units.Cycling: "🚴", units.OnFoot: "🏃", units.Swimming: "🏊", units.Rowing: "🚣"}
	return cmp.Or(byGait[sport.Gait()], "🏅")
}

// Date returns the day of t in its own zone, as "Sun 15 Mar 2026", or nothing for the zero time.
func Date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format("Mon 2 Jan 2006")
}

// DateTime is [Date] with the time of day, unless that is one second past
// midnight, which is how Strava says that it is hidden.
func DateTime(t time.Time) string {
	if h, m, s := t.Clock(); t.IsZero() || h == 0 && m == 0 && s == 1 {
		return Date(t)
	}
	return Date(t) + t.Format(", 15:04")
}

// Title returns an activity's quoted name, or its id if it has none.
func Title(a *activity.Activity) string {
	if a.Name == "" {
		return "Id " + a.ID
	}
	return Name(a.Name)
}

// Heading returns the line that says which activity a reply is about, and which
// device recorded it.
func Heading(a *activity.Activity) string {
	var sport, device string
	if a.Sport != "" {
		sport = a.Sport.Label()
	}
	if a.Kind != "" {
		sport = Labelled(sport, strings.Replace(string(a.Kind), "effort", "segment effort", 1))
	}
	if a.Device != "" {
		device = "recorded by " + Quote(a.Device, 40)
	}
	return Dots(Emoji(a.Sport)+" "+Title(a), sport, DateTime(a.Start), device)
}

// When returns when and where a sample is, as far as the recording knows:
// "2:41:10 (km 78.2)".
func When(set *streams.Set, i int, style units.Style) string {
	if moved(set) && set.Has(streams.Time) {
		return Moment(set, i, style) + " (" + style.Place(set.At(streams.Distance, i)) + ")"
	}
	return Moment(set, i, style)
}

// shortCourse is the length in metres under which tenths of a kilometre do not tell places apart.
const shortCourse = 3000

// Moment returns a sample's time, or its place if the recording has no time.
func Moment(set *streams.Set, i int, style units.Style) string {
	switch {
	case set.Has(streams.Time):
		return units.Clock(set.At(streams.Time, i))
	case set.Has(streams.Distance) && set.At(streams.Distance, set.Len()-1) < shortCourse:
		return style.Format(units.Distance, set.At(streams.Distance, i))
	case set.Has(streams.Distance):
		return style.Place(set.At(streams.Distance, i))
	}
	return "sample " + units.Count(i+1)
}

// Period returns the moments at which a span starts and ends: "1:12:05–1:12:45".
func Period(set *streams.Set, span streams.Span, style units.Style) string {
	if span.First == span.Last {
		return Moment(set, span.First, style)
	}
	return Moment(set, span.First, style) + "–" + Moment(set, span.Last, style)
}

// Extent returns a span's times and distances: "0:11:20–0:14:14 · 5.21–6.48 km".
func Extent(set *streams.Set, span streams.Span, style units.Style) string {
	var times, distances string
	if set.Has(streams.Time) {
		times = Period(set, span, style)
	}
	if moved(set) {
		distances = style.Number(units.Distance, set.At(streams.Distance, span.First)) + "–" +
			style.Format(units.Distance, set.At(streams.Distance, span.Last))
	}
	return Dots(times, distances)
}

// moved reports whether the recording has a distance other than zero.
func moved(set *streams.Set) bool { return set.At(streams.Distance, set.Len()-1) > 0 }

// Warnings returns each sentence on a line of its own behind a warning sign.
func Warnings(sentences ...string) string {
	lines := make([]string, len(sentences))
	for i, s := range sentences {
		lines[i] = Labelled("⚠️", Sentence(Defuse(s)))
	}
	return Lines(lines...)
}
