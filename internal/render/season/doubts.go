package season

import (
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/units"
)

// RecordDoubts returns the warnings that get_records gives with some records, for a chart of them.
func RecordDoubts(all logbook.Records, shown []logbook.Record, style units.Style) string {
	return recordsView{Records: all, style: style}.doubts(shown, recordsBrief)
}
