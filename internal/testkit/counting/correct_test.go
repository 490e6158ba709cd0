package counting_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

// lift is a run of 30 minutes at 3 m/s, and then 20 more at 5 m/s, which no cleaning can tell from running.
var lift = device{start: day(5), run: true, minutes: 50, speed: 3, bpm: 150, lateFrom: 30, lateSpeed: 5}

func TestACropReachesEveryTool(t *testing.T) {
	server := stravatest.New(t)
	onStrava(t, server, "1", lift)
	for name, s := range map[string]setup{
		"files": {archives: []filetest.Files{{"run.fit": lift.fit(t)}}}, "Strava": {strava: server.Client()},
	} {
		t.Run(name, func(t *testing.T) {
			a := s.connect(t)
			best := args{"select": "best(pace,5km),distance", "after": "all"}
			a.says("get_records", nil, "5 km|16:40")
			a.says("query_activities", best, "16:40", "11.40")
			saved := a.says("correct_activity", args{"id": "latest", "to": "5.4km"}, "Now: 5.40 km", "Was: 11.40 km")
			const note = "cropped from 0:00:00 to 0:30:00"
			a.says("get_records", nil, "5 km|27:47", "!10 km|3", note)
			a.says("query_activities", best, "27:47", "5.40", note)
			a.says("list_activities", nil, "5.40 km|30:00|5:33 /km", note)
			a.says("get_training", args{"after": "all"}, "5.40 km", note)
			a.says("get_activity", args{"id": "latest"}, "5.40 km", note)
			a.says("query_streams", args{"id": "latest", "select": "max(speed),elapsed"}, "10.8", "30:00", note)

			// Positions are those of the uncropped recording, so saying it twice changes nothing.
			for range 2 {
				a.says("correct_activity", args{"id": "latest", "from": "10:00"}, "cropped from 0:10:00 to 0:30:00")
				a.says("get_activity", args{"id": "latest"}, "07:10", "3.60 km", "elapsed 20:00")
				a.says("query_activities", best, "3.60")
			}
			a.says("correct_activity", args{"id": "latest", "to": "end"}, "Now: 9.60 km")
			a.follow(saved, "correct_activity")
			a.says("get_records", nil, "5 km|16:40", "!cropped")
			a.says("query_activities", best, "16:40", "11.40")
		})
	}
}

func TestAnOfficialResultReplacesTheWatchs(t *testing.T) {
	// The watch makes 10.15 km of a race of 10 km in 40:00, and so 10 km in 39:25.
	race := device{start: day(5), run: true, minutes: 40, speed: 10150.0 / 2400}
	a := with(t, filetest.Files{"race.fit": race.fit(t)})
	a.says("get_records", nil, "10 km|39:25")
	a.says("correct_activity", args{"id": "latest", "time": "39:58", "race": true}, "a race, official time 39:58")
	a.says("get_records", nil, "10 km|39:58", "|official", "5 km|19:42")
	a.says("correct_activity", args{"id": "latest", "distance": "10k"}, "Now: 10.00 km · moving 39:58")
	a.says("list_activities", nil, "Run, race, corrected", "10.00 km|39:58|4:00 /km")
	a.says("query_streams", args{"id": "latest", "select": "distance"}, "10.00")
	a.says("query_activities", args{"select": "distance,pace", "where": "race", "after": "all"}, "10.00", "4:00")

	// If the watch was far off, so are its splits.
	a.says("correct_activity", args{"id": "latest", "distance": "8km", "remove": "time"}, "Now: 8.00 km · moving 40:00")
	a.says("get_records", nil, "!5 km|19:42", "!10 km|39", "8 km in 40:00")
	a.says("get_activity", args{"id": "latest"}, "8.00 km")

	// A race that was recorded with its cool-down leaves the totals alone.
	a.says("correct_activity", args{"id": "latest", "distance": "5km", "time": "19:50"}, "Now: 10.15 km")
	a.says("get_records", nil, "5 km|19:50", "10 km|39:25")
}

