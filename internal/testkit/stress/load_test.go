package stress

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/internal/server"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/tools"
)

const (
	rides      = 150
	cacheBytes = 4 << 20 // a fraction of what the rides take
	finding    = `{"findings":[{"kind":"pattern","text":"Power was steady."}]}`
)

// once is an activity that must be created once, however often it is asked for.
var once = object{"name": "Once", "sport": "Yoga", "start": "2020-01-01 7:00", "duration": "30min"}

// stravaWithRides returns a Strava with a ride of ten minutes on each of the last days.
func stravaWithRides(tb testing.TB, now time.Time) *stravatest.Server {
	strava, samples := stravatest.New(tb), stravatest.StreamsJSON(demo.Ride(600).Set)
	for id := 1; id <= rides; id++ {
		start := now.AddDate(0, 0, -id).UTC().Format(time.RFC3339)
		strava.AddJSON(activity.KindActivity,
			fmt.Appendf(nil, `{"id":%d,"name":"Ride %[1]d","sport_type":"Ride","start_date":%q,"start_date_local":%[2]q,
			"distance":5000,"elapsed_time":600,"moving_time":600,"average_watts":200,"device_watts":true}`,
				id, start), samples)
	}
	return strava
}

// mixedCall returns a call that must succeed, and what its reply must hold.
func (d dice) mixedCall() (tool string, args object, want string) {
	id := 1 + d.IntN(pick(d, 3, rides)) // half of the calls contend for three rides
	name := fmt.Sprintf(`"Ride %d"`, id)
	switch n := d.IntN(100); {
	case n < 25:
		return "get_streams", object{"id": id, "page": 1, "keys": "hr,watts", "max_tokens": 1500},
			fmt.Sprintf("id=%d mode=page", id)
	case n < 35:
		return "get_streams", object{"id": id, "mode": "features"}, name
	case n < 60:
		return "query_streams", object{"id": id, "select": "avg(hr),max(watts)", "group_by": "km"}, name
	case n < 68:
		return "analyze_activity", object{"id": id}, name
	case n < 80:
		return "get_activity", object{"id": id}, name
	case n < 84:
		return "list_activities", object{"limit": 5}, `"Ride 2"`
	case n < 88:
		return "compare_activities", object{"ids": []int{id, id%rides + 1}}, name
	case n < 91:
		return "get_athlete", object{}, "Robin"
	case n < 93:
		return "get_streams", object{"id": 1 + id%3, "mode": "summary", "prompt": "Did I fade?"}, "mode=summary"
	case n < 95:
		return "update_activity", object{"id": id, "commute": d.oneIn(2)}, name
	case n < 96:
		return "create_activity", once, "Once"
	case n < 97:
		return "get_training", object{"after": "7d"}, "Ride"
	case n < 98:
		return "get_records", object{"after": "7d"}, "Ride"
	case n < 99:
		return "export", object{"id": id}, ".gpx"
	}
	return "plot", object{"id": id, "keys": "hr"}, name
}

// work makes so many mixed calls on each host at once.
func work(t *testing.T, hosts []*hosttest.Host, seed, calls int) {
	var all sync.WaitGroup
	for i, host := range hosts {
		all.Go(func() {
			d := newDice(seed*len(hosts) + i)
			for range calls {
				tool, args, want := d.mixedCall()
				result, err := host.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
				if err != nil {
					t.Errorf("%s %v: %v", tool, args, err)
					return
				}
				if result.IsError {
					t.Errorf("%s %v failed: %s", tool, args, textOf(result))
				} else {
					hosttest.Contains(t, textOf(result), want)
				}
			}
		})
	}
	all.Wait()
}

func TestManyClientsOverHTTP(t *testing.T) {
	const clients, rounds, slack = 32, 4, 4 << 20
	running := goleak.IgnoreCurrent()
	t.Cleanup(func() { // the last to run
		http.DefaultClient.CloseIdleConnections()
		goleak.VerifyNone(t, running)
	})
	strava := stravaWithRides(t, hosttest.Now)
	db := store.New(strava.Home)
	src := source.New(source.Options{Strava: strava.Client(), Store: db, CacheBytes: cacheBytes})
	summaries := summarizer.New(store.Summaries{Store: db})
	t.Cleanup(func() { summaries.Close(); _ = db.Close() })
	model := llmtest.Model(t, llmtest.Start(t, llmtest.Say(finding)).Config(llm.OpenAI))
	env := tools.Env{
		Source: src, Catalog: src, Writer: src, History: src.History(db), ExportDir: t.TempDir(),
		Budget: 8000, Now: hosttest.Now, Patient: true,
		Summaries: tools.Summaries{
			Summarizer: summaries,
			Settings:   summarizer.Settings{Model: model, MaxInputTokens: 100_000, Threshold: 0.85},
		},
	}
	url := serveHTTP(t, env)
	var hosts []*hosttest.Host
	for range clients {
		hosts = append(hosts, hosttest.Dial(t, &mcp.StreamableClientTransport{Endpoint: url}, nil))
	}
	hosts[0].Text("plot", object{"id": 1}) // the font is parsed once
	heap := func() uint64 {
		strava.ForgetRequests()
		runtime.GC()
		runtime.GC() // empties the pools
		return metric("/gc/heap/live:bytes")
	}
	idle, each := heap(), (setting("MCP_STRAVA_TEST_CALLS", 500)+clients*rounds-1)/(clients*rounds)
	for round := 1; round <= rounds; round++ {
		work(t, hosts, round, each)
		if n := strava.Count("POST /activities"); n > 1 {
			t.Errorf("the same activity was created %d times", n)
		}
		grown := float64(heap()) - float64(idle)
		t.Logf("after %d calls: %.1f MB above idle, %d goroutines",
			round*each*clients, grown/(1<<20), runtime.NumGoroutine())
		if grown > cacheBytes+slack {
			t.Errorf("the heap grew by %.0f bytes, and the cache's bound is %d", grown, cacheBytes)
		}
		strava.Expire() // the next round starts with a race to refresh
	}
}

// serveHTTP serves env as serve --http does, and returns the endpoint.
func serveHTTP(t *testing.T, env tools.Env) string {
	ctx, stop := context.WithCancel(context.Background())
	listener, err := server.Listen(ctx, "127.0.0.1:0", "")
	must(t, err)
	done := make(chan error)
	go func() {
		s := server.New(server.Options{Version: "test", Env: func() tools.Env { return env }})
		done <- s.ServeStreamable(ctx, listener, "")
	}()
	t.Cleanup(func() { stop(); must(t, <-done) })
	return "http://" + listener.Addr().String() + "/mcp"
}

func textOf(result *mcp.CallToolResult) (text string) {
	for _, content := range result.Content {
		if c, ok := content.(*mcp.TextContent); ok {
			text += c.Text
		}
	}
	return text
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
