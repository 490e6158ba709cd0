package proxy_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/demo"
	"github.com/mcp-strava/mcp-strava/internal/hosttest"
)

// TestClaudeCode has the real Claude Code, set up by the install command, read
// the ride through the proxy. It runs when MCP_STRAVA_TEST_CLAUDE is the path
// of that program, and uses no account and no network.
func TestClaudeCode(t *testing.T) {
	program := os.Getenv("MCP_STRAVA_TEST_CLAUDE")
	if program == "" {
		t.Skip("set MCP_STRAVA_TEST_CLAUDE to the claude program of npm's @anthropic-ai/claude-code")
	}
	home := t.TempDir()
	if out, err := hosttest.Command(t, []string{"HOME=" + home}, "install", "claude-code", "--demo").CombinedOutput(); err != nil {
		t.Fatalf("install: %v\n%s", err, out)
	}
	m := &model{ride: demo.LongRide, prefix: "mcp__strava__"}

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	claude := exec.CommandContext(ctx, program, "--print", "Read my long ride, every page.", "--allowedTools", "mcp__strava")
	claude.Dir = t.TempDir()
	claude.Env = []string{
		"HOME=" + home, "PATH=" + filepath.Dir(program) + ":/usr/bin:/bin",
		"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=" + startProxy(t, m),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "ENABLE_TOOL_SEARCH=false",
	}
	if out, err := claude.CombinedOutput(); err != nil || !strings.Contains(string(out), "Read.") {
		t.Fatalf("claude: %v\n%s", err, out)
	}

	// Ask a second server what the model asked, to know what it should have seen.
	server := hosttest.Start(t, "MCP_STRAVA_DEMO=true", "MCP_STRAVA_MAX_TOKENS=20000")
	var replies []string
	for tool, arguments := m.decide(nil); tool != ""; tool, arguments = m.decide(replies) {
		replies = append(replies, server.Text(strings.TrimPrefix(tool, m.prefix), json.RawMessage(arguments)))
	}
	pages := checkReading(t, m, replies)
	if m.dropped == 0 {
		t.Error("the thinking rule never applied")
	}
	t.Logf("%d pages in %d requests; the last had %d bytes", len(pages), len(m.requests), len(m.requests[len(replies)].body))
}
