package intervals_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/source/intervals"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/intervalstest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

type (
	fields = intervalstest.Fields
	args   = hosttest.Args
)

// A world is a stand-in with one home folder.
type world struct {
	*intervalstest.Server
	t    *testing.T
	opts intervals.Options
}

var paris = time.FixedZone("", 2*3600)

// today is after every activity of these tests.
var today = time.Date(2026, time.September, 7, 12, 0, 0, 0, time.UTC)

// morning returns the start of the nth ride, a day after the one before.
func morning(n int) time.Time { return time.Date(2026, time.March, n, 7, 0, 0, 0, paris) }

func fileOptions() files.Options {
	return files.Options{Location: time.UTC, Digest: logbook.Encode, DigestVersion: logbook.DigestVersion}
}

// newWorld has so many rides of 100 s and 800 m, with the ids i1, i2 and so on.
func newWorld(t *testing.T, rides int) *world {
	t.Parallel()
	w := &world{Server: intervalstest.New(t), t: t}
	w.opts = intervals.Options{
		Key: intervalstest.Key, URL: w.URL, Home: t.TempDir(),
		Files: fileOptions(), Pace: time.Microsecond, Fresh: time.Hour,
	}
	for n := 1; n <= rides; n++ {
		w.addRide(n, nil)
	}
	return w
}

func (w *world) addRide(n int, more fields) {
	id := fmt.Sprint("i", n)
	listed := fields{"name": fmt.Sprint("Ride ", n), "type": "Ride", "distance": 790, "elapsed_time": 100}
	w.Add(id, morning(n), filetest.Gzip(w.t, filetest.Ride(w.t, morning(n), 100)), listed)
	w.Edit(id, more)
}

// open starts the back end as a new process would.
func (w *world) open() *intervals.Service {
	s := intervals.New(w.opts)
	w.t.Cleanup(s.Close)
	return s
}

func (w *world) connect(backends ...source.Backend) *hosttest.Host {
	src := source.New(source.Options{Files: backends})
	return hosttest.Connect(w.t, tools.Env{Source: src, History: src.History(nil), Location: time.UTC, Now: today})
}

func (w *world) sync() error {
	s := w.open()
	defer s.Close()
	return s.Sync(w.t.Context(), func(error) {})
}

func (w *world) mustSync() {
	w.t.Helper()
	if err := w.sync(); err != nil {
		w.t.Fatal(err)
	}
}

// listed returns the name and the metres of each activity.
func (w *world) listed(s *intervals.Service) string {
	w.t.Helper()
	list, err := s.List(w.t.Context(), activity.Filter{})
	if err != nil {
		w.t.Fatal(err)
	}
	var rows []string
	for _, a := range list.Activities {
		rows = append(rows, fmt.Sprint(a.Name, ": ", a.Distance.Or(0)))
	}
	return strings.Join(rows, ", ")
}

func (w *world) wantListed(s *intervals.Service, want string) {
	w.t.Helper()
	if got := w.listed(s); got != want {
		w.t.Errorf("listed %q, want %q", got, want)
	}
}

func (w *world) originals() []string {
	found, _ := fs.Glob(os.DirFS(w.opts.Home), "intervals/*/*_i*")
	return found
}

func (w *world) wantEachFetchedOnce(files int) {
	w.t.Helper()
	delivered := w.Delivered()
	for id, times := range delivered {
		if times != 1 {
			w.t.Errorf("%s was fetched %d times", id, times)
		}
	}
	if len(delivered) != files {
		w.t.Errorf("%d files were fetched, want %d", len(delivered), files)
	}
}

