package summarizer_test

import (
	"os"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

// realModel returns the OpenAI-compatible server that the environment names.
func realModel(t *testing.T) llm.Config {
	c := llm.Config{
		Provider: llm.OpenAI,
		URL:      os.Getenv("MCP_STRAVA_TEST_MODEL_URL"),
		Model:    os.Getenv("MCP_STRAVA_TEST_MODEL"),
	}
	if c.URL == "" || c.Model == "" {
		t.Skip("set MCP_STRAVA_TEST_MODEL_URL and MCP_STRAVA_TEST_MODEL to test against a real model")
	}
	return c
}

// The built program, from the tool call to the checked reply. However poor the
// model, within four tries the reply must account for every sample.
func TestRealModelSummary(t *testing.T) {
	model := realModel(t)
	settings := []string{
		"MCP_STRAVA_HOME=" + t.TempDir(), "MCP_STRAVA_SUMMARY_PROVIDER=openai",
		"MCP_STRAVA_SUMMARY_URL=" + model.URL, "MCP_STRAVA_SUMMARY_MODEL=" + model.Model,
	}
	ask := func() string {
		out, err := hosttest.Command(t, settings, "call", "--demo", "get_streams", "id="+demo.LongRide, "mode=summary",
			"keys=hr,power", "from=3:26:00", "to=3:28:29",
			"prompt=How hard was the sprint, and how did my heart rate respond?").Output()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out)
	}
	text := ask()
	for try := 0; try < 3 && !strings.Contains(text, "[FULFILLED]"); try++ {
		t.Log("\n" + text)
		text = ask()
	}
	t.Log("\n" + text)
	hosttest.Contains(t, text, "150 samples read", "[FULFILLED]")
	hosttest.Contains(t, ask(), "stored answer, no new call")
}
