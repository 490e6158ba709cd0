package render

import (
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Threshold names a threshold with its origin, as "FTP 260 W (athlete profile)",
// and any value that was passed over for it.
func Threshold(t profile.Threshold, style units.Style) string {
	return t.Kind.Info("").Label + " " + ThresholdValue(t, style) + " (" + Origin(t, style) + ")"
}

// ThresholdValue returns a threshold's figure with its unit.
func ThresholdValue(t profile.Threshold, style units.Style) string {
	return style.Format(t.Kind.Info("").Quantity, t.Value)
}

var origins = map[profile.Origin]string{
	profile.Unknown:      "assumed",
	profile.FromAthlete:  "athlete profile",
	profile.FromNearby:   "saved with an activity",
	profile.FromActivity: "device file",
	profile.FromSetting:  "setting",
	profile.FromEntry:    "your entry",
	profile.FromArgument: "argument",
}

// originName names an origin, or the service that holds the value.
func originName(origin profile.Origin, holder activity.Origin) string {
	switch {
	case holder == "":
		return origins[origin]
	case origin == profile.FromNearby:
		return string(holder) + ", for an activity"
	}
	return string(holder)
}

var estimates = map[profile.Method]string{
	profile.ByTwentyMinutes: "95% of the best 20 min",
	profile.ByHour:          "the best hour",
	profile.ByRamp:          "75% of a ramp test's best minute",
	profile.ByHeldHeartRate: "the highest held for 30 s",
	profile.ByListedMaxima:  "the 95th percentile of the activities' maxima",
	profile.ByBestTime:      "what the best time is worth",
}

// Origin says where a threshold is from, and what was passed over for it.
func Origin(t profile.Threshold, style units.Style) string {
	text, date := originName(t.Origin, t.Holder), ShortDate(t.Date)
	switch t.Origin {
	case profile.FromEfforts:
		text = format.Commas(TextIf(t.Provisional, "provisional ")+"estimate: "+estimates[t.Method], date)
	case profile.FromNearby:
		text += " of " + date
	case profile.FromEntry:
		text += TextIf(date != "", " since "+date)
	case profile.FromActivity:
		if t.Kind == profile.Weight && t.Holder == "" { // an export has it too
			text = "saved with the activity"
		}
	}
	if passed := Passed(t, style); passed != "" {
		text += "; " + passed
	}
	return text
}

// Passed says which value was not used for a threshold, and why; or nothing.
func Passed(t profile.Threshold, style units.Style) string {
	why := map[profile.Objection]string{
		profile.Impossible:   "it is impossible",
		profile.Contradicted: "the athlete has plainly done more",
		profile.OutOfOrder:   "the threshold must be below the maximum",
	}[t.Passed.Why]
	t.Value = t.Passed.Value
	origin := originName(t.Passed.Origin, t.Passed.Holder)
	return TextIf(why != "", ThresholdValue(t, style)+", "+origin+", is passed over as "+why)
}

// ShortDate returns "15 Mar 2026", or nothing for the zero time.
func ShortDate(t time.Time) string { return TextIf(!t.IsZero(), t.Format("2 Jan 2006")) }

// Thresholds names several. Neighbours of one origin share its mention.
func Thresholds(all []profile.Threshold, style units.Style) string {
	var texts []string
	for i, t := range all {
		if i+1 < len(all) && Origin(all[i+1], style) == Origin(t, style) {
			texts = append(texts, t.Kind.Info("").Label+" "+ThresholdValue(t, style))
		} else {
			texts = append(texts, Threshold(t, style))
		}
	}
	return format.Commas(texts...)
}

// ZonesOrigin says what zones are built on, to follow the word "from".
func ZonesOrigin(z profile.Zones, style units.Style) string {
	switch {
	case !z.Own():
		return Threshold(z.Threshold, style)
	case z.Threshold.Origin == profile.FromActivity:
		return "the device's own zones"
	}
	return "the athlete's own zones"
}

// ZoneBounds returns the readings of zone i, counted from 0: "144–195", "391+", "5:08–4:46".
func ZoneBounds(z profile.Zones, i int, style units.Style) string {
	last := i == len(z.Floors)-1
	pace := func(i int) string { return style.Number(units.Pace, z.Floors[i]) }
	switch {
	case z.Key != streams.Speed && last:
		return units.Fixed(z.Floors[i], 0) + "+"
	case z.Key != streams.Speed:
		return units.Fixed(z.Floors[i], 0) + "–" + units.Fixed(z.Floors[i+1]-1, 0)
	case i == 0:
		return "slower than " + pace(1)
	case last:
		return pace(i) + " or faster"
	}
	return pace(i) + "–" + pace(i+1)
}
