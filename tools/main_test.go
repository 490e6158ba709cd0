package tools_test

import (
	"log/slog"
	"os"
	"testing"
)

// TestMain keeps the summaries' log from burying a failure.
func TestMain(m *testing.M) {
	slog.SetLogLoggerLevel(slog.LevelError)
	os.Exit(m.Run())
}
