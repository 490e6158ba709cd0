package main

import (
	"context"
	"log/slog"
	"os"
	"runtime/debug"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/server"
)

type serveCommand struct {
	sourceFlags
	HTTP string `name:"http" placeholder:"ADDR" help:"Serve Streamable HTTP at ADDR/mcp instead of stdio. A port alone listens on 127.0.0.1."`
}

func (c serveCommand) Run(ctx context.Context) error {
	app := newApp(c.sourceFlags)
	defer app.close()
	cfg := app.config()
	for _, warning := range cfg.Warnings {
		slog.Warn(warning)
	}
	if len(cfg.Archives) > 0 || cfg.Intervals.Key != "" {
		app.env() // starts the fetching and the indexing, in the background
	}
	// A server idles for most of its life, and an idle one never collects the
	// garbage of its libraries' start-up. The host's first requests come first.
	defer time.AfterFunc(100*time.Millisecond, debug.FreeOSMemory).Stop()
	if c.HTTP == "" {
		return app.server().ServeStdio(ctx, os.Stdin, os.Stdout)
	}
	listener, err := server.Listen(ctx, c.HTTP, cfg.HTTPToken)
	if err != nil {
		return err
	}
	return app.server().ServeStreamable(ctx, listener, cfg.HTTPToken)
}
