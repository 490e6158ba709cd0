package season

import (
	"fmt"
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
	if detail > recordsLeast && !r.Activity.Start.IsZero() {
		date = r.Activity.Start.Format("2 Jan 2006")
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
	return format.Commas(render.TextIf(a.Damaged, "damaged file"), render.TextIf(a.Standing.Correction != "", "corrected"))
}

// strike returns the call that takes an activity out of the records.
func strike(a *activity.Activity) string {
	return format.Call("correct_activity", "id", a.ID, "exclude", "records")
}

// doubt says why a record may be false, if it may, and how to strike it. See [logbook.Ranking.Lead].
func doubt(r logbook.Record, lead float64, style units.Style) string {
	var why string
	switch {
	case lead > 0 && r.Distance > 0:
		why = "is " + render.Percent(100*lead, 0) + " faster than in any other activity"
	case lead > 0:
		why = "is " + render.Percent(100*lead, 0) + " above any other activity"
	case r.Activity.Damaged && r.Basis != logbook.Official:
		why = "is from a damaged file"
	default:
		return ""
	}
	return fmt.Sprintf("⚠️ %s (%s) %s. If it is false: %s", EventName(r.Event()), result(r, style), why, strike(r.Activity))
}

// doubts names the first few activities whose records may be false, or were not believed.
func (v recordsView) doubts(shown []logbook.Record, detail recordsDetail) string {
	var lines []string
	named := map[string]bool{}
	for _, r := range shown {
		if text := doubt(r, v.Rankings[r.Event()].Lead(), v.style); text != "" && !named[r.Activity.ID] {
			lines, named[r.Activity.ID] = append(lines, text), true
		}
	}
	for _, a := range v.Doubted {
		lines = append(lines, v.disbelief(a))
	}
	most := map[recordsDetail]int{recordsLeast: 1, recordsBrief: 2, recordsFull: 5}[detail]
	if len(lines) > most {
		more := format.Plural(len(lines)-most, "more activity is", "more activities are")
		lines = append(lines[:most], "⚠️ "+more+" doubted.")
	}
	return format.Lines(lines...)
}

// disbelief says what of an activity was not believed.
func (v recordsView) disbelief(a *activity.Activity) string {
	distance := v.style.Format(units.Distance, a.Distance.Float())
	what := distance + " in " + units.Duration(a.Time().Float())
	if !logbook.DoubtedDistance(a) {
		what = v.style.Format(units.Elevation, a.ElevationGain.Float()) + " of climbing in " + what
	}
	return fmt.Sprintf("⚠️ Doubted, so no record: %s (%s). To leave all of it out: %s", what, a.ID, strike(a))
}
