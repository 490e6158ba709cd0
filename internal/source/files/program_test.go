package files_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/server"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/tools"
)

func TestRealExportThroughTheProgram(t *testing.T) {
	content := filetest.Files{}
	for name, shared := range map[string]string{
		"activities.csv":               "export-csv/en-us-94col.csv",
		"activities/8000002002.fit.gz": "files/run-smart-recording-strava-export-venusq.fit.gz",
		"activities/ride.fit":          "files/ride-power-laps-edge810-vector.fit",
		"activities/run.tcx":           "files/run-leading-whitespace-polar-v800.tcx",
	} {
		content[name] = must(os.ReadFile(testenv.Shared(t, "data/"+shared)))(t)
	}
	path := content.Zip(t, t.TempDir())
	before := must(os.ReadFile(path))(t)
	h := hosttest.Start(t, "MCP_STRAVA_ARCHIVE="+path)
	hosttest.Contains(t, h.Text("get_streams", hosttest.Args{"id": "latest", "mode": "features"}),
		"8000002001", "Activity 1")
	for strings.Contains(h.Text("list_activities", nil), "being indexed") {
		time.Sleep(10 * time.Millisecond)
	}
	hosttest.Contains(t, h.Text("list_activities", nil),
		"3 activities", "29 May 2022, 17:53", "41.34 km", "later days are unknown")
	// Strava's climb, not the watch's 109 m.
	hosttest.Contains(t, h.Text("get_activity", hosttest.Args{"id": "8000002001"}), "3.32 km", "62 m")
	hosttest.Contains(t, h.Text("get_records", hosttest.Args{"sport": "ride", "after": "2010-01-01"}), " W")
	if string(must(os.ReadFile(path))(t)) != string(before) {
		t.Error("the archive was written to")
	}
}

// many returns an archive of n rides of 4 km, which takes a while to index.
func many(t *testing.T, n int) string {
	ride := filetest.Gzip(t, filetest.Ride(t, day(1), 500))
	content, table := filetest.Files{}, []byte(header)
	for i := range n {
		name := fmt.Sprintf("activities/%d.fit.gz", i)
		content[name] = ride
		table = fmt.Appendf(table, "%d,%s,,Ride,,500,,,%s,,\n", i+1, day(1-i).Format(time.DateTime), name)
	}
	content["activities.csv"] = table // without distances, so that the total needs every file
	return content.Zip(t, t.TempDir())
}

// wantIndexed checks that the home folder holds a sound and complete index.
func wantIndexed(t *testing.T, home, path string, n int) {
	t.Helper()
	digest := func(*activity.Recording) []byte {
		t.Error("a file is missing from the stored index")
		return nil
	}
	a := open(t, files.Options{
		Path: path, Store: newStore(t, home), DigestVersion: logbook.DigestVersion, Digest: digest,
	})
	if digests := must(a.Digests(t.Context(), list(t, a).Activities))(t); len(digests) != n {
		t.Errorf("%d digests are stored, want %d", len(digests), n)
	}
	if aside, _ := filepath.Glob(filepath.Join(home, "*damaged*")); aside != nil {
		t.Errorf("the database was damaged: %v", aside)
	}
}

// wantSamples checks a question that reads the samples of all n rides.
func wantSamples(t *testing.T, home, path string, n int) {
	t.Helper()
	settings := []string{"MCP_STRAVA_HOME=" + home, "MCP_STRAVA_ARCHIVE=" + path}
	query := hosttest.Command(t, settings, "call", "query_activities", "select=distance", "samples=hr > 100")
	out := must(query.Output())(t)
	hosttest.Contains(t, string(out), fmt.Sprintf("distance: %d.00 km", 4*n))
}

func TestKilledWhileIndexing(t *testing.T) {
	const n = 200
	path := many(t, n)
	args := []string{"call", "--archive", path, "list_activities", "after=all", "limit=1"}
	want := must(hosttest.Command(t, nil, args...).Output())(t)
	hosttest.Contains(t, string(want), "200 activities", "800.00 km")
	began := time.Now()
	must(0, hosttest.Command(t, nil, args...).Run())(t)
	whole := time.Since(began)

	random := rand.New(rand.NewPCG(1, 2))
	for range 2 {
		home := t.TempDir()
		settings := []string{"MCP_STRAVA_HOME=" + home}
		for range 4 {
			cmd := hosttest.Command(t, settings, args...)
			must(0, cmd.Start())(t)
			time.Sleep(time.Duration(random.Int64N(int64(whole))))
			_ = cmd.Process.Kill() // it may have finished
			_ = cmd.Wait()
		}
		if got := must(hosttest.Command(t, settings, args...).CombinedOutput())(t); string(got) != string(want) {
			t.Errorf("after the kills:\n%s\nwant\n%s", got, want)
		}
		wantIndexed(t, home, path, n)
		wantSamples(t, home, path, n)
	}
}

func TestAStoppedIndexIsResumed(t *testing.T) {
	const n = 100
	path, st := many(t, n), newStore(t, t.TempDir())
	var reads atomic.Int32
	tenth := make(chan struct{})
	opts := files.Options{Path: path, Store: st, Digest: func(*activity.Recording) []byte {
		if reads.Add(1) == 10 {
			close(tenth)
		}
		return nil
	}}
	a := files.New(opts)
	a.Start()
	<-tenth
	a.Close()
	list(t, open(t, opts))
	if reads.Load() != n {
		t.Errorf("%d files were read in all, want each of %d once", reads.Load(), n)
	}
}

func TestProcessesShareAHome(t *testing.T) {
	const n = 100
	path, home := many(t, n), t.TempDir()
	var processes sync.WaitGroup
	for range 8 {
		cmd := hosttest.Command(t, []string{"MCP_STRAVA_HOME=" + home},
			"call", "--archive", path, "list_activities", "after=all", "limit=1")
		processes.Go(func() {
			out, err := cmd.CombinedOutput()
			if err != nil || !strings.Contains(string(out), "400.00 km") || strings.Contains(string(out), "WARN") {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	processes.Wait()
	wantIndexed(t, home, path, n)
	wantSamples(t, home, path, n)
}

func TestProgressReachesTheHost(t *testing.T) {
	a, release := held(t, rides(t, 2), 2, time.Minute)
	srv := server.New(server.Options{Env: func() tools.Env {
		src := source.New(source.Options{Files: []source.Backend{a}})
		return tools.Env{Source: src, Budget: 8000, ContextTokens: 200_000}
	}})
	web := httptest.NewServer(mcpserver.NewStreamableHTTPServer(srv.MCP()))
	t.Cleanup(web.Close)
	h := hosttest.Dial(t, &mcp.StreamableClientTransport{Endpoint: web.URL}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			if req.Params.Message == "Indexing the archive" {
				release() // so the list is complete only if the host heard of the wait
			}
		},
	})
	params := &mcp.CallToolParams{Name: "list_activities", Meta: mcp.Meta{"progressToken": "p"}}
	result := must(h.CallTool(t.Context(), params))(t)
	hosttest.Contains(t, result.Content[0].(*mcp.TextContent).Text, "2 activities")
}
