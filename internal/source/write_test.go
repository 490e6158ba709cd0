package source_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/strava"
)

const (
	creates = "POST /activities"
	updates = "PUT /activities/{id}"
)

var yoga = activity.Draft{
	Name: "Yoga", Sport: "Yoga", Start: time.Date(2026, 3, 15, 23, 30, 0, 0, time.UTC), Seconds: 1800,
}

// restarted returns a source as a new process would have it.
func restarted(t *testing.T, server *stravatest.Server, settle time.Duration) *source.Source {
	db := store.New(server.Home)
	t.Cleanup(func() { _ = db.Close() })
	client := server.Client(func(cfg *strava.Config) { cfg.Timeout = time.Second })
	return source.New(source.Options{Strava: client, Store: db, Settle: settle})
}

func wantActivities(t *testing.T, server *stravatest.Server, want int) {
	t.Helper()
	server.Handle("GET /athlete/activities", nil)
	if list, err := server.Client().List(t.Context(), activity.Filter{}); err != nil || len(list.Activities) != want {
		t.Errorf("Strava has %d activities (%v), want %d", len(list.Activities), err, want)
	}
}

func descriptionOf(t *testing.T, server *stravatest.Server, id string) string {
	t.Helper()
	a, err := server.Client().Activity(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	return a.Description
}

func TestCreateHappensOnce(t *testing.T) {
	server := stravatest.New(t)
	for repeat := range 2 {
		var calls sync.WaitGroup
		for range 4 {
			calls.Go(func() {
				w, err := restarted(t, server, 0).Create(t.Context(), yoga, repeat)
				if err != nil || w.After.Name != "Yoga" {
					t.Errorf("got %+v, %v", w, err)
				}
			})
		}
		calls.Wait()
		wantActivities(t, server, 1+repeat)
	}
	server.Home = t.TempDir() // another computer
	src := restarted(t, server, 0)
	w, err := src.Create(t.Context(), yoga, 0)
	wantRequests(t, server, creates, 2)
	if err != nil || !w.Repeated {
		t.Fatalf("got %+v, %v", w, err)
	}
	server.Remove(w.After.ID)
	_, err = src.Create(t.Context(), yoga, 0)
	wantFailure(t, err, nil,
		`deleted since or is hidden from this sign-in. To create it regardless, repeat this call with "repeat":1`)
}

func TestAppendHappensOnce(t *testing.T) {
	server := stravatest.New(t)
	id := server.AddActivity(&activity.Activity{Description: "note 0 was here before"})
	var calls sync.WaitGroup
	for i := range 6 {
		calls.Go(func() {
			note := fmt.Sprint("note ", i%3)
			if _, err := restarted(t, server, 0).Update(t.Context(), id, activity.Edit{}, note, 0); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	got := descriptionOf(t, server, id)
	if strings.Count(got, "\n") != 3 || strings.Count(got, "note 0") != 2 || strings.Count(got, "note 1") != 1 {
		t.Errorf("description %q", got)
	}
	src := restarted(t, server, 0)
	for _, step := range []struct {
		edit   activity.Edit
		text   string
		repeat int
		want   string
	}{
		{activity.Edit{Description: new("")}, "", 0, ""},
		{activity.Edit{}, "note 1", 0, "note 1"}, // it was removed, so this is no repeat
		{activity.Edit{}, "note  1", 0, "note 1"},
		{activity.Edit{}, "note 1", 1, "note 1\nnote 1"},
		{activity.Edit{}, "note 1", 1, "note 1\nnote 1"},
		{activity.Edit{Description: new("new")}, "note 1", 0, "new\nnote 1"},
	} {
		_, err := src.Update(t.Context(), id, step.edit, step.text, step.repeat)
		if cached, _ := src.Activity(t.Context(), id); err != nil || cached.Description != step.want {
			t.Fatalf("%+v: description %q, %v", step, cached.Description, err)
		}
	}
}

// Each fault hits a write before or after Strava has applied it, with and
// without a way to look. The caller then repeats the call, in a new process.
func TestFaultWrite(t *testing.T) {
	var all sync.WaitGroup // they mostly wait, so all run at once
	defer all.Wait()
	for name, fault := range map[string]http.HandlerFunc{
		"reset": func(w http.ResponseWriter, _ *http.Request) { stravatest.Reset(w) },
		"stall": func(_ http.ResponseWriter, r *http.Request) {
			_ = r.ParseForm()
			time.Sleep(1200 * time.Millisecond)
		},
		"504":      func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGatewayTimeout) },
		"cut off":  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"id":70`) },
		"web page": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<html>`) },
	} {
		for _, when := range []string{"before", "after", "after, and reads fail"} {
			for _, route := range []string{creates, updates} {
				all.Go(func() {
					t.Run(name+"/"+when+"/"+strings.Fields(route)[0], func(t *testing.T) {
						faultyWrite(t, route, when, fault)
					})
				})
			}
		}
	}
}