func TestExcludingAndSeparatingRecordings(t *testing.T) {
	partner := device{start: day(5).Add(time.Minute), minutes: 58, speed: 8, watts: 300}
	own := device{start: day(5), minutes: 90, speed: 8, bpm: 140}
	a := with(t, filetest.Files{"own.fit": own.fit(t), "partner.fit": partner.fit(t), "run.fit": run(t, 1, 3)})
	lead := a.listed()[0]
	other := lead.Standing.Repeats[0]
	a.says("get_records", args{"sport": "ride"}, "300 W")

	a.says("correct_activity", args{"id": other, "exclude": "all"}, "left out of everything")
	a.says("get_records", args{"sport": "ride"}, "43.20 km", "!300 W")

	a.says("correct_activity", args{"id": other, "exclude": "none"})
	a.says("list_activities", nil, "2 activities")
	a.says("correct_activity", args{"id": other, "exclude": "none"}, "counted by itself")
	a.says("list_activities", nil, "3 activities")
	a.says("correct_activity", args{"id": other, "remove": "all"}, "No correction applies")

	// To exclude the outing is not to bring its other recording out.
	a.says("correct_activity", args{"id": lead.ID, "exclude": "all"})
	a.says("list_activities", nil, "1 activity", "leave out of everything: "+lead.ID)
	a.says("get_activity", args{"id": "latest"}, `"run"`)
	a.says("get_activity", args{"id": lead.ID}, "left out of everything")
	a.says("correct_activity", args{"id": lead.ID, "exclude": "none"}, "No correction applies")
	a.says("list_activities", nil, "2 activities")
}

func TestACorrectionFollowsItsOutingToAnotherSource(t *testing.T) {
	content := filetest.Files{"run.fit": lift.fit(t)}
	before := with(t, content)
	before.says("correct_activity", args{"id": "latest", "to": "30:00", "race": true})
	told, err := os.ReadFile(before.file)
	if err != nil {
		t.Fatal(err)
	}
	server := stravatest.New(t)
	onStrava(t, server, "1", lift)
	a := setup{strava: server.Client(), archives: []filetest.Files{content}}.connect(t)
	if err := os.WriteFile(a.file, told, 0o600); err != nil {
		t.Fatal(err)
	}
	a.says("list_activities", nil, "1 activity", "\n1|", "race", "5.40 km")
	a.says("correct_activity", args{"id": 1, "remove": "all"}, "No correction applies", "Now: 11.40 km")
}

func TestTheAthletesFileIsKeptAsWritten(t *testing.T) {
	a := with(t, filetest.Files{"activities.csv": table(row{1, day(1), "", 1500, 5000, ""})})
	const written = "version = 1\n# mine\n[[corrections]]\nid = 1 # parkrun\ndistance = \"3.1mi\"\n\n" +
		"[[corrections]]\nid = \"99\"\nexclude = \"all\"\n\n[[thresholds]]\nftp = 250\n"
	write := func(text string) {
		if err := os.WriteFile(a.file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	unchanged := func(want string) {
		t.Helper()
		if got, _ := os.ReadFile(a.file); string(got) != want {
			t.Errorf("the file is\n%s\nwant\n%s", got, want)
		}
	}
	write("\uFEFF" + strings.ReplaceAll(written, "\n", "\r\n"))
	a.says("list_activities", nil, "4.99 km")
	a.says("correct_activity", args{"id": 1, "race": true})
	unchanged(strings.Replace(written, "mi\"\n", "mi\"\nrace = true\n", 1))
	a.says("correct_activity", args{"id": 1, "remove": "race"})
	for want, given := range map[string]args{
		"give any of":       {"id": 1},
		"no activity":       {"id": 2, "race": true},
		"as a distance":     {"id": 1, "distance": "10"},
		"faster than":       {"id": 1, "time": "1:35"},
		"has no recording":  {"id": 1, "from": "1:00"},
		"remove takes all":  {"id": 1, "remove": "name"},
		"is not one of":     {"id": 1, "exclude": "totals"},
		"from 1 m to 10,00": {"id": 1, "distance": "0m"},
	} {
		hosttest.Contains(t, a.Error("correct_activity", given), want)
		unchanged(written)
	}
	a.says("correct_activity", args{"id": 99, "remove": "all"}, "No correction applies") // its activity is gone
	unchanged(strings.Replace(written, "[[corrections]]\nid = \"99\"\nexclude = \"all\"\n\n", "", 1))

	broken := strings.Replace(written, "3.1mi", "far", 1)
	write(broken)
	a.says("list_activities", nil, "5.00 km", "line 5", "nothing in it is used")
	hosttest.Contains(t, a.Error("correct_activity", args{"id": 1, "race": true}), "line 5")
	unchanged(broken)
}
