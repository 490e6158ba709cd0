package counting_test

import (
	"fmt"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

func TestWholeActivitiesCountAndTheImpossibleDoesNot(t *testing.T) {
	a := with(t, filetest.Files{
		"run.fit": run(t, 1, 3),
		"activities.csv": table(
			row{1, day(2), "", 249, 1609.3, ""},
			row{2, day(3), "", 118, 1600, ""},
			row{3, day(4), "", 1020, 5100, ""}, // 17:00, so 5 km in 16:40
			row{4, day(5), "", 2100, 10000, "#error#"},
			row{5, day(6), "", 1500, 8000, ""}), // no usual distance
	})
	a.says("get_records", nil,
		`1 mile|4:09|2:35 /km|1|2 Mar 2024||"Row 1"|entered by hand`, "5 km|16:40|", `|"Row 4"|by its totals`,
		"1 km|5:33|", "Doubted, so no record: 1.60 km in 1:58 (2)", "8 km in 25:00 (5, entered by hand)")
	a.says("list_activities", args{"sort": "speed", "limit": 1}, `"Row 1"`, `!"Row 2"`)
	a.says("get_activity", args{"id": 1}, "Record: 1 mile in 4:09 (entered by hand, before: 8:56)")
	a.says("get_activity", args{"id": 2}, "impossibly fast", "!Record")
}

func TestPredictionsShareOneAnchor(t *testing.T) {
	a := with(t, filetest.Files{"activities.csv": table(
		row{1, day(1), "", 1000, 5000, ""}, row{2, day(9), "", 6000, 21097.5, ""})})
	// 1,000 s × (21.0975 / 5)^1.06 is 4,600 s, and twice the distance takes 2^1.06 times as long.
	a.says("get_records", nil,
		"5 km in 16:40 (1", "half marathon|1:16:40|1:", "marathon|2:39:51|", "says little of a marathon")
}

// season has 5 km runs on twelve days. Their times fall, but not steadily.
func season(t *testing.T) filetest.Files {
	seconds := []float64{1600, 1620, 1500, 1550, 1580, 1440, 1440, 1700, 1650, 1480, 1250, 1610}
	content := filetest.Files{}
	for i, s := range seconds {
		content[fmt.Sprint("run", i, ".fit")] = run(t, 1+20*i, 5000/s)
	}
	return content
}

func TestTheTenBestAndHowTheRecordFell(t *testing.T) {
	content := season(t)
	content["ride.fit"] = hour.fit(t)
	a := with(t, content)
	id := func(i int) string { return a.id(fmt.Sprint("run", i)) }
	for _, effort := range []string{"5km", "5k", "5000 m", "3.1mi"} {
		a.says("get_records", args{"effort": effort, "sport": "run"},
			"The best 10 of 12", "1|20:50|4:10 /km|"+id(10), "2|24:00|4:48 /km|"+id(5), "3|24:00|4:48 /km|"+id(6),
			"10|27:00|", "!27:30",
			"\n1 Mar 2024|26:40||"+id(0)+"\n10 Apr 2024|25:00|1:40|"+id(2)+""+
				"\n9 Jun 2024|24:00|1:00|"+id(5)+"\n17 Sep 2024|20:50|3:10|")
	}
	a.says("get_records", args{"effort": "5km"}, "Run: 12 activities", "Ride: 1 activity", "10:25")
	a.says("get_records", args{"effort": "5km", "before": "2024-05-01"}, "1|25:00|", "!24:00")
	a.says("get_records", args{"effort": "20min"}, "200 W", "!Run")
	a.says("get_records", args{"effort": "marathon"}, "No outdoor activity")
	hosttest.Contains(t, a.Error("get_records", args{"effort": "5"}), "with its unit")
	refusal := a.Error("get_records", args{"effort": "4km", "sport": "run"})
	hosttest.Contains(t, a.follow(refusal, "query_activities"), "16:40")
	setup{archives: []filetest.Files{content}, budget: 1000}.connect(t).
		says("get_records", args{"effort": "5km"}, "1|20:50")
}

func TestAnActivitySaysWhatStandsOut(t *testing.T) {
	content := season(t)
	a := with(t, content)
	for _, tool := range []string{"get_activity", "analyze_activity"} {
		of := func(i int) args { return args{"id": a.id(fmt.Sprint("run", i))} }
		a.says(tool, of(10), "🏅 Record: ", "5 km in 20:50 (before: 24:00)")
		a.says(tool, of(5), "Record at the time, beaten since: ", "5 km in 24:00 (before: 25:00)")
		a.says(tool, of(6), "!🏅") // it only equals
		a.says(tool, of(9), "!🏅") // the best of 80 days before still counts
	}
	content["late.fit"], content["later.fit"] = run(t, 400, 3), run(t, 410, 3.125)
	a = with(t, content)
	a.says("get_activity", args{"id": "latest"}, "Best in 90 days: ", "5 km in 26:40 (before: 27:47)", "!Record")
	a.says("analyze_activity", args{"id": "latest", "to": "5:00"}, "!🏅")
}

func TestADoubtedRecordNamesTheCallThatStrikesIt(t *testing.T) {
	content := season(t)
	content["bicycle.fit"] = run(t, 300, 5000.0/900)
	a := with(t, content)
	doubted := a.says("get_records", nil, "5 km|15:00", "is 39% faster than in any other activity")
	saved := a.follow(doubted, "correct_activity")
	a.says("get_records", nil, "5 km|20:50", "!15:00",
		"left 1 activity out of records", "(left out of records)", "!10.00 km")
	a.says("get_training", args{"after": "all"}, "13 activities")
	a.says("get_athlete", args{"include": "thresholds"}, "!3:1")
	a.says("query_activities", args{"select": "best(pace,5km)", "after": "all"}, "20:50", "!15:00")
	a.follow(saved, "correct_activity")
	a.says("get_records", nil, "5 km|15:00")
}
