// Package intervalstest is a stand-in for intervals.icu on loopback. A test holds
// it, and every request that it has been sent, to the service's OpenAPI description.
package intervalstest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Key is the key that the stand-in takes.
const Key = "s3cret0key0of0the0athlete"

// Fields are the members of a JSON object.
type Fields = map[string]any

// An Exchange is a request, with the answer that the service would give.
type Exchange struct {
	Request *http.Request
	Status  int
	Body    []byte
}

// A Fault answers in the service's place.
type Fault func(w http.ResponseWriter, x Exchange)

// A Server holds one athlete. It is safe for concurrent use.
type Server struct {
	URL string // ends in /api/v1

	mu         sync.Mutex
	athlete    Fields
	activities map[string]Fields
	files      map[string][]byte
	most       int
	fault      func(n int, r *http.Request) Fault
	exchanges  []Exchange
	delivered  map[string]int
	web        *httptest.Server
}

// New returns a server without activities.
func New(tb testing.TB) *Server {
	s := &Server{activities: map[string]Fields{}, files: map[string][]byte{}, delivered: map[string]int{}}
	s.athlete = Fields{"id": "i77", "name": "Robin Tester", "icu_api_key": Key}
	s.web = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.web.URL + "/api/v1"
	tb.Cleanup(s.Close)
	return s
}

// Close takes the server off the network.
func (s *Server) Close() {
	s.web.CloseClientConnections()
	s.web.Close()
}

// Env returns the settings that point the program at the server.
func (s *Server) Env() []string {
	return []string{"INTERVALS_API_KEY=" + Key, "INTERVALS_API_URL=" + s.URL}
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// Add adds an activity that began at start, in start's zone. The file may be nil.
func (s *Server) Add(id string, start time.Time, file []byte, more Fields) {
	a := Fields{
		"id": id, "source": "GARMIN_CONNECT",
		"start_date_local": start.Format("2006-01-02T15:04:05"), "start_date": start.UTC().Format(time.RFC3339),
	}
	maps.Copy(a, more)
	if a["source"] == "STRAVA" {
		a = Fields{"id": id, "source": "STRAVA", "start_date_local": a["start_date_local"], "_note": "Not available"}
	}
	s.locked(func() { s.activities[id], s.files[id] = a, file })
}

// Edit changes an activity.
func (s *Server) Edit(id string, changes Fields) {
	s.locked(func() { maps.Copy(s.activities[id], changes) })
}

// EditAthlete changes the athlete.
func (s *Server) EditAthlete(changes Fields) { s.locked(func() { maps.Copy(s.athlete, changes) }) }

// Delete removes an activity.
func (s *Server) Delete(id string) { s.locked(func() { delete(s.activities, id) }) }

// Cap makes every listing stop at so many activities, without saying so.
func (s *Server) Cap(most int) { s.locked(func() { s.most = most }) }

// Break lets choose put a fault in place of any answer. n counts the requests from 0.
func (s *Server) Break(choose func(n int, r *http.Request) Fault) {
	s.locked(func() { s.fault = choose })
}

// Exchanges returns the requests so far.
func (s *Server) Exchanges() (all []Exchange) {
	s.locked(func() { all = slices.Clone(s.exchanges) })
	return all
}

// Delivered returns how often each activity's file was sent without a fault.
func (s *Server) Delivered() (times map[string]int) {
	s.locked(func() { times = maps.Clone(s.delivered) })
	return times
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var fault Fault
	x := Exchange{Request: r}
	s.locked(func() {
		var file string
		x.Status, x.Body, file = s.answer(r)
		if s.fault != nil {
			fault = s.fault(len(s.exchanges), r)
		}
		s.exchanges = append(s.exchanges, x)
		if file != "" && fault == nil {
			s.delivered[file]++
		}
	})
	if fault == nil {
		fault = Truthfully
	}
	fault(w, x)
}

// Truthfully gives the service's own answer.
func Truthfully(w http.ResponseWriter, x Exchange) {
	w.WriteHeader(x.Status)
	_, _ = w.Write(x.Body) // the client may have been killed
}

// answer returns the answer to a request, and the activity whose file that is, if any.
func (s *Server) answer(r *http.Request) (status int, body []byte, file string) {
	failure := func(status int) (int, []byte, string) {
		return status, fmt.Appendf(nil, `{"status":%d,"error":%q}`, status, http.StatusText(status)), ""
	}
	user, key, _ := r.BasicAuth()
	path := strings.TrimPrefix(r.URL.Path, "/api/v1")
	id, isFile := strings.CutSuffix(strings.TrimPrefix(path, "/activity/"), "/file")
	var value any
	switch {
	case user != "API_KEY" || key != Key:
		return failure(http.StatusForbidden)
	case r.Method != http.MethodGet:
		return failure(http.StatusMethodNotAllowed)
	case path == "/athlete/0":
		value = s.athlete
	case path == "/athlete/0/activities" && !r.URL.Query().Has("oldest"):
		return failure(http.StatusUnprocessableEntity)
	case path == "/athlete/0/activities":
		value = s.list(r)
	case s.activities[id] == nil, isFile && s.files[id] == nil:
		return failure(http.StatusNotFound)
	case isFile:
		return http.StatusOK, s.files[id], id
	default:
		value = s.activities[id]
	}
	body, err := json.Marshal(value)
	if err != nil {
		return failure(http.StatusInternalServerError)
	}
	return http.StatusOK, body, ""
}

func (s *Server) list(r *http.Request) []Fields {
	query, listed := r.URL.Query(), []Fields{}
	start := func(a Fields) string { return fmt.Sprint(a["start_date_local"]) }
	for _, a := range s.activities {
		if start(a) >= query.Get("oldest") && start(a) <= cmp.Or(query.Get("newest"), "9999") {
			listed = append(listed, maps.Clone(a))
		}
	}
	slices.SortFunc(listed, func(a, b Fields) int { return cmp.Compare(start(b), start(a)) })
	limit, _ := strconv.Atoi(query.Get("limit")) // 0 without one
	for _, most := range []int{limit, s.most} {
		if most > 0 {
			listed = listed[:min(len(listed), most)]
		}
	}
	if query.Has("fields") {
		fields := strings.Split(query.Get("fields"), ",")
		for _, a := range listed {
			maps.DeleteFunc(a, func(name string, _ any) bool { return !slices.Contains(fields, name) })
		}
	}
	return listed
}
