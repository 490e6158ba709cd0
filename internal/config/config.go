// Package config reads the settings: a flag, then the environment, then
// config.env in the home folder, then the default. A setting that is wrong
// never stops the program: it takes a safe value, and a warning names it.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone database

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// The limits and defaults of the budget, in tokens.
const (
	minBudget      = fit.MinBudget
	defaultBudget  = 8000
	defaultContext = 200_000
	maxTokens      = 100_000_000
)

// Flags are the settings that the command line can give.
type Flags struct {
	Archives []string
	Demo     bool
}

// Strava is how to reach Strava. An empty URL means Strava's own.
type Strava struct {
	AccessToken, RefreshToken, ClientID, ClientSecret string
	APIURL, OAuthURL                                  string
}

// Intervals is how to reach intervals.icu. It is not used without a Key, and an
// empty URL means the service's own.
type Intervals struct {
	Key, URL string
}

// Summary is how to reach the small model. Provider is empty if there is none;
// an empty URL or Model, or a ContextTokens of 0, means the provider's default.
type Summary struct {
	Provider, URL, Model, APIKey  string
	ContextTokens, MaxInputTokens int
	DedupThreshold                float64
}

// Config is every setting, checked.
type Config struct {
	Home          string
	Budget        int // the most that one reply may cost
	ContextTokens int
	Units         units.System // empty for the athlete's own
	Thresholds    activity.Thresholds
	Location      *time.Location // nil unless set
	Archives      []string
	ExportDir     string
	Demo          bool
	ReadOnly      bool
	HTTPToken     string
	Strava        Strava
	Intervals     Intervals
	Summary       Summary

	// Warnings name the settings that were not used as written. They hold no secret.
	Warnings []string
}

// Load reads the settings as they are now. It is cheap enough to call for every request.
func Load(flags Flags) Config {
	r := &reader{}
	c := Config{Home: home(r)}
	r.readFile(filepath.Join(c.Home, FileName))

	c.ContextTokens = r.tokens("MCP_STRAVA_CONTEXT_TOKENS", 4*minBudget, defaultContext)
	hostDefault := r.tokens("MCP_STRAVA_DEFAULT_MAX_TOKENS", minBudget, defaultBudget)
	c.Budget = min(r.tokens("MCP_STRAVA_MAX_TOKENS", minBudget, hostDefault), c.ContextTokens/4)

	c.Units = parsed(r, "MCP_STRAVA_UNITS", "metric or imperial", units.ParseSystem)
	c.Location = parsed(r, "MCP_STRAVA_TIMEZONE", "a zone such as Europe/Paris", loadLocation)
	c.Thresholds = readThresholds(r)
	c.Archives = readArchives(r, flags.Archives)
	c.ExportDir = cmp.Or(expandPath(r.text("MCP_STRAVA_EXPORT_DIR")), filepath.Join(c.Home, "exports"))
	c.Demo = flags.Demo || len(cleanPaths(flags.Archives)) == 0 && r.toggle("MCP_STRAVA_DEMO", false)
	c.ReadOnly = r.toggle("MCP_STRAVA_READ_ONLY", true)
	c.HTTPToken = r.text("MCP_STRAVA_HTTP_TOKEN")
	c.Strava = readStrava(r)
	c.Intervals = readIntervals(r)
	c.Summary = readSummary(r)
	c.Warnings = r.warnings
	return c
}

// Secrets returns the values that must never be shown.
func (c Config) Secrets() []string {
	return []string{
		c.Strava.AccessToken, c.Strava.RefreshToken, c.Strava.ClientSecret,
		c.Intervals.Key, c.Summary.APIKey, c.HTTPToken,
	}
}

// readArchives returns the paths of the flags, or else those of the setting, each once.
func readArchives(r *reader, flags []string) []string {
	paths := cleanPaths(flags)
	if len(paths) > 0 {
		return paths
	}
	list := r.text("MCP_STRAVA_ARCHIVE")
	if _, err := os.Stat(expandPath(list)); err == nil { // its name may hold the separator
		return []string{expandPath(list)}
	}
	return cleanPaths(filepath.SplitList(list))
}

func cleanPaths(written []string) (paths []string) {
	for _, path := range written {
		path = expandPath(clean(path))
		if path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// IntervalsKey is the name of the setting that holds the key to intervals.icu.
const IntervalsKey = "INTERVALS_API_KEY"

func readIntervals(r *reader) Intervals {
	address, _ := r.address("INTERVALS_API_URL") // a wrong one is kept, as Strava's is
	return Intervals{Key: strings.Trim(r.text(IntervalsKey), `"'`), URL: address}
}

func readStrava(r *reader) Strava {
	// A wrong address is kept, so that requests fail: falling back to Strava's
	// would send the token somewhere that the user did not name.
	api, _ := r.address("STRAVA_API_URL")
	oauth, _ := r.address("STRAVA_OAUTH_URL")
	return Strava{
		AccessToken:  r.text("STRAVA_ACCESS_TOKEN"),
		RefreshToken: r.text("STRAVA_REFRESH_TOKEN"),
		ClientID:     r.text("STRAVA_CLIENT_ID"),
		ClientSecret: r.text("STRAVA_CLIENT_SECRET"),
		APIURL:       api,
		OAuthURL:     oauth,
	}
}

func readSummary(r *reader) Summary {
	s := Summary{
		Provider:       parsed(r, "MCP_STRAVA_SUMMARY_PROVIDER", "anthropic or openai", parseProvider),
		Model:          r.text("MCP_STRAVA_SUMMARY_MODEL"),
		APIKey:         r.text("MCP_STRAVA_SUMMARY_API_KEY"),
		ContextTokens:  r.tokens("MCP_STRAVA_SUMMARY_CONTEXT_TOKENS", minBudget, 0),
		MaxInputTokens: r.tokens("MCP_STRAVA_SUMMARY_MAX_INPUT_TOKENS", 1, 1_000_000),
		DedupThreshold: r.quantity("MCP_STRAVA_DEDUP_THRESHOLD", units.Plain, 0, 1).Or(0.85),
	}
	var ok bool
	s.URL, ok = r.address("MCP_STRAVA_SUMMARY_URL")
	if !ok {
		s.Provider = "" // data must not go to the vendor instead
	}
	vendorKeys := map[string]string{"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY"}
	if fallback, ok := vendorKeys[s.Provider]; ok {
		s.APIKey = cmp.Or(s.APIKey, r.text(fallback))
	}
	return s
}

func readThresholds(r *reader) activity.Thresholds {
	read := func(name string, k profile.Kind) activity.Number {
		info := k.Info("")
		return r.quantity(name, info.Quantity, info.Min, info.Max)
	}
	t := activity.Thresholds{
		FTP:         read("MCP_STRAVA_FTP", profile.FTP),
		MaxHR:       read("MCP_STRAVA_MAX_HR", profile.MaxHR),
		ThresholdHR: read("MCP_STRAVA_THRESHOLD_HR", profile.ThresholdHR),
		RestHR:      read("MCP_STRAVA_REST_HR", profile.RestHR),
		Weight:      read("MCP_STRAVA_WEIGHT", profile.Weight),
	}
	if err := profile.ValuesOf(t).Check(); err != nil {
		r.warn("MCP_STRAVA_MAX_HR, MCP_STRAVA_THRESHOLD_HR and MCP_STRAVA_REST_HR are ignored: %v", err)
		t.MaxHR, t.ThresholdHR, t.RestHR = activity.Number{}, activity.Number{}, activity.Number{}
	}
	return t
}
