package config

import (
	"os"
	"path/filepath"
)

func home(r *reader) string {
	if dir := r.text("MCP_STRAVA_HOME"); dir != "" {
		return expandPath(dir)
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return ".mcp-strava" // no home at all, as in some containers
	}
	return filepath.Join(dir, "mcp-strava")
}
