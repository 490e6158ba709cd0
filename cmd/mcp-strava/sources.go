package main

import (
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/config"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/source/intervals"
)

// pathSeparator is in no path, so it can join several.
const pathSeparator = "\x00"

// sourceSettings are the settings that the source is built from.
type sourceSettings struct {
	home      string
	archives  string // joined, since slices cannot be compared
	demo      bool
	strava    config.Strava
	intervals config.Intervals
	location  *time.Location
}

func sourceSettingsOf(cfg config.Config) sourceSettings {
	archives := strings.Join(cfg.Archives, pathSeparator)
	return sourceSettings{cfg.Home, archives, cfg.Demo, cfg.Strava, cfg.Intervals, cfg.Location}
}

// newSource closes the back ends that were in use, and starts those of the settings.
func (a *app) newSource(settings sourceSettings) *source.Source {
	a.own.close()
	opts := source.Options{Strava: a.strava, Store: a.store, AthleteFile: athleteFile(settings.home, settings.demo)}
	if settings.demo {
		opts.Demo = demo.New(time.Now())
		return source.New(opts)
	}
	if settings.intervals.Key != "" { // first, as its words are newer than any file's
		service := a.openIntervals(settings.home, settings.intervals, settings.location)
		service.Start()
		opts.Files = append(opts.Files, service)
	}
	for path := range strings.SplitSeq(settings.archives, pathSeparator) {
		if path != "" {
			opts.Files = append(opts.Files, a.openArchive(path, settings.location))
		}
	}
	return source.New(opts)
}

// fileOptions say how the files at path are read.
func (a *app) fileOptions(path string, zone *time.Location) files.Options {
	opts := files.Options{
		Path: path, Store: a.store, Location: zone,
		Digest: logbook.Encode, DigestVersion: logbook.DigestVersion,
	}
	if !a.patient {
		opts.Patience = time.Second
	}
	return opts
}

// openArchive returns the archive at path, which starts to index itself.
func (a *app) openArchive(path string, zone *time.Location) *files.Archive {
	archive := files.New(a.fileOptions(path, zone))
	archive.Start()
	a.own.add(archive.Close)
	return archive
}

// openIntervals returns the athlete's account on intervals.icu.
func (a *app) openIntervals(home string, account config.Intervals, zone *time.Location) *intervals.Service {
	service := intervals.New(intervals.Options{
		Key: account.Key, URL: account.URL, Home: home,
		UserAgent: "mcp-strava/" + buildVersion(), Files: a.fileOptions("", zone),
	})
	a.own.add(service.Close)
	return service
}

// ownFiles are the back ends of files that are open. They work in the background until they are closed.
type ownFiles struct {
	mu      sync.Mutex
	closers []func()
}

func (o *ownFiles) add(closer func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closers = append(o.closers, closer)
}

func (o *ownFiles) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, closer := range o.closers {
		closer()
	}
	o.closers = nil
}

// athleteFile returns the path of athlete.toml. What is told of the demo athlete is not about the real one.
func athleteFile(home string, demo bool) string {
	if demo {
		home = filepath.Join(home, "demo")
	}
	return filepath.Join(home, profile.FileName)
}
