package tools_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/tools"
)

func TestQueryActivities(t *testing.T) {
	h := storedHost(t, tenWeeks(t), t.TempDir(), tools.Env{})
	for pairs, want := range map[string][]string{
		"select=distance":                      {"Ride|76.00|10", "Run|1.80|1"},
		"select=count,days,duration":           {"activities: 11", "days: 11", "duration: 2:48:20"},
		"select=avg(hr)":                       {"141 bpm"}, // (9,500·140 + 600·160) / 10,100
		"select=max(avg(hr)),median(duration)": {"160 bpm · ", `"tempo run"`, "p50(duration): 15:00"},
		"select=work/distance,distance/duration,duration - 1h & sport=ride": {
			"work/distance: 25.00 kJ/km", "28.80 km/h", "duration - 1h: 1:38:20",
		},
		"select=days & group_by=streak & sort=days & limit=1":           {"2025-01-06 to 2025-01-07|2|2"},
		"select=duration & group_by=activity & sort=duration asc":       {`name|sport|duration` + "\n", `"ride 0"|Ride|8:20` + "\n"},
		"select=count & where=name contains 'TEMPO' or distance > 10km": {"11 activities, 3 chosen", "activities: 3"},
		"select=count & where=weekday = tue and hour < 10 and not race": {"activities: 1\n"},
		"select=count & where=avg(pace) slower than 5:00":               {"avg(pace) > 5:00 /km (slower)", "activities: 1\n"},
		"select=count & where=rpe > 5":                                  {"11 activities lack a figure that where compares"},
		"select=count & group_by=bin(distance, 5km) & sport=ride":       {"0 to <5 km|2", "5 to <10 km|6", "10 to <15 km|2"},
		"select=share & samples=hr > 150 & group_by=month":              {"2025-01|18.8|1"}, // 600 of 3,200 s
		"select=share & group_by=sport":                                 {"Ride|94.1|10", "Run|5.9|1"},
		"select=time_in(watts > 90% of ftp) & ftp=210 & sport=ride":     {"time_in(watts > 90% of ftp): 2:38:20", "FTP 210 W"},
		"select=np/ftp & ftp=250 & sport=ride":                          {"np/ftp: 0.800"},
		"select=count(distinct date),count(*) & where=start_date between '2025-01-07' and '2025-01-20'": {
			"date from 2025-01-07 to 2025-01-20", "days: 3", "activities: 3",
		},
		"select=sum(distance) as km & group_by=week & sort=km & limit=1 & sport=ride": {"2025-03-10*|11.20"},
		"select=days & group_by=week & sort=days & limit=2":                           {"8 further rows tie with the last"},
		"select=name,duration & sort=duration":                                        {"all the activities together", `"group_by":"activity"`},
		"sport=swim":                                                                  {`"group_by":"year,sport"`},
		"select=avg(form_power)":                                                      {"60", "11 activities, 1 with the data"},
		"select=duration & samples=cadence > 0":                                       {"0 with the data", "no recorded cadence"},
		// 0.8 km more each week is 3.5 km a month. The first and the last week are not whole.
		"select=distance & group_by=week & sport=ride": {"2025-03-10*|11.20|1", "Trend: +3.5 km a month", "stands out"},
		"select=distance & group_by=month":             {"not tested"},
	} {
		hosttest.Contains(t, h.Text("query_activities", argsOf(pairs)), want...)
	}
}

func TestAMistakeInAQuestionGetsACallThatWorks(t *testing.T) {
	h := storedHost(t, tenWeeks(t), t.TempDir(), tools.Env{Budget: 1000})
	for pairs, want := range map[string][]string{
		"select=np,distnce":                    {`"distnce"`, "did you mean distance?", `["np","distance"]`},
		"samples=distance > 5km and race":      {"put it in where", `{"where":"distance > 5km and race"}`},
		"where=zone(hr) = 2":                   {"put it in samples", `{"samples":"zone(hr) = 2"}`},
		"where=date > last week":               {"after and before"},
		"select=count(distinct gear)":          {"only activities and days"},
		"select=ctl":                           {"get_training", `["load"]`},
		"sort=distance desc, week":             {`"sort":"distance desc`},
		"select=avg(form_powr)":                {"did you mean form_power?"},
		"where=hr > 150 and not indoor":        {`"where":"avg(hr) > 150 and`, `{"where":"not indoor","samples":"hr > 150"}`},
		"where=comute":                         {"did you mean commute?"},
		"where=distance > 5000":                {`"distance > 5000m"`},
		"where=weekday = thrusday":             {"did you mean thursday?"},
		"samples=hartrate > 1":                 {"In samples", `"heartrate > 1"`},
		"group_by=wek":                         {`"group_by":"week"`},
		"group_by=year,month,day":              {"2 things at most"},
		"select=change(hr)":                    {`"group_by":"activity"`},
		"select=distance + duration":           {"in km and the other a time"},
		"sort=tsss & group_by=activity":        {`"sort":"tss"`},
		"cursor=abc":                           {"not a cursor"},
		"where=" + strings.Repeat("(", 50_000): {"limit is 1000"},
	} {
		text := h.Error("query_activities", argsOf(pairs))
		hosttest.Contains(t, text, append(want, "Try: ")...)
		for _, call := range hosttest.Suggestions(text) {
			h.Text(call.Tool, call.Args)
		}
	}
}

