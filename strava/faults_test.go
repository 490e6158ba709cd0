package strava_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/streams"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A passing fault spoils a reply whose true body is given, at a point in it.
var passingFaults = map[string]struct {
	spoil func(w http.ResponseWriter, r *http.Request, body []byte, at int)
	says  string
}{
	"reset at once": {func(w http.ResponseWriter, _ *http.Request, _ []byte, _ int) {
		stravatest.Reset(w)
	}, "connection to Strava broke"},
	"reset mid-body": {func(w http.ResponseWriter, _ *http.Request, body []byte, at int) {
		_, _ = w.Write(body[:at])
		w.(http.Flusher).Flush()
		stravatest.Reset(w)
	}, "connection to Strava broke"},
	"stall at once": {func(_ http.ResponseWriter, r *http.Request, _ []byte, _ int) {
		<-r.Context().Done()
	}, "in time"},
	"stall mid-body": {func(w http.ResponseWriter, r *http.Request, body []byte, at int) {
		_, _ = w.Write(body[:at])
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}, "in time"},
	"shorter than announced": {func(w http.ResponseWriter, _ *http.Request, body []byte, at int) {
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		_, _ = w.Write(body[:at])
	}, "connection to Strava broke"},
	"cut off": {func(w http.ResponseWriter, _ *http.Request, body []byte, at int) {
		_, _ = w.Write(body[:at])
	}, "cut off"},
	"empty body": {func(http.ResponseWriter, *http.Request, []byte, int) {}, "cut off"},
	"damaged gzip": {func(w http.ResponseWriter, _ *http.Request, body []byte, _ int) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzipped(body)
		packed[len(packed)-6] ^= 1 // only the checksum tells
		_, _ = w.Write(packed)
	}, "connection to Strava broke"},
	"web page": {func(w http.ResponseWriter, _ *http.Request, _ []byte, _ int) {
		_, _ = io.WriteString(w, "<html>Log in to the hotel's Wi-Fi")
	}, "not Strava's data"},
	"error page": {func(w http.ResponseWriter, r *http.Request, _ []byte, _ int) {
		http.Error(w, "<html>Bad gateway for "+r.Header.Get("Authorization"), http.StatusBadGateway)
	}, "trouble of its own (HTTP 502)"},
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

// Each fault hits both decoders, once and for ever: the first must give the
// right answer, and the second a clear error after three tries.
func TestFaultPassing(t *testing.T) {
	ride := demo.Ride(300)
	reads := map[string]struct {
		body []byte
		read func(context.Context, *strava.Client) (right bool, err error)
	}{
		"/activities/1/streams": {stravatest.StreamsJSON(ride.Set), func(ctx context.Context, c *strava.Client) (bool, error) {
			s, err := c.Streams(ctx, activity.KindActivity, "1")
			return slices.Equal(s.Columns[streams.Distance], ride.Set.Raw(streams.Distance)) &&
				len(s.Columns) == len(ride.Set.Keys()), err
		}},
		"/activities/1": {[]byte(`{"id":1,"name":"Hills","distance":1234.5}`), func(ctx context.Context, c *strava.Client) (bool, error) {
			a, err := c.Activity(ctx, "1")
			return a != nil && a.Distance.Float() == 1234.5, err
		}},
	}
	var all sync.WaitGroup // they mostly wait, so all run at once
	defer all.Wait()
	for name, fault := range passingFaults {
		for path, target := range reads {
			for _, times := range []int64{1, 99} {
				all.Go(func() {
					title := fmt.Sprintf("%s/%s/%d times", name, path[strings.LastIndex(path, "/")+1:], times)
					t.Run(title, func(t *testing.T) {
						server := stravatest.New(t)
						var calls atomic.Int64
						server.Handle("GET "+path, func(w http.ResponseWriter, r *http.Request) {
							if n := calls.Add(1); n <= times {
								random := rand.New(rand.NewPCG(uint64(n), uint64(len(name))))
								fault.spoil(w, r, target.body, 1+random.IntN(len(target.body)-1))
							} else {
								_, _ = w.Write(target.body)
							}
						})
						right, err := target.read(t.Context(), server.Client(quick))
						if times == 1 && (!right || err != nil) {
							t.Errorf("right answer: %t, error %v", right, err)
						}
						if times > 1 {
							wantError(t, err, nil, fault.says)
							wantCount(t, server, "/", 3)
						}
					})
				})
			}
		}
	}
}

func TestFaultEndless(t *testing.T) {
	endless := func(start, again string, pause time.Duration) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			for _, err := io.WriteString(w, start); err == nil; _, err = io.WriteString(w, again) {
				w.(http.Flusher).Flush()
				time.Sleep(pause)
			}
		}
	}
	megabyte := gzipped(bytes.Repeat([]byte{' '}, 1<<20))
	bomb := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		endless(string(megabyte), string(megabyte), 0)(w, r)
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		streams bool
		timeout time.Duration
		says    string
	}{
		"samples":           {endless(`{"time":{"data":[`, strings.Repeat("1,", 1<<15), 0), true, time.Minute, "over 2,000,000 samples"},
		"name":              {endless(`{"name":"`, strings.Repeat("a", 1<<16), 0), false, time.Minute, "limit of 16 MB"},
		"gzip bomb":         {bomb, false, time.Minute, "limit of 16 MB"},
		"gzip bomb streams": {bomb, true, time.Minute, "limit of 256 MB"},
		"trickle":           {endless("{", " ", 5*time.Millisecond), true, 100 * time.Millisecond, "in time"},
		"error body": {func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusNotFound)
			endless("", strings.Repeat("a", 1<<10), 0)(w, r)
		}, false, time.Minute, "did not find"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := stravatest.New(t)
			server.Handle("GET /activities/", c.handler)
			client := server.Client(func(cfg *strava.Config) { cfg.Timeout = c.timeout })
			var err error
			if c.streams {
				_, err = client.Streams(t.Context(), activity.KindActivity, "1")
			} else {
				_, err = client.Activity(t.Context(), "1")
			}
			wantError(t, err, nil, c.says)
		})
	}
}