func faultyWrite(t *testing.T, route, when string, fault http.HandlerFunc) {
	server := stravatest.New(t)
	id := server.AddActivity(&activity.Activity{Description: "Easy", Start: time.Now()})
	reads := []string{"GET /athlete/activities", "GET /activities/{id}"}
	server.Handle(route, func(w http.ResponseWriter, r *http.Request) {
		if when != "before" {
			server.Default(httptest.NewRecorder(), r)
		}
		for _, read := range reads {
			if strings.HasSuffix(when, "fail") {
				server.Reply(read, http.StatusTooManyRequests, "")
			}
		}
		fault(w, r)
	})
	write := func() (err error) {
		if src := restarted(t, server, time.Nanosecond); route == creates {
			_, err = src.Create(t.Context(), yoga, 0)
		} else {
			_, err = src.Update(t.Context(), id, activity.Edit{}, "Windy", 0)
		}
		return err
	}
	if err := write(); when != "after" {
		wantFailure(t, err, strava.ErrUnknownOutcome, "looks first")
	} else if err != nil {
		t.Errorf("the write worked and can be seen, yet: %v", err)
	}
	server.Handle(route, nil)
	if strings.HasSuffix(when, "fail") {
		wantFailure(t, write(), nil, "rate limit")
	}
	for _, read := range reads {
		server.Handle(read, nil)
	}
	if err := write(); err != nil {
		t.Error(err)
	}
	if route == creates {
		wantActivities(t, server, 2)
	} else if got := descriptionOf(t, server, id); got != "Easy\nWindy" {
		t.Errorf("description %q", got)
	}
}

func TestFaultCreate(t *testing.T) {
	t.Run("applied late", func(t *testing.T) {
		server := stravatest.New(t)
		late := make(chan *http.Request, 1)
		server.Handle(creates, func(w http.ResponseWriter, r *http.Request) {
			_ = r.ParseForm()
			late <- r
			w.WriteHeader(http.StatusGatewayTimeout)
		})
		src := restarted(t, server, time.Hour)
		for _, says := range []string{"not known whether", "does not show it yet"} {
			_, err := src.Create(t.Context(), yoga, 0)
			wantFailure(t, err, strava.ErrUnknownOutcome, says)
		}
		server.Default(httptest.NewRecorder(), <-late)
		if w, err := src.Create(t.Context(), yoga, 0); err != nil || !w.Repeated {
			t.Errorf("got %+v, %v", w, err)
		}
		wantRequests(t, server, creates, 1)
	})
	t.Run("token expires just before", func(t *testing.T) {
		server := stravatest.New(t)
		server.Handle("GET /athlete/activities", func(w http.ResponseWriter, r *http.Request) {
			server.Expire()
			server.Default(w, r)
		})
		if _, err := restarted(t, server, 0).Create(t.Context(), yoga, 0); err != nil {
			t.Error(err)
		}
		wantActivities(t, server, 1)
	})
	t.Run("refused, then allowed", func(t *testing.T) {
		server := stravatest.New(t)
		src := restarted(t, server, time.Hour)
		server.SetScopes("activity:read")
		_, err := src.Create(t.Context(), yoga, 0)
		wantFailure(t, err, strava.ErrScope, "activity:write")
		server.SetScopes("activity:write")
		if w, err := src.Create(t.Context(), yoga, 0); err != nil || w.Repeated {
			t.Errorf("got %+v, %v", w, err)
		}
	})
	t.Run("no usable home", func(t *testing.T) {
		server := stravatest.New(t)
		id := server.AddActivity(&activity.Activity{})
		server.Home = filepath.Join(server.Home, "file")
		if err := os.WriteFile(server.Home, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		src := restarted(t, server, 0)
		_, err := src.Create(t.Context(), yoga, 0)
		wantFailure(t, err, nil, "nothing was written")
		_, err = src.Update(t.Context(), id, activity.Edit{}, "Windy", 0)
		wantFailure(t, err, nil, "nothing was written")
		if _, err := src.Update(t.Context(), id, activity.Edit{Description: new("Calm")}, "", 0); err != nil {
			t.Errorf("an edit, which cannot double: %v", err)
		}
		wantRequests(t, server, creates, 0)
		wantRequests(t, server, updates, 1)
	})
}
