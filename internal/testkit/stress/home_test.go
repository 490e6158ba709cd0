package stress

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
)

func modelSettings(model *llmtest.Server) []string {
	return []string{
		"MCP_STRAVA_SUMMARY_PROVIDER=openai", "MCP_STRAVA_SUMMARY_URL=" + model.URL + "/v1",
		"MCP_STRAVA_SUMMARY_MODEL=stand-in",
		"MCP_STRAVA_SUMMARY_API_KEY=" + llmtest.Key, "MCP_STRAVA_SUMMARY_CONTEXT_TOKENS=200000",
	}
}

func TestFaultEightProcessesDoMixedWork(t *testing.T) {
	strava := stravaWithRides(t, time.Now())
	settings := append(strava.Env(), modelSettings(llmtest.Start(t, llmtest.Say(finding)))...)
	var hosts []*hosttest.Host
	for range 8 {
		hosts = append(hosts, hosttest.Start(t, append(settings, "MCP_STRAVA_EXPORT_DIR="+t.TempDir())...))
	}
	for round := range 2 {
		strava.Expire()
		work(t, hosts, round, 10)
	}
	for _, host := range hosts {
		host.Text("create_activity", once)
	}
	created, refreshed := strava.Count("POST /activities"), strava.Count("POST /oauth/token")
	if created != 1 || refreshed != 2 {
		t.Errorf("%d activities were created and %d tokens refreshed; want 1 and 2", created, refreshed)
	}
}

// TestFaultRealDisk puts the home folder on a small file system of its own,
// which fills up or turns read-only before or after its first use, and recovers.
func TestFaultRealDisk(t *testing.T) {
	if os.Getenv("MCP_STRAVA_TEST_MOUNT") == "" {
		t.Skip("mounts a tmpfs, as root on Linux: set MCP_STRAVA_TEST_MOUNT=1")
	}
	run := func(t *testing.T, args ...string) {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
	}
	for _, fault := range []string{"full", "read-only", "full after use", "read-only after use"} {
		t.Run(fault, func(t *testing.T) {
			strava := stravaWithRides(t, time.Now())
			home, filler := strava.Home, filepath.Join(strava.Home, "filler")
			run(t, "mount", "-t", "tmpfs", "-o", "size=2m,mode=700", "tmpfs", home)
			t.Cleanup(func() { run(t, "umount", home) })
			files := filetest.Files{"a.fit": filetest.Ride(t, time.Now().AddDate(-1, 0, 0), 600)}.Write(t, t.TempDir())
			settings := append(strava.Env(), modelSettings(llmtest.Start(t, llmtest.Say(finding)))...)
			settings = append(settings, "MCP_STRAVA_EXPORT_DIR="+home, "MCP_STRAVA_ARCHIVE="+files)
			if strings.HasSuffix(fault, "after use") {
				strava.Expire()
				host := hosttest.Start(t, settings...)
				host.Text("get_training", object{"after": "3d"})
				must(t, host.Close())
			}
			mend := func() { must(t, os.Remove(filler)) }
			if !strings.HasPrefix(fault, "full") {
				run(t, "mount", "-o", "remount,ro", home)
				mend = func() { run(t, "mount", "-o", "remount,rw", home) }
			} else if os.WriteFile(filler, make([]byte, 3<<20), 0o600) == nil {
				t.Fatal("the disk is not full")
			}

			host := hosttest.Start(t, settings...)
			hosttest.Contains(t, host.Text("query_streams", object{"id": 1}), "Ride 1") // reading needs no disk
			hosttest.Contains(t, host.Text("list_activities", object{"before": "200d"}), "10:00")
			needDisk := []struct {
				tool string
				args object
			}{
				{"get_training", object{"after": "7d"}}, {"export", object{"id": 1}}, {"create_activity", once},
				{"get_streams", object{"id": 1, "mode": "summary", "prompt": "Did I fade?"}},
				{"get_activity", object{"id": 99}},
			}
			for i, call := range needDisk {
				if i == len(needDisk)-1 {
					strava.Expire()
				}
				reply := host.Call(call.tool, call.args)
				t.Logf("%s: %.330s", call.tool, reply.Text)
				if reply.IsError && !namesTheDisk.MatchString(reply.Text) {
					t.Errorf("%s does not name the cause", call.tool)
				}
			}
			mend()
			for _, call := range needDisk {
				host.Text(call.tool, call.args)
			}
			strava.Expire()
			hosttest.Start(t, settings...).Text("get_activity", object{"id": 100}) // the sign-in has survived
			aside, _ := filepath.Glob(filepath.Join(home, "*damaged*"))
			if aside != nil || strava.Count("POST /activities") != 1 {
				t.Errorf("%d activities were created, and %v set aside", strava.Count("POST /activities"), aside)
			}
		})
	}
}

var namesTheDisk = regexp.MustCompile(`(?i)no space left|read-only|disk`)
