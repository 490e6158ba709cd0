package strava_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/strava"
)

const refreshes = "POST /oauth/token"

func withoutTokens(cfg *strava.Config) { cfg.AccessToken, cfg.RefreshToken = "", "" }

func mustWork(t *testing.T, c *strava.Client) {
	t.Helper()
	if _, err := c.Athlete(t.Context()); err != nil {
		t.Error(err)
	}
}

func mustFail(t *testing.T, c *strava.Client, kind error, says string) {
	t.Helper()
	_, err := c.Athlete(t.Context())
	wantError(t, err, kind, says)
}

// stillSignedIn checks that a new process could renew the sign-in.
func stillSignedIn(t *testing.T, server *stravatest.Server) {
	t.Helper()
	server.Handle(refreshes, nil)
	server.Expire()
	mustWork(t, server.Client())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tokenFile(server *stravatest.Server) string { return filepath.Join(server.Home, "tokens.json") }

func TestOneRefreshForManyCalls(t *testing.T) {
	server := stravatest.New(t)
	clients := []*strava.Client{server.Client(), server.Client()}
	before, _ := clients[0].Session(t.Context())
	for round := 1; round <= 3; round++ {
		server.Expire()
		var calls sync.WaitGroup
		for i := range 8 {
			calls.Go(func() { mustWork(t, clients[i%2]) })
		}
		calls.Wait()
		wantCount(t, server, refreshes, round)
	}
	if after, _ := clients[1].Session(t.Context()); after.ID != before.ID || time.Until(after.Expiry) < 5*time.Hour {
		t.Errorf("session %+v became %+v", before, after)
	}
	if info, err := os.Stat(tokenFile(server)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("token file %v, %v", info, err)
	}
}

func TestRefreshBeforeExpiry(t *testing.T) {
	server := stravatest.New(t)
	server.SetLifetime(time.Minute)
	c := server.Client(quick, func(cfg *strava.Config) { cfg.AccessToken = "" })
	mustWork(t, c)
	mustWork(t, c)
	wantCount(t, server, refreshes, 2)
	wantCount(t, server, "GET /athlete", 2)

	server.Reply(refreshes, http.StatusServiceUnavailable, "")
	mustWork(t, c) // the token has a minute left
}

func TestWhichTokenWins(t *testing.T) {
	server, other := stravatest.New(t), stravatest.New(t)
	stillSignedIn(t, server)
	stillSignedIn(t, server) // the stored token, over the stale configured one

	// A second host has another athlete's tokens and the same home folder.
	other.Home = server.Home
	second := other.Client(func(cfg *strava.Config) { cfg.AccessToken, cfg.RefreshToken = "", "another" })
	mustFail(t, second, activity.ErrNotConnected, "no longer accepts the refresh token")
	wantCount(t, other, "GET /athlete", 0)
	stillSignedIn(t, server)

	mustFail(t, server.Client(withoutTokens), activity.ErrNotConnected, "not connected")
}

func TestAccessTokenAlone(t *testing.T) {
	server := stravatest.New(t)
	token := func(text string) *strava.Client {
		return server.Client(func(cfg *strava.Config) { cfg.AccessToken, cfg.RefreshToken = text, "" })
	}
	mustWork(t, token(" \"Bearer "+stravatest.AccessToken+"\"\n"))
	mustFail(t, token("access\ns3cret"), activity.ErrNotConnected, "Copy it again")
	server.Expire()
	mustFail(t, token(stravatest.AccessToken), activity.ErrNotConnected, "STRAVA_REFRESH_TOKEN")
}

func TestWithoutHome(t *testing.T) {
	server := stravatest.New(t)
	c := server.Client(func(cfg *strava.Config) { cfg.Home = "" })
	for range 2 {
		server.Expire()
		mustWork(t, c)
	}
}

func TestFaultRefresh(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		says    string
	}{
		"5xx":      {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }, "HTTP 500"},
		"429":      {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }, "rate limit"},
		"reset":    {func(w http.ResponseWriter, _ *http.Request) { stravatest.Reset(w) }, "Try again"},
		"web page": {func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>s3cret") }, "not Strava's data"},
		"no token": {func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") }, "not Strava's data"},
		"stall":    {func(_ http.ResponseWriter, r *http.Request) { _ = r.ParseForm(); <-r.Context().Done() }, "in time"},
		"a 400 that passes": {func(w http.ResponseWriter, _ *http.Request) {
			stravatest.Refuse(w, http.StatusBadRequest, "RefreshToken", "refresh_token", "invalid")
		}, "sign in again"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := stravatest.New(t)
			stillSignedIn(t, server)
			server.Expire()
			server.Handle(refreshes, c.handler)
			mustFail(t, server.Client(quick), nil, c.says)
			stillSignedIn(t, server)
		})
	}
	t.Run("cancelled after it was sent", func(t *testing.T) {
		server := stravatest.New(t)
		ctx, cancel := context.WithCancel(t.Context())
		server.Expire()
		server.Handle(refreshes, func(w http.ResponseWriter, r *http.Request) {
			cancel()
			time.Sleep(20 * time.Millisecond)
			server.Default(w, r)
		})
		_, err := server.Client().Athlete(ctx)
		wantError(t, err, context.Canceled, "")
		stillSignedIn(t, server)
	})
	t.Run("revoked between two pages", func(t *testing.T) {
		server := stravatest.New(t)
		server.AddActivity(&activity.Activity{Start: time.Now()})
		server.Handle("GET /athlete/activities", func(w http.ResponseWriter, r *http.Request) {
			server.Revoke()
			server.Default(w, r)
		})
		list, err := server.Client().List(t.Context(), activity.Filter{})
		if err != nil || len(list.Activities) != 1 || !strings.Contains(list.Incomplete, "revoked") {
			t.Errorf("got %+v, %v", list, err)
		}
		wantCount(t, server, refreshes, 1)
	})
}

