package llm_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/summarizer"
)

var call = summarizer.Call{
	System: "Be brief.", User: "How was it?", MaxTokens: 100, Stop: []string{"</s>"}, Schema: `{"type":"object"}`,
}

func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, provider := range []string{llm.Anthropic, llm.OpenAI} {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

func TestCall(t *testing.T) {
	t.Setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1") // must be ignored
	eachProvider(t, func(t *testing.T, provider string) {
		server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Text: "Fine.", Truncated: true, InputTokens: 20}
		})
		got, err := llmtest.Model(t, server.Config(provider)).Complete(t.Context(), call)
		usage := summarizer.Usage{Calls: 1, Input: 20, Output: llmtest.OutputTokens}
		want := summarizer.Completion{Text: "Fine.", Truncated: true, Usage: usage}
		if err != nil || got != want {
			t.Fatalf("got %+v, %v", got, err)
		}
		r := server.Requests()[0]
		if r.System != call.System || r.User != call.User || r.MaxTokens != 100 || r.Body.Get("stop*.0").Str != "</s>" {
			t.Errorf("sent %s", r.Body)
		}
	})
}

func TestRefusedFieldsAreDroppedOnce(t *testing.T) {
	for provider, fields := range map[string][]string{
		llm.Anthropic: {"thinking", "stop_sequences"},
		llm.OpenAI:    {"max_tokens", "stop", "temperature", "response_format"},
	} {
		server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
			for _, field := range fields {
				if r.Body.Get(field).Exists() {
					text := "Unsupported parameter: '" + field + "' is not supported with this model."
					return llmtest.Reply{Status: 400, Text: text}
				}
			}
			return llmtest.Reply{Text: "Fine."}
		})
		model := llmtest.Model(t, server.Config(provider))
		for range 2 {
			if got, err := model.Complete(t.Context(), call); err != nil || got.Text != "Fine." {
				t.Errorf("%s: %+v, %v", provider, got, err)
			}
		}
		if n := len(server.Requests()); n != len(fields)+2 {
			t.Errorf("%s: %d requests", provider, n)
		}
	}
}

func TestReasoningModelsGetTheirOwnFieldsAtOnce(t *testing.T) {
	for _, name := range []string{"o4-mini", "gpt-5-nano", "gpt-6-luna"} {
		server := llmtest.Start(t, llmtest.Say("Fine."))
		config := server.Config(llm.OpenAI)
		config.Model = name
		if _, err := llmtest.Model(t, config).Complete(t.Context(), call); err != nil {
			t.Fatal(name, err)
		}
		body := server.Requests()[0].Body
		has := func(field string) bool { return body.Get(field).Exists() }
		if !has("max_completion_tokens") || has("stop") || has("temperature") {
			t.Errorf("sent %s", body)
		}
	}
}

func TestFailures(t *testing.T) {
	elsewhere := llmtest.Start(t, llmtest.Say("Fine."))
	now := http.Header{"Retry-After": {"0"}}
	eachProvider(t, func(t *testing.T, provider string) {
		for name, tc := range map[string]struct {
			reply    llmtest.Reply
			want     error
			words    string
			requests int
		}{
			"bad key":     {llmtest.Reply{Status: 401, Text: "bad key " + llmtest.Key}, summarizer.ErrRefused, "MCP_STRAVA_SUMMARY_API_KEY", 1},
			"no model":    {llmtest.Reply{Status: 404, Text: "model not found"}, summarizer.ErrRefused, "MCP_STRAVA_SUMMARY_MODEL", 1},
			"no credit":   {llmtest.Reply{Status: 400, Text: "no credit for " + llmtest.Key}, summarizer.ErrRefused, "no credit", 1},
			"rate limit":  {llmtest.Reply{Status: 429, Header: now}, summarizer.ErrRateLimit, "429", 1},
			"no quota":    {llmtest.Reply{Status: 429, Text: "insufficient_quota"}, summarizer.ErrRefused, "quota is used up", 1},
			"spent":       {llmtest.Reply{Status: 429, Text: "enforced_spend_limit_reached"}, summarizer.ErrRefused, "quota", 1},
			"long wait":   {llmtest.Reply{Status: 429, Header: http.Header{"Retry-After": {"3600"}}}, summarizer.ErrRateLimit, "429", 1},
			"overloaded":  {llmtest.Reply{Status: 529, Text: "Overloaded", Header: now}, nil, "Overloaded", 3},
			"overflow":    {llmtest.Reply{Status: 400, Text: "prompt is too long: 210000 tokens > 200000 maximum"}, summarizer.ErrOverflow, "CONTEXT_TOKENS", 1},
			"cap too big": {llmtest.Reply{Status: 400, Text: "max_tokens is too large for the maximum context length"}, summarizer.ErrOverflow, "CONTEXT_TOKENS", 1},
			"redirect":    {llmtest.Reply{Status: 307, Header: http.Header{"Location": {elsewhere.URL + "/v1/messages"}}}, summarizer.ErrRefused, "redirect", 1},
		} {
			server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply { return tc.reply })
			_, err := llmtest.Model(t, server.Config(provider)).Complete(t.Context(), call)
			if err == nil || tc.want != nil && !errors.Is(err, tc.want) || !strings.Contains(err.Error(), tc.words) ||
				strings.Contains(err.Error(), llmtest.Key) || len(server.Requests()) != tc.requests {
				t.Errorf("%s: %v after %d requests", name, err, len(server.Requests()))
			}
		}
	})
	if len(elsewhere.Requests()) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestServersThatAreNoModel(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		slow := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply { <-r.Context.Done(); return llmtest.Reply{} })
		config := slow.Config(provider)
		config.Timeout = 20 * time.Millisecond
		if _, err := llmtest.Model(t, config).Complete(t.Context(), call); !errors.Is(err, summarizer.ErrTimeout) {
			t.Errorf("a silent server: %v", err)
		}
		page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte("<html>Welcome</html>"))
		}))
		config.URL, config.Timeout = page.URL, 0
		_, err := llmtest.Model(t, config).Complete(t.Context(), call)
		if err == nil || !strings.Contains(err.Error(), "no readable answer") {
			t.Errorf("a web page: %v", err)
		}
		page.Close()
		_, err = llmtest.Model(t, config).Complete(t.Context(), call)
		if !errors.Is(err, summarizer.ErrUnreachable) && !strings.Contains(fmt.Sprint(err), "no readable answer") {
			t.Errorf("a stopped server: %v", err)
		}
	})
}

