// Package listen holds what the program's long-running HTTP servers share:
// telling loopback from other addresses, and stopping gracefully.
package listen

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// grace is how long requests in flight get to finish at shutdown.
const grace = 10 * time.Second

// IsLoopback reports whether a host, with or without a port, names this
// machine. It looks nothing up: a name that merely resolves to loopback is how
// a web page reaches a local server.
func IsLoopback(hostport string) bool {
	host := (&url.URL{Host: hostport}).Hostname()
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Address returns addr as host:port. With only a port, as "8787" or ":8787",
// the host is 127.0.0.1.
func Address(addr string) (string, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		host, port = "", addr
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("cannot listen on %q: give a port or a host and port, such as 127.0.0.1:8787", addr)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

// TCP listens on a host and port.
func TCP(ctx context.Context, addr string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is in use: stop the program that has it, or choose another port", addr)
	}
	return listener, err
}

// Serve serves until ctx ends, then lets the requests in flight finish. It sets
// no limit on a reply's duration, as a model or a tool may take minutes.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 10 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(deadline) != nil {
		return server.Close()
	}
	return nil
}
