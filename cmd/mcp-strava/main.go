// Mcp-strava is an MCP server for an athlete's activities, from intervals.icu, their
// own files or Strava, that never sends a reply over its token budget.
//
// Without arguments it serves over stdio. Run "mcp-strava --help" for the rest.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
)

// version is set by release builds.
var version string

// commands is the command line. Each command has a file of its own, and a Run
// method that may take a context.Context.
type commands struct {
	Serve serveCommand `cmd:"" default:"withargs" help:"Serve MCP to a host (the default)."`

	Call callCommand `cmd:"" help:"Run one tool and print its reply."`

	Demo demoCommand `cmd:"" help:"Show the tools at work on a sample athlete, with no account and no network."`

	Auth authCommand `cmd:"" help:"Sign in to Strava, or out with --logout."`

	Sync syncCommand `cmd:"" help:"Fetch your activities from intervals.icu now. The server also does so by itself."`

	Doctor doctorCommand `cmd:"" help:"Check the settings, the sources and the summary model, and say what to fix."`

	Install installCommand `cmd:"" help:"Add this server to Claude Desktop, Claude Code, Cursor, VS Code or Codex."`

	Proxy proxyCommand `cmd:"" help:"Stand between a host and its model's API, and remove earlier stream results from each request."`

	Version versionCommand `cmd:"" help:"Print the version."`
}

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("failed")

func main() {
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	line := kong.Parse(&commands{},
		kong.Name("mcp-strava"),
		kong.Description("An MCP server for your activities that never sends a reply over its token budget."),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ShortUsageOnError(),
		kong.Vars{"archive_help": "Read an export of Strava's or Garmin's (zip or folder), " +
			"a folder of FIT, GPX and TCX files, or one file. Repeat it for several."},
	)
	if err := line.Run(); err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintln(os.Stderr, "mcp-strava:", err)
		}
		os.Exit(1)
	}
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println("mcp-strava", buildVersion())
	return err
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
