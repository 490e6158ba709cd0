package config

import (
	"strings"
	"testing"
)

// FuzzFile checks that no lines spoil a good one after them, or put a setting out of range.
func FuzzFile(f *testing.F) {
	for _, lines := range []string{
		"MCP_STRAVA_MAX_TOKENS=8k\r\nexport MCP_STRAVA_FTP='250 W' # mine", "MCP_STRAVA_CONTEXT_TOKENS=1",
		`MCP_STRAVA_ARCHIVE="C:\new`, "=\n'\n#",
		"MCP_STRAVA_TIMEZONE=../x", "MCP_STRAVA_DEDUP_THRESHOLD=NaN", "MCP_STRAVA_WEIGHT=1e999lb",
		"STRAVA_API_URL=${url}", "A= #",
	} {
		f.Add(lines)
	}
	f.Fuzz(func(t *testing.T, lines string) {
		if len(lines) > maxFileSize/2 {
			return
		}
		c := load(t, Flags{}, "#\n"+lines+"\nSTRAVA_CLIENT_SECRET=the-last-line\n")
		leaked := strings.Contains(strings.Join(c.Warnings, " "), "the-last-line")
		if c.Strava.ClientSecret != "the-last-line" || leaked && !strings.Contains(lines, "the-last-line") {
			t.Errorf("the secret is %q, with warnings %q", c.Strava.ClientSecret, c.Warnings)
		}
		similarity := c.Summary.DedupThreshold
		if c.Budget < minBudget || c.Budget > maxTokens || !(similarity >= 0 && similarity <= 1) {
			t.Errorf("out of range: %+v", c)
		}
	})
}
