package listen

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestIsLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"127.0.0.1:80": true, "127.8.0.1": true, "[::1]:80": true, "[::1]": true, "LocalHost:1": true,
		"": false, "0.0.0.0:80": false, "[::]:80": false, "localhost.example": false, "127.0.0.1.example:80": false,
	} {
		if IsLoopback(host) != want {
			t.Errorf("IsLoopback(%q) = %t", host, !want)
		}
	}
}

func TestAddress(t *testing.T) {
	for addr, want := range map[string]string{
		"8787": "127.0.0.1:8787", ":0": "127.0.0.1:0", "[::1]:1": "[::1]:1", "0.0.0.0:1": "0.0.0.0:1",
		"": "", "localhost": "", ":70000": "", "http://localhost:1": "",
	} {
		if got, err := Address(addr); got != want || (err != nil) != (want == "") {
			t.Errorf("Address(%q) = %q, %v; want %q", addr, got, err, want)
		}
	}
}

func TestServeFinishesRequestsInFlight(t *testing.T) {
	listener, err := TCP(t.Context(), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	addr := listener.Addr().String()
	if _, err := TCP(t.Context(), addr); err == nil || !strings.Contains(err.Error(), addr) {
		t.Errorf("listening twice: %v", err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	served := make(chan error)
	go func() {
		served <- Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			stop()
			for conn, err := net.Dial("tcp", addr); err == nil; conn, err = net.Dial("tcp", addr) {
				conn.Close()
				time.Sleep(time.Millisecond)
			}
			_, _ = io.WriteString(w, "finished")
		}))
	}()
	resp, err := http.Get("http://" + addr)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if body, _ := io.ReadAll(resp.Body); string(body) != "finished" {
		t.Errorf("got %q", body)
	}
	if err := <-served; err != nil {
		t.Error(err)
	}
}
