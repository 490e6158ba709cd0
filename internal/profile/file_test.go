package profile

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

func entryOn(day int, k Kind, v float64) Entry {
	e := Entry{Since: time.Date(2020, time.January, day, 0, 0, 0, 0, time.UTC)}
	e.Values[k] = v
	return e
}

func set(ctx context.Context, path string, e Entry) error {
	return Update(ctx, path, func(f *File) error { return f.Set(e, units.Metric, Values{}) })
}

// TestMain makes the test binary a writer of entries when it is started as one.
func TestMain(m *testing.M) {
	var path string
	var first, count int
	if _, err := fmt.Sscanf(os.Getenv("WRITE_ENTRIES"), "%q %d %d", &path, &first, &count); err != nil {
		os.Exit(m.Run())
	}
	for day := first; day < first+count; day++ {
		if err := set(context.Background(), path, entryOn(day, FTP, 200)); err != nil {
			log.Fatal(err)
		}
		fmt.Println(day)
	}
}

func writer(t *testing.T, path string, first, count int) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), fmt.Sprintf("WRITE_ENTRIES=%q %d %d", path, first, count))
	return cmd
}

func TestEightProcessesLoseNoEntry(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	var group errgroup.Group
	for i := range 8 {
		group.Go(writer(t, path, 1+5*i, 5).Run)
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if f, err := Read(path); err != nil || len(f.Entries) != 40 {
		t.Errorf("%+v, %v; want 40 entries", f, err)
	}
}

func TestAKillLosesNoConfirmedEntry(t *testing.T) {
	for round := range 12 {
		path := filepath.Join(t.TempDir(), FileName)
		cmd := writer(t, path, 1, 10_000)
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		confirmed := 0
		for lines := bufio.NewScanner(out); lines.Scan(); {
			confirmed++
			if confirmed == 3 {
				time.Sleep(time.Duration(round) * 170 * time.Microsecond)
				_ = cmd.Process.Kill()
			}
		}
		_ = cmd.Wait()
		err := set(t.Context(), path, entryOn(0, FTP, 300))
		if f, _ := Read(path); err != nil || confirmed < 3 || len(f.Entries) < confirmed+1 {
			t.Fatalf("after %d confirmed writes and a kill: %+v, %v", confirmed, f, err)
		}
	}
}

func written(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// This is version 1 of the file, which every later release must read.
const versionOne = `version = 1
# after the spring test
[[thresholds]]
since = 2020-01-05
ftp = 250 # indoors
weight = "154.3lb"

[[thresholds]]
sport = "swim"
threshold_pace = "1:40/100m"
max_hr = 175
`

func TestVersionOneReadsHoweverItWasSaved(t *testing.T) {
	utf16le := []byte{0xff, 0xfe}
	for _, r := range versionOne {
		utf16le = append(utf16le, byte(r), 0)
	}
	for name, text := range map[string]string{
		"plain":           versionOne,
		"Windows":         "\ufeff" + strings.ReplaceAll(versionOne, "\n", "\r\n"),
		"UTF-16":          string(utf16le),
		"no last newline": strings.TrimSpace(versionOne),
		"quoted":          strings.NewReplacer("2020-01-05", `"2020-01-05"`, "250", `"250 W"`, "ftp", "FTP").Replace(versionOne),
	} {
		f, err := Read(written(t, text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		ride, swim := f.Entries[0], f.Entries[1]
		if ride.Since.Day() != 5 || ride.Values[FTP] != 250 || math.Round(ride.Values[Weight]) != 70 ||
			swim.Sport != activity.Swim || swim.Values != (Values{ThresholdPace: 1, MaxHR: 175}) {
			t.Errorf("%s: %+v", name, f.Entries)
		}
	}
}

func TestAChangeKeepsTheAthletesComments(t *testing.T) {
	path := written(t, versionOne)
	err := set(t.Context(), path, entryOn(5, FTP, 260))
	if got, _ := os.ReadFile(path); err != nil || string(got) != strings.Replace(versionOne, "250", "260", 1) {
		t.Errorf("%s\n%v", got, err)
	}
}

func TestAMistakeIsReportedByLineAndNeverOverwritten(t *testing.T) {
	for mistake, c := range map[string]struct{ right, want string }{
		"version = 2":        {"version = 1", "line 1"},
		"[thresholds]":       {"# after the spring test", "line"},
		"since = 2020-13-45": {"since = 2020-01-05", "line 4"},
		"fpt = 250":          {"ftp = 250", "line 5"},
		"ftp = 2500":         {"ftp = 250", "line 5"},
		"1:40":               {`"1:40/100m"`, "line 10"},
		`"1:40"`:             {`"1:40/100m"`, "line 10"},
	} {
		text := strings.Replace(versionOne, c.right, mistake, 1)
		path := written(t, text)
		err := set(t.Context(), path, entryOn(9, FTP, 260))
		if got, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), c.want) || string(got) != text {
			t.Errorf("%s: got %v, want %s and the file as it was", mistake, err, c.want)
		}
	}
}
