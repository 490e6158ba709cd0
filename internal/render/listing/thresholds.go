package listing

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// ProfileChange confirms what the athlete set and took back, given all their entries now.
func ProfileChange(set, removed, all []profile.Entry, system units.System) string {
	var lines []string
	describe := func(verb string, entries []profile.Entry, note func(profile.Entry, profile.Kind) string) {
		for _, e := range entries {
			for k := range profile.NumKinds {
				if e.Values[k] != 0 {
					lines = append(lines, verb+entryText(e, k, system)+note(e, k)+".")
				}
			}
		}
	}
	describe("🗑️ Removed: ", removed, func(profile.Entry, profile.Kind) string { return "" })
	describe("✅ Saved: ", set, func(e profile.Entry, k profile.Kind) string { return until(e, k, all) })
	return format.Lines(format.Lines(lines...),
		"Loads, zones and fitness follow it from that date; earlier activities keep their own thresholds.",
		"The timeline: "+format.Call("get_athlete", "include", []string{"thresholds"}))
}

func entryText(e profile.Entry, k profile.Kind, system units.System) string {
	sport, since := e.SportOf(k), "for all dates"
	if !e.Since.IsZero() {
		since = "since " + format.Date(e.Since)
	}
	style := units.Style{System: system, Gait: sport.Gait()}
	value := render.ThresholdValue(profile.Threshold{Kind: k, Value: e.Values[k]}, style)
	return format.Commas(k.Info(sport).Label+" "+value, sportsText([]activity.Sport{sport}), since)
}

// until says when a later entry takes over, if one does.
func until(e profile.Entry, k profile.Kind, all []profile.Entry) string {
	var next time.Time
	for _, other := range all {
		later := other.Values[k] != 0 && other.SportOf(k) == e.SportOf(k) && other.Since.After(e.Since)
		if later && (next.IsZero() || other.Since.Before(next)) {
			next = other.Since
		}
	}
	return format.Labelled(", until your entry of", format.Date(next))
}

func sportsText(sports []activity.Sport) string {
	var names []string
	for _, sport := range sports {
		names = append(names, render.TextIf(sport != "", strings.ToLower(sport.Label())))
	}
	return cmp.Or(format.Commas(names...), "all sports")
}

// Timeline returns how the thresholds changed, the newest first, from a date that may be zero.
func (v Athlete) Timeline(steps []logbook.Step, from time.Time, err error) render.Part {
	const title = "📅 Thresholds"
	keep := "To set or correct one, call set_profile."
	if err != nil {
		return render.FailedPart(title, err)
	}
	if len(steps) == 0 {
		return render.Part{Title: title + ": none is known. " + keep}
	}
	since := format.Labelled("from activities since", render.ShortDate(from))
	return render.Part{
		Title:  format.Commas(title+" by date, the newest first", since),
		Header: []string{"since", "threshold", "value", "sport", "from"},
		N:      len(steps),
		Limit:  render.CatalogRows,
		Note:   "A watch's small daily changes of resting HR and weight are used, but not listed. " + keep,
		Row: func(i int) []string {
			step, style := steps[i], v.Style
			if len(step.Sports) > 0 {
				style = v.Of(step.Sports[0])
			}
			return []string{
				cmp.Or(render.ShortDate(step.Since), "all dates"), step.Kind.Info("").Label,
				render.ThresholdValue(step.Threshold, style.Style), sportsText(step.Sports),
				render.Origin(step.Threshold, style.Style),
			}
		},
	}
}

// current returns the thresholds that hold on the day.
func (v Athlete) current() string {
	var texts []string
	for _, k := range []profile.Kind{
		profile.Weight, profile.FTP, profile.MaxHR, profile.ThresholdHR, profile.RestHR, profile.ThresholdPace,
	} {
		var own []profile.Threshold
		for _, sport := range []activity.Sport{activity.Ride, activity.Run, activity.Swim} {
			t := v.on(sport).Get(k)
			passed := render.Passed(t, v.Style.Style)
			if !t.Known() && passed != "" && sport == activity.Ride {
				texts = append(texts, k.Info(sport).Label+" "+passed)
			}
			said := slices.ContainsFunc(own, func(other profile.Threshold) bool { return other.Value == t.Value })
			if !t.Known() || said {
				continue
			}
			text := render.Threshold(t, v.Of(sport).Style)
			texts = append(texts, text+render.TextIf(own != nil, " in a "+strings.ToLower(sport.Label())))
			own = append(own, t)
		}
	}
	switch {
	case v.on(activity.Ride).Get(profile.FTP).Known():
	case v.restricted():
		texts = append(texts, "FTP is hidden: this sign-in lacks the profile:read_all permission")
	default:
		texts = append(texts, "no FTP is set")
	}
	return format.Dots(texts...)
}

func (v Athlete) on(sport activity.Sport) *profile.Profile {
	return v.Book.Athlete.On(v.Day, &activity.Activity{Sport: sport})
}

// Zones returns the zones that the analyses use: the athlete's own, whose
// fetching may have failed, or else those that follow from a threshold.
func (v Athlete) Zones(own activity.Zones, err error) render.Part {
	const title = "🎯 Zones"
	var lines, origins []string
	for _, of := range []struct {
		key   streams.Key
		sport activity.Sport
		own   []activity.Zone
	}{
		{streams.HeartRate, activity.Ride, own.HeartRate},
		{streams.Power, activity.Ride, own.Power},
		{streams.Speed, activity.Run, nil},
		{streams.Speed, activity.Swim, nil},
	} {
		style, info := v.Of(of.sport), of.key.Info(of.sport.Gait())
		used, why := v.on(of.sport).Zones(of.key)
		if why != analysis.Supported && of.key == streams.HeartRate {
			used, why = v.on(activity.Run).Zones(of.key)
		}
		if why == analysis.Supported && !used.Own() {
			of.own = bands(used)
			origins = append(origins, info.Label+" zones follow from "+render.ZonesOrigin(used, style.Style)+".")
		}
		lines = append(lines, zoneLines(style, info.Label, info.Quantity, of.own)...)
	}
	switch {
	case len(lines) == 0 && err != nil:
		return render.FailedPart(title, err)
	case len(lines) == 0:
		const basis = "They follow from max_hr, threshold_hr, ftp or threshold_pace, once set_profile has one."
		return render.Part{Title: title + ": none are set. " + basis}
	case err != nil:
		origins = append(origins, render.FailedPart("Your own zones", err).Title)
	}
	p := render.LinesPart(title, lines)
	p.Note = format.Lines(origins...)
	return p
}

// bands returns zones with their upper bounds. Heart rate and power are whole numbers.
func bands(z profile.Zones) []activity.Zone {
	zones := make([]activity.Zone, len(z.Floors))
	for i, floor := range z.Floors {
		zones[i].Min = floor
		if z.Key != streams.Speed {
			floor--
		}
		if i > 0 {
			zones[i-1].Max = activity.Some(floor)
		}
	}
	return zones
}
