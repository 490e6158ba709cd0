package intervals_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/intervalstest"
)

func answer(status int, body, retryAfter string) intervalstest.Fault {
	return func(w http.ResponseWriter, _ intervalstest.Exchange) {
		w.Header().Set("Retry-After", retryAfter)
		http.Error(w, body, status)
	}
}

const page = "<!DOCTYPE html><html><body>Please sign in</body></html>"

var faults = map[string]intervalstest.Fault{
	"429":      answer(http.StatusTooManyRequests, "{}", "0"),
	"500":      answer(http.StatusInternalServerError, "{}", ""),
	"page":     answer(http.StatusOK, page, ""),
	"404 page": answer(http.StatusNotFound, page, ""),
	"empty":    func(http.ResponseWriter, intervalstest.Exchange) {},
	"hung up":  func(http.ResponseWriter, intervalstest.Exchange) { panic(http.ErrAbortHandler) },
	"cut off": func(w http.ResponseWriter, x intervalstest.Exchange) {
		w.Header().Set("Content-Length", strconv.Itoa(len(x.Body)))
		_, _ = w.Write(x.Body[:len(x.Body)/2])
	},
	"cut off, with a length to match": func(w http.ResponseWriter, x intervalstest.Exchange) {
		_, _ = w.Write(x.Body[:len(x.Body)-3])
	},
}

// TestFaultsAtEveryStep breaks each request of a round that has a deletion, a
// gzipped file and a plain one to deal with, and every request after it.
func TestFaultsAtEveryStep(t *testing.T) {
	const steps = 6
	for name, fault := range faults {
		for step := range steps {
			t.Run(fmt.Sprint(name, " from ", step), func(t *testing.T) {
				w := newWorld(t, 3)
				w.mustSync()
				w.Delete("i2")
				w.addRide(4, nil)
				w.Add("i5", morning(5), filetest.Ride(t, morning(5), 100), fields{"name": "Ride 5"})
				first := len(w.Exchanges()) + step
				w.Break(func(n int, _ *http.Request) intervalstest.Fault {
					if n < first {
						return nil
					}
					return fault
				})
				if s := w.open(); s.Check(t.Context()) == nil {
					_ = w.listed(s) // waits for the files
					s.Close()
				}
				if len(w.Exchanges()) <= first {
					t.Fatal("the round has no such step")
				}
				kept := strings.Join(w.originals(), " ")
				hosttest.Contains(t, kept, "_i1.", "_i3.")

				w.Break(nil)
				w.mustSync()
				w.wantListed(w.open(), "Ride 5: 800, Ride 4: 800, Ride 3: 800, Ride 1: 800")
				w.wantEachFetchedOnce(5)
			})
		}
	}
}

func TestAPassingFaultIsNotNoticed(t *testing.T) {
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 2)
			w.Break(func(n int, _ *http.Request) intervalstest.Fault {
				return []intervalstest.Fault{fault, nil}[n%2]
			})
			w.mustSync()
			w.wantEachFetchedOnce(2)
		})
	}
}

func TestAListingThatFallsShortDeletesNothing(t *testing.T) {
	w := newWorld(t, 7)
	w.Cap(3)
	w.mustSync()
	w.wantEachFetchedOnce(7)
	onlyOne := `[{"id":"i7","start_date_local":"2026-03-07T07:00:00"}]`
	for _, body := range []string{"[]", "null", "{}", "[{}]", onlyOne} {
		w.Break(func(_ int, r *http.Request) intervalstest.Fault {
			if strings.HasSuffix(r.URL.Path, "/activities") {
				return answer(http.StatusOK, body, "")
			}
			return nil
		})
		_ = w.sync() // some of them pass for a listing
		if len(w.originals()) != 7 {
			t.Fatalf("after %s the files are %q", body, w.originals())
		}
	}
}

func TestFilesThatKeepFailingHoldUpNoOthers(t *testing.T) {
	w := newWorld(t, 5)
	w.Break(func(_ int, r *http.Request) intervalstest.Fault {
		if isFile(r) && r.URL.Path > "/api/v1/activity/i3" {
			return faults["500"]
		}
		return nil
	})
	hosttest.Contains(t, fmt.Sprint(w.sync()), "HTTP 500")
	s := w.open()
	w.wantListed(s, "Ride 5: 790, Ride 4: 790, Ride 3: 790, Ride 2: 800, Ride 1: 800")
	host := w.connect(s)
	hosttest.Contains(t, host.Text("list_activities", nil), "Incomplete", "2 of 5 files", "HTTP 500")
	hosttest.Contains(t, host.Error("get_streams", args{"id": "latest"}), "has not arrived", "HTTP 500")
}

func TestALongLimitHoldsForEveryProcess(t *testing.T) {
	w := newWorld(t, 3)
	var limited atomic.Int64
	w.Break(func(n int, r *http.Request) intervalstest.Fault {
		if !strings.Contains(r.URL.Path, "/i1/") {
			return nil
		}
		limited.Store(int64(n))
		return answer(http.StatusTooManyRequests, "{}", "7200")
	})
	hosttest.Contains(t, fmt.Sprint(w.sync()), "limit on requests is reached until")
	hosttest.Contains(t, w.connect(w.open()).Text("list_activities", nil), "Ride 3", "Incomplete", "limit on requests")
	if after := len(w.Exchanges()) - 1 - int(limited.Load()); after != 0 || limited.Load() > 5 {
		t.Errorf("%d requests followed the 429, which was number %d", after, limited.Load())
	}
}
