package server_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/internal/server"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/tools"
)

// serveHTTP serves the demo until ctx ends, and calls onCall while it answers a request about tools.
func serveHTTP(ctx context.Context, t *testing.T, token string, onCall func()) (url string) {
	t.Helper()
	listener, err := server.Listen(ctx, ":0", token)
	if err != nil {
		t.Fatal(err)
	}
	s := server.New(server.Options{Env: func() tools.Env {
		onCall()
		return tools.Env{Source: hosttest.Demo, Budget: 8000, ContextTokens: 200_000, Now: hosttest.Now}
	}})
	served := make(chan error)
	go func() { served <- s.ServeStreamable(ctx, listener, token) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Errorf("serving: %v", err)
		}
	})
	return "http://" + listener.Addr().String() + "/mcp"
}

func TestHTTPAdmission(t *testing.T) {
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	open, locked := serveHTTP(t.Context(), t, "", func() {}), serveHTTP(t.Context(), t, "s3cret", func() {})
	type header = map[string]string
	for name, c := range map[string]struct {
		url     string
		header  header
		padding int
		want    int
	}{
		"a program":                 {open, nil, 0, 200},
		"a trailing slash":          {open + "/", nil, 0, 200},
		"another path":              {open + "x", nil, 0, 404},
		"a local page":              {open, header{"Origin": "http://localhost:6274"}, 0, 200},
		"another site":              {open, header{"Origin": "https://localhost.example"}, 0, 403},
		"a sandboxed page":          {open, header{"Origin": "null"}, 0, 403},
		"another name":              {open, header{"Host": "page.example"}, 0, 403},
		"a large body":              {open, nil, 1 << 20, 413},
		"no token":                  {locked, nil, 0, 401},
		"a wrong token":             {locked, header{"Authorization": "Bearer s3cre"}, 0, 401},
		"another scheme":            {locked, header{"Authorization": "Basic s3cret"}, 0, 401},
		"the token, through tunnel": {locked, header{"Authorization": "bearer s3cret", "Host": "tunnel.example"}, 0, 200},
		"the token, another site":   {locked, header{"Authorization": "Bearer s3cret", "Origin": "https://page.example"}, 0, 403},
	} {
		body := strings.NewReader(initialize + strings.Repeat(" ", c.padding))
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, c.url, body)
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Expect", "100-continue")
		for key, value := range c.header {
			req.Header.Set(key, value)
		}
		req.Host = c.header["Host"]
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		resp.Body.Close()
		if resp.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d", name, resp.StatusCode, c.want)
		}
	}
}

func TestHTTPBeyondLoopbackNeedsAToken(t *testing.T) {
	for _, addr := range []string{"0.0.0.0:0", "[::]:0"} {
		_, err := server.Listen(t.Context(), addr, "")
		if err == nil || !strings.Contains(err.Error(), "MCP_STRAVA_HTTP_TOKEN") {
			t.Errorf("%s: %v", addr, err)
		}
	}
}

func TestHTTPShutdownEndsStreamsAndFinishesRequests(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	streamEnded := make(chan error, 1)
	url := serveHTTP(ctx, t, "", func() {
		if ctx.Err() == nil {
			stop()
			if err := <-streamEnded; err != nil {
				t.Errorf("the stream was cut, not ended: %v", err)
			}
		}
	})
	host := hosttest.Dial(t, &mcp.StreamableClientTransport{Endpoint: url}, nil)
	stream, err := http.Get(url)
	if err != nil || stream.StatusCode != http.StatusOK {
		t.Fatal(stream, err)
	}
	defer stream.Body.Close()
	go func(body io.Reader) {
		_, err := io.Copy(io.Discard, body)
		streamEnded <- err
	}(stream.Body)
	if _, err := host.ListTools(t.Context(), nil); err != nil || ctx.Err() == nil {
		t.Errorf("the request in flight: error %v, shutdown %v", err, ctx.Err())
	}
}
