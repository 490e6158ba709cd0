package strava_test

import (
	"os"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/strava"
)

// The text is a file as the first release writes it, and must open for ever.
func TestVersion1TokenFileOpens(t *testing.T) {
	const released = `{"version":1,"grants":[{"id":"5f1c","replaces":[""],
		"access_token":"expired","refresh_token":"` + stravatest.RefreshToken + `","expiry":"2026-01-01T00:00:00Z",
		"scopes":["read","activity:read_all","profile:read_all"],
		"client_id":"` + stravatest.ClientID + `","client_secret":"` + stravatest.ClientSecret + `"}]}`
	server := stravatest.New(t)
	must(t, os.WriteFile(tokenFile(server), []byte(released), 0o600))
	mustWork(t, server.Client(withoutTokens, func(c *strava.Config) { c.ClientID, c.ClientSecret = "", "" }))
	if n := server.Count(refreshes); n != 1 {
		t.Errorf("%d refreshes, want 1", n)
	}
}
