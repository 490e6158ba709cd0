package testenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Golden compares got with the file testdata/NAME.golden. With
// MCP_STRAVA_TEST_UPDATE set, it writes the file instead.
func Golden(tb testing.TB, name, got string) {
	tb.Helper()
	Generated(tb, filepath.Join("testdata", name+".golden"), got+"\n")
}

// Generated is [Golden] for a file at any path, such as a page of the docs.
func Generated(tb testing.TB, path, got string) {
	tb.Helper()
	if os.Getenv("MCP_STRAVA_TEST_UPDATE") != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		tb.Fatalf("%v; set MCP_STRAVA_TEST_UPDATE=1 to write it", err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		tb.Errorf("%s differs (-file +now); if that is intended, set MCP_STRAVA_TEST_UPDATE=1:\n%s", path, diff)
	}
}

// GeneratedAfter is [Generated] for the part of a page after a marker. What is before it is written by hand.
func GeneratedAfter(tb testing.TB, path, marker, got string) {
	tb.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	prose, _, found := strings.Cut(string(page), marker)
	if !found {
		tb.Fatalf("%s lacks the line %s", path, marker)
	}
	Generated(tb, path, prose+marker+got)
}
