package main_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/intervalstest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

func marchRide(t *testing.T, day int) (time.Time, []byte) {
	start := time.Date(2026, time.March, day, 7, 0, 0, 0, time.UTC)
	return start, filetest.Ride(t, start, 100)
}

// serviceWithRides returns a stand-in with two rides, and the settings for it and a home folder.
func serviceWithRides(t *testing.T) (*intervalstest.Server, []string) {
	t.Parallel()
	service := intervalstest.New(t)
	for _, day := range []int{1, 2} {
		start, file := marchRide(t, day)
		service.Add(fmt.Sprint("i", day), start, filetest.Gzip(t, file),
			intervalstest.Fields{"name": fmt.Sprint("Ride ", day)})
	}
	return service, append(service.Env(), "MCP_STRAVA_HOME="+t.TempDir())
}

func TestSyncAndDoctor(t *testing.T) {
	service, settings := serviceWithRides(t)
	service.Add("9", time.Date(2025, time.May, 1, 0, 0, 0, 0, time.UTC), nil, intervalstest.Fields{"source": "STRAVA"})
	hosttest.Contains(t, stravaRun(t, settings, true, "sync"),
		"2 activities", "2 new files", "1 activity that it got from Strava")
	hosttest.Contains(t, stravaRun(t, settings, true, "sync"), "0 new files")
	hosttest.Contains(t, stravaRun(t, settings, true, "doctor"),
		`✅ intervals.icu: The key is that of "Robin Tester"`, "Ready.")

	hosttest.Contains(t, stravaRun(t, nil, false, "sync"), "INTERVALS_API_KEY", "Developer Settings")
	for _, command := range []string{"sync", "doctor"} {
		out := stravaRun(t, append(settings, "INTERVALS_API_KEY=wr0ng-s3cret"), false, command)
		if !strings.Contains(out, "refused the key") || strings.Contains(out, "s3cret") {
			t.Errorf("%s printed:\n%s", command, out)
		}
	}
}

func TestSyncSurvivesAKillAtEveryStep(t *testing.T) {
	const requests = 5 // the athlete, two pages and two files
	for step := range requests {
		t.Run(fmt.Sprint(step), func(t *testing.T) {
			service, settings := serviceWithRides(t)
			reached := make(chan struct{})
			service.Break(func(n int, _ *http.Request) intervalstest.Fault {
				if n != step {
					return nil
				}
				return func(w http.ResponseWriter, x intervalstest.Exchange) {
					_, _ = w.Write(x.Body[:len(x.Body)/2])
					_ = http.NewResponseController(w).Flush()
					close(reached)
					<-x.Request.Context().Done()
				}
			})
			cmd := hosttest.Command(t, settings, "sync")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			select {
			case err := <-ended:
				t.Fatalf("it ended before that request: %v", err)
			case <-reached:
			}
			_ = cmd.Process.Kill()
			<-ended
			hosttest.Contains(t, stravaRun(t, settings, true, "call", "list_activities"), "2 activities", "1.60 km")
			if got := fmt.Sprint(service.Delivered()); got != "map[i1:1 i2:1]" {
				t.Errorf("the files were fetched %s times", got)
			}
		})
	}
}

func TestInstallKeepsTheKeyWhereTheServerFindsIt(t *testing.T) {
	service, _ := serviceWithRides(t)
	for _, how := range []string{"typed", "in the environment"} {
		home := []string{"MCP_STRAVA_HOME=" + t.TempDir(), "INTERVALS_API_URL=" + service.URL}
		hostFile := filepath.Join(t.TempDir(), "mcp.json")
		install := func(key string) (string, error) {
			cmd := hosttest.Command(t, append(home, "INTERVALS_API_KEY="+key), "install", "cursor", "--file", hostFile)
			if how == "typed" {
				cmd = hosttest.Command(t, home, "install", "cursor", "--file", hostFile, "--intervals")
				cmd.Stdin = strings.NewReader(key + "\n")
			}
			out, err := cmd.CombinedOutput()
			return string(out), err
		}
		if out, err := install("wrong"); how == "typed" && (err == nil || !strings.Contains(out, "refused that key")) {
			t.Errorf("a wrong key gave %v:\n%s", err, out)
		}
		out, err := install(intervalstest.Key)
		entry, _ := os.ReadFile(hostFile)
		if err != nil || len(entry) == 0 || strings.Contains(out+string(entry), intervalstest.Key) {
			t.Fatalf("%s: %v\n%s\n%s", how, err, out, entry)
		}
		latest := hosttest.Start(t, home...).Text("analyze_activity", hosttest.Args{"id": "latest"})
		hosttest.Contains(t, latest, "Ride 2")
	}
}

func TestEveryHistoryAsOne(t *testing.T) {
	_, settings := serviceWithRides(t)
	_, second := marchRide(t, 2)
	_, third := marchRide(t, 3)
	_, fourth := marchRide(t, 4)
	folder := filetest.Files{"2.fit": second, "3.fit": third}.Write(t, t.TempDir())
	zipped := filetest.Files{"3.fit": third, "4.fit": fourth}.Zip(t, t.TempDir())
	list := append(slices.Clip(settings), "MCP_STRAVA_ARCHIVE="+folder+string(os.PathListSeparator)+zipped)
	for _, out := range []string{
		stravaRun(t, settings, true, "call", "--archive", folder, "--archive", zipped, "list_activities"),
		stravaRun(t, list, true, "call", "list_activities"),
	} {
		hosttest.Contains(t, out, "4 activities", "3.20 km", "Ride 2")
	}
}

func TestTheBundleStartsWithoutItsExecuteBit(t *testing.T) {
	var manifest struct {
		Server struct {
			Config struct {
				Overrides map[string]struct {
					Command string
					Args    []string
				} `json:"platform_overrides"`
			} `json:"mcp_config"`
		}
	}
	testenv.ReadJSON(t, filepath.Join(testenv.Root(), ".ci", "release", "manifest.json"), &manifest)
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such bit")
	}
	for _, platform := range []string{"darwin", "linux"} {
		dir := filepath.Join(t.TempDir(), "Claude's $Extensions")
		filetest.Files{"server/mcp-strava": []byte("#!/bin/sh\necho started with $# arguments\n")}.Write(t, dir)
		start := manifest.Server.Config.Overrides[platform]
		for i, arg := range start.Args {
			start.Args[i] = strings.ReplaceAll(arg, "${__dirname}", dir)
		}
		out, err := exec.Command(start.Command, start.Args...).CombinedOutput()
		if string(out) != "started with 0 arguments\n" {
			t.Errorf("%s: %v: %s", platform, err, out)
		}
	}
}