func TestEveryRowIsReachedByTheCursor(t *testing.T) {
	dir := tenWeeks(t)
	small := storedHost(t, dir, t.TempDir(), tools.Env{Budget: 1000})
	large := storedHost(t, dir, t.TempDir(), tools.Env{})
	for _, where := range []string{"not race", "not race" + strings.Repeat(" and not commute", 21)} {
		args := argsOf("select=duration,distance,pace,np,work & group_by=activity,zone(hr) & max_hr=190")
		args["where"] = where
		want := tableOf(large.Text("query_activities", args))
		var got [][]string
		pages := 0
		for next := any(args); next != nil; pages++ {
			text := small.Text("query_activities", next)
			got, next = append(got, tableOf(text)...), nil
			if calls := hosttest.Suggestions(text); calls != nil {
				next = calls[0].Args
			}
		}
		if len(want) != 55 || pages < 2 || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%d pages gave %v, want %v", pages, got, want)
		}
	}
}

func TestQuestionsFollowCorrectionsAndThresholds(t *testing.T) {
	h := storedHost(t, tenWeeks(t), t.TempDir(), tools.Env{})
	id := tableOf(h.Text("query_activities", argsOf("group_by=activity & sort=date & limit=1")))[0][0]
	whole := argsOf("select=distance,max(duration) & sport=ride")
	sampled := argsOf("select=time_in(watts > ftp) & sport=ride")
	for _, step := range []struct{ tool, pairs, whole, sampled string }{
		{"set_profile", "ftp=190 & since=all", "max(duration): 23:20", ": 2:38:20"},
		{"set_profile", "ftp=205 & since=2025-01-10 ", "distance: 76.00 km", ": 8:20"},
		{"set_profile", "ftp=195 & since=2025-03-01", "distance: 76.00 km", ": 53:20"},
		{"correct_activity", "id=" + id + " & exclude=records", "max(duration): 21:40", ": 53:20"},
		{"correct_activity", "id=" + id + " & to=10:00", "distance: 69.60 km", ": 40:00"},
		{"correct_activity", "id=" + id + " & exclude=all", "distance: 64.80 km", ": 30:00"},
	} {
		h.Text(step.tool, argsOf(step.pairs))
		hosttest.Contains(t, h.Text("query_activities", whole), step.whole)
		hosttest.Contains(t, h.Text("query_activities", sampled), step.sampled)
	}
}

func TestTheSampleStoreIsRebuiltAndPruned(t *testing.T) {
	dir, home := tenWeeks(t), t.TempDir()
	stored := func() []string {
		paths, _ := filepath.Glob(filepath.Join(home, store.SamplesFolder, "*", "*"))
		return paths
	}
	ask := func(want string, files int) {
		t.Run(want, func(t *testing.T) {
			text := storedHost(t, dir, home, tools.Env{}).Text("query_activities", argsOf("select=time_in(hr > 100)"))
			hosttest.Contains(t, text, want)
		})
		if got := len(stored()); got != files {
			t.Fatalf("%d recordings are stored, want %d", got, files)
		}
	}
	ask("2:48:20", 11)
	if err := errors.Join(os.Remove(stored()[0]), os.Truncate(stored()[1], 40)); err != nil {
		t.Fatal(err)
	}
	ask("2:48:20", 11)
	if err := os.Remove(filepath.Join(dir, "tempo run.fit")); err != nil {
		t.Fatal(err)
	}
	ask("2:38:20", 10)
}

func TestQuestionsOfStravaKeepToItsLimit(t *testing.T) {
	api, home := stravatest.New(t), t.TempDir()
	for day := range 40 {
		rec := demo.Ride(120)
		rec.Activity.ID, rec.Activity.Start = fmt.Sprint(100+day), hosttest.Now.AddDate(0, 0, -1-day)
		api.AddRecording(rec)
	}
	st := store.New(home)
	t.Cleanup(func() { _ = st.Close() })
	src := source.New(source.Options{Strava: api.Client(), Store: st})
	h := hosttest.Connect(t, tools.Env{Source: src, History: src.History(st)})
	ask := func(pairs string, fetched int, want ...string) {
		t.Helper()
		hosttest.Contains(t, h.Text("query_activities", argsOf(pairs)), want...)
		if got := api.Count("GET /activities/{id}/streams"); got != fetched {
			t.Errorf("after %s, %d recordings were fetched, want %d", pairs, got, fetched)
		}
	}
	ask("select=distance,avg(hr)", 0, "40 activities have the figures of Strava's listing")
	ask("select=p95(hr)", 30, "Incomplete: 10 recordings are not read yet", "call again")
	ask("select=p95(hr)", 40, "all with the data")
	if _, err := os.Stat(filepath.Join(home, store.SamplesFolder)); err == nil {
		t.Error("Strava's samples were stored")
	}
}

// The last ride of tenWeeks is 11.2 km long, and the one before it 10.4 km.
func TestTheLongestRideIsNotOneThatIsExcludedFromRecords(t *testing.T) {
	h := storedHost(t, tenWeeks(t), t.TempDir(), tools.Env{Patient: true})
	hosttest.Contains(t, h.Text("get_athlete", argsOf("include=stats")), "Longest ride: 11.20 km")
	h.Text("correct_activity", argsOf("id=longest ride & exclude=records"))
	hosttest.Contains(t, h.Text("get_athlete", argsOf("include=stats")), "Longest ride: 10.40 km")
}
