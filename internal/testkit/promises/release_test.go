package promises

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// A program is one version of mcp-strava: the path of its binary.
type program string

func current(t *testing.T) program { return program(hosttest.Binary(t)) }

// unpack asks the script that the API check uses too for the release's source.
var unpack = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("sh", filepath.Join(testenv.Root(), ".ci", "released")).Output()
})

// released builds the last release, unless an earlier run has.
func released(t *testing.T) program {
	t.Helper()
	out, err := unpack()
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("needs a shell and the repository's history: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	dir := strings.TrimSpace(string(out))
	binary := filepath.Join(dir, "mcp-strava.exe")
	if _, err := os.Stat(binary); err == nil {
		return program(binary)
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/mcp-strava")
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the release: %v\n%s", err, out)
	}
	return program(binary)
}

func (p program) command(t *testing.T, settings []string, args ...string) *exec.Cmd {
	cmd := hosttest.Command(t, settings, args...)
	cmd.Path = string(p)
	return cmd
}

// run returns what a command printed. It must succeed.
func (p program) run(t *testing.T, settings []string, args ...string) string {
	t.Helper()
	out, err := p.command(t, settings, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", p, args, err, out)
	}
	return string(out)
}

func (p program) serve(t *testing.T, settings ...string) *hosttest.Host {
	return hosttest.Dial(t, &mcp.CommandTransport{Command: p.command(t, settings)}, nil)
}