func TestSilentlyCutPrompts(t *testing.T) {
	long := call
	long.User = strings.Repeat("680,5214,112.4,141,233\n", 300) // 1,800 numbers in 6,900 bytes
	for name, tc := range map[string]struct {
		count func(prompt string) int
		cut   bool
	}{
		"whole":                   {func(p string) int { return len(p) }, false},
		"not counted":             {func(string) int { return -1 }, false},
		"a window size by chance": {func(p string) int { return len(p) - 6900 + 4096 }, false},
		"far too few":             {func(string) int { return 1500 }, true},
		"stuck at the window":     {func(string) int { return 4096 }, true},
	} {
		server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Text: "Fine.", InputTokens: tc.count(r.User)}
		})
		got, err := llmtest.Model(t, server.Config(llm.OpenAI)).Complete(t.Context(), long)
		overflowed := errors.Is(err, summarizer.ErrOverflow)
		if overflowed != tc.cut || (got.Text == "") != tc.cut || got.Usage.Input != server.InputTokens() {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestSettings(t *testing.T) {
	for config, want := range map[llm.Config]string{
		{Provider: llm.Anthropic}:                            "ANTHROPIC_API_KEY",
		{Provider: llm.OpenAI, APIKey: "k"}:                  "MCP_STRAVA_SUMMARY_MODEL",
		{Provider: llm.OpenAI, Model: "m", URL: "localhost"}: "MCP_STRAVA_SUMMARY_URL",
		{Provider: "other"}:                                  "MCP_STRAVA_SUMMARY_PROVIDER",
	} {
		if _, err := llm.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", config, err)
		}
	}
	info := llmtest.Model(t, llm.Config{Provider: llm.Anthropic, APIKey: "k"}).Info()
	if !strings.HasPrefix(info.Name, "claude-haiku") || info.Window != 200_000 {
		t.Errorf("Anthropic's default: %+v", info)
	}
	info = llmtest.Model(t, llm.Config{Provider: llm.OpenAI, URL: "http://127.0.0.1:1/v1", Model: "gpt-oss:20b"}).Info()
	if info.Window != 4096 {
		t.Errorf("a local model: %+v", info)
	}
}

func TestLocalModelsAreToldNotToThinkAndMayRefuse(t *testing.T) {
	server := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.Body.Get("reasoning_effort").Str == "none" {
			return llmtest.Reply{Status: 400, Text: `invalid think value: "none"`}
		}
		return llmtest.Reply{Text: "Fine."}
	})
	got, err := llmtest.Model(t, server.Config(llm.OpenAI)).Complete(t.Context(), call)
	if err != nil || got.Text != "Fine." || len(server.Requests()) != 2 {
		t.Errorf("%+v, %v after %d requests", got, err, len(server.Requests()))
	}
}

func TestProbeNeedsAWord(t *testing.T) {
	for answer, want := range map[string]error{
		"OK": nil, "<think>Hm.</think> OK": nil,
		" \n": summarizer.ErrEmpty, "<think>The user wants": summarizer.ErrEmpty,
	} {
		model := llmtest.Model(t, llmtest.Start(t, llmtest.Say(answer)).Config(llm.OpenAI))
		if err := llm.Probe(t.Context(), model); !errors.Is(err, want) {
			t.Errorf("%q: %v", answer, err)
		}
	}
}

func TestExposesKey(t *testing.T) {
	for address, want := range map[string]bool{
		"": false, "https://models.example/v1": false, "http://localhost:8080/v1": false, "http://[::1]/v1": false,
		"http://127.0.0.1:11434/v1": false, "http://models.example/v1": true, "HTTP://localhost.example/v1": true,
	} {
		if llm.ExposesKey(address, "key") != want || llm.ExposesKey(address, "") {
			t.Errorf("%q: want %v with a key, and false without", address, want)
		}
	}
}
