package summarizer_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
	"github.com/mcp-strava/mcp-strava/units"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

const steady = `{"claims":[{"figure":"power","kind":"level","over":"all"}]}`

// open returns a summarizer as a new process would have it.
func open(tb testing.TB, home string) *summarizer.Summarizer {
	db := store.New(home)
	s := summarizer.New(store.Summaries{Store: db})
	tb.Cleanup(func() { s.Close(); db.Close() })
	return s
}

// request asks about a ride of 3,000 samples in ten laps.
func request(tb testing.TB, server *llmtest.Server, window int) summarizer.Request {
	config := server.Config(llm.OpenAI)
	config.Window = window
	ride := demo.Ride(3000)
	return summarizer.Request{
		Settings:  summarizer.Settings{Model: llmtest.Model(tb, config), Threshold: dedup.DefaultThreshold},
		Recording: ride, Span: ride.Set.All(), Keys: []streams.Key{streams.HeartRate, streams.Power},
		Style: units.Style{Gait: units.Cycling}, Prompt: "How did it go?", ReplyTokens: 4000,
	}
}

func summarize(tb testing.TB, s *summarizer.Summarizer, req summarizer.Request) *summarizer.Summary {
	tb.Helper()
	summary, err := s.Summarize(tb.Context(), req)
	if err != nil {
		tb.Fatal(err)
	}
	return summary
}

func TestChunksFitTheWindowSeeTheWholeAndRunInBoundedParallel(t *testing.T) {
	var running, most atomic.Int32
	var mu sync.Mutex
	company, arrived := context.WithTimeout(t.Context(), 30*time.Second)
	defer arrived()
	server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply {
		mu.Lock()
		most.Store(max(most.Load(), running.Add(1)))
		if most.Load() > 1 {
			arrived()
		}
		mu.Unlock()
		defer running.Add(-1)
		<-company.Done() // the first call waits for a second, however busy the machine
		time.Sleep(20 * time.Millisecond)
		return llmtest.Reply{Text: steady}
	})
	req := request(t, server, 8000)
	summary := summarize(t, open(t, t.TempDir()), req)
	requests := server.Requests()
	for _, r := range requests {
		if size := budget.Estimate(r.System+r.User) + r.MaxTokens; size > 8000 {
			t.Errorf("a call takes %d tokens", size)
		}
		hosttest.Contains(t, r.User, "\nall|0:00:00-", "\nfirst half|", "\nsecond half|")
	}
	hosttest.Contains(t, requests[len(requests)-1].User, "Notes from those", summary.Findings[0].Text)
	want := summarizer.Usage{
		Calls: len(requests), Input: server.InputTokens(), Output: len(requests) * llmtest.OutputTokens,
	}
	if len(requests) < 4 || most.Load() != 2 || summary.Findings[0].Seen != len(requests) || summary.Usage != want {
		t.Errorf("%d calls, %d at once: %+v", len(requests), most.Load(), summary)
	}
}

func TestIdenticalRequestsPayOnce(t *testing.T) {
	server, home := llmtest.Start(t, llmtest.Say(steady)), t.TempDir()
	req := request(t, server, 8000)
	calls := summarize(t, open(t, t.TempDir()), req).Usage.Calls
	expect := func(what string, summaries int) {
		t.Helper()
		if got := len(server.Requests()); got != summaries*calls {
			t.Fatalf("%s: %d calls in all, want %d × %d", what, got, summaries, calls)
		}
	}
	var wg sync.WaitGroup
	for _, s := range []*summarizer.Summarizer{open(t, home), open(t, home)} {
		for range 3 {
			wg.Go(func() {
				if summary, err := s.Summarize(t.Context(), req); err != nil || len(summary.Findings) != 1 {
					t.Error(summary, err)
				}
			})
		}
	}
	wg.Wait()
	expect("six at once from two processes", 2)
	s := open(t, home)
	req.ReplyTokens = 500
	if !summarize(t, s, req).Stored {
		t.Error("not marked as stored")
	}
	expect("after a restart, with another budget", 2)
	req.Regenerate = true
	summarize(t, s, req)
	expect("regenerated", 3)
	req.Regenerate, req.Prompt = false, "And why?"
	summarize(t, s, req)
	expect("another prompt", 4)
	req.Keys = []streams.Key{streams.HeartRate, streams.Cadence}
	if summarize(t, s, req).Stored {
		t.Error("other data got the stored summary")
	}
}

func TestRetryPaysOnlyForTheRest(t *testing.T) {
	var lost atomic.Int32
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.FirstSecond() == 0 {
			lost.Store(int32(len(r.Samples()["time"])))
			return llmtest.Reply{Text: strings.Repeat("and so ", 40)}
		}
		return llmtest.Reply{Text: steady}
	})
	req, home := request(t, server, 8000), t.TempDir()
	partial, err := open(t, home).Summarize(t.Context(), req)
	missing := []streams.Span{{First: 0, Last: int(lost.Load()) - 1}}
	if !errors.Is(err, summarizer.ErrLoop) || !slices.Equal(partial.Missing, missing) ||
		partial.Samples != 3000-int(lost.Load()) || len(partial.Findings) == 0 {
		t.Fatalf("%+v, %v", partial, err)
	}
	if merge := server.Requests()[len(server.Requests())-1]; !strings.Contains(merge.User, "Nobody read 0:00:00-") {
		t.Errorf("the merge was not told of the gap:\n%s", merge.User)
	}
	before := len(server.Requests())
	server.Answer(llmtest.Say(steady))
	whole := summarize(t, open(t, home), req)
	retried := len(server.Requests()) - before
	if retried != 2 || whole.Samples != 3000 || whole.Usage.Calls != before {
		t.Errorf("the retry made %d calls, not one chunk and the merge: %+v", retried, whole)
	}
}