func TestFaultHome(t *testing.T) {
	// Each of these must be noticed before the refresh token is spent.
	for name, spoil := range map[string]func(t *testing.T, server *stravatest.Server) (home, says string){
		"full disk": func(t *testing.T, server *stravatest.Server) (string, string) {
			if runtime.GOOS != "linux" {
				t.Skip("needs /dev/full")
			}
			must(t, os.Symlink("/dev/full", tokenFile(server)+".new"))
			return server.Home, "no space left"
		},
		"read-only": func(t *testing.T, _ *stravatest.Server) (string, string) {
			home := filepath.Join(t.TempDir(), "home")
			must(t, os.Mkdir(home, 0o500))
			if os.WriteFile(filepath.Join(home, "probe"), nil, 0o600) == nil {
				t.Skip("permissions do not bind this user")
			}
			return home, "MCP_STRAVA_HOME"
		},
		"home is a file": func(t *testing.T, server *stravatest.Server) (string, string) {
			home := filepath.Join(server.Home, "file")
			must(t, os.WriteFile(home, nil, 0o600))
			return home, "MCP_STRAVA_HOME"
		},
		"lock never released": func(t *testing.T, _ *stravatest.Server) (string, string) {
			home := t.TempDir()
			lock := flock.New(filepath.Join(home, "tokens.json.lock"))
			must(t, lock.Lock())
			t.Cleanup(func() { _ = lock.Close() })
			return home, "Another copy"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := stravatest.New(t)
			home, says := spoil(t, server)
			c := server.Client(func(cfg *strava.Config) { cfg.Home, cfg.Timeout = home, 500*time.Millisecond })
			mustWork(t, c)
			server.Expire()
			mustFail(t, c, nil, says)
			wantCount(t, server, refreshes, 0)
			stillSignedIn(t, server)
		})
	}
	t.Run("missing", func(t *testing.T) {
		server := stravatest.New(t)
		server.Home = filepath.Join(server.Home, "not", "yet")
		stillSignedIn(t, server)
		stillSignedIn(t, server)
	})
	t.Run("fails after the refresh", func(t *testing.T) {
		server := stravatest.New(t)
		server.Expire()
		server.Handle(refreshes, func(w http.ResponseWriter, r *http.Request) {
			_ = os.Remove(tokenFile(server) + ".new")
			server.Default(w, r)
		})
		c := server.Client()
		mustWork(t, c)
		c.Close() // the last chance to store it
		stillSignedIn(t, server)
	})
}

func TestFaultTokenFile(t *testing.T) {
	for name, content := range map[string]string{
		"empty": "", "cut off": `{"version":1,"grants":[{"id":"`, "zeros": "\x00\x00\x00",
		"no version": `{}`, "wrong shape": `{"version":1,"grants":7}`,
	} {
		t.Run(name, func(t *testing.T) {
			server := stravatest.New(t)
			must(t, os.WriteFile(tokenFile(server), []byte(content), 0o600))
			mustFail(t, server.Client(withoutTokens), activity.ErrNotConnected, "set aside")
			stillSignedIn(t, server)
			aside, _ := filepath.Glob(tokenFile(server) + ".damaged-*")
			if len(aside) != 1 {
				t.Fatalf("set aside: %q", aside)
			}
			if kept, _ := os.ReadFile(aside[0]); string(kept) != content {
				t.Errorf("kept %q", kept)
			}
		})
	}
	t.Run("newer version", func(t *testing.T) {
		server, content := stravatest.New(t), `{"version":2,"grants":"moved"}`
		must(t, os.WriteFile(tokenFile(server), []byte(content), 0o600))
		c := server.Client()
		mustFail(t, c, nil, "newer mcp-strava")
		_, err := c.BeginSignIn(t.Context(), false)
		wantError(t, err, nil, "newer mcp-strava")
		_, err = c.SignOut(t.Context())
		wantError(t, err, nil, "newer mcp-strava")
		if kept, _ := os.ReadFile(tokenFile(server)); string(kept) != content {
			t.Errorf("the file became %q", kept)
		}
	})
	t.Run("killed before the rename", func(t *testing.T) {
		server := stravatest.New(t)
		stillSignedIn(t, server)
		old, err := os.ReadFile(tokenFile(server))
		must(t, err)
		stillSignedIn(t, server)
		must(t, os.Rename(tokenFile(server), tokenFile(server)+".new"))
		must(t, os.WriteFile(tokenFile(server), old, 0o600))
		stillSignedIn(t, server)
	})
	t.Run("killed while reserving", func(t *testing.T) {
		server := stravatest.New(t)
		stillSignedIn(t, server)
		must(t, os.WriteFile(tokenFile(server)+".new", []byte("   "), 0o600))
		stillSignedIn(t, server)
	})
}