func isFile(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/file") }

func TestTheServicesWordsAndThresholds(t *testing.T) {
	w := newWorld(t, 1)
	w.addRide(2, fields{
		"name": "Club race", "description": "Windy", "type": "GravelRide", "race": true, "icu_rpe": 8, "feel": 1,
		"icu_ftp": 250, "lthr": 165, "athlete_max_hr": 188, "icu_weight": 71.5,
	})
	w.Add("i3", morning(3), filetest.FIT(t, filetest.Leg(morning(3), 100, typedef.SportRunning, 0)...),
		fields{"type": "Run", "icu_ftp": 400, "threshold_pace": 4.0})
	s := w.open()
	host := w.connect(s)
	hosttest.Contains(t, host.Text("get_activity", args{"id": "i2"}), `"Club race"`, "Gravel ride", "Windy", "07:00")
	hosttest.Contains(t, host.Text("analyze_activity", args{"id": "i2"}), "FTP 250 W (intervals.icu)")
	hosttest.Contains(t, host.Text("analyze_activity", args{"id": "i1"}),
		"FTP 250 W (intervals.icu, for an activity of 2 Mar 2026)")

	race, err := s.Activity(t.Context(), "i2")
	if err != nil || !race.Race || race.PerceivedExertion.Or(0) != 8 || race.Feel.Or(0) != 100 ||
		race.Thresholds.Weight.Or(0) != 71.5 || race.Distance.Or(0) != 800 {
		t.Errorf("%+v, %v", race, err)
	}
	run, err := s.Activity(t.Context(), "i3")
	if err != nil || run.Thresholds.FTP.Known() || run.Thresholds.ThresholdPace.Or(0) != 4 {
		t.Errorf("a run has a threshold pace, and no cycling FTP: %+v, %v", run, err)
	}
}

func TestWhatTheAthleteHasDisowned(t *testing.T) {
	w := newWorld(t, 0)
	w.addRide(1, fields{"icu_ignore_power": true, "icu_ignore_hr": true, "ignore_pace": true})
	rec, err := w.open().Recording(t.Context(), activity.KindActivity, "i1")
	if err != nil {
		t.Fatal(err)
	}
	a, set := rec.Activity, rec.Set
	if set.Has(streams.Power) || set.Has(streams.HeartRate) || !a.Doubted.Distance ||
		a.AveragePower.Known() || a.MaxHeartRate.Known() || a.Laps[0].AveragePower.Known() || len(a.Warnings) != 3 {
		t.Errorf("%v in %+v", set.Keys(), a)
	}
}

func TestActivitiesWithoutAFile(t *testing.T) {
	w := newWorld(t, 1)
	w.Add("i2", morning(2), nil, fields{"source": "MANUAL", "name": "Typed", "type": "Run", "distance": 5000})
	w.Add("i3", morning(3), nil, fields{"name": "Lost", "type": "Ride", "distance": 9000})
	w.Add("i4", morning(4), filetest.Gzip(t, []byte{0, 1, 2}), fields{"name": "Odd", "type": "Ride", "distance": 7000})
	w.Add("../i5", morning(5), nil, fields{"name": "Odd id", "type": "Ride", "distance": 6000})
	w.Add("9006", morning(6), nil, fields{"source": "STRAVA"})
	w.Add("9007", morning(7), nil, fields{"source": "STRAVA"})
	w.mustSync()
	asked := len(w.Exchanges())

	s := w.open()
	w.wantListed(s, "Odd id: 6000, Odd: 7000, Lost: 9000, Typed: 5000, Ride 1: 800")
	host := w.connect(s)
	hosttest.Contains(t, host.Text("list_activities", nil), "2 activities that it got from Strava", "watch's maker")
	hosttest.Contains(t, host.Text("get_activity", args{"id": "latest"}), "A later activity is missing")
	hosttest.Contains(t, host.Error("get_streams", args{"id": "i2"}), "entered by hand")
	hosttest.Contains(t, host.Error("get_streams", args{"id": "i3"}), "it has no file")
	hosttest.Contains(t, host.Error("get_streams", args{"id": "i4"}), "its file cannot be read")
	for _, x := range w.Exchanges()[asked:] {
		if isFile(x.Request) {
			t.Errorf("%s was asked for again", x.Request.URL)
		}
	}
}

func TestEachLegOfAMultisportFileCountsOnce(t *testing.T) {
	w := newWorld(t, 0)
	second := morning(1).Add(310 * time.Second)
	file := filetest.FIT(t, append(filetest.Leg(morning(1), 300, typedef.SportCycling, 0),
		filetest.Leg(second, 100, typedef.SportCycling, 2400)...)...)
	w.Add("i1", morning(1), file, fields{"name": "Out", "type": "Ride", "elapsed_time": 300})
	w.Add("i2", second, file, fields{"name": "Back", "type": "Ride", "elapsed_time": 100})
	w.wantListed(w.open(), "Back: 800, Out: 2400")
}

func TestEditsAndDeletionsAreFollowed(t *testing.T) {
	w := newWorld(t, 4)
	w.opts.Fresh = time.Nanosecond
	s := w.open()
	w.wantListed(s, "Ride 4: 800, Ride 3: 800, Ride 2: 800, Ride 1: 800")
	host := w.connect(s)
	hosttest.Contains(t, host.Text("analyze_activity", args{"id": "latest"}), "Ride 4")
	before, _ := s.Resolve(t.Context(), "i4")

	w.Delete("i1")
	w.Edit("i2", fields{
		"name": "Moved", "start_date": "2026-02-01T09:00:00Z", "start_date_local": "2026-02-01T11:00:00",
	})
	w.Delete("i4") // and it comes back under another id
	w.Add("i40", morning(4), filetest.Ride(t, morning(4), 100), fields{"name": "Replaced", "type": "Ride"})
	hosttest.Contains(t, host.Text("analyze_activity", args{"id": "latest"}), "Replaced")
	w.wantListed(s, "Replaced: 800, Ride 3: 800, Moved: 800")
	hosttest.Contains(t, host.Text("get_activity", args{"id": "i2"}), "1 Feb 2026", "11:00")
	hosttest.Contains(t, host.Error("get_activity", args{"id": "i1"}), "icu has no activity")
	if after, _ := s.Resolve(t.Context(), "i40"); after != before || len(w.originals()) != 3 {
		t.Errorf("the id went from %s to %s, and the files are %q", before, after, w.originals())
	}
	w.wantEachFetchedOnce(5)
}

func TestTheLatestAnswersWhileYearsArrive(t *testing.T) {
	w := newWorld(t, 70)
	release := make(chan struct{})
	w.Break(func(_ int, r *http.Request) intervalstest.Fault {
		if !isFile(r) || strings.Contains(r.URL.Path, "/i70/") {
			return nil
		}
		return func(w http.ResponseWriter, x intervalstest.Exchange) {
			select {
			case <-release:
			case <-x.Request.Context().Done():
			}
			intervalstest.Truthfully(w, x)
		}
	})
	s := w.open()
	host := w.connect(s)
	hosttest.Contains(t, host.Text("analyze_activity", args{"id": "latest"}),
		"Ride 70", "200 W", "partial: 1 of 70 files")
	hosttest.Contains(t, host.Text("list_activities", nil), "Ride 69", "Incomplete", "only totals so far")

	close(release)
	if err := s.Sync(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	n := 70
	for _, x := range w.Exchanges() {
		if !isFile(x.Request) {
			continue
		}
		if want := fmt.Sprintf("/i%d/", n); !strings.Contains(x.Request.URL.Path, want) {
			t.Fatalf("%s was asked for in place of %s", x.Request.URL.Path, want)
		}
		n--
	}
	if n != 0 {
		t.Errorf("%d files were not asked for", n)
	}
}

func TestOfflineItSaysHowOldItIs(t *testing.T) {
	w := newWorld(t, 2)
	w.mustSync()
	w.Close()
	host := w.connect(w.open())
	const age = "what intervals.icu held under a minute ago"
	hosttest.Contains(t, host.Text("list_activities", nil), "Ride 1", "Ride 2", age, "could not be reached")
	for _, tool := range []string{"get_activity", "analyze_activity", "get_streams"} {
		hosttest.Contains(t, host.Text(tool, args{"id": "latest"}), "Ride 2", age)
	}
}

func TestABadKey(t *testing.T) {
	w := newWorld(t, 1)
	w.opts.Key = "wr0ng-s3cret"
	w.Break(func(int, *http.Request) intervalstest.Fault {
		return func(w http.ResponseWriter, x intervalstest.Exchange) {
			_, key, _ := x.Request.BasicAuth()
			http.Error(w, key+" in "+x.Request.Header.Get("Authorization"), x.Status)
		}
	})
	host := w.connect(w.open())
	folder := filetest.Files{"old.fit": filetest.Ride(t, morning(1), 60)}.Write(t, t.TempDir())
	archive := files.New(files.Options{Path: folder})
	t.Cleanup(archive.Close)
	both := w.connect(w.open(), archive)
	for _, text := range []string{
		host.Error("list_activities", nil), host.Error("get_activity", args{"id": "latest"}),
		both.Text("list_activities", nil), both.Text("get_activity", args{"id": "latest"}),
	} {
		hosttest.Contains(t, text, "refused the key", "INTERVALS_API_KEY", "Developer Settings")
		if strings.Contains(text, "s3cret") || strings.Contains(text, "Basic") {
			t.Errorf("the key is in %s", text)
		}
	}
}

func TestTheKeyIsNotStoredNorTakenElsewhere(t *testing.T) {
	w := newWorld(t, 1)
	storage := intervalstest.New(t)
	storage.Break(func(int, *http.Request) intervalstest.Fault {
		return func(w http.ResponseWriter, _ intervalstest.Exchange) {
			_, _ = w.Write(filetest.Ride(t, morning(1), 50))
		}
	})
	w.Break(func(_ int, r *http.Request) intervalstest.Fault {
		if !isFile(r) {
			return nil
		}
		return func(w http.ResponseWriter, x intervalstest.Exchange) {
			http.Redirect(w, x.Request, storage.URL, http.StatusFound)
		}
	})
	w.wantListed(w.open(), "Ride 1: 400")
	if sent := storage.Exchanges()[0].Request.Header.Get("Authorization"); sent != "" {
		t.Errorf("the storage got %q", sent)
	}
	stored, _ := filepath.Glob(filepath.Join(w.opts.Home, "intervals", "*.json"))
	for _, path := range append(stored, filepath.Join(w.opts.Home, "intervals", "i77", "catalog.json")) {
		if data, err := os.ReadFile(path); err != nil || strings.Contains(path+string(data), intervalstest.Key) {
			t.Errorf("%s holds the key, or %v", path, err)
		}
	}
}

func TestAnotherAthletesKeyMixesAndDeletesNothing(t *testing.T) {
	w := newWorld(t, 2)
	w.mustSync()
	w.EditAthlete(fields{"id": "i88"})
	w.Delete("i1")
	w.Delete("i2")
	w.addRide(3, nil)
	w.wantListed(w.open(), "Ride 3: 800")
	if len(w.originals()) != 3 {
		t.Errorf("the files are %q", w.originals())
	}
}

func TestServersThatShareAHomeShareTheWork(t *testing.T) {
	w := newWorld(t, 12)
	done := make(chan error)
	for range 3 {
		go func() { done <- w.sync() }()
	}
	for range 3 {
		if err := <-done; err != nil {
			t.Error(err)
		}
	}
	w.wantEachFetchedOnce(12)
}

func TestStoredFormats(t *testing.T) {
	w := newWorld(t, 2)
	w.mustSync()
	dir := filepath.Join(w.opts.Home, "intervals", "i77")

	const newer = `{"version":2}`
	filetest.Files{"catalog.json": []byte(newer)}.Write(t, dir)
	err := w.sync()
	if kept, _ := os.ReadFile(filepath.Join(dir, "catalog.json")); string(kept) != newer {
		t.Errorf("a newer catalog became %s", kept)
	}
	hosttest.Contains(t, fmt.Sprint(err), "newer mcp-strava")

	filetest.Files{"catalog.json": []byte(`{"version":1,"activ`), "2026-03-09_i9.fit.123.tmp": {1}}.Write(t, dir)
	w.wantListed(w.open(), "Ride 2: 800, Ride 1: 800")
	if aside, _ := filepath.Glob(filepath.Join(dir, "*.damaged-*")); len(aside) != 1 || len(w.originals()) != 2 {
		t.Errorf("set aside %q, and the files are %q", aside, w.originals())
	}
	w.wantEachFetchedOnce(2)
}