func TestHopelessFailuresStopEarly(t *testing.T) {
	for want, reply := range map[error]llmtest.Reply{
		summarizer.ErrRefused: {Status: http.StatusUnauthorized},
		summarizer.ErrEmpty:   {Text: `{"findings":[{"text":""}]}`},
	} {
		server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply { return reply })
		summary, err := open(t, t.TempDir()).Summarize(t.Context(), request(t, server, 4096))
		if !errors.Is(err, want) || len(server.Requests()) > 7 || summary.Samples != 0 || len(summary.Missing) != 1 {
			t.Errorf("%v after %d calls: %+v", err, len(server.Requests()), summary)
		}
	}
}

func TestFailedMergeKeepsTheChunksFindings(t *testing.T) {
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.FirstSecond() < 0 {
			return llmtest.Reply{}
		}
		return llmtest.Reply{Text: steady}
	})
	summary, err := open(t, t.TempDir()).Summarize(t.Context(), request(t, server, 8000))
	if !errors.Is(err, summarizer.ErrEmpty) || summary.Samples != 3000 ||
		len(summary.Findings) != 1 || summary.Findings[0].Seen < 2 {
		t.Errorf("%+v, %v", summary, err)
	}
}

func TestUnfinishedWorkIsCollected(t *testing.T) {
	release := make(chan struct{})
	server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply { <-release; return llmtest.Reply{Text: steady} })
	s, req := open(t, t.TempDir()), request(t, server, 8000)
	req.Regenerate, req.Deadline = true, time.Now()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := s.Summarize(ctx, req)
	cancel() // as a server does once it has replied
	close(release)
	if _, ok := errors.AsType[*summarizer.UnfinishedError](err); !ok {
		t.Fatal(err)
	}
	time.Sleep(300 * time.Millisecond) // most likely, it finishes with nobody waiting
	req.Deadline = time.Time{}
	if summary := summarize(t, s, req); summary.Usage.Calls != len(server.Requests()) {
		t.Errorf("a summary of %d calls took %d", summary.Usage.Calls, len(server.Requests()))
	}
}

func TestCancellingStopsTheCallsAndBlocksNoRetry(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{}, 100)
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		cancel()
		<-r.Context.Done()
		stopped <- struct{}{}
		return llmtest.Reply{}
	})
	s, req := open(t, t.TempDir()), request(t, server, 8000)
	if _, err := s.Summarize(ctx, req); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	<-stopped
	server.Answer(llmtest.Say(steady))
	if summary := summarize(t, s, req); summary.Samples != 3000 {
		t.Errorf("%+v", summary)
	}
}

func TestSpendingLimitIsWhatTheRefusalSays(t *testing.T) {
	server := llmtest.Start(t, llmtest.Say(steady))
	s, req := open(t, t.TempDir()), request(t, server, 8000)
	req.MaxInputTokens = 5000
	_, err := s.Summarize(t.Context(), req)
	refusal, ok := errors.AsType[*summarizer.TooLargeError](err)
	if !ok || len(server.Requests()) > 0 {
		t.Fatalf("%v after %d calls", err, len(server.Requests()))
	}
	req.MaxInputTokens = refusal.Tokens
	cost, err := s.Cost(req)
	if calls := summarize(t, s, req).Usage.Calls; err != nil || cost.Calls != calls || cost.Input != refusal.Tokens {
		t.Errorf("made %d calls, and announced %+v, %v", calls, cost, err)
	}
	sent := 0
	for _, r := range server.Requests() {
		sent += budget.Estimate(r.System + r.User)
	}
	if sent > refusal.Tokens || sent < refusal.Tokens*2/3 {
		t.Errorf("sent %d tokens, and announced %d", sent, refusal.Tokens)
	}
}

func TestUnusableHomeFolderCostsOnlyAWarning(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a file")
	if err := os.WriteFile(home, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	summary := summarize(t, open(t, home), request(t, llmtest.Start(t, llmtest.Say(steady)), 8000))
	if len(summary.Warnings) != 1 || !strings.Contains(summary.Warnings[0], "MCP_STRAVA_HOME") {
		t.Errorf("%q", summary.Warnings)
	}
}

// BenchmarkStoredSummary times a repeated request about a five-hour ride: the
// chunks are cut and hashed again, and the answer is looked up.
func BenchmarkStoredSummary(b *testing.B) {
	s, req := open(b, b.TempDir()), request(b, llmtest.Start(b, llmtest.Say(steady)), 200_000)
	req.Recording = demo.Ride(18_000)
	req.Span, req.Keys = req.Recording.Set.All(), req.Recording.Set.Keys()
	summarize(b, s, req)
	for b.Loop() {
		summarize(b, s, req)
	}
}

func TestAStatementThatEveryChunkMakesIsCheckedAgainstTheWhole(t *testing.T) {
	set := demo.Ride(3000).Set
	mean := set.Mean(streams.Power, set.All()).Value
	server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Text: fmt.Sprintf("Average power was %.0f W. Max heart rate was 249 bpm.", mean)}
	})
	found := summarize(t, open(t, t.TempDir()), request(t, server, 8000)).Findings
	if len(found) != 2 || found[0].Figures[0].Status != summarizer.Confirmed ||
		found[1].Figures[0].Status != summarizer.Contradicted || found[1].Figures[0].Span != set.All() {
		t.Errorf("got %+v", found)
	}
}
