package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/internal/listen"
)

const (
	httpPath       = "/mcp"
	maxRequestBody = 1 << 20
	sessionTTL     = time.Hour // frees the sessions of clients that never say goodbye
)

// Listen opens addr for [Server.ServeStreamable]. It refuses an address beyond
// loopback unless there is a token.
func Listen(ctx context.Context, addr, token string) (net.Listener, error) {
	addr, err := listen.Address(addr)
	if err != nil {
		return nil, err
	}
	if !listen.IsLoopback(addr) {
		if token == "" {
			return nil, fmt.Errorf("anyone who can reach %s could read your activities: "+
				"set MCP_STRAVA_HTTP_TOKEN to a long random secret, or listen on 127.0.0.1", addr)
		}
		slog.Warn("the token and your activities cross the network unencrypted; put a TLS proxy in front")
	}
	return listen.TCP(ctx, addr)
}

// ServeStreamable speaks Streamable HTTP on listener until ctx ends, then lets
// the calls in flight finish. If token is not empty, every request must bear it.
func (s *Server) ServeStreamable(ctx context.Context, listener net.Listener, token string) error {
	transport := mcpserver.NewStreamableHTTPServer(s.mcp,
		mcpserver.WithMaxRequestBodyBytes(maxRequestBody),
		mcpserver.WithSessionIdleTTL(sessionTTL),
		mcpserver.WithDisableLocalhostProtection(true), // admit checks Host
		mcpserver.WithStreamableHTTPLogger(slog.Default()),
	)
	mux := http.NewServeMux()
	mux.Handle(httpPath, endingStreams(ctx, transport))
	mux.Handle(httpPath+"/{$}", endingStreams(ctx, transport))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "The MCP endpoint is "+httpPath+".", http.StatusNotFound)
	})
	slog.Info("serving MCP", "url", "http://"+listener.Addr().String()+httpPath, "token_required", token != "")
	if err := listen.Serve(ctx, listener, admit(token, mux)); err != nil {
		return err
	}
	return transport.Shutdown(context.WithoutCancel(ctx))
}

// admit turns away web pages from elsewhere, and whoever lacks the token.
// Without a token, Host must be loopback, or a page could reach the server by
// pointing its own name at it. With one, any name will do, as a tunnel needs.
func admit(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !isLocalOrigin(r.Header.Get("Origin")):
			http.Error(w, "Web pages may call this server only from localhost.", http.StatusForbidden)
		case token == "" && !listen.IsLoopback(r.Host):
			http.Error(w, "Call this server as 127.0.0.1 or localhost, or start it with MCP_STRAVA_HTTP_TOKEN.",
				http.StatusForbidden)
		case token != "" && !bears(r, token):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, `Send the header "Authorization: Bearer" with the server's MCP_STRAVA_HTTP_TOKEN.`,
				http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isLocalOrigin reports whether a request comes from a page on this machine, or from no page.
func isLocalOrigin(origin string) bool {
	page, err := url.Parse(origin)
	return origin == "" || err == nil && listen.IsLoopback(page.Host)
}

// bears compares hashes, so that its time tells nothing of the token, not even its length.
func bears(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// endingStreams ends the requests that only wait for notifications when
// shutdown does. They never finish by themselves, and would hold up the exit.
func endingStreams(shutdown context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen" {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(shutdown, cancel)()
			r = r.WithContext(ctx)
		}
		next.ServeHTTP(w, r)
	})
}
