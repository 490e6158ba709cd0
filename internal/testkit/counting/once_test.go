package counting_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/streams"
)

// hour is a ride of 28.8 km at 200 W: a load of 100 for an FTP of 200.
var hour = device{start: day(5), minutes: 60, speed: 8, watts: 200, bpm: 140}

var training = args{"ftp": 200, "max_hr": 160}

func TestOverlappingRecordingsAreOneOuting(t *testing.T) {
	whole := hour.fit(t)
	later := day(5).Add(4 * time.Minute)
	for name, pair := range map[string][2][]byte{
		"started later":   {whole, device{start: later, minutes: 56, speed: 9, indoors: true, watts: 200}.fit(t)},
		"half copied":     {whole, whole[:len(whole)/2]},
		"ran longer":      {whole, device{start: day(5), minutes: 80, speed: 6, bpm: 150}.fit(t)},
		"died early":      {whole, device{start: day(5), minutes: 25, speed: 8, watts: 200, bpm: 140}.fit(t)},
		"in the middle":   {whole, device{start: later.Add(20 * time.Minute), minutes: 15, speed: 8}.fit(t)},
		"the wrong sport": {whole, device{start: later, run: true, minutes: 55, bpm: 140}.fit(t)},
		"a sensor each": {
			device{start: day(5).Add(-time.Minute), minutes: 61, speed: 8 * 60.0 / 61, bpm: 140}.fit(t),
			device{start: day(5), minutes: 60, watts: 200}.fit(t),
		},
	} {
		for layout, archives := range map[string][]filetest.Files{
			"one folder": {{"a.fit": pair[0], "b.fit": pair[1]}},
			"two":        {{"b.fit": pair[1]}, {"a.fit": pair[0]}},
		} {
			t.Run(name+"/"+layout, func(t *testing.T) {
				a := with(t, archives...)
				a.says("get_training", training, "1 activity", "28.80 km", "load 100", "1 by power")
				a.says("get_records", args{"effort": "20min"}, "1|200 W", "!\n2|")
				a.says("analyze_activity", args{"id": "latest", "ftp": 200, "aspects": "load"}, "TSS 100")
				a.says("query_activities",
					args{"select": "activities,tss,time_in(watts > 150)", "ftp": 200, "after": "all"},
					"activities: 1", "tss: 100", "W): 1:00:00")
				lead := a.listed()[0]
				if len(lead.Standing.Repeats) != 1 {
					t.Fatalf("the outing is %+v", lead.Standing)
				}
				a.says("get_activity", args{"id": lead.ID},
					"also recorded as "+lead.Standing.Repeats[0], "avg 200 W", "140 bpm")
				a.says("get_streams", args{"id": lead.Standing.Repeats[0], "mode": "features"},
					"recording of activity "+lead.ID)
			})
		}
	}
}

func TestALentSensorIsMatchedByTheClock(t *testing.T) {
	a := with(t, filetest.Files{
		"watch.fit":   device{start: day(5), minutes: 60, speed: 8, bpm: 140}.fit(t),
		"trainer.fit": device{start: day(5).Add(10 * time.Minute), minutes: 45, watts: 250}.fit(t),
	})
	rec, err := a.src.Recording(t.Context(), activity.KindActivity, a.id("watch"))
	if err != nil {
		t.Fatal(err)
	}
	for i, at := range rec.Set.Values(streams.Time) {
		if during := at > 600 && at <= 3300; during != (rec.Set.At(streams.Power, i) == 250) {
			t.Fatalf("at %g s the power is %g", at, rec.Set.At(streams.Power, i))
		}
	}
	if rec.Activity.Standing.Revision == "" {
		t.Error("nothing says that the file's own samples are outdated")
	}
}

func TestAnExportCountsOnceToo(t *testing.T) {
	app := device{start: day(5).Add(4 * time.Minute), minutes: 56, speed: 9, indoors: true, watts: 200}
	a := with(t, filetest.Files{
		"activities.csv": table(
			row{1, hour.start, "Ride", 3600, 28800, "activities/1.fit"},
			row{2, app.start, "Virtual Ride", 3360, 30240, "activities/2.fit"}),
		"activities/1.fit": hour.fit(t), "activities/2.fit": app.fit(t),
	})
	a.says("get_training", training, "1 activity", "load 100", "count once (1, such as 1)")
	a.says("list_activities", args{"sport": "VirtualRide"}, "0 activities")
	a.says("get_activity", args{"id": "latest"}, "id 1")
	a.says("get_activity", args{"id": "2"}, "30.24 km", "recording of activity 1")
}

