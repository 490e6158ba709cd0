package strava_test

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/strava"
)

func begin(t *testing.T, c *strava.Client) *strava.SignIn {
	t.Helper()
	s, err := c.BeginSignIn(t.Context(), false)
	must(t, err)
	return s
}

func signIn(t *testing.T, server *stravatest.Server, c *strava.Client) {
	t.Helper()
	s := begin(t, c)
	if page := server.Visit(server.Authorize(s.URL)); !strings.Contains(page, "is connected") {
		t.Errorf("the browser shows %q", page)
	}
	must(t, s.Wait(t.Context()))
}

func TestSignIn(t *testing.T) {
	server := stravatest.New(t)
	server.SetScopes("read", "activity:read_all", "activity:write", "read_all")
	running := server.Client(withoutTokens, func(cfg *strava.Config) { cfg.ClientID, cfg.ClientSecret = "", "" })
	_, err := running.BeginSignIn(t.Context(), false)
	wantError(t, err, strava.ErrNoApplication, "strava.com/settings/api")

	signIn(t, server, server.Client(withoutTokens))
	server.Expire()
	mustWork(t, running) // with no restart, and with the stored application
	session, _ := running.Session(t.Context())
	want := []string{
		"Without the profile:read_all permission you cannot read your zones, FTP, units and gear.",
		"Without the profile:write permission you cannot star segments.",
	}
	if !slices.Equal(session.Missing(false), want) || !slices.Equal(session.Missing(true), want[:1]) {
		t.Errorf("missing: %q", session.Missing(false))
	}

	signIn(t, server, running)
	if again, _ := running.Session(t.Context()); again.ID == session.ID {
		t.Error("a new sign-in, perhaps of someone else, kept the session's id")
	}
	s, err := running.BeginSignIn(t.Context(), true)
	must(t, err)
	if strings.Contains(s.URL, "write") || strings.Contains(s.URL, "s3cret") {
		t.Errorf("the read-only link is %s", s.URL)
	}
}

func TestSignInReplacesDeadTokensOfAHost(t *testing.T) {
	server := stravatest.New(t)
	hosts := []*strava.Client{server.Client(), server.Client(func(cfg *strava.Config) { cfg.RefreshToken = "" })}
	server.Revoke()
	for _, host := range hosts {
		mustFail(t, host, activity.ErrNotConnected, "mcp-strava auth")
	}
	for range 2 {
		signIn(t, server, server.Client(withoutTokens)) // a terminal does not have the hosts' settings
		server.Expire()
		for _, host := range hosts {
			mustWork(t, host)
		}
	}
}

func TestSignInChecksState(t *testing.T) {
	server := stravatest.New(t)
	c := server.Client(withoutTokens)
	s := begin(t, c)
	if begin(t, c) != s {
		t.Error("asking twice killed the first link")
	}
	address := server.Authorize(s.URL)
	back, _ := url.Parse(address)
	state := back.Query().Get("state")
	for _, wrong := range []string{"", "x", state[:len(state)-1], "z" + state} {
		page := server.Visit(strings.Replace(address, state, wrong, 1))
		if !strings.Contains(page, "does not come from a sign-in started here") {
			t.Errorf("state %q: %s", wrong, page)
		}
	}
	server.Visit("http://" + back.Host + "/favicon.ico")
	wantError(t, c.CompleteSignIn(t.Context(), s.URL), nil, "holds no code")
	wantCount(t, server, refreshes, 0)
	if !s.Pending() {
		t.Fatal("a stray request ended the sign-in")
	}

	server.Visit("http://" + back.Host + "/callback?error=access_denied&state=" + state)
	wantError(t, s.Wait(t.Context()), nil, "not allowed")
	wantError(t, c.CompleteSignIn(t.Context(), "?code=spent&state="+state), nil, "works once")
	mustFail(t, c, activity.ErrNotConnected, "not connected")
}

func TestSignInByPasting(t *testing.T) {
	for _, mangle := range []func(string) string{
		func(a string) string { return a },
		func(a string) string { return " <" + strings.TrimPrefix(a, "http://") + "#_=_>\r\n" },
		strings.NewReplacer("&", "&amp;").Replace,
		strings.NewReplacer("&", `\&`, "?", `\?`, "=", `\=`).Replace, // as a shell's terminal pastes it
	} {
		server := stravatest.New(t)
		first := server.Client(withoutTokens)
		address := mangle(server.Authorize(begin(t, first).URL))
		first.Close()
		second := server.Client(withoutTokens)
		must(t, second.CompleteSignIn(t.Context(), address))
		must(t, second.CompleteSignIn(t.Context(), address))
		mustWork(t, second)
	}
}

func TestSignOut(t *testing.T) {
	for name, c := range map[string]struct {
		broken []string
		says   string
	}{
		"revoke":         {},
		"older endpoint": {broken: []string{"revoke"}},
		"Strava is down": {[]string{"revoke", "deauthorize"}, "strava.com/settings/apps"},
	} {
		t.Run(name, func(t *testing.T) {
			server := stravatest.New(t)
			for _, endpoint := range c.broken {
				server.Reply("POST /oauth/"+endpoint, http.StatusServiceUnavailable, "")
			}
			must(t, os.WriteFile(tokenFile(server), []byte("damaged s3cret"), 0o600))
			client := server.Client(withoutTokens)
			signIn(t, server, client)
			n, err := client.SignOut(t.Context())
			if c.says != "" {
				wantError(t, err, nil, c.says)
			} else if _, stillWorks := server.Client().Athlete(t.Context()); err != nil || stillWorks == nil {
				t.Errorf("access was not revoked: %v", err)
			}
			mustFail(t, client, activity.ErrNotConnected, "not connected")
			entries, _ := os.ReadDir(server.Home)
			for _, entry := range entries {
				data, _ := os.ReadFile(server.Home + "/" + entry.Name())
				if n != 1 || strings.Contains(string(data), "s3cret") {
					t.Errorf("after %d sign-outs, %s holds %q", n, entry.Name(), data)
				}
			}
		})
	}
}

func TestListSaysWhenPrivateActivitiesAreHidden(t *testing.T) {
	for scope, warnings := range map[string]int{"activity:read": 1, "activity:read_all": 0} {
		server := stravatest.New(t)
		server.SetScopes("read", scope)
		c := server.Client(withoutTokens)
		signIn(t, server, c)
		list, err := c.List(t.Context(), activity.Filter{})
		must(t, err)
		if len(list.Warnings) != warnings {
			t.Errorf("with %s: %q", scope, list.Warnings)
		}
	}
}
