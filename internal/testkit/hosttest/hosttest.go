// Package hosttest lets a test act as an MCP host. The client is the official
// Go SDK, which shares no code with the server.
package hosttest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/internal/server"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/tools"
)

// Now is the time at which tests take place unless they say otherwise: a Monday.
var Now = time.Date(2026, time.June, 8, 12, 0, 0, 0, time.UTC)

// Demo is the demo athlete at [Now].
var Demo = demo.New(Now)

// Args are the arguments of a call.
type Args = map[string]any

// A Host is a connection to the server.
type Host struct {
	*mcp.ClientSession
	tb testing.TB
}

// A Reply is a tool's result as a model and a program see it.
type Reply struct {
	Text    string
	PNG     []byte
	Meta    map[string]any
	IsError bool
}

// Connect serves env in this process, over HTTP on loopback, and connects to it.
// What env leaves out defaults to [Demo], [Now] and the default budget and window.
func Connect(tb testing.TB, env tools.Env) *Host {
	tb.Helper()
	if env.Source == nil {
		env.Source = Demo
	}
	env.Budget = cmp.Or(env.Budget, 8000)
	env.ContextTokens = cmp.Or(env.ContextTokens, 200_000)
	env.Now = cmp.Or(env.Now, Now)
	s := server.New(server.Options{Version: "test", Env: func() tools.Env { return env }})
	web := httptest.NewServer(mcpserver.NewStreamableHTTPServer(s.MCP()))
	tb.Cleanup(web.Close)
	return Dial(tb, &mcp.StreamableClientTransport{Endpoint: web.URL + "/mcp", DisableStandaloneSSE: true}, nil)
}

// Dial connects over any transport. The options may be nil.
func Dial(tb testing.TB, transport mcp.Transport, options *mcp.ClientOptions) *Host {
	tb.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "hosttest", Version: "1"}, options)
	session, err := client.Connect(context.Background(), transport, nil)
	if err != nil {
		tb.Fatalf("connecting: %v", err)
	}
	tb.Cleanup(func() { _ = session.Close() })
	return &Host{session, tb}
}

// neverInAReply matches what only a bug can put in a reply.
var neverInAReply = regexp.MustCompile(`\bNaN\b|[+-]Inf\b|%![a-z(]|hit a bug in mcp-strava|The reply would take about`)

// Call runs a tool. It fails the test on a protocol error, a panic, a NaN, or a
// reply that the tool did not fit to the budget.
func (h *Host) Call(tool string, args any) Reply {
	h.tb.Helper()
	result, err := h.CallTool(h.tb.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		h.tb.Fatalf("%s %v: %v", tool, args, err)
	}
	reply := Reply{Meta: result.Meta, IsError: result.IsError}
	for _, content := range result.Content {
		switch c := content.(type) {
		case *mcp.TextContent:
			reply.Text += c.Text
		case *mcp.ImageContent:
			reply.PNG = c.Data
		}
	}
	if bad := neverInAReply.FindString(reply.Text); bad != "" || result.StructuredContent != nil {
		h.tb.Fatalf("%s %v: the reply holds %q or structured content:\n%s", tool, args, bad, reply.Text)
	}
	return reply
}

// Text runs a tool that must succeed, and returns its text.
func (h *Host) Text(tool string, args any) string {
	h.tb.Helper()
	reply := h.Call(tool, args)
	if reply.IsError {
		h.tb.Fatalf("%s %v failed:\n%s", tool, args, reply.Text)
	}
	return reply.Text
}

// Error runs a tool that must fail, and returns its text.
func (h *Host) Error(tool string, args any) string {
	h.tb.Helper()
	reply := h.Call(tool, args)
	if !reply.IsError {
		h.tb.Fatalf("%s %v did not fail:\n%s", tool, args, reply.Text)
	}
	return reply.Text
}

// A Suggestion is a call that a reply printed.
type Suggestion struct {
	Tool string
	Args json.RawMessage
}

var callStart = regexp.MustCompile(`\b([a-z_]+) \{["}]`)

// Suggestions returns the calls that a reply printed, in order.
func Suggestions(text string) []Suggestion {
	var calls []Suggestion
	for _, m := range callStart.FindAllStringSubmatchIndex(text, -1) {
		var args json.RawMessage
		if json.NewDecoder(strings.NewReader(text[m[3]:])).Decode(&args) == nil {
			calls = append(calls, Suggestion{text[m[2]:m[3]], args})
		}
	}
	return calls
}

// Contains fails the test for each wanted piece that text lacks.
func Contains(tb testing.TB, text string, wanted ...string) {
	tb.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			tb.Errorf("missing %q in:\n%s", want, text)
		}
	}
}
