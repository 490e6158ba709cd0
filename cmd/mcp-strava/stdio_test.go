package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

// The lines are written by hand, so that no library smooths over a revision.
func TestEveryProtocolRevisionAndACleanStdout(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":2,"method":"tools/call",` +
		`"params":{"name":"get_streams","arguments":{"id":3374146448780801918}%s}}`
	dialogues := map[string][]string{"2026-07-28": {fmt.Sprintf(call,
		`,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",`+
			`"io.modelcontextprotocol/clientCapabilities":{}}`)}}
	for _, revision := range []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"} {
		dialogues[revision] = []string{
			`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"` + revision +
				`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
			`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + fmt.Sprintf(call, ""),
		}
	}
	for revision, requests := range dialogues {
		t.Run(revision, func(t *testing.T) {
			// This logs a warning.
			cmd := hosttest.Command(t, []string{"MCP_STRAVA_DEMO=1", "MCP_STRAVA_UNITS=furlongs"})
			stdin, _ := cmd.StdinPipe()
			stdout, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			lines := bufio.NewScanner(stdout)
			for _, request := range requests {
				fmt.Fprintln(stdin, request)
				if !lines.Scan() || !json.Valid(lines.Bytes()) {
					t.Fatalf("not protocol: %q", lines.Text())
				}
				if strings.Contains(request, `"initialize"`) {
					hosttest.Contains(t, lines.Text(), `"protocolVersion":"`+revision+`"`, `"instructions"`)
				}
			}
			hosttest.Contains(t, lines.Text(),
				`"isError":true`, "3374146448780801918 was not found", "MCP_STRAVA_UNITS is ignored")
			stdin.Close()
			if lines.Scan() {
				t.Errorf("more on stdout: %q", lines.Text())
			}
			if err := cmd.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestSettingsApplyWithoutARestart(t *testing.T) {
	home := t.TempDir()
	host := hosttest.Start(t, "MCP_STRAVA_HOME="+home)
	latest := hosttest.Args{"id": "latest"}
	hosttest.Contains(t, host.Error("get_streams", latest), "mode=error", "MCP_STRAVA_ARCHIVE")
	settings := []byte("MCP_STRAVA_DEMO=on\nMCP_STRAVA_MAX_TOKENS=3000\n")
	if err := os.WriteFile(filepath.Join(home, "config.env"), settings, 0o600); err != nil {
		t.Fatal(err)
	}
	hosttest.Contains(t, host.Text("get_streams", latest), "the limit is 3,000", "Demo athlete")
}

func TestACursorSurvivesARestart(t *testing.T) {
	pageOne := hosttest.Args{"id": 1001, "page": 1, "keys": "hr"}
	first := hosttest.Start(t, "MCP_STRAVA_DEMO=1").Text("get_streams", pageOne)
	next := hosttest.Suggestions(first)[0]
	hosttest.Contains(t, hosttest.Start(t, "MCP_STRAVA_DEMO=1").Text(next.Tool, next.Args),
		"page=2]", "\ntime,heartrate\n")

	smaller := hosttest.Start(t, "MCP_STRAVA_DEMO=1", "MCP_STRAVA_MAX_TOKENS=2000")
	refusal := smaller.Error(next.Tool, next.Args)
	hosttest.Contains(t, refusal, "budget or the laps have changed")
	resume := hosttest.Suggestions(refusal)[0]
	hosttest.Contains(t, smaller.Text(resume.Tool, resume.Args), "\ntime,heartrate\n")
}
