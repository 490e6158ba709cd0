// Package proxy stands between a host and its model's API, and removes earlier
// stream results from each request on its way.
//
// It keeps no state and no credentials. It must never be why a conversation
// breaks, so what it cannot read goes through untouched, and a rewritten
// request that the API refuses is sent again as the host wrote it.
package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/listen"
)

// Run serves on a loopback address until ctx ends.
func Run(ctx context.Context, addr, upstream string, log *slog.Logger) error {
	addr, err := listen.Address(addr)
	if err != nil {
		return err
	}
	if !listen.IsLoopback(addr) {
		return fmt.Errorf("the proxy carries your API key unencrypted, "+
			"so it listens on loopback only, not on %s: use --listen 127.0.0.1:8787", addr)
	}
	target, err := parseUpstream(upstream)
	if err != nil {
		return err
	}
	if listen.IsLoopback(target.Host) && strings.HasSuffix(addr, ":"+target.Port()) {
		return errors.New("--upstream is the proxy's own address: " +
			"give the model API's, such as https://api.anthropic.com")
	}
	listener, err := listen.TCP(ctx, addr)
	if err != nil {
		return err
	}
	log.Info("listening; set your host's base URL to this address",
		"url", "http://"+listener.Addr().String(), "upstream", target.Host)
	return listen.Serve(ctx, listener, New(target, log))
}

// parseUpstream keeps the URL out of its errors, since it may hold a key.
func parseUpstream(upstream string) (*url.URL, error) {
	target, err := url.Parse(upstream)
	switch {
	case err != nil || target.Hostname() == "" || target.Scheme != "http" && target.Scheme != "https":
		return nil, errors.New("--upstream must be an http or https URL, such as https://api.anthropic.com")
	case target.User != nil || target.RawQuery != "":
		return nil, errors.New("--upstream takes no password or query: the proxy passes on those that the host sends")
	}
	return target, nil
}

// New returns a handler that redacts requests and forwards them to upstream.
func New(upstream *url.URL, log *slog.Logger) http.Handler {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true // leave the encoding to the host and the API
	transport.MaxIdleConnsPerHost = 16
	forward := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { route(r, upstream) },
		Transport:     &redactor{next: transport, log: log},
		FlushInterval: -1,
		ErrorLog:      slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil {
				log.Error("no answer from the upstream", "upstream", upstream.Host, "error", err)
			}
			writeError(w, http.StatusBadGateway, fmt.Sprintf("no answer from %s: %v", upstream.Host, err))
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isLocal(r.Host) || r.Method == http.MethodConnect {
			writeError(w, http.StatusForbidden,
				"use it as the base URL, by the address 127.0.0.1 or localhost; it is not a general HTTP proxy")
			return
		}
		forward.ServeHTTP(w, r)
	})
}

// isLocal reports whether a request was meant for this machine. Docker Desktop
// carries a container's requests to the loopback interface under its own name.
func isLocal(host string) bool {
	return listen.IsLoopback(host) || (&url.URL{Host: host}).Hostname() == "host.docker.internal"
}

// route aims a request at upstream. A base path that both have, as "/v1" often
// is, counts once.
func route(r *httputil.ProxyRequest, upstream *url.URL) {
	target := *upstream
	if strings.HasPrefix(r.In.URL.Path, strings.TrimSuffix(target.Path, "/")+"/") {
		target.Path, target.RawPath = "", ""
	}
	r.SetURL(&target)
	r.Out.URL.RawQuery = r.In.URL.RawQuery
}

// writeError answers in a shape that Anthropic's and OpenAI's clients both show.
func writeError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{ // a failure means that the host has gone
		"type":  "error",
		"error": map[string]string{"type": "api_error", "message": "mcp-strava proxy: " + message},
	})
}
