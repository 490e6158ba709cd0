// Package llmtest is a stand-in for a model's server, on loopback. It speaks
// Anthropic's Messages and OpenAI's Chat Completions, and turns down requests
// that break either format's rules.
package llmtest

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/summarizer"
)

// Key is the API key that the server accepts.
const Key = "sk-test-0123456789abcdef"

// A Request is one call that the server received.
type Request struct {
	Context      context.Context
	System, User string
	MaxTokens    int
	Body         gjson.Result
}

// A Reply is how to answer a request.
type Reply struct {
	Status      int    // 200 if 0
	Text        string // of the answer or of the error
	Truncated   bool
	InputTokens int // one for each two bytes of the prompt if 0; not reported if negative
	Header      http.Header
}

// OutputTokens is what the server reports for each answer.
const OutputTokens = 37

// A Server answers with a function, and keeps the requests.
type Server struct {
	URL string // without /v1

	mu       sync.Mutex
	answer   func(Request) Reply
	requests []Request
	input    int
}

// Start runs a server until the test ends.
func Start(tb testing.TB, answer func(Request) Reply) *Server {
	s := &Server{answer: answer}
	mux := http.NewServeMux()
	as := func(provider string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, provider) }
	}
	mux.Handle("POST /v1/messages", as(llm.Anthropic))
	mux.Handle("POST /v1/chat/completions", as(llm.OpenAI))
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Say returns an answer function that always gives text.
func Say(text string) func(Request) Reply { return func(Request) Reply { return Reply{Text: text} } }

// Answer replaces the server's answer function.
func (s *Server) Answer(answer func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// Requests returns the well-formed requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// InputTokens returns the sum of the input tokens that the server has reported.
func (s *Server) InputTokens() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.input
}

// Config returns the settings of a model on this server.
func (s *Server) Config(provider string) llm.Config {
	return llm.Config{Provider: provider, URL: s.URL + "/v1", Model: "stand-in", APIKey: Key, Window: 200_000}
}

// Model returns the model that c describes.
func Model(tb testing.TB, c llm.Config) summarizer.Model {
	tb.Helper()
	m, err := llm.New(c)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, provider string) {
	body, _ := io.ReadAll(r.Body) // a broken body fails the rules
	req, reply := read(r, gjson.ParseBytes(body), provider)
	if reply.Status == 0 {
		s.mu.Lock()
		s.requests = append(s.requests, req)
		answer := s.answer
		s.mu.Unlock()
		reply = answer(req)
	}
	for name, values := range reply.Header {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	if reply.Status == 0 {
		reply.InputTokens = max(0, cmp.Or(reply.InputTokens, len(req.System+req.User)/2))
		s.mu.Lock()
		s.input += reply.InputTokens
		s.mu.Unlock()
	}
	_ = json.NewEncoder(w).Encode(wire(reply, provider)) // the client may have gone
}

// read decodes a request, and returns a refusal if it breaks the vendor's rules.
func read(r *http.Request, body gjson.Result, provider string) (Request, Reply) {
	limit, completionLimit := body.Get("max_tokens"), body.Get("max_completion_tokens")
	req := Request{Context: r.Context(), Body: body, MaxTokens: int(limit.Int() + completionLimit.Int())}
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	valid := body.Get("model").Str != "" && req.MaxTokens > 0
	if provider == llm.Anthropic {
		key = cmp.Or(key, r.Header.Get("X-Api-Key"))
		req.System = body.Get("system.0.text").Str
		req.User = body.Get("messages.0.content.0.text").Str
		blank := func(s gjson.Result) bool { return strings.TrimSpace(s.Str) == "" }
		valid = valid && r.Header.Get("Anthropic-Version") != "" && body.Get("messages.0.role").Str == "user" &&
			limit.Exists() && !slices.ContainsFunc(body.Get("stop_sequences").Array(), blank)
	} else {
		req.System = body.Get(`messages.#(role=="system").content`).Str
		req.User = body.Get(`messages.#(role=="user").content`).Str
		valid = valid && len(body.Get("stop").Array()) <= 4 && limit.Exists() != completionLimit.Exists()
	}
	switch {
	case key != Key:
		return req, Reply{Status: http.StatusUnauthorized, Text: "Incorrect API key provided: " + key}
	case !valid || req.User == "":
		return req, Reply{Status: http.StatusBadRequest, Text: "malformed request"}
	}
	return req, Reply{}
}

func wire(r Reply, provider string) any {
	type object = map[string]any
	if r.Status != 0 {
		return object{"type": "error", "error": object{"type": "invalid_request_error", "message": r.Text}}
	}
	stopReason, finishReason := "end_turn", "stop"
	if r.Truncated {
		stopReason, finishReason = "max_tokens", "length"
	}
	if provider == llm.Anthropic {
		return object{
			"id": "msg_1", "type": "message", "role": "assistant",
			"content":     []object{{"type": "text", "text": r.Text}},
			"stop_reason": stopReason,
			"usage":       object{"input_tokens": r.InputTokens, "output_tokens": OutputTokens},
		}
	}
	return object{
		"id": "chatcmpl-1", "object": "chat.completion",
		"choices": []object{{
			"index": 0, "message": object{"role": "assistant", "content": r.Text}, "finish_reason": finishReason,
		}},
		"usage": object{"prompt_tokens": r.InputTokens, "completion_tokens": OutputTokens},
	}
}
