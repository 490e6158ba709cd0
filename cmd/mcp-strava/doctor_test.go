package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

func TestDoctor(t *testing.T) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if key := r.Header.Get("Authorization"); key != "Bearer right-s3cret" {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error":{"message":"%s is wrong"}}`, key)
			return
		}
		fmt.Fprint(w, `{"choices":[{"message":{"content":"OK"},"finish_reason":"stop"}]}`)
	}))
	defer model.Close()
	summary := func(key string) []string {
		return []string{
			"MCP_STRAVA_SUMMARY_PROVIDER=openai", "MCP_STRAVA_SUMMARY_MODEL=tiny",
			"MCP_STRAVA_SUMMARY_URL=" + model.URL + "/v1", "MCP_STRAVA_SUMMARY_API_KEY=" + key,
		}
	}
	files := t.TempDir()
	for name, content := range map[string]string{
		"walk.gpx": `<gpx><trk><trkseg><trkpt lat="1" lon="1"><time>2026-03-15T10:00:00Z</time></trkpt>` +
			`<trkpt lat="1.0001" lon="1"><time>2026-03-15T10:00:09Z</time></trkpt></trkseg></trk></gpx>`,
		"torn.fit": "not a FIT file",
	} {
		if err := os.WriteFile(filepath.Join(files, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		prepare  func(*stravatest.Server)
		without  string
		settings []string
		ready    bool
		says     []string
	}{
		"healthy": {prepare: func(s *stravatest.Server) { s.SetLimit(100); s.Expire() },
			settings: summary("right-s3cret"), ready: true,
			says: []string{`✅ Strava: Signed in as "Robin Tester"`, "✅ Permissions", "97 reads left",
				`✅ Summary model: Answered by "tiny"`, "Ready."}},
		"nothing set up": {without: "TOKEN", says: []string{"mcp-strava auth", "❌ Archive", "1 problem to fix"}},
		"files only": {without: "TOKEN", settings: []string{"MCP_STRAVA_ARCHIVE=" + files}, ready: true,
			says: []string{"✅ Archive: 1 activity", "15 Mar 2026", "torn.fit"}},
		"archive missing": {settings: []string{"MCP_STRAVA_ARCHIVE=" + files + "/gone"}, says: []string{"❌ Archive"}},
		"revoked":         {prepare: (*stravatest.Server).Revoke, says: []string{"❌ Strava", "mcp-strava auth"}},
		"read scope only": {prepare: func(s *stravatest.Server) { s.SetScopes("read") },
			says: []string{"❌ Permissions", "activity:read"}},
		"short-lived token": {without: "REFRESH", prepare: func(s *stravatest.Server) { s.SetLimit(9) }, ready: true,
			says: []string{"⚠️ Token", "⚠️ Rate limit: 6 reads left"}},
		"wrong settings": {settings: append(summary("wrong-s3cret"),
			"MCP_STRAVA_MAX_TOKENS=lots", "MCP_STRAVA_HOME="+filepath.Join(files, "walk.gpx")),
			says: []string{"❌ Settings: MCP_STRAVA_MAX_TOKENS", "❌ Database", "❌ Summary model", "3 problems"}},
	} {
		t.Run(name, func(t *testing.T) {
			server := stravatest.New(t)
			if c.prepare != nil {
				c.prepare(server)
			}
			settings := server.Env()
			if c.without != "" {
				settings = stravaSettings(server, c.without)
			}
			out := stravaRun(t, append(settings, c.settings...), c.ready, "doctor")
			hosttest.Contains(t, out, c.says...)
		})
	}
}
