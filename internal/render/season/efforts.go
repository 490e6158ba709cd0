package season

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// EventName names a distance or a duration that records are kept for.
func EventName(e logbook.Event) string {
	if e.Metres > 0 {
		return render.EffortDistance(e.Metres)
	}
	return render.EffortDuration(e.Seconds)
}

// result returns an effort's time or power.
func result(r logbook.Record, style units.Style) string {
	if r.Distance > 0 {
		return units.Duration(r.Seconds)
	}
	return style.Format(units.Power, r.Watts)
}

// effortColumns head the cells of an effort.
var effortColumns = []string{"best", "that is", "id", "date", "from", "name", "note"}

func (v recordsView) cells(r logbook.Record, detail recordsDetail) []string {
	var equivalent string
	if r.Distance > 0 {
		equivalent = v.style.Format(v.style.Motion(), r.Distance/r.Seconds)
	} else {
		equivalent = render.WattsPerKilo(r.Watts, v.book.Profile(r.Activity))
	}
	return slices.Concat([]string{result(r, v.style), equivalent}, origin(r, detail), []string{mark(r)})
}

// origin returns the cells that say where an effort is: id, date, from and name.
func origin(r logbook.Record, detail recordsDetail) []string {
	var date, from, name string
	if detail > recordsLeast {
		date = render.ShortDate(r.Activity.Start)
	}
	if detail == recordsFull {
		from = render.TextIf(r.Basis == logbook.Sampled, units.Clock(math.Floor(r.Start)))
		name = format.Quote(r.Activity.Name, 20)
	}
	return []string{r.Activity.ID, date, from, name}
}

const byHand = "entered by hand"

var basisNames = map[logbook.Basis]string{
	logbook.Totals: "by its totals", logbook.ByHand: byHand, logbook.Official: "official",
}

// mark says what sets an effort apart from one that a sound recording shows.
func mark(r logbook.Record) string {
	if r.Basis == logbook.Official {
		return basisNames[r.Basis]
	}
	return format.Commas(basisNames[r.Basis], marks(r.Activity))
}

func marks(a *activity.Activity) string {
	corrected := a.Standing.Correction != ""
	return format.Commas(render.TextIf(a.Damaged, "damaged file"), render.TextIf(corrected, "corrected"))
}
