package files_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/typedef"
	"go.uber.org/goleak"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/units"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const header = "Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,Elapsed Time,Distance,Activity Gear,Filename,Distance,Average Watts\n"

func day(n int) time.Time { return time.Date(2024, time.March, n, 9, 30, 0, 0, time.UTC) }

// row returns a line of activities.csv for a ride of a minute.
func row(id int, start time.Time, file string) string {
	return fmt.Sprintf("%d,%s,Ride %d,Ride,,60,0.48,Steel,%s,480.0,\n", id, start.Format(time.DateTime), id, file)
}

func open(tb testing.TB, opts files.Options) *files.Archive {
	if opts.Location == nil {
		opts.Location = time.UTC
	}
	a := files.New(opts)
	tb.Cleanup(a.Close)
	return a
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func list(tb testing.TB, a *files.Archive) activity.Listing {
	tb.Helper()
	return must(a.List(tb.Context(), activity.Filter{}))(tb)
}

func wantNames(t *testing.T, l activity.Listing, want ...string) {
	t.Helper()
	var got []string
	for _, a := range l.Activities {
		got = append(got, a.Name)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("listed %q, want %q (warnings %q)", got, want, l.Warnings)
	}
}

func TestExport(t *testing.T) {
	content := filetest.Files{
		"activities.csv": []byte(header + row(1, day(1), "activities/91.fit.gz") +
			row(4, day(4), "activities/gone.fit") + row(3, day(3), "") +
			"2,2024-03-02 09:30:00,Not a ride,Virtual Run,Hot,60,9,,activities/92.FIT.gz,9000.0,\n" +
			row(5, day(5), "activities/95.fit")),
		"activities/91.fit.gz": filetest.Gzip(t, filetest.Ride(t, day(1), 60)),
		"activities/92.fit":    filetest.Ride(t, day(2), 60),
		"activities/95.fit":    []byte("not what it says"),
		"activities/extra":     filetest.Ride(t, day(6), 60),
		"routes/1.gpx":         []byte(`<gpx><trk><trkseg><trkpt lat="1" lon="1"/></trkseg></trk></gpx>`),
		"profile.csv":          []byte("Athlete ID,Email Address,First Name,Last Name,Sex\n7,a@example.com,Ada,Byron,Female\n"),
		"notes.txt":            []byte("hello"),
		"__MACOSX/._91.fit":    []byte("x"),
	}
	nested := filetest.Files{}
	for name, data := range content {
		nested["export_1/"+name] = data
	}
	for name, path := range map[string]string{
		"zip": content.Zip(t, t.TempDir()), "nested zip": nested.Zip(t, t.TempDir()),
		"folder": content.Write(t, t.TempDir()), "nested folder": nested.Write(t, t.TempDir()),
		"the table": filepath.Join(content.Write(t, t.TempDir()), "activities.csv"),
	} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			a := open(t, files.Options{Path: path, Location: time.FixedZone("", 9*3600)})
			l := list(t, a)
			wantNames(t, l, "extra", "Ride 5", "Ride 4", "Ride 3", "Not a ride", "Ride 1")
			hosttest.Contains(t, strings.Join(l.Warnings, "\n"),
				`95.fit": it is not a FIT, GPX or TCX file`, `gone.fit": it is not in the archive`)
			if len(l.Warnings) != 2 || l.Incomplete != "" || !l.KnownUntil.Equal(day(6).Add(time.Minute)) {
				t.Errorf("got %+v", l)
			}
			rec := must(a.Recording(ctx, activity.KindActivity, "1"))(t)
			if got := rec.Activity; got.Gear != "Steel" || got.Device != "Garmin Edge 530" ||
				got.Start.Hour() != 18 || len(got.Laps) != 1 ||
				got.AveragePower.Or(0) != 200 || got.Warnings != nil || rec.Set.Len() != 61 {
				t.Errorf("got %+v", got)
			}
			rec = must(a.Recording(ctx, activity.KindActivity, "2"))(t)
			if got := rec.Activity; rec.Set.Gait() != units.OnFoot || got.Distance.Or(0) != 9000 ||
				!strings.Contains(fmt.Sprint(got.Warnings), "totals differ") {
				t.Errorf("the athlete's corrections are lost: %+v", got)
			}
			for id, want := range map[string]error{
				"3": activity.ErrNoRecording, "4": activity.ErrNoRecording, "5": activity.ErrNoRecording,
				"91": activity.ErrNotFound, "f0": activity.ErrNotFound,
			} {
				if _, err := a.Recording(ctx, activity.KindActivity, id); !errors.Is(err, want) {
					t.Errorf("activity %s gives %v, want %v", id, err, want)
				}
			}
			page := must(a.List(ctx, activity.Filter{Sport: "ride", Before: day(5), Limit: 2}))(t)
			wantNames(t, page, "Ride 4", "Ride 3")
			if !page.More {
				t.Error("the list does not say that there is more")
			}
			if athlete := must(a.Athlete(ctx))(t); athlete.Name != "Ada Byron" || athlete.Sex != "F" {
				t.Errorf("got %+v", athlete)
			}
		})
	}
}

