package stress

import (
	"archive/zip"
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

// capped returns the program with at most 1 GiB of memory, where prlimit can see to that.
func capped(t *testing.T, settings []string, args ...string) *exec.Cmd {
	cmd := hosttest.Command(t, settings, args...)
	if prlimit, err := exec.LookPath("prlimit"); err == nil {
		cmd.Path, cmd.Args = prlimit, append([]string{prlimit, "--data=1073741824"}, cmd.Args...)
	}
	return cmd
}

// refuses checks that a call names its limit, and logs what that cost.
func refuses(t *testing.T, want string, settings []string, args ...string) {
	t.Helper()
	cmd := capped(t, settings, append([]string{"call"}, args...)...)
	out, _ := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 || !bytes.Contains(out, []byte(want)) {
		t.Errorf("%.60q: exit status %d, and no %q in:\n%.900s", args, code, want, out)
	}
	t.Logf("%.2f s of CPU: %s", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), want)
}

func slow(t *testing.T) {
	if os.Getenv("MCP_STRAVA_TEST_LIMITS") == "" {
		t.Skip("slow: set MCP_STRAVA_TEST_LIMITS=1")
	}
}

func TestLimitsOfArguments(t *testing.T) {
	settings := append(modelSettings(llmtest.Start(t, llmtest.Say(finding))), "MCP_STRAVA_DEMO=1")
	query := func(arg string) []string { return []string{"query_streams", "id=1001", arg} }
	for _, c := range []struct {
		want string
		args []string
	}{
		{"64 KiB", []string{"get_streams", "notes=" + strings.Repeat("a", 64<<10+1)}},
		{"at least 1000", []string{"get_streams", "max_tokens=999"}},
		{"4,000", []string{"get_streams", "id=1001", "mode=summary", "prompt=" + strings.Repeat("a", 4001)}},
		{"12", query("select=p1(hr),p2(hr),p3(hr),p4(hr),p5(hr),p6(hr),p7(hr),p8(hr),p9(hr),np,work,gain,duration")},
		{"1000", query("where=hr > 1" + strings.Repeat(" ", 994) + "0")},
		{"24", query("where=hr in (" + strings.Repeat("1,", 24) + "1)")},
		{"8", query("where=" + strings.Repeat("(", 9) + "hr > 1" + strings.Repeat(")", 9))},
		{"2,000", query("group_by=9s")},
		{"5", []string{"compare_activities", "ids=1001,1002,1003,1004,1005,1006"}},
		{"100", []string{"list_activities", "search=" + strings.Repeat("a", 101)}},
		{"1900 to 2200", []string{"list_activities", "after=1899-12-31"}},
	} {
		out, err := capped(t, settings, append([]string{"call"}, c.args...)...).CombinedOutput()
		if refusal := regexp.MustCompile(`❌.*\b` + c.want + `\b`); err == nil || !refusal.Match(out) {
			t.Errorf("%.50q: the refusal does not name the limit of %s:\n%.500s", c.args, c.want, out)
		}
	}
	home := filetest.Files{"config.env": bytes.Repeat([]byte("#"), 64<<10+1)}.Write(t, t.TempDir())
	refuses(t, "larger than 64 KiB", []string{"MCP_STRAVA_HOME=" + home}, "get_athlete")
}

// repeated is head and then n times unit, as a file or a reply.
type repeated struct {
	head, unit string
	n          int
	tail       string
}

func (r repeated) write(w io.Writer) {
	const batch = 1 << 14
	_, err := io.WriteString(w, r.head)
	units := []byte(strings.Repeat(r.unit, min(r.n, batch)))
	for left := r.n; left > 0 && err == nil; left -= batch {
		_, err = w.Write(units[:min(left, batch)*len(r.unit)])
	}
	_, _ = io.WriteString(w, r.tail) // the reader may have given up
}

