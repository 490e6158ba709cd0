package tools_test

import (
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/tools"
)

func TestAnActivityIsFoundByWords(t *testing.T) {
	tuesday := time.Date(2025, 3, 11, 12, 0, 0, 0, time.UTC) // the day after the last ride
	host := storedHost(t, tenWeeks(t), t.TempDir(), tools.Env{Now: tuesday, Patient: true})
	for words, name := range map[string]string{
		"2025-01-13":                `"ride 1"`,
		"20 January":                `"ride 2"`,
		"yesterday":                 `"ride 9"`,
		"yesterday morning":         `"ride 9"`,
		"last monday":               `"ride 9"`,
		"my last run":               `"tempo run"`,
		"run in January 2025":       `"tempo run"`,
		"longest":                   `"ride 9"`,
		"Longest ride January 2025": `"ride 3"`,
		"treadmill January 2025":    `"tempo run"`,
		"my tempo run":              `"tempo run"`,
		"8k ride":                   `"ride 5"`,
		"the 4.8 km in January":     `"ride 1"`,
		"2025-02 latest":            `"ride 7"`,
	} {
		hosttest.Contains(t, host.Text("query_streams", hosttest.Args{"id": words}), name)
	}
	compared := host.Text("compare_activities", hosttest.Args{"ids": "13 January, latest ride"})
	hosttest.Contains(t, compared, `A: 🚴 "ride 1"`, `B: 🚴 "ride 9"`)

	for words, said := range map[string][]string{
		"February 2025":  {"4 activities match", "Mon 3 Feb 2025", "Mon 24 Feb 2025"},
		"15 January":     {"no activity", "Nearest", "Mon 13 Jan 2025", "Mon 20 Jan 2025"},
		"last night":     {"time of day", "Mon 10 Mar 2025, 09:00"},
		"swim 7 January": {"that sport", "(Run, Tue 7 Jan 2025"},
		"latest swim":    {"no activity"},
		"marathon 2025":  {"No activity has that sport, distance, time of day or name", "and shorter ones"},
		"the hard one":   {"not an id", "or a date"},
	} {
		hosttest.Contains(t, host.Error("get_activity", hosttest.Args{"id": words}), said...)
	}
	empty := host.Text("list_activities", hosttest.Args{"after": "15 January", "before": "15 January"})
	hosttest.Contains(t, empty, "Nearest", "Mon 13 Jan 2025", "Mon 20 Jan 2025")
}