func TestEachLegIsListedOnce(t *testing.T) {
	second := day(1).Add(601 * time.Second)
	firstLeg := filetest.Leg(day(1), 600, typedef.SportRunning, 0)
	duathlon := filetest.FIT(t, slices.Concat(firstLeg, filetest.Leg(second, 60, typedef.SportCycling, 4800))...)
	run := "1,2024-03-01 09:30:00,First,Run,,600,4.8,,activities/a.fit,4800.0,\n"

	a := open(t, files.Options{Path: filetest.Files{"du.fit": duathlon}.Write(t, t.TempDir())})
	wantNames(t, list(t, a), "du (2 of 2)", "du (1 of 2)")

	// Strava makes an activity of each leg, and exports the whole file for each.
	a = open(t, files.Options{Path: filetest.Files{
		"activities.csv":   []byte(header + run + row(2, second, "activities/b.fit")),
		"activities/a.fit": duathlon, "activities/b.fit": duathlon,
	}.Zip(t, t.TempDir())})
	l := list(t, a)
	wantNames(t, l, "Ride 2", "First")
	if l.Warnings != nil {
		t.Errorf("warnings: %q", l.Warnings)
	}
	if s := must(a.Recording(t.Context(), activity.KindActivity, "2"))(t).Set; s.Totals(s.All()).Distance != 480 {
		t.Errorf("the ride is %+v", s.Totals(s.All()))
	}
}

func TestFolderChanges(t *testing.T) {
	first := filetest.Ride(t, day(1), 60)
	dir := filetest.Files{"a.fit": first}.Write(t, t.TempDir())
	a := open(t, files.Options{Path: dir})
	id := must(a.Latest(t.Context()))(t)
	version := a.Version(t.Context(), id)

	filetest.Files{"2024/b.fit": filetest.Ride(t, day(2), 60)}.Write(t, dir)
	wantNames(t, list(t, a), "b", "a")

	filetest.Files{"a copy.fit": first}.Write(t, dir)
	l := list(t, a)
	wantNames(t, l, "b", "a")
	hosttest.Contains(t, fmt.Sprint(l.Warnings), "repeat another activity are not listed again (1")

	for _, name := range []string{"a.fit", "a copy.fit"} {
		must(0, os.Remove(filepath.Join(dir, name)))(t)
	}
	filetest.Files{
		"moved/renamed.gz": filetest.Gzip(t, first),
		"2024/b.fit":       filetest.Ride(t, day(2), 90),
	}.Write(t, dir)
	l = list(t, a)
	wantNames(t, l, "b", "renamed")
	if l.Activities[1].ID != id || l.Activities[0].Distance.Or(0) != 720 || a.Version(t.Context(), id) == version {
		t.Errorf("the id %s became %s, or the changed file is stale: %+v", id, l.Activities[1].ID, l.Activities[0])
	}
	// An id that changes breaks every conversation that holds it.
	if id != "f08bdaad56a" {
		t.Errorf("id = %s", id)
	}
}

