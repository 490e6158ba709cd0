package main_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

// stravaSettings returns the server's settings without those whose names hold any of the words.
func stravaSettings(server *stravatest.Server, without ...string) []string {
	return append(slices.DeleteFunc(server.Env(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.ContainsFunc(without, func(word string) bool { return strings.Contains(name, word) })
	}), "BROWSER=none")
}

// stravaRun runs the program to its end, and checks its exit status and that it shows no secret.
func stravaRun(t *testing.T, settings []string, succeeds bool, args ...string) string {
	t.Helper()
	out, err := hosttest.Command(t, settings, args...).CombinedOutput()
	if (err == nil) != succeeds || strings.Contains(string(out), "s3cret") {
		t.Errorf("%q: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestFaultManyProcessesRotate(t *testing.T) {
	for _, processes := range []int{2, 8} {
		t.Run(fmt.Sprint(processes), func(t *testing.T) {
			server := stravatest.New(t)
			var hosts []*hosttest.Host
			for range processes {
				hosts = append(hosts, hosttest.Start(t, server.Env()...))
			}
			for round := 1; round <= 3; round++ {
				server.Expire()
				var calls sync.WaitGroup
				for _, host := range hosts {
					calls.Go(func() { hosttest.Contains(t, host.Call("connect_strava", nil).Text, "Connected") })
				}
				calls.Wait()
				if got := server.Count("POST /oauth/token"); got != round {
					t.Fatalf("%d refreshes after %d expiries", got, round)
				}
			}
			server.Expire()
			// A newcomer, with the stale token in its settings.
			stravaRun(t, server.Env(), true, "call", "list_activities")
		})
	}
}

// killAt runs the program and kills it during its first request to a route:
// before Strava acts on it if delay is negative, and otherwise so long after the reply.
func killAt(t *testing.T, server *stravatest.Server, route string, delay time.Duration, reply bool, args ...string) {
	t.Helper()
	cmd := hosttest.Command(t, server.Env(), args...)
	started, dead := make(chan *os.Process, 1), make(chan struct{})
	server.Handle(route, func(w http.ResponseWriter, r *http.Request) {
		recorded := httptest.NewRecorder()
		if delay >= 0 {
			server.Default(recorded, r)
		}
		if reply {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Length", fmt.Sprint(recorded.Body.Len()))
			w.WriteHeader(recorded.Code)
			_, _ = recorded.Body.WriteTo(w)
			w.(http.Flusher).Flush()
		}
		time.Sleep(delay)
		_ = (<-started).Kill() // it may have finished
		close(dead)
	})
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	started <- cmd.Process
	_ = cmd.Wait()
	server.Handle(route, nil)
	if server.Count(route) == 0 {
		t.Fatalf("%q never reached %s", args, route)
	}
	<-dead
}

func TestFaultKillDuringRefresh(t *testing.T) {
	const route = "POST /oauth/token"
	t.Run("before Strava acts", func(t *testing.T) {
		server := stravatest.New(t)
		server.Expire()
		killAt(t, server, route, -1, false, "call", "list_activities")
		stravaRun(t, server.Env(), true, "call", "list_activities")
	})
	t.Run("once the new token is in use", func(t *testing.T) {
		server := stravatest.New(t)
		server.Expire()
		killAt(t, server, "GET /athlete/activities", -1, false, "call", "list_activities")
		server.Expire()
		stravaRun(t, server.Env(), true, "call", "list_activities")
	})
	// No client can keep a token that never reached it. What it owes is to say so.
	t.Run("after Strava rotated, before the reply", func(t *testing.T) {
		server := stravatest.New(t)
		server.Expire()
		killAt(t, server, route, 0, false, "call", "list_activities")
		hosttest.Contains(t, stravaRun(t, server.Env(), false, "call", "list_activities"), "mcp-strava auth")
	})
}

func TestFaultKillDuringWrite(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	create := []string{"call", "create_activity", "name=Yoga", "sport=Yoga", "start=2026-03-15 7:00", "duration=30min"}
	for i := range 5 { // before Strava acts, before the reply, and at moments after it
		delay, reply := time.Duration(i-1), i > 1
		if reply {
			delay = time.Duration(random.IntN(3000)) * time.Microsecond
		}
		t.Run(fmt.Sprint("create ", i), func(t *testing.T) {
			server := stravatest.New(t)
			killAt(t, server, "POST /activities", delay, reply, create...)
			says := "does not show it yet"
			if i > 0 {
				says = "Already on Strava"
			}
			hosttest.Contains(t, stravaRun(t, server.Env(), i > 0, create...), says)
			if server.Count("POST /activities") != 1 {
				t.Error("it was sent again")
			}
		})
		t.Run(fmt.Sprint("append ", i), func(t *testing.T) {
			server := stravatest.New(t)
			id := server.AddActivity(&activity.Activity{Description: "Easy"})
			args := []string{"call", "update_activity", "id=" + id, "append=Windy"}
			killAt(t, server, "PUT /activities/{id}", delay, reply, args...)
			stravaRun(t, server.Env(), true, args...)
			if a, err := server.Client().Activity(t.Context(), id); err != nil || a.Description != "Easy\nWindy" {
				t.Errorf("got %+v, %v", a, err)
			}
		})
	}
}

// startAuth runs auth, types the answers, and returns once it has printed its link.
func startAuth(t *testing.T, cmd *exec.Cmd, answers string) (link string, keyboard io.Writer, finish func() string) {
	t.Helper()
	keyboard, _ = cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	_, _ = io.WriteString(keyboard, answers)
	var screen strings.Builder
	lines := bufio.NewReader(io.TeeReader(out, &screen))
	for !strings.HasPrefix(link, "http://") {
		var err error
		link, err = lines.ReadString('\n')
		if err != nil {
			t.Fatalf("no link in:\n%s", &screen)
		}
	}
	return strings.TrimSpace(link), keyboard, func() string {
		_, _ = io.Copy(io.Discard, lines)
		if err := cmd.Wait(); err != nil || strings.Contains(screen.String(), "s3cret") {
			t.Errorf("%v\n%s", err, &screen)
		}
		return screen.String()
	}
}

func TestAuth(t *testing.T) {
	server := stravatest.New(t)
	server.AddActivity(&activity.Activity{Name: "Hills", Start: time.Now().Add(-time.Hour)})
	bare := stravaSettings(server, "TOKEN", "CLIENT")
	host := hosttest.Start(t, bare...)
	hosttest.Contains(t, host.Error("list_activities", nil), "mcp-strava auth")
	hosttest.Contains(t, stravaRun(t, bare, false, "auth"), "api_policy", "not connected") // nobody answers
	hosttest.Contains(t, stravaRun(t, bare, false, "auth", "--yes"), "settings/api", "STRAVA_CLIENT_ID")

	typed := "y\n" + stravatest.ClientID + "\r\n " + stravatest.ClientSecret + "\n"
	link, _, finish := startAuth(t, hosttest.Command(t, bare, "auth"), typed)
	hosttest.Contains(t, server.Visit(server.Authorize(link)), "is connected")
	screen := finish()
	if !strings.HasPrefix(screen, "Strava's API Policy") ||
		!strings.Contains(screen, `Connected to Strava as "Robin Tester"`) {
		t.Errorf("screen:\n%s", screen)
	}
	server.Expire()
	hosttest.Contains(t, host.Text("list_activities", nil), "Hills")

	// Again from another machine's browser, with a box unticked. The application is remembered.
	server.SetScopes("read", "read_all", "activity:read_all", "activity:write", "profile:read_all")
	link, keyboard, finish := startAuth(t, hosttest.Command(t, bare, "auth", "--yes"), "")
	fmt.Fprintf(keyboard, "\nhello\n%s\n", server.Authorize(link))
	hosttest.Contains(t, finish(), "holds no code", "Connected", "cannot star segments")

	host.Text("create_activity",
		hosttest.Args{"name": "Yoga", "sport": "Yoga", "start": "2026-03-15 7:00", "duration": "30min"})
	hosttest.Contains(t, stravaRun(t, bare, true, "auth", "--logout"), "access is revoked")
	hosttest.Contains(t, host.Error("list_activities", nil), "not connected")
	files, _ := filepath.Glob(filepath.Join(server.Home, "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		if strings.Contains(string(data), "s3cret") || strings.Contains(string(data), "write/") {
			t.Errorf("%s still holds something of Strava's", file)
		}
	}
	hosttest.Contains(t, stravaRun(t, bare, true, "auth", "--logout"), "Nobody was signed in")
}
