// Package testenv gives tests the recorded data and a real tokenizer.
package testenv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
)

// Root returns the folder of the module.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Shared returns the path of a file or folder of recorded data, such as
// "data/api", in the folder "shared" beside the checkout. The data is other
// people's and not part of the project, so the test is skipped without it,
// unless CI is set and the folder exists but lacks this part.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	dir := filepath.Join(Root(), "..", "shared")
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		if _, dirErr := os.Stat(dir); dirErr == nil && os.Getenv("CI") != "" {
			tb.Fatalf("the recorded data is incomplete: %v", err)
		}
		tb.Skipf("needs the recorded data at ../shared/%s", name)
	}
	return path
}

var o200k = sync.OnceValue(codec.NewO200kBase)

// Tokens counts text with the o200k tokenizer.
func Tokens(tb testing.TB, text string) int {
	tb.Helper()
	n, err := o200k().Count(text)
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

// ReadJSON decodes the file at path into a value, or fails the test.
func ReadJSON(tb testing.TB, path string, into any) {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		tb.Fatal(err)
	}
}
