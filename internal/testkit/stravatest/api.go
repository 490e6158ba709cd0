package stravatest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	athlete = `{"id":1001,"resource_state":3,"firstname":"Robin","lastname":"Tester","sex":"F",` +
		`"measurement_preference":"meters","weight":64.0,"ftp":250}`
	zones = `{"heart_rate":{"custom_zones":false,"zones":[{"min":0,"max":120},{"min":120,"max":145},` +
		`{"min":145,"max":160},{"min":160,"max":175},{"min":175,"max":-1}]}}`
)

// A thing is an activity, a segment, an effort or a route. It is never changed,
// only replaced.
type thing struct {
	detail  object
	streams []byte // nil if it has none
}

func (t *thing) start() time.Time {
	start, _ := time.Parse(time.RFC3339, fmt.Sprint(t.detail["start_date"])) // without one it is the oldest
	return start
}

func (s *Server) routeAPI() {
	fixed := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, []byte(body)) }
	}
	s.builtin.Handle("GET /athlete", fixed(athlete))
	s.builtin.Handle("GET /athlete/zones", fixed(zones))
	s.builtin.HandleFunc("GET /athlete/activities", s.list)
	s.builtin.HandleFunc("POST /activities", s.create)
	s.builtin.HandleFunc("PUT /activities/{id}", s.edit("", editActivity))
	s.builtin.HandleFunc("PUT /segments/{id}/starred", s.edit("/starred", func(r *http.Request, detail object) bool {
		detail["starred"] = r.PostFormValue("starred") == "true"
		return true
	}))
	for _, folder := range folders {
		s.builtin.HandleFunc("GET "+folder+"{id}", s.detail)
		s.builtin.HandleFunc("GET "+folder+"{id}/streams", s.detail)
	}
	s.builtin.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		Refuse(w, http.StatusNotFound, "resource", "path", "invalid")
	})
}

func (s *Server) detail(w http.ResponseWriter, r *http.Request) {
	path, streams := strings.CutSuffix(r.URL.Path, "/streams")
	s.mu.Lock()
	t := s.things[path]
	s.mu.Unlock()
	switch {
	case t == nil || streams && t.streams == nil:
		Refuse(w, http.StatusNotFound, "Activity", "id", "invalid")
	case streams:
		send(w, http.StatusOK, t.streams)
	default:
		sendJSON(w, http.StatusOK, t.detail)
	}
}

// onlyInDetail are the fields that a listed activity lacks.
var onlyInDetail = []string{
	"laps", "description", "calories", "gear", "segment_efforts", "best_efforts",
	"splits_metric", "splits_standard", "photos",
}

// list pages as Strava does: newest first, but oldest first with after alone.
func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	number := func(name string, fallback int64) int64 {
		n, _ := strconv.ParseInt(r.FormValue(name), 10, 64)
		return cmp.Or(n, fallback)
	}
	after, before := number("after", -1<<62), number("before", 1<<62)
	if after > time.Now().Unix() {
		Refuse(w, http.StatusBadRequest, "Application", "after", "future")
		return
	}
	var found []*thing
	s.mu.Lock()
	for _, path := range slices.Sorted(maps.Keys(s.things)) {
		t := s.things[path]
		if strings.HasPrefix(path, "/activities/") && t.start().Unix() > after && t.start().Unix() < before {
			found = append(found, t)
		}
	}
	s.mu.Unlock()
	slices.SortStableFunc(found, func(a, b *thing) int { return b.start().Compare(a.start()) })
	if r.Form.Has("after") && !r.Form.Has("before") {
		slices.Reverse(found)
	}
	size := int(min(number("per_page", 30), 200))
	found = found[min(len(found), int(number("page", 1)-1)*size):]
	page := []object{}
	for _, t := range found[:min(len(found), size)] {
		listed := maps.Clone(t.detail)
		for _, key := range onlyInDetail {
			delete(listed, key)
		}
		page = append(page, listed)
	}
	sendJSON(w, http.StatusOK, page)
}

// create adds a manual activity for an athlete who lives at UTC+1.
func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	for _, field := range []string{"name", "sport_type", "start_date_local", "elapsed_time"} {
		if r.PostFormValue(field) == "" {
			Refuse(w, http.StatusBadRequest, "Activity", field, "missing")
			return
		}
	}
	local, err := time.Parse(time.RFC3339, r.PostFormValue("start_date_local"))
	if err != nil {
		Refuse(w, http.StatusBadRequest, "Activity", "start_date_local", "invalid")
		return
	}
	seconds, _ := strconv.Atoi(r.PostFormValue("elapsed_time"))
	metres, _ := strconv.ParseFloat(r.PostFormValue("distance"), 64)
	s.mu.Lock()
	defer s.mu.Unlock()
	id := 7_000_000_001 + len(s.things)
	detail := object{
		"id": id, "manual": true, "name": r.PostFormValue("name"),
		"description": r.PostFormValue("description"), "sport_type": r.PostFormValue("sport_type"),
		"start_date":       local.Add(-time.Hour).Format(time.RFC3339),
		"start_date_local": local.Format(time.RFC3339), "utc_offset": 3600,
		"elapsed_time": seconds, "moving_time": seconds,
		"distance": metres, "average_speed": metres / float64(max(seconds, 1)),
		"trainer": r.PostFormValue("trainer") == "1", "commute": r.PostFormValue("commute") == "1",
	}
	s.things[fmt.Sprint("/activities/", id)] = &thing{detail: detail}
	sendJSON(w, http.StatusCreated, detail)
}

// edit returns a handler that changes the thing at the request's path, less a suffix.
func (s *Server) edit(suffix string, change func(*http.Request, object) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		path := strings.TrimSuffix(r.URL.Path, suffix)
		s.mu.Lock()
		defer s.mu.Unlock()
		old := s.things[path]
		if old == nil {
			Refuse(w, http.StatusNotFound, "Activity", "id", "invalid")
			return
		}
		detail := maps.Clone(old.detail)
		if !change(r, detail) {
			Refuse(w, http.StatusBadRequest, "Activity", "body", "invalid")
			return
		}
		s.things[path] = &thing{detail, old.streams}
		sendJSON(w, http.StatusOK, detail)
	}
}

func editActivity(r *http.Request, detail object) bool {
	var fields object
	if json.NewDecoder(r.Body).Decode(&fields) != nil {
		return false
	}
	maps.Copy(detail, fields)
	if id, ok := fields["gear_id"]; id == "none" {
		detail["gear_id"], detail["gear"] = nil, nil
	} else if ok {
		detail["gear"] = object{"id": id, "name": fmt.Sprint("Gear ", id)}
	}
	return true
}
