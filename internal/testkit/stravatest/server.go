// Package stravatest is a Strava on loopback, for tests. It answers in the
// shapes of recorded replies, checks tokens and scopes, rotates refresh tokens
// at every refresh, counts requests, and lets a test replace any route.
//
// Routes are named by [http.ServeMux] patterns without the API's base path,
// such as "GET /activities/{id}/streams" or "POST /oauth/token".
package stravatest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/strava"
)

// A Server is one athlete's Strava. Its methods are safe for concurrent use.
type Server struct {
	// URL is the origin, such as http://127.0.0.1:1234.
	URL string
	// Home is a scratch folder for tokens, which Config and Env name.
	Home string

	tb      testing.TB
	web     *httptest.Server
	builtin *http.ServeMux

	mu        sync.Mutex
	routes    map[string]http.HandlerFunc
	overrides *http.ServeMux
	requests  []*http.Request
	used      int
	limit     int
	auth      auth
	things    map[string]*thing // by path, such as "/activities/1"
}

// New starts a server that stops when the test ends. It has an athlete who
// prefers metric units, zones, and no activities.
func New(tb testing.TB) *Server {
	s := &Server{
		tb: tb, Home: tb.TempDir(), limit: 1_000_000, auth: newAuth(),
		builtin: http.NewServeMux(), overrides: http.NewServeMux(),
		routes: map[string]http.HandlerFunc{}, things: map[string]*thing{},
	}
	s.routeOAuth()
	s.routeAPI()
	s.web = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.web.URL
	tb.Cleanup(s.Stop)
	return s
}

// Stop breaks every connection and closes the port.
func (s *Server) Stop() {
	s.web.CloseClientConnections()
	s.web.Close()
}

// Config returns the settings of a client that is signed in through the first
// tokens, and that waits little between retries.
func (s *Server) Config() strava.Config {
	return strava.Config{
		APIURL: s.URL + "/api/v3", OAuthURL: s.URL + "/oauth", Home: s.Home, Timeout: 5 * time.Second,
		ClientID: ClientID, ClientSecret: ClientSecret, AccessToken: AccessToken, RefreshToken: RefreshToken,
	}
}

// Client returns a new client with the settings of Config, after the edits.
func (s *Server) Client(edits ...func(*strava.Config)) *strava.Client {
	cfg := s.Config()
	for _, edit := range edits {
		edit(&cfg)
	}
	c := strava.New(func() strava.Config { return cfg })
	s.tb.Cleanup(c.Close)
	return c
}

// Env returns Config as NAME=value settings for the program.
func (s *Server) Env() []string {
	cfg := s.Config()
	return []string{
		"STRAVA_API_URL=" + cfg.APIURL, "STRAVA_OAUTH_URL=" + cfg.OAuthURL, "MCP_STRAVA_HOME=" + cfg.Home,
		"STRAVA_CLIENT_ID=" + ClientID, "STRAVA_CLIENT_SECRET=" + ClientSecret,
		"STRAVA_ACCESS_TOKEN=" + AccessToken, "STRAVA_REFRESH_TOKEN=" + RefreshToken,
	}
}

// Handle replaces a route, or with nil restores it. The token is still checked first.
func (s *Server) Handle(pattern string, h http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes[pattern] = h
	s.overrides = http.NewServeMux()
	for pattern, h := range s.routes {
		if h != nil {
			s.overrides.Handle(pattern, h)
		}
	}
}

// Reply makes a route answer with a fixed status and body.
func (s *Server) Reply(pattern string, status int, body string) {
	s.Handle(pattern, func(w http.ResponseWriter, _ *http.Request) { send(w, status, []byte(body)) })
}

// ReplyFile makes a route answer with a file, such as a recorded reply. Later
// pages of a list are empty.
func (s *Server) ReplyFile(pattern string, status int, path string) {
	body := s.read(path)
	s.Handle(pattern, func(w http.ResponseWriter, r *http.Request) {
		if page := r.FormValue("page"); status == http.StatusOK && page != "" && page != "1" {
			send(w, status, []byte("[]"))
			return
		}
		send(w, status, body)
	})
}

// Default answers as the server would without overrides, for a handler that
// misbehaves only sometimes.
func (s *Server) Default(w http.ResponseWriter, r *http.Request) { s.builtin.ServeHTTP(w, r) }

// Requests returns the requests so far that match the pattern; "/" matches all.
// Their bodies are gone.
func (s *Server) Requests(pattern string) []*http.Request {
	mux := http.NewServeMux()
	mux.Handle(pattern, http.NotFoundHandler())
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r *http.Request) bool {
		_, matched := mux.Handler(r)
		return matched == ""
	})
}

// Count returns the number of [Server.Requests].
func (s *Server) Count(pattern string) int { return len(s.Requests(pattern)) }

// SetLimit allows so many more requests in this quarter of an hour, after which
// the answer is 429. At first there is no limit worth the name.
func (s *Server) SetLimit(requests int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limit = s.used + requests
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	path, isAPI := strings.CutPrefix(r.URL.Path, "/api/v3")
	r.URL.Path, r.URL.RawPath = path, ""
	s.mu.Lock()
	s.requests = append(s.requests, r.Clone(r.Context()))
	overrides := s.overrides
	admitted := !isAPI || s.admit(w, r)
	s.mu.Unlock()
	if _, pattern := overrides.Handler(r); admitted && pattern != "" {
		overrides.ServeHTTP(w, r)
	} else if admitted {
		s.Default(w, r)
	}
}

// admit checks an API request's token, scope and allowance, and answers it if they fail.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) bool {
	if !s.auth.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")] {
		Refuse(w, http.StatusUnauthorized, "Athlete", "access_token", "invalid")
		return false
	}
	s.used++
	for prefix, times := range map[string]int{"X-ReadRateLimit": 1, "X-RateLimit": 2} {
		w.Header().Set(prefix+"-Limit", fmt.Sprintf("%d,%d", times*s.limit, 10*times*s.limit))
		w.Header().Set(prefix+"-Usage", fmt.Sprintf("%d,%d", s.used, s.used))
	}
	if s.used > s.limit {
		Refuse(w, http.StatusTooManyRequests, "Application", "read rate limit", "exceeded")
		return false
	}
	if scope := s.auth.missingScope(r); scope != "" {
		Refuse(w, http.StatusUnauthorized, "AccessToken", scope+"_permission", "missing")
		return false
	}
	return true
}

// Refuse answers with an error in Strava's shape.
func Refuse(w http.ResponseWriter, status int, resource, field, code string) {
	fault := object{"resource": resource, "field": field, "code": code}
	sendJSON(w, status, object{"message": http.StatusText(status), "errors": []object{fault}})
}

// Reset breaks the connection in place of an answer, or of the rest of one.
func Reset(w http.ResponseWriter) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.(*net.TCPConn).SetLinger(0) // so that closing sends a reset
		_ = conn.Close()
	}
}

type object = map[string]any

func sendJSON(w http.ResponseWriter, status int, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	send(w, status, body)
}

func send(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client may hang up
}

func (s *Server) read(path string) []byte {
	s.tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		s.tb.Fatal(err)
	}
	return data
}

// ForgetRequests empties the record of requests, for a test that watches its own memory.
func (s *Server) ForgetRequests() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = nil
}
