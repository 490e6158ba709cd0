package main

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// recordedFolders returns the folders of the recorded activities of some kinds.
func recordedFolders(t *testing.T, kinds ...string) (dirs []string) {
	t.Helper()
	for _, kind := range kinds {
		files, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/"+kind), "*", "streams.json"))
		if len(files) == 0 {
			t.Fatalf("no activities in data/%s", kind)
		}
		for _, file := range files {
			dirs = append(dirs, filepath.Dir(file))
		}
	}
	return dirs
}

// recordedCells returns each column of a recording as the cells that pages should hold.
func recordedCells(t *testing.T, dir string) (cells map[string][]string, keys []string) {
	var recorded map[string]struct{ Data []any }
	testenv.ReadJSON(t, filepath.Join(dir, "streams.json"), &recorded)
	cells = map[string][]string{}
	add := func(column string, v any) {
		text := map[any]string{true: "1", false: "0"}[v]
		if number, ok := v.(float64); ok {
			text = strconv.FormatFloat(number+0, 'f', -1, 64)
		}
		cells[column] = append(cells[column], text)
	}
	for key, stream := range recorded {
		keys = append(keys, key)
		for _, v := range stream.Data {
			if pair, _ := v.([]any); key == "latlng" {
				pair = append(pair, nil, nil)
				add("lat", pair[0])
				add("lng", pair[1])
			} else {
				add(key, v)
			}
		}
	}
	return cells, keys
}

var (
	headerLine = regexp.MustCompile(`^[a-z_]+(,[a-z_]+)*$`)
	sampleLine = regexp.MustCompile(`^[-0-9.,]+$`)
)

func TestRecordedActivitiesFitEveryBudget(t *testing.T) {
	dirs := recordedFolders(t, "api", "converted")
	for _, limit := range []int{1000, 8000, 25000} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			t.Parallel()
			strava := stravatest.New(t)
			host := hosttest.Start(t, append(strava.Env(), fmt.Sprint("MCP_STRAVA_MAX_TOKENS=", limit))...)
			ask := func(tool string, args any) string {
				text := host.Text(tool, args)
				if tokens := testenv.Tokens(t, text); tokens > limit || tokens > budget.Estimate(text) {
					t.Fatalf("%s %s: %d tokens, estimated at %d:\n%s", tool, args, tokens, budget.Estimate(text), text)
				}
				return text
			}
			for _, dir := range dirs {
				id := strava.AddFolder(dir)
				ask("get_activity", hosttest.Args{"id": id})
				for _, option := range hosttest.Suggestions(ask("get_streams", hosttest.Args{"id": id})) {
					ask(option.Tool, option.Args)
				}
				overview := testenv.Tokens(t, ask("get_streams", hosttest.Args{"id": id, "mode": "features"}))
				var detail struct{ Laps []any }
				testenv.ReadJSON(t, filepath.Join(dir, "activity.json"), &detail)
				if strings.Contains(filepath.Base(dir), "ride") && len(detail.Laps) <= 12 && overview > 3000 {
					t.Errorf("%s: the features take %d tokens", dir, overview)
				}
				want, keys := recordedCells(t, dir)
				got, pages, spent := readPages(ask, hosttest.Args{"id": id, "mode": "page", "keys": keys})
				for column := range want {
					if !slices.Equal(got[column], want[column]) {
						t.Errorf("%s: the pages' %d cells of %s are not the %d recorded",
							dir, len(got[column]), column, len(want[column]))
					}
				}
				fill := float64(spent) / float64(pages*limit)
				t.Logf("%s: features %d tokens; %d pages, %.0f%% full", filepath.Base(dir), overview, pages, 100*fill)
				if limit == 8000 && fill < 0.7 {
					t.Error("the pages are too empty")
				}
				for _, path := range []string{"GET /activities/" + id, "GET /activities/" + id + "/streams"} {
					if n := strava.Count(path); n != 1 {
						t.Errorf("%s was requested %d times", path, n)
					}
				}
			}
			ask("list_activities", hosttest.Args{})
		})
	}
}

// readPages follows the cursors to the end, and returns the cells by column, the
// number of pages and their estimated tokens.
func readPages(ask func(string, any) string, first any) (cells map[string][]string, pages, spent int) {
	cells = map[string][]string{}
	for args := first; args != nil; pages++ {
		text := ask("get_streams", args)
		args, spent = nil, spent+budget.Estimate(text)
		var header []string
		for _, line := range strings.Split(text, "\n") {
			switch {
			case headerLine.MatchString(line):
				header = strings.Split(line, ",")
			case sampleLine.MatchString(line):
				for i, cell := range strings.Split(line, ",") {
					cells[header[i]] = append(cells[header[i]], cell)
				}
			case strings.HasPrefix(line, "Next: "):
				args = hosttest.Suggestions(line)[0].Args
			}
		}
	}
	return cells, pages, spent
}

func TestLapAveragesAreStravasOwn(t *testing.T) {
	strava := stravatest.New(t)
	host := hosttest.Start(t, strava.Env()...)
	compared := map[string]int{}
	for _, dir := range recordedFolders(t, "api") {
		var laps []map[string]any
		testenv.ReadJSON(t, filepath.Join(dir, "laps.json"), &laps)
		text := host.Text("get_streams", hosttest.Args{"id": strava.AddFolder(dir), "mode": "features", "split": "lap"})
		_, table, _ := strings.Cut(text, "\nlap no|")
		lines := strings.Split("lap no|"+table, "\n")
		header := strings.Split(lines[0], "|")
		for i, lap := range laps {
			row := strings.Split(lines[i+1], "|")
			trimmed := strings.Contains(dir, "trimmed") && (i == 0 || i == len(laps)-1)
			if trimmed != strings.HasSuffix(row[0], "*") {
				t.Errorf("%s: lap %s; trimmed is %t", dir, row[0], trimmed)
			}
			for _, c := range []struct {
				column, field string
				within        float64
			}{{"HR", "average_heartrate", 0.5}, {"W", "average_watts", 1}} {
				want, known := lap[c.field].(float64)
				column := slices.Index(header, c.column)
				if !known || column < 0 || trimmed {
					continue
				}
				mean := strings.TrimRight(row[column], "!↑↓")
				if got, err := strconv.ParseFloat(mean, 64); err != nil || math.Abs(got-want) > c.within {
					t.Errorf("%s, lap %d: %s is %s, and Strava's is %v", dir, i+1, c.column, mean, want)
				}
				compared[c.column]++
			}
		}
	}
	if compared["HR"] != 37 || compared["W"] != 6 {
		t.Errorf("compared %v, want 37 and 6 laps", compared)
	}
}
