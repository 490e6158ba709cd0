package summarizer_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/summarizer"
)

func TestFiveHoursAreReadAtFiftyThousandTokensAMinute(t *testing.T) {
	const limit = 50_000
	ride := demo.Ride(18_000)
	for vendor, tc := range map[string]struct {
		refusal func(tokens int) llmtest.Reply
		tries   int // of a request that is too large
	}{
		"OpenAI": {func(tokens int) llmtest.Reply {
			what := "Rate limit reached"
			if tokens > limit {
				what = "Request too large"
			}
			const text = "%s for m on tokens per min (TPM): Limit %d, Requested %d."
			return llmtest.Reply{Text: fmt.Sprintf(text, what, limit, tokens)}
		}, 1},
		"Anthropic": {func(int) llmtest.Reply {
			return llmtest.Reply{Header: http.Header{"Anthropic-Ratelimit-Input-Tokens-Limit": {"50000"}}}
		}, 1},
		"one that names no limit": {func(int) llmtest.Reply { return llmtest.Reply{Text: "Slow down."} }, 2},
	} {
		meter := &llmtest.Meter{
			Limit: limit, Minute: 200 * time.Millisecond, Refusal: tc.refusal,
			Count: func(prompt string) int { return testenv.Tokens(t, prompt) },
		}
		read := 0
		server := llmtest.Start(t, meter.Around(func(r llmtest.Request) llmtest.Reply {
			read += len(r.Samples()["time"])
			return llmtest.Reply{Text: steady}
		}))
		req := request(t, server, 200_000)
		req.Recording, req.Span = ride, ride.Set.All()
		summary := summarize(t, open(t, t.TempDir()), req)
		tooLarge := slices.DeleteFunc(meter.Refused(), func(tokens int) bool { return tokens <= limit })
		if read != 18_000 || summary.Samples != read || len(tooLarge) != tc.tries {
			t.Errorf("%s: read %d samples in %d calls, and refused %v",
				vendor, read, summary.Usage.Calls, meter.Refused())
		}
	}
}

func TestAnExhaustedQuotaIsNamedAndNotRetried(t *testing.T) {
	server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Status: http.StatusTooManyRequests, Text: "insufficient_quota"}
	})
	_, err := open(t, t.TempDir()).Summarize(t.Context(), request(t, server, 200_000))
	if !errors.Is(err, summarizer.ErrRefused) || !strings.Contains(err.Error(), "quota") ||
		len(server.Requests()) != 1 {
		t.Errorf("%v after %d calls", err, len(server.Requests()))
	}
}