func TestARideCroppedOnStravaBesideItsFile(t *testing.T) {
	a := with(t, filetest.Files{
		"activities.csv":   table(row{1, hour.start, "Ride", 1200, 9600, "activities/1.fit"}),
		"activities/1.fit": hour.fit(t), "copy.fit": hour.fit(t),
	})
	a.says("list_activities", nil, "1 activity", "9.60 km")

	server := stravatest.New(t)
	cropped := &activity.Activity{ID: "1", Sport: activity.Ride, Start: hour.start.Add(10 * time.Minute)}
	cropped.Distance, cropped.ElapsedTime = activity.Some(9600), activity.Some(1200)
	server.AddActivity(cropped)
	a = setup{strava: server.Client(), archives: []filetest.Files{{"copy.fit": hour.fit(t)}}}.connect(t)
	a.says("list_activities", nil, "1 activity", "9.60 km")
	a.says("get_records", nil, "20min|200 W", "!30min", "!10 km")
	if n := server.Count("GET /activities/{id}/streams"); n > 0 {
		t.Errorf("%d requests for samples that a file has", n)
	}
}

func TestOurOwnExportOfARideIsThatRide(t *testing.T) {
	saved := with(t, filetest.Files{"ride.fit": hour.fit(t)}).Text("export", args{"id": "latest"})
	gpx, err := os.ReadFile(regexp.MustCompile(`(?m)^\S.*\.gpx$`).FindString(saved))
	if err != nil {
		t.Fatal(err)
	}
	with(t, filetest.Files{"ride.fit": hour.fit(t), "a.gpx": gpx}).
		says("get_training", training, "28.80 km", "load 100")
}

// onStrava adds what a device recorded to Strava's stand-in.
func onStrava(t *testing.T, server *stravatest.Server, id string, d device) {
	recordings, err := activityfile.Open(filetest.Files{"a.fit": d.fit(t)}.Write(t, t.TempDir()) + "/a.fit")
	if err != nil {
		t.Fatal(err)
	}
	recordings[0].Activity.ID = id
	server.AddRecording(recordings[0])
}

func TestTwoUploadsToStravaAreOneOuting(t *testing.T) {
	server := stravatest.New(t)
	onStrava(t, server, "1", device{start: day(5), minutes: 60, speed: 8, bpm: 140})
	onStrava(t, server, "2", device{start: day(5), minutes: 60, watts: 200})
	a := setup{strava: server.Client()}.connect(t)
	a.says("get_training", args{"ftp": 200, "after": "2024-03-01", "before": "2024-03-10"},
		"1 activity", "load 100", "1 by power")
	a.says("analyze_activity", args{"id": "latest", "ftp": 200}, "TSS 100", "it has power from 2")
}

func TestWhatWasNotAtOnceStaysApart(t *testing.T) {
	noon := day(5).Add(5 * time.Hour)
	commute := device{start: day(5), minutes: 60, speed: 6, pause: 9 * time.Hour}.fit(t)
	for name, content := range map[string]filetest.Files{
		"a brick":           {"a.fit": hour.fit(t), "b.fit": device{start: day(5).Add(59 * time.Minute), run: true, minutes: 20, speed: 3}.fit(t)},
		"a run in a pause":  {"a.fit": commute, "b.fit": device{start: noon, run: true, minutes: 40, speed: 3}.fit(t)},
		"a ride in a pause": {"a.fit": commute, "b.fit": device{start: noon, minutes: 40, speed: 8}.fit(t)},
		"entered as noon":   {"activities.csv": table(row{1, noon, "", 900, 3000, ""}, row{2, noon, "", 1000, 5000, ""})},
		"entered meanwhile": {"a.fit": hour.fit(t), "activities.csv": table(row{1, day(5), "", 3600, 10000, ""})},
	} {
		t.Run(name, func(t *testing.T) { with(t, content).says("list_activities", nil, "2 activities") })
	}
}

