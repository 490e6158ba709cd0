package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"mcp-strava": main}) }

// TestScripts runs the terminal transcripts in testdata/script.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Setup: func(env *testscript.Env) error {
		env.Setenv("MCP_STRAVA_HOME", filepath.Join(env.WorkDir, "settings"))
		env.Setenv("STRAVA_API_URL", "http://127.0.0.1:1/api/v3")
		env.Setenv("STRAVA_OAUTH_URL", "http://127.0.0.1:1/oauth")
		env.Setenv("INTERVALS_API_URL", "http://127.0.0.1:1/api/v1")
		return nil
	}})
}
