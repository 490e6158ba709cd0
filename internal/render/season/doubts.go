package season

import (
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// RecordDoubts returns the warnings that get_records gives with some records, for a chart of them.
func RecordDoubts(all logbook.Records, shown []logbook.Record, style units.Style) string {
	return recordsView{Records: all, style: style}.doubts(shown, recordsBrief)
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
	return fmt.Sprintf("⚠️ %s (%s) %s. If it is false: %s",
		EventName(r.Event()), result(r, style), why, strike(r.Activity))
}

// doubts names the first few activities whose records may be false, or were not believed.
func (v recordsView) doubts(shown []logbook.Record, detail recordsDetail) string {
	var lines []string
	named := map[string]bool{}
	for _, r := range shown {
		text := doubt(r, v.Rankings[r.Event()].Lead(), v.style)
		if text != "" && !named[r.Activity.ID] {
			lines = append(lines, text)
			named[r.Activity.ID] = true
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
