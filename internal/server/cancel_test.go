package server_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/server"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/tools"
)

// stalled is a source that finds no activity until its call is cancelled.
type stalled struct {
	tools.Source
	asked chan struct{}
}

func (s stalled) Activity(ctx context.Context, _ string) (*activity.Activity, error) {
	s.asked <- struct{}{}
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestACancelledCallGetsNoResponse(t *testing.T) {
	source := stalled{hosttest.Demo, make(chan struct{}, 2)}
	s := server.New(server.Options{Env: func() tools.Env { return tools.Env{Source: source, Budget: 8000} }})
	in, stdin := io.Pipe()
	stdout, out := io.Pipe()
	go func() { out.CloseWithError(s.ServeStdio(t.Context(), in, out)) }()
	const (
		meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
			`"io.modelcontextprotocol/clientCapabilities":{}}`
		call = `{"jsonrpc":"2.0","id":%s,"method":"tools/call",` +
			`"params":{"name":"get_activity","arguments":{"id":"1"},%s}}` + "\n"
		cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%s}}` + "\n"
	)
	go func() {
		fmt.Fprintf(stdin, cancel, `"7"`) // of nothing in flight, so it does not count
		for _, id := range []string{`7`, `"7"`} {
			fmt.Fprintf(stdin, call, id, meta)
			<-source.asked
		}
		fmt.Fprintf(stdin, cancel, `7`)
		stdin.Close() // which ends the other call, with a response
	}()
	var responses []string
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		responses = append(responses, lines.Text())
	}
	if len(responses) != 1 || !strings.Contains(responses[0], `"id":"7"`) {
		t.Errorf("got %q", responses)
	}
}