func TestFaultStorm(t *testing.T) {
	t.Run("429", func(t *testing.T) {
		server := stravatest.New(t)
		server.SetLimit(3)
		if _, err := server.Client().Athlete(t.Context()); err != nil { // another process takes one
			t.Fatal(err)
		}
		c, window := server.Client(), time.Now().Truncate(15*time.Minute)
		for i := range 50 {
			_, err := c.Athlete(t.Context())
			e, _ := errors.AsType[*strava.Error](err)
			if (i < 2) != (err == nil) || err != nil && (!errors.Is(err, strava.ErrRateLimited) || e.RetryAt.IsZero()) {
				t.Fatalf("call %d: %v", i, err)
			}
		}
		if window.Equal(time.Now().Truncate(15 * time.Minute)) {
			wantCount(t, server, "/", 3) // a refused request would count towards the day
		}
	})
	t.Run("5xx and 429 at random", func(t *testing.T) {
		server := stravatest.New(t)
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(5, 6))
		server.Handle("GET /athlete", func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			status := []int{200, 200, 200, 429, 500, 502, 503, 504}[random.IntN(8)]
			mu.Unlock()
			if status == http.StatusOK {
				server.Default(w, r)
			} else {
				w.WriteHeader(status)
			}
		})
		c := server.Client(quick)
		var calls sync.WaitGroup
		var answered atomic.Int64
		for range 60 {
			calls.Go(func() {
				if a, err := c.Athlete(t.Context()); err != nil {
					wantError(t, err, nil, "Try again in")
				} else if a.ID == "1001" {
					answered.Add(1)
				}
			})
		}
		calls.Wait()
		if n := answered.Load(); n < 30 || server.Count("/") > 3*60 { // without retries, 22 are expected
			t.Errorf("%d calls answered, with %d requests", n, server.Count("/"))
		}
	})
}

func TestFaultRedirect(t *testing.T) {
	for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect} {
		for _, route := range []string{"GET /athlete", "POST /oauth/token"} {
			t.Run(fmt.Sprint(status, " ", route), func(t *testing.T) {
				server, other := stravatest.New(t), stravatest.New(t)
				server.Expire()
				server.Handle(route, func(w http.ResponseWriter, r *http.Request) {
					http.Redirect(w, r, other.URL+"/api/v3/athlete", status)
				})
				_, err := server.Client().Athlete(t.Context())
				wantError(t, err, nil, "redirected")
				wantCount(t, other, "/", 0)
			})
		}
	}
	t.Run("loop", func(t *testing.T) {
		server := stravatest.New(t)
		server.Handle("GET /athlete", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/api/v3/athlete", http.StatusFound)
		})
		_, err := server.Client().Athlete(t.Context())
		wantError(t, err, nil, "redirected")
	})
}

func TestFaultConnection(t *testing.T) {
	t.Run("cancelled", func(t *testing.T) {
		server := stravatest.New(t)
		ctx, cancel := context.WithCancel(t.Context())
		server.Handle("GET /athlete", func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
		_, err := server.Client().Athlete(ctx)
		wantError(t, err, context.Canceled, "cancelled")
		wantCount(t, server, "/", 1)
	})
	t.Run("refused", func(t *testing.T) {
		server := stravatest.New(t)
		c := server.Client(quick)
		server.Stop()
		_, err := c.Create(t.Context(), activity.Draft{})
		wantError(t, err, nil, "could not be reached")
		if errors.Is(err, strava.ErrUnknownOutcome) {
			t.Error("a write that was never sent has an unknown outcome")
		}
	})
	t.Run("no address", func(t *testing.T) {
		_, err := stravatest.New(t).Client(func(cfg *strava.Config) { cfg.APIURL = "api/v3" }).Athlete(t.Context())
		wantError(t, err, nil, "STRAVA_API_URL")
	})
	t.Run("token echoed in an error", func(t *testing.T) {
		server := stravatest.New(t)
		server.Handle("GET /athlete", func(w http.ResponseWriter, _ *http.Request) {
			stravatest.Refuse(w, http.StatusBadRequest, "Athlete", stravatest.AccessToken, stravatest.AccessToken)
		})
		_, err := server.Client().Athlete(t.Context())
		wantError(t, err, nil, "HTTP 400")
	})
}

func TestAConflictingCreateSaysWhereToLook(t *testing.T) {
	server := stravatest.New(t)
	server.Reply("POST /activities", http.StatusConflict, "")
	draft := activity.Draft{Name: "Run", Sport: activity.Run, Start: time.Now(), Seconds: 1800}
	_, err := server.Client().Create(t.Context(), draft)
	if err == nil || errors.Is(err, strava.ErrUnknownOutcome) || !strings.Contains(err.Error(), "list_activities") {
		t.Errorf("got %v", err)
	}
}
