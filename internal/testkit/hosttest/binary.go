package hosttest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// build makes the binary in a place that the test packages of one checkout
// share, so that only the first of them pays for linking it.
var build = sync.OnceValues(func() (string, error) {
	root := testenv.Root()
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("mcp-strava-test-%d-%.6x", os.Getuid(), sha256.Sum256([]byte(root))))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	path := filepath.Join(dir, "mcp-strava")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/mcp-strava")
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

// Binary returns the path of the program, built from this checkout.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := build()
	if err != nil {
		tb.Fatalf("building mcp-strava: %v", err)
	}
	return path
}

// Command returns the program with only the given NAME=value settings. Unless
// they say otherwise, its home folder is new and empty, and the services' addresses
// are a closed port on loopback.
func Command(tb testing.TB, settings []string, args ...string) *exec.Cmd {
	tb.Helper()
	cmd := exec.Command(Binary(tb), args...)
	home := tb.TempDir()
	cmd.Env = append([]string{
		"HOME=" + home, "MCP_STRAVA_HOME=" + home, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"STRAVA_API_URL=http://127.0.0.1:1/api/v3", "STRAVA_OAUTH_URL=http://127.0.0.1:1/oauth",
		"INTERVALS_API_URL=http://127.0.0.1:1/api/v1",
	}, settings...)
	return cmd
}

// Start runs [Command] as a host would, and connects to it over stdio.
func Start(tb testing.TB, settings ...string) *Host {
	tb.Helper()
	return Dial(tb, &mcp.CommandTransport{Command: Command(tb, settings)}, nil)
}
