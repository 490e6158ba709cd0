package main

import (
	"context"
	"log/slog"

	"github.com/mcp-strava/mcp-strava/internal/proxy"
)

type proxyCommand struct {
	Listen   string `default:"127.0.0.1:8787" help:"The loopback address to give your host as its base URL."`
	Upstream string `required:"" placeholder:"URL" help:"The model's API, such as https://api.anthropic.com or https://api.openai.com."`
}

func (c proxyCommand) Run(ctx context.Context) error {
	return proxy.Run(ctx, c.Listen, c.Upstream, slog.Default())
}