// Outings are made up first, and then recorded by one to three devices, whose files lie in up to three archives.
func TestEveryFilterSeesTheSameOutings(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 1))
	archives := []filetest.Files{{}, {}, {}}
	var want []string // newest first
	start := day(1)
	for i := range 25 {
		minutes := 10 + rng.IntN(10)
		whole := device{start: start, minutes: float64(minutes), speed: 8}
		archives[rng.IntN(3)][fmt.Sprint("whole", i, ".fit")] = whole.fit(t)
		for j := range rng.IntN(3) {
			late := time.Duration(1+rng.IntN(3)) * time.Minute
			part := device{start: start.Add(late), minutes: float64(2 + j + rng.IntN(3)), speed: 8, bpm: 140}
			archives[rng.IntN(3)][fmt.Sprint("part", i, "-", j, ".fit")] = part.fit(t)
		}
		want = slices.Insert(want, 0, fmt.Sprint("whole", i))
		start = start.Add(time.Duration(minutes+rng.IntN(2)*rng.IntN(2000)) * time.Minute)
	}
	a := with(t, archives...)
	all := a.listed()
	names := func(activities []*activity.Activity) (names []string) {
		for _, listed := range activities {
			names = append(names, listed.Name)
		}
		return names
	}
	if !slices.Equal(names(all), want) {
		t.Fatalf("listed %v, want %v", names(all), want)
	}
	for range 100 {
		first := rng.IntN(len(all))
		last := first + rng.IntN(len(all)-first)
		f := activity.Filter{Before: all[first].Start.Add(time.Second), After: all[last].Start, Limit: rng.IntN(5)}
		selected := want[first : last+1]
		if f.Limit > 0 {
			selected = selected[:min(f.Limit, len(selected))]
		}
		list, err := a.src.List(t.Context(), f)
		if err != nil || !slices.Equal(names(list.Activities), selected) || len(selected) <= last-first && !list.More {
			t.Fatalf("%+v lists %v (more: %v, %v), want %v", f, names(list.Activities), list.More, err, selected)
		}
	}
}

func TestAFileDatedInTheFutureIsSetAside(t *testing.T) {
	content := filetest.Files{"ride.fit": hour.fit(t)}
	state := regexp.MustCompile(`At the end.*`).FindString(with(t, content).Text("get_training", training))
	wrong := hour
	wrong.start = time.Now().AddDate(20, 0, 0)
	content["wrong.fit"] = wrong.fit(t)
	a := with(t, content)
	a.says("get_training", training, state, "The data ends on Tue 5 Mar 2024", "dated in the future are set aside")
	a.says("get_activity", args{"id": "latest"}, `"ride"`)
	listing := a.says("list_activities", args{"after": "this month"}, "0 activities")
	id := regexp.MustCompile(`such as (\w+)`).FindStringSubmatch(listing)
	if id == nil {
		t.Fatalf("no id in:\n%s", listing)
	}
	a.says("get_activity", args{"id": id[1]}, `"wrong"`, "in no list")
}

func TestACutOffFileIsMarkedWhereverItCounts(t *testing.T) {
	whole := hour.fit(t)
	a := with(t, filetest.Files{"cut.fit": whole[:len(whole)/2]})
	note := "cut-off or damaged file goes: " + a.id("cut")
	a.says("list_activities", nil, note, "damaged file|")
	a.says("get_training", training, note)
	a.says("get_records", nil, note, "|damaged file", "correct_activity")
}

func TestRowsWhoseFileIsLostTakeOneLine(t *testing.T) {
	var rows []row
	for i := range 40 {
		rows = append(rows, row{i + 1, day(i + 1), "", 1800, 6000, "#error#"})
	}
	a := with(t, filetest.Files{"activities.csv": table(rows...)})
	a.says("list_activities", args{"after": "all"}, "40 activities", "has no recording of: 40", "!#error#")
	a.says("get_activity", args{"id": 7}, "has no recording of it", "!#error#")
}

func TestTheCountOfUnreadableFilesOutlastsTheirNames(t *testing.T) {
	content := filetest.Files{"ride.fit": hour.fit(t)}
	for i := range 203 {
		content[fmt.Sprint(strings.Repeat("long name ", 7), i, ".fit")] = []byte("not a FIT file")
	}
	a := setup{archives: []filetest.Files{content}, budget: 1000}.connect(t)
	for _, tool := range []string{"list_activities", "get_training", "get_records"} {
		a.says(tool, nil, "cannot be read: 203")
	}
}

func TestWhatTheNewerExportLacksWasDeleted(t *testing.T) {
	export := func(folder string, ids ...int) filetest.Files {
		content := filetest.Files{}
		var rows []row
		for _, id := range ids {
			name := fmt.Sprint("activities/", id, ".fit")
			rows, content[folder+name] = append(rows, row{id, day(id), "", 1800, 5400, name}), run(t, id, 3)
		}
		content[folder+"activities.csv"] = table(rows...)
		return content
	}
	// The last is of another account.
	exports := []filetest.Files{export("old/", 1, 2), export("new/", 1, 3), export("other/", 7)}
	together := filetest.Files{}
	for _, content := range exports {
		maps.Copy(together, content)
	}
	for _, a := range []athlete{with(t, exports...), with(t, together)} {
		a.says("list_activities", nil, "3 activities", "taken as deleted, and not counted (1, such as 2)", "!Row 2")
		a.says("get_activity", args{"id": 2}, "no longer has it")
	}
}
