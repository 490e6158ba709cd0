package listing

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// The parts of an activity that each take a request of their own.

// Zones returns Strava's time in zones.
func (v Activity) Zones(zones activity.ZoneTimes, err error) render.Part {
	const title = "🎯 Time in zones"
	rows := slices.Concat(
		zoneLines(v.Style, "Heart rate", units.HeartRate, zones.HeartRate),
		zoneLines(v.Style, "Power", units.Power, zones.Power),
		zoneLines(v.Style, "Pace", v.Motion(), zones.Speed),
	)
	p := render.LinesPart(title+", by Strava", rows)
	switch {
	case err != nil:
		p = render.FailedPart(title, err)
	case len(rows) == 0:
		p.Title = title + ": Strava has none for this activity."
	default:
		return p
	}
	p.Note = v.analyzeInstead("zones")
	return p
}

// zoneLines returns a line for each zone, with the time in it if that is known.
func zoneLines(s render.Style, label string, q units.Quantity, zones []activity.Zone) (lines []string) {
	var total float64
	for _, z := range zones {
		total += z.Time.Or(0)
	}
	// Strava divides an activity's power into bands of 50 W, which are not the athlete's zones.
	const mostZones = 7
	banded := len(zones) > mostZones
	for i, z := range zones {
		if banded && z.Time.Or(1) == 0 {
			continue
		}
		line := label + render.TextIf(!banded, fmt.Sprintf(" Z%d", i+1)) + ", " + zoneBounds(s, q, z)
		if z.Time.Known() && total > 0 {
			line += fmt.Sprintf(": %s (%s%%)", units.Duration(z.Time.Float()), units.Fixed(100*z.Time.Float()/total, 0))
		}
		lines = append(lines, line)
	}
	return lines
}

func zoneBounds(s render.Style, q units.Quantity, z activity.Zone) string {
	above, below := "from ", "up to "
	if q == units.Pace {
		above, below = "faster than ", "slower than "
	}
	switch {
	case !z.Max.Known():
		return above + s.Format(q, z.Min)
	case z.Min <= 0:
		return below + s.Format(q, z.Max.Float())
	}
	return s.Number(q, z.Min) + "–" + s.Format(q, z.Max.Float())
}

// Comments returns what others wrote.
func (v Activity) Comments(list activity.List[activity.Comment], err error) render.Part {
	return render.FetchedPart("💬 Comments", list, err, func(c activity.Comment) []string {
		likes := render.Counted(c.Likes.Positive(), "like", "likes")
		byline := format.Dots(format.Quote(c.Author, 30), format.DateTime(c.At.In(v.a.Start.Location())), likes)
		return []string{byline, format.Block(c.Text, v.budget/4)}
	})
}

// Kudos returns who gave them.
func (v Activity) Kudos(list activity.List[string], err error) render.Part {
	return render.FetchedPart("👍 Kudos", list, err, func(name string) []string {
		return []string{format.Quote(name, 30)}
	})
}

// Photos returns the addresses of photos and videos.
func (v Activity) Photos(list activity.List[activity.Photo], err error) render.Part {
	return render.FetchedPart("📷 Photos", list, err, func(p activity.Photo) []string {
		kind := "Photo"
		if p.Video {
			kind = "Video"
		}
		kind += render.TextIf(p.Cover, " (cover)")
		return []string{format.Dots(kind, format.DateTime(p.Taken), render.QuotedIfAny(p.Caption), p.URL)}
	})
}
