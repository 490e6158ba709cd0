package stravatest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The application's credentials, and the tokens that are valid at first.
// Every secret of the server holds the word "s3cret", for tests to look for.
const (
	ClientID     = "4242"
	ClientSecret = "client-s3cret"
	AccessToken  = "access-s3cret-0"
	RefreshToken = "refresh-s3cret-0"
)

// auth is the state of the athlete's grant.
type auth struct {
	access   map[string]bool
	refresh  string // the one that works
	codes    map[string]bool
	issued   int
	lifetime time.Duration
	scopes   []string // nil for all
}

func newAuth() auth {
	return auth{
		access: map[string]bool{AccessToken: true}, refresh: RefreshToken,
		codes: map[string]bool{}, lifetime: 6 * time.Hour,
	}
}

// Expire ends every access token. The refresh token still works.
func (s *Server) Expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.auth.access)
}

// Revoke ends every token, as when the athlete removes the application.
func (s *Server) Revoke() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.auth.access)
	s.auth.refresh = ""
}

// SetLifetime sets the expires_in of the access tokens to come.
func (s *Server) SetLifetime(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.auth.lifetime = d
}

// SetScopes limits what the athlete has granted, and will grant, to these scopes.
func (s *Server) SetScopes(scopes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.auth.scopes = append([]string{}, scopes...)
}

func (a *auth) grants(scope string) bool {
	return a.scopes == nil || slices.Contains(a.scopes, scope) || slices.Contains(a.scopes, scope+"_all")
}

// missingScope returns the scope that r needs and lacks, if any.
func (a *auth) missingScope(r *http.Request) (scope string) {
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/starred") && r.Method == http.MethodPut:
		scope = "profile:write"
	case r.Method != http.MethodGet:
		scope = "activity:write"
	case strings.Contains(path, "/activities"):
		scope = "activity:read"
	case path == "/athlete/zones":
		scope = "profile:read_all"
	}
	if a.grants(scope) {
		return ""
	}
	return scope
}

func (s *Server) routeOAuth() {
	s.builtin.HandleFunc("GET /oauth/authorize", s.authorize)
	s.builtin.HandleFunc("POST /oauth/token", s.token)
	s.builtin.HandleFunc("POST /oauth/revoke", func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != ClientID || secret != ClientSecret {
			Refuse(w, http.StatusUnauthorized, "Application", "client_id", "invalid")
			return
		}
		s.revokeIfLive(r.PostFormValue("token"))
	})
	s.builtin.HandleFunc("POST /oauth/deauthorize", func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !s.revokeIfLive(token) {
			Refuse(w, http.StatusUnauthorized, "Athlete", "access_token", "invalid")
			return
		}
		sendJSON(w, http.StatusOK, object{"access_token": token})
	})
}

func (s *Server) revokeIfLive(token string) bool {
	s.mu.Lock()
	live := token != "" && (s.auth.access[token] || token == s.auth.refresh)
	s.mu.Unlock()
	if live {
		s.Revoke()
	}
	return live
}

// authorize stands for the athlete pressing the button: it redirects at once.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	back, err := url.Parse(r.FormValue("redirect_uri"))
	if err != nil || r.FormValue("client_id") != ClientID || r.FormValue("response_type") != "code" ||
		back.Hostname() != "127.0.0.1" && back.Hostname() != "localhost" {
		Refuse(w, http.StatusBadRequest, "Application", "redirect_uri", "invalid")
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.auth.issued++
	code := fmt.Sprint("code-s3cret-", s.auth.issued)
	s.auth.codes[code] = true
	asked := strings.Split(r.FormValue("scope"), ",")
	granted := slices.DeleteFunc(asked, func(scope string) bool { return !s.auth.grants(scope) })
	answer := url.Values{"state": {r.FormValue("state")}, "code": {code}, "scope": {strings.Join(granted, ",")}}
	back.RawQuery = answer.Encode()
	http.Redirect(w, r, back.String(), http.StatusFound)
}

// token exchanges a code or a refresh token. Either way the old refresh token dies.
func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	code := r.PostFormValue("code")
	refresh := r.PostFormValue("refresh_token")
	exchange := r.PostFormValue("grant_type") == "authorization_code"
	s.mu.Lock()
	defer s.mu.Unlock()
	switch a := &s.auth; {
	case r.PostFormValue("client_id") != ClientID || r.PostFormValue("client_secret") != ClientSecret:
		Refuse(w, http.StatusBadRequest, "Application", "client_id", "invalid")
	case exchange && !a.codes[code]:
		Refuse(w, http.StatusBadRequest, "RequestToken", "code", "invalid")
	case !exchange && (refresh == "" || refresh != a.refresh):
		Refuse(w, http.StatusBadRequest, "RefreshToken", "refresh_token", "invalid")
	default:
		delete(a.codes, code)
		a.issued++
		access := fmt.Sprint("access-s3cret-", a.issued)
		a.access[access], a.refresh = true, fmt.Sprint("refresh-s3cret-", a.issued)
		reply := object{
			"token_type": "Bearer", "access_token": access, "refresh_token": a.refresh,
			"expires_in": int(a.lifetime.Seconds()), "expires_at": time.Now().Add(a.lifetime).Unix(),
		}
		if exchange {
			reply["athlete"] = json.RawMessage(athlete)
		}
		sendJSON(w, http.StatusOK, reply)
	}
}
