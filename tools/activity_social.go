package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

// The parts of an activity that each take a request of their own.

func (v activityView) zones(ctx context.Context) listPart {
	const title = "🎯 Time in zones"
	zones, err := fromCatalog(ctx, v.c, Catalog.ZoneTimes, v.a.ID)
	rows := slices.Concat(v.zoneLines("Heart rate", units.HeartRate, zones.HeartRate), v.zoneLines("Power", units.Power, zones.Power), v.zoneLines("Pace", v.Motion(), zones.Speed))
	p := linesPart(title+", by Strava", rows)
	switch {
	case err != nil:
		p = failedPart(title, err)
	case len(rows) == 0:
		p.title = title + ": Strava has none for this activity."
	default:
		return p
	}
	p.note = v.analyzeInstead("zones")
	return p
}

// zoneLines returns a line for each zone, with the time in it if that is known.
func (s figureStyle) zoneLines(label string, q units.Quantity, zones []activity.Zone) (lines []string) {
	var total float64
	for _, z := range zones {
		total += z.Time.Or(0)
	}
	// Strava divides an activity's power into bands of 50 W, which are not the athlete's zones.
	banded := len(zones) > 7
	for i, z := range zones {
		if banded && z.Time.Or(1) == 0 {
			continue
		}
		line := label + textIf(!banded, fmt.Sprintf(" Z%d", i+1)) + ", " + s.zoneBounds(q, z)
		if z.Time.Known() && total > 0 {
			line += fmt.Sprintf(": %s (%s%%)", units.Duration(z.Time.Float()), units.Fixed(100*z.Time.Float()/total, 0))
		}
		lines = append(lines, line)
	}
	return lines
}

func (s figureStyle) zoneBounds(q units.Quantity, z activity.Zone) string {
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

func (v activityView) comments(ctx context.Context) listPart {
	list, err := fromCatalog(ctx, v.c, Catalog.Comments, v.a.ID)
	return fetchedPart("💬 Comments", list, err, func(c activity.Comment) []string {
		return []string{
			format.Dots(format.Quote(c.Author, 30), format.DateTime(c.At.In(v.a.Start.Location())), counted(c.Likes.Positive(), "like", "likes")),
			format.Block(c.Text, v.c.Budget/4),
		}
	})
}

func (v activityView) kudos(ctx context.Context) listPart {
	list, err := fromCatalog(ctx, v.c, Catalog.Kudos, v.a.ID)
	return fetchedPart("👍 Kudos", list, err, func(name string) []string { return []string{format.Quote(name, 30)} })
}

func (v activityView) photos(ctx context.Context) listPart {
	list, err := fromCatalog(ctx, v.c, Catalog.Photos, v.a.ID)
	return fetchedPart("📷 Photos", list, err, func(p activity.Photo) []string {
		kind := "Photo"
		if p.Video {
			kind = "Video"
		}
		return []string{format.Dots(kind+textIf(p.Cover, " (cover)"), format.DateTime(p.Taken), quotedIfAny(p.Caption), p.URL)}
	})
}