func TestLimitsOfFiles(t *testing.T) {
	slow(t)
	const csv = "Activity ID,Activity Date,Activity Name,Activity Type,Elapsed Time,Distance,Filename\n"
	const point = `<trkpt lat="45" lon="7"><ele>1</ele></trkpt>`
	ride := string(filetest.Ride(t, time.Now(), 5))
	for _, c := range []struct {
		want, name string
		repeated
	}{
		{"limit of 512 MB", "a.gpx", repeated{"<gpx>", "<a>" + strings.Repeat(" ", 1017) + "</a>", 512 << 10, "</gpx>"}},
		{"limit of 128 MB", "a.fit", repeated{ride, "\x00", 128<<20 + 1 - len(ride), ""}},
		{"limit of 2,000,000 samples", "a.gpx", repeated{"<gpx><trk><trkseg>", point, 2_000_001, "</trkseg></trk></gpx>"}},
		{"limit of 50,000 laps", "a.tcx", repeated{"<TrainingCenterDatabase><Activity>", "<Lap/>", 50_001, ""}},
		{"limit of 10,000 activities", "a.tcx", repeated{"<TrainingCenterDatabase>", "<Activity/>", 10_001, ""}},
		{"limit of 10,000 tracks", "a.gpx", repeated{"<gpx>", "<trk/>", 10_001, "</gpx>"}},
		{"limit of 64", "a.gpx", repeated{"<gpx>", "<a>", 64, ""}},
		{"limit of 8 MB", "a.gpx", repeated{"<gpx><trk><name>", "a", 8<<20 + 1<<17, "</name></trk></gpx>"}},
		{"limit of 128 MB", "activities.csv", repeated{csv, "\n", 128 << 20, ""}},
		// 50 lines may be a title.
		{"limit of 200,000 rows", "activities.csv", repeated{csv, "1,2026-01-01 10:00:00,a,Run,60,1,\n", 200_050, ""}},
		{"limit of 1 MB", "activities.csv", repeated{csv, "a", 1<<20 + 1, "\n"}},
	} {
		t.Run(c.want, func(t *testing.T) {
			dir := t.TempDir()
			file, err := os.Create(filepath.Join(dir, c.name))
			must(t, err)
			c.write(file)
			must(t, file.Close())
			refuses(t, c.want, nil, "--archive", dir, "list_activities")
		})
	}
	var packed bytes.Buffer
	zipper := zip.NewWriter(&packed)
	for i := range 200_001 {
		_, err := zipper.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i, ".gpx")})
		must(t, err)
	}
	must(t, zipper.Close())
	dir := filetest.Files{"export.zip": packed.Bytes()}.Write(t, t.TempDir())
	refuses(t, "limit of 200,000 files", nil, "--archive", filepath.Join(dir, "export.zip"), "list_activities")
}

func TestLimitsOfStravasReplies(t *testing.T) {
	slow(t)
	for _, c := range []struct {
		want, route, tool string
		repeated
	}{
		{"16 MB", "GET /activities/1", "get_activity", repeated{`{"id":1,"name":"`, "a", 16 << 20, `"}`}},
		{"256 MB", "GET /activities/1/streams", "get_streams", repeated{`{"time":{"data":[1]}`, " ", 256 << 20, "}"}},
		{"2,000,000", "GET /activities/1/streams", "get_streams", repeated{`{"time":{"data":[`, "1,", 2_000_000, "1]}}"}},
		{"500,000 values", "GET /activities/1", "get_activity", repeated{`{"id":1,"laps":[`, "{},", 500_000, `{}]}`}},
		// The most that is read.
		{"499,999", "GET /activities/1", "get_activity", repeated{`{"id":1,"laps":[`, "{},", 499_998, `{}]}`}},
	} {
		strava := stravatest.New(t)
		strava.AddJSON(activity.KindActivity, []byte(`{"id":1}`), nil)
		strava.Handle(c.route, func(w http.ResponseWriter, _ *http.Request) { c.write(w) })
		refuses(t, c.want, strava.Env(), c.tool, "id=1")
	}
}

func TestLimitOfALineOnStdio(t *testing.T) {
	cmd := capped(t, nil)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	must(t, cmd.Start())
	const head, tail = `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":"`, `"}}`
	fits, huge := 1<<20-len(head+tail), 3<<20
	if os.Getenv("MCP_STRAVA_TEST_LIMITS") != "" {
		huge = 2 << 30
	}
	replies := bufio.NewScanner(stdout)
	for _, c := range []struct {
		repeated
		want []string
	}{
		{repeated{head, "a", fits + 1, tail}, []string{`"id":1`, "limit of 1 MiB"}},
		{repeated{`{"method":"ping","params":{"id":5,"a":"`, "a", huge, `"},"jsonrpc":"2.0","id":"last"}`},
			[]string{`"id":"last"`, "limit of 1 MiB"}},
		{repeated{"", "[", 2 << 20, ""}, []string{`"id":null`, "limit of 1 MiB"}},
		{repeated{head, "a", fits, tail}, []string{`"id":1`, `"result"`}},
	} {
		c.tail += "\n"
		c.write(stdin)
		replies.Scan()
		hosttest.Contains(t, replies.Text(), c.want...)
	}
	must(t, stdin.Close())
	must(t, cmd.Wait())
}

func TestLimitOfAnHTTPBody(t *testing.T) {
	cmd := capped(t, nil, "serve", "--http", "127.0.0.1:0")
	stderr, _ := cmd.StderrPipe()
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	first, err := bufio.NewReader(stderr).ReadString('\n')
	must(t, err)
	body := bytes.Repeat([]byte(" "), 1<<20+1)
	// With a stated length, and without.
	for _, r := range []io.Reader{bytes.NewReader(body), io.MultiReader(bytes.NewReader(body))} {
		reply, err := http.Post(regexp.MustCompile(`http://\S+`).FindString(first), "application/json", r)
		must(t, err)
		must(t, reply.Body.Close())
		if reply.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("the status is %s", reply.Status)
		}
	}
}
