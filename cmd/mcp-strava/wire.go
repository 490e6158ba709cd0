package main

import (
	"log/slog"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/config"
	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/internal/server"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/tools"
)

// sourceFlags choose where activities come from.
type sourceFlags struct {
	Archives []string `name:"archive" sep:"none" placeholder:"PATH" xor:"source" help:"${archive_help}"`
	Demo     bool     `xor:"source" help:"Use the built-in sample athlete."`
}

// An app holds what lives from one call to the next, and builds each part anew
// when the settings that it was built from change.
type app struct {
	flags   config.Flags
	patient bool // no host is waiting, so calls take as long as they need
	store   *store.Store
	strava  *strava.Client

	own    ownFiles
	source kept[sourceSettings, *source.Source]

	summarizer *summarizer.Summarizer
	summaries  kept[config.Summary, tools.Summaries]
}

func newApp(flags sourceFlags) *app {
	a := &app{flags: config.Flags(flags)}
	a.store = store.New(a.config().Home)
	a.strava = strava.New(a.stravaConfig)
	a.summarizer = summarizer.New(store.Summaries{Store: a.store})
	return a
}

func (a *app) config() config.Config { return config.Load(a.flags) }

func (a *app) server() *server.Server {
	return server.New(server.Options{
		Version: buildVersion(),
		Env:     a.env,
		Secrets: func() []string { return a.config().Secrets() },
	})
}

func (a *app) close() {
	a.summarizer.Close()
	a.strava.Close()
	a.own.close()
	if err := a.store.Close(); err != nil {
		slog.Warn("closing the database", "error", err)
	}
}

// env returns the surroundings of one call, from the settings as they are now.
func (a *app) env() tools.Env {
	cfg := a.config()
	env := tools.Env{
		Budget:        cfg.Budget,
		ContextTokens: cfg.ContextTokens,
		Units:         cfg.Units,
		Thresholds:    cfg.Thresholds,
		Location:      cfg.Location,
		ReadOnly:      cfg.ReadOnly,
		ExportDir:     cfg.ExportDir,
		AthleteFile:   athleteFile(cfg.Home, cfg.Demo),
		Patient:       a.patient,
		Summaries:     a.summaries.get(cfg.Summary, a.newSummaries),
	}
	src := a.source.get(sourceSettingsOf(cfg), a.newSource)
	env.Source = src
	env.Catalog = src
	env.History = src.History(a.store)
	env.Writer = src
	if !cfg.Demo {
		env.Strava, env.OpenBrowser = a.strava, openBrowser
	}

	if cfg.Demo {
		env.Notes = append(env.Notes, demo.Label)
	}
	for _, warning := range cfg.Warnings {
		env.Notes = append(env.Notes, format.Warnings(warning))
	}
	return env
}

func (a *app) stravaConfig() strava.Config {
	cfg := a.config()
	var listTime time.Duration
	if !a.patient {
		listTime = 20 * time.Second // a call may list twice, and hosts wait for a minute
	}
	return strava.Config{
		ListTime: listTime,
		APIURL:   cfg.Strava.APIURL, OAuthURL: cfg.Strava.OAuthURL,
		ClientID: cfg.Strava.ClientID, ClientSecret: cfg.Strava.ClientSecret,
		AccessToken: cfg.Strava.AccessToken, RefreshToken: cfg.Strava.RefreshToken,
		Home: cfg.Home, UserAgent: "mcp-strava/" + buildVersion(),
	}
}

func (a *app) newSummaries(cfg config.Summary) tools.Summaries {
	s := tools.Summaries{
		Summarizer: a.summarizer,
		Settings:   summarizer.Settings{MaxInputTokens: cfg.MaxInputTokens, Threshold: cfg.DedupThreshold},
	}
	if cfg.Provider != "" {
		s.Model, s.Unusable = llm.New(llm.Config{
			Provider: cfg.Provider, URL: cfg.URL, Model: cfg.Model, APIKey: cfg.APIKey, Window: cfg.ContextTokens,
		})
	}
	return s
}

// kept holds a value for as long as the settings that it was built from stay the same.
type kept[Settings comparable, T any] struct {
	mu       sync.Mutex
	settings *Settings
	value    T
}

func (k *kept[Settings, T]) get(settings Settings, build func(Settings) T) T {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.settings == nil || *k.settings != settings {
		k.settings, k.value = &settings, build(settings)
	}
	return k.value
}
