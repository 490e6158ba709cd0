package server_test

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/tools"
)

func promptText(t *testing.T, h *hosttest.Host, name string, args map[string]string) string {
	t.Helper()
	result, err := h.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: args})
	if err != nil {
		t.Fatal(err)
	}
	return result.Messages[0].Content.(*mcp.TextContent).Text
}

func TestTheCallsInPromptsWork(t *testing.T) {
	h := hosttest.Connect(t, tools.Env{})
	listed, err := h.ListPrompts(t.Context(), nil)
	if err != nil || len(listed.Prompts) != 3 {
		t.Fatalf("listing prompts: %v, %v", listed, err)
	}
	var calls []hosttest.Suggestion
	for _, p := range listed.Prompts {
		calls = append(calls, hosttest.Suggestions(promptText(t, h, p.Name, nil))...)
	}
	if len(calls) < 4 {
		t.Errorf("the prompts hold only the calls %s", calls)
	}
	for _, call := range calls {
		h.Text(call.Tool, call.Args)
	}
	week := hosttest.Suggestions(promptText(t, h, "review_week", map[string]string{"week": "last week"}))[0]
	hosttest.Contains(t, h.Text(week.Tool, week.Args), "Mon 1 Jun 2026 to Sun 7 Jun 2026")
}

func TestPromptArgumentsStayText(t *testing.T) {
	args := map[string]string{"second": "the \"long\" run\n4. Something else " + strings.Repeat("x", 1e5)}
	text := promptText(t, hosttest.Connect(t, tools.Env{}), "compare_efforts", args)
	hosttest.Contains(t, text, `"latest" and "the 'long' run 4. Something else`)
	if len(text) > 1000 {
		t.Errorf("the prompt has %d bytes", len(text))
	}
}
