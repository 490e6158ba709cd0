package proxy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

// These tests have a real host, set up by the install command, read the ride
// through the proxy. Each runs when a variable has the path of the host's
// program, and needs no account and no network.

const prompt = "Read my long ride, every page."

func TestClaudeCode(t *testing.T) {
	program := hostProgram(t, "MCP_STRAVA_TEST_CLAUDE", "@anthropic-ai/claude-code")
	m := &model{ride: demo.LongRide, prefix: "mcp__strava__"}
	readWith(t, m, "claude-code", "20000",
		[]string{program, "--print", prompt, "--allowedTools", "mcp__strava"},
		"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL="+startProxy(t, m),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "ENABLE_TOOL_SEARCH=false")
	if m.dropped == 0 {
		t.Error("the thinking rule never applied")
	}
}

// Codex offers tools directly, not through its script tool, to a model that it does not know.
func TestCodex(t *testing.T) {
	program := hostProgram(t, "MCP_STRAVA_TEST_CODEX", "@openai/codex")
	m := &model{ride: demo.LongRide, namespace: "mcp__strava"}
	command := []string{program, "exec", "--skip-git-repo-check", "--model", "scripted", prompt}
	for _, setting := range []string{
		"model_provider=proxy",
		fmt.Sprintf(`model_providers.proxy={name="proxy",base_url="%s/v1",wire_api="responses"}`, startProxy(t, m)),
		"analytics.enabled=false", "check_for_update_on_startup=false", "features.plugins=false",
		"mcp_servers.strava.required=true",
	} {
		command = append(command, "--config", setting)
	}
	readWith(t, m, "codex", "8000", command)
}

func hostProgram(t *testing.T, variable, npmPackage string) string {
	program := os.Getenv(variable)
	if program == "" {
		t.Skipf("set %s to the program of npm's %s", variable, npmPackage)
	}
	return program
}

// readWith runs command with a new home folder and no variables but env and PATH.
// budget is the one that install should give the host.
func readWith(t *testing.T, m *model, host, budget string, command []string, env ...string) {
	home := "HOME=" + t.TempDir()
	if out, err := hosttest.Command(t, []string{home}, "install", host, "--demo").CombinedOutput(); err != nil {
		t.Fatalf("install: %v\n%s", err, out)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env = t.TempDir(), append([]string{home, "PATH=" + os.Getenv("PATH")}, env...)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "Read.") {
		t.Fatalf("%s: %v\n%.4000s", host, err, out)
	}

	// Ask a second server what the model asked, to know what it should have seen.
	server := hosttest.Start(t, "MCP_STRAVA_DEMO=true", "MCP_STRAVA_MAX_TOKENS="+budget)
	var replies []string
	for tool, arguments := m.decide(nil); tool != ""; tool, arguments = m.decide(replies) {
		replies = append(replies, server.Text(strings.TrimPrefix(tool, m.prefix), json.RawMessage(arguments)))
	}
	pages := checkReading(t, m, replies)
	last := m.requests[len(replies)]
	t.Logf("%d pages in %d requests; the last had %d bytes", len(pages), len(m.requests), len(last.body))
}
