package main

import (
	"context"
	"log/slog"
	"os"
)

type serveCommand struct {
	sourceFlags
}

func (c serveCommand) Run(ctx context.Context) error {
	app := newApp(c.sourceFlags)
	defer app.close()
	for _, warning := range app.config().Warnings {
		slog.Warn(warning)
	}
	return app.server().ServeStdio(ctx, os.Stdin, os.Stdout)
}
