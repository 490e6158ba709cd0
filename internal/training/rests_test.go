package training

import (
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
)

func TestEffortsWithRestsGiveNocriticalSpeed(t *testing.T) {
	swim := &activity.Activity{}
	records := []Record{{Seconds: 232, Distance: 200, Activity: swim}, {Seconds: 466, Distance: 400, Activity: swim}, {Seconds: 1485, Distance: 1000, Activity: swim}}
	if c := criticalSpeed(records); c.Doubt != Fitted {
		t.Errorf("without an average to hold them against: %+v", c)
	}
	swim.AverageSpeed = activity.Some(100.0 / 115)
	if c := criticalSpeed(records); c.Doubt != Implausible {
		t.Errorf("1 km at 2:29 in a swim at 1:55 per 100 m: %+v", c)
	}
}

func TestTransitionsHoldNoRecords(t *testing.T) {
	if all := RecordsOf([]Entry{{Activity: &activity.Activity{Sport: "Transition"}}}); len(all) != 0 {
		t.Errorf("records = %+v", all)
	}
}
