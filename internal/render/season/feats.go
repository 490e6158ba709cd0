package season

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// mostFeats is how many efforts one line names.
const mostFeats = 6

var tierNames = [...]string{
	logbook.AllTime:   "🏅 Record",
	logbook.AtTheTime: "🏅 Record at the time, beaten since",
	logbook.Recent:    fmt.Sprintf("🏅 Best in %d days", logbook.RecentDays),
}

// Feats says which efforts of an activity are a record, or the best in 90 days.
func Feats(feats logbook.Feats, style units.Style, maxTokens int) string {
	if len(feats.All) == 0 {
		return ""
	}
	var tiers [len(tierNames)][]logbook.Feat
	var doubted, unsure string
	for _, f := range feats.All {
		tiers[f.Tier] = append(tiers[f.Tier], f)
		if f.Tier == logbook.AllTime {
			doubted = cmp.Or(doubted, doubt(f.Record, f.Lead, style))
		}
	}
	if feats.Unread > 0 {
		unsure = "⚠️ " + format.Plural(feats.Unread, "recording", "recordings") + " not yet searched may hold better."
	}
	each, lines := mostFeats, len(tiers)
	return fit.Text(maxTokens, func() string {
		var said []string
		for tier, found := range tiers {
			if found != nil && len(said) < lines {
				said = append(said, tierNames[tier]+": "+featList(found, each, style))
			}
		}
		return format.Lines(append(said, unsure, doubted)...)
	}, fit.Lower(&each, 1), fit.Lower(&lines, 1))
}

// featList names so many of some feats, in order, choosing those that athletes quote.
func featList(feats []logbook.Feat, most int, style units.Style) string {
	chosen := slices.Clone(feats)
	slices.SortStableFunc(chosen, func(a, b logbook.Feat) int { return renown(b, style) - renown(a, style) })
	chosen = chosen[:min(most, len(chosen))]
	var said []string
	for _, f := range feats {
		if !slices.Contains(chosen, f) {
			continue
		}
		text := EventName(f.Event()) + " " + render.TextIf(f.Distance > 0, "in ") + result(f.Record, style)
		var before string
		if f.Beaten.Activity != nil && result(f.Beaten, style) != result(f.Record, style) {
			before = "before: " + result(f.Beaten, style)
		}
		if about := format.Commas(basisNames[f.Basis], before); about != "" {
			text += " (" + about + ")"
		}
		said = append(said, text)
	}
	if left := len(feats) - len(said); left > 0 {
		said = append(said, "and "+format.Plural(left, "more length", "more lengths"))
	}
	return format.Commas(said...)
}

// renown is higher for the efforts that matter more. First come times on foot and
// power on a bicycle, then the usual lengths, and then the longer.
func renown(f logbook.Feat, style units.Style) int {
	const step = 1 << 20 // more seconds than any effort has
	score := int(f.Seconds)
	if (f.Distance > 0) != (style.Gait == units.Cycling) {
		score += 2 * step
	}
	usualDuration := f.Distance == 0 && slices.Contains(render.BriefDurations, f.Seconds)
	if usualDuration || slices.Contains(usualDistances, f.Distance) {
		score += step
	}
	return score
}