func TestZipIsReplaced(t *testing.T) {
	dir, content := t.TempDir(), filetest.Files{"a.fit": filetest.Ride(t, day(1), 60)}
	a := open(t, files.Options{Path: content.Zip(t, dir)})
	wantNames(t, list(t, a), "a")
	content["b.fit"] = filetest.Ride(t, day(2), 60)
	content.Zip(t, dir)
	wantNames(t, list(t, a), "b", "a")
}

func TestTheNewerOfTwoExportsDescribes(t *testing.T) {
	ride := filetest.Ride(t, day(1), 60)
	l := list(t, open(t, files.Options{Path: filetest.Files{
		"old/activities.csv":   []byte(header + strings.Replace(row(1, day(1), "activities/1.fit"), "Ride 1", "Old name", 1)),
		"old/activities/1.fit": ride,
		"new/activities.csv":   []byte(header + row(1, day(1), "activities/1.fit") + row(2, day(2), "")),
		"new/activities/1.fit": ride,
	}.Write(t, t.TempDir())}))
	wantNames(t, l, "Ride 2", "Ride 1")
}

func TestNothingOutsideIsRead(t *testing.T) {
	outer := filetest.Files{"secret.fit": filetest.Ride(t, day(9), 60)}.Write(t, t.TempDir())
	secret := filepath.Join(outer, "secret.fit")
	table := header + row(1, day(1), "../secret.fit") + row(2, day(2), secret) +
		row(3, day(3), "link.fit") + row(4, day(4), "up/secret.fit")
	dir := filetest.Files{"activities.csv": []byte(table)}.
		Write(t, filepath.Join(outer, "export"))
	fileErr := os.Symlink(secret, filepath.Join(dir, "link.fit"))
	folderErr := os.Symlink("..", filepath.Join(dir, "up"))
	if err := errors.Join(fileErr, folderErr); err != nil {
		t.Skip(err)
	}
	a := open(t, files.Options{Path: dir})
	wantNames(t, list(t, a), "Ride 4", "Ride 3", "Ride 2", "Ride 1")
	for _, id := range []string{"1", "2", "3", "4", "../secret.fit", secret} {
		if _, err := a.Recording(t.Context(), activity.KindActivity, id); err == nil {
			t.Errorf("%s reached a file outside the archive", id)
		}
	}
	// A zip is never unpacked, so an entry's name is only a name.
	zip := filetest.Files{"../../climber.fit": filetest.Ride(t, day(1), 60)}.Zip(t, dir)
	wantNames(t, list(t, open(t, files.Options{Path: zip})), "climber")
}

func TestNoLatest(t *testing.T) {
	route := func(lat int) []byte {
		return fmt.Appendf(nil, `<gpx><trk><trkseg><trkpt lat="%d" lon="1"/></trkseg></trk></gpx>`, lat)
	}
	in := func(name, content string) string {
		return filepath.Join(filetest.Files{name: []byte(content)}.Write(t, t.TempDir()), name)
	}
	for want, path := range map[string]string{
		"no such file or folder":    filepath.Join(t.TempDir(), "missing"),
		"holds no activities":       t.TempDir(),
		"not fully downloaded":      in("export.zip", "PK\x03\x04 and no more"),
		"not a FIT, GPX or TCX":     in("photo.jpg", "JFIF"),
		`a.fit": it is empty`:       filepath.Dir(filetest.Files{"a.fit": nil}.Zip(t, t.TempDir())),
		"activities has a date, so": filetest.Files{"a.gpx": route(1), "b.gpx": route(2)}.Write(t, t.TempDir()),
	} {
		id, err := open(t, files.Options{Path: path}).Latest(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, %v; want %q", id, err, want)
		}
	}
	must(open(t, files.Options{Path: in("only.gpx", string(route(1)))}).Latest(t.Context()))(t)
}
