package promises

import (
	"database/sql"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

// rowCounts returns how many rows each of the released tables holds.
func rowCounts(t *testing.T, home string) map[string]int {
	db, err := sql.Open("sqlite", filepath.Join(home, "mcp-strava.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	counts := map[string]int{}
	for _, table := range []string{"claims", "archives", "archive_files", "strava_digests"} {
		var n int
		if err := db.QueryRowContext(t.Context(), "SELECT count(*) FROM "+table).Scan(&n); err != nil || n == 0 {
			t.Fatalf("%s has %d rows: %v", table, n, err)
		}
		counts[table] = n
	}
	return counts
}

func TestReleasedHomeOpensWhole(t *testing.T) {
	strava, model := stravatest.New(t), llmtest.Start(t, llmtest.Say("Power was steady."))
	ride := demo.Ride(900)
	recent := *ride.Activity
	recent.Start = time.Now().AddDate(0, 0, -3)
	id := strava.AddRecording(&activity.Recording{Activity: &recent, Set: ride.Set})
	config := strings.Join([]string{
		"MCP_STRAVA_ARCHIVE=" + looseFiles(t).Write(t, t.TempDir()),
		"MCP_STRAVA_UNITS=imperial",
		"MCP_STRAVA_FTP=271",
		"MCP_STRAVA_SUMMARY_PROVIDER=anthropic",
		"MCP_STRAVA_SUMMARY_URL=" + model.URL,
		"ANTHROPIC_API_KEY=" + llmtest.Key,
	}, "\n")
	if err := os.WriteFile(filepath.Join(strava.Home, "config.env"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	create := []string{"call", "create_activity", "name=Yoga", "sport=Yoga", "start=2026-03-15 7:00", "duration=30min"}
	summarize := []string{"call", "get_streams", "id=" + id, "mode=summary", "keys=watts", "prompt=Did I fade?"}

	was := released(t)
	strava.Expire() // so that the only valid tokens are those in tokens.json
	listed := was.run(t, strava.Env(), "call", "list_activities")
	was.run(t, strava.Env(), "call", "get_records")
	was.run(t, strava.Env(), summarize...)
	created := regexp.MustCompile(`activity \d+`).FindString(was.run(t, strava.Env(), create...))
	strava.Remove(strings.TrimPrefix(created, "activity ")) // now only the database knows of it
	stored, calls := rowCounts(t, strava.Home), len(model.Requests())

	now := current(t)
	ids := regexp.MustCompile(`(?m)^f?[0-9a-f]+\|`).FindAllString(listed, 3)
	hosttest.Contains(t, now.run(t, strava.Env(), "call", "list_activities"), append(ids, " mi|")...)
	hosttest.Contains(t, now.run(t, strava.Env(), "call", "analyze_activity", "id="+id), "FTP 271 W (setting)")
	hosttest.Contains(t, now.run(t, strava.Env(), summarize...), "Power was steady", "stored answer")
	again, _ := now.command(t, strava.Env(), create...).CombinedOutput()
	hosttest.Contains(t, string(again), "already created as "+created)
	if len(model.Requests()) != calls || strava.Count("POST /oauth/token") != 1 {
		t.Error("the stored summary or the stored tokens were not used")
	}
	now.run(t, strava.Env(), "call", "get_records")
	for table, n := range rowCounts(t, strava.Home) {
		if n < stored[table] {
			t.Errorf("%s had %d rows, and has %d", table, stored[table], n)
		}
	}
}
