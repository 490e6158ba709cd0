package stress

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/tools"
)

// TestWhatThePropertyTestFound keeps its finds, which a change to its
// generators would move to other seeds.
func TestWhatThePropertyTestFound(t *testing.T) {
	column := func(format string, step float64) string {
		var samples []string
		for i := range 200 {
			samples = append(samples, fmt.Sprintf(format, float64(i+1)*step))
		}
		return `{"data":[` + strings.Join(samples, ",") + `]}`
	}
	strava := stravatest.New(t)
	add := func(id int, detail string, seconds float64) {
		strava.AddJSON(activity.KindActivity, fmt.Appendf(nil, `{"id":%d,%s}`, id, detail),
			fmt.Appendf(nil, `{"time":%s,"heartrate":%s,"latlng":%s,"velocity_smooth":%s}`,
				column("%g", seconds), column("%g", 1), column("[%g,7]", 1e-4), column("%g", 1e-3)))
	}
	add(1, `"sport_type":"Run","elapsed_time":9e11,"calories":1e300,`+
		`"best_efforts":[{"name":"1k","start_date":"2026-06-01T10:00:00Z"}]`, 1)
	add(2, `"sport_type":"`+strings.Repeat("長", 50)+`","start_date":"2026-06-01T10:00:00Z"`, 1e300)
	zones := strings.TrimSuffix(column(`{"min":%g,"max":-1}`, 1)[len(`{"data":`):], "}")
	strava.Reply("GET /athlete/zones", http.StatusOK, `{"heart_rate":{"zones":`+zones+`}}`)
	src := source.New(source.Options{Strava: strava.Client()})
	host := hosttest.Connect(t, tools.Env{Source: src, Catalog: src, Budget: 1000})

	host.Text("plot", object{"id": 1, "chart": "route"}) // a pace too slow to have a number
	host.Text("analyze_activity", object{"id": 1, "aspects": "zones"})
	hosttest.Contains(t, host.Text("get_streams", object{"id": 2, "mode": "features"}),
		"is missing in 200 of the samples")
	text := host.Text("get_activity", object{"id": 1, "include": "best_efforts"})
	if strings.Contains(text, "2562047") || strings.Contains(text, "kcal") {
		t.Errorf("an absurd figure in:\n%s", text)
	}
	longSport := activity.Sport(strings.Repeat("長", 50)).Label()
	hosttest.Contains(t, host.Text("list_activities", object{"sport": longSport}), "1 activity")
}
