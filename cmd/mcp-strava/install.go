package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/mcp-strava/mcp-strava/internal/config"
	"github.com/mcp-strava/mcp-strava/internal/hosts"
)

type installCommand struct {
	sourceFlags
	Host      string `arg:"" help:"claude-desktop, claude-code, cursor, vscode or codex."`
	Intervals bool   `help:"Ask for the key to intervals.icu, and keep it in the home folder."`
	Print     bool   `help:"Print the entry, and change nothing."`
	File      string `type:"path" placeholder:"PATH" help:"Edit this file, such as a project's, instead of the host's own."`
	Name      string `default:"strava" help:"The server's name in the host."`
}

func (c installCommand) Run(ctx context.Context) error {
	host, err := hosts.Find(c.Host)
	if err != nil {
		return err
	}
	entry, err := c.entry()
	if err != nil {
		return err
	}
	if c.Print {
		text, err := host.Entry(entry)
		if err != nil {
			return err
		}
		if cfg := config.Load(config.Flags(c.sourceFlags)); c.Intervals || config.KeyIsUnsaved(cfg) {
			fmt.Fprintf(os.Stderr, "The entry holds no key: put %s in %s.\n", config.IntervalsKey, cfg.File())
		}
		_, err = os.Stdout.Write(text)
		return err
	}
	paths := []string{c.File}
	if c.File == "" {
		paths, err = host.Files()
		if err != nil {
			return err
		}
	}
	if err := c.keepKey(ctx); err != nil {
		return err
	}
	return c.install(host, paths, entry)
}

// keepKey puts the key to intervals.icu where the host's copy of the server finds it.
// Hosts do not pass on a shell's variables, and their own files get shared and printed.
func (c installCommand) keepKey(ctx context.Context) error {
	app := newApp(c.sourceFlags)
	defer app.close()
	cfg := app.config()
	switch {
	case config.KeyIsUnsaved(cfg) && !c.Demo:
		return saveKey(cfg)
	case c.Intervals:
		return app.askForKey(ctx)
	}
	return nil
}

func (c installCommand) install(host hosts.Host, paths []string, entry hosts.Server) error {
	changed := false
	for _, path := range paths {
		outcome, err := host.Install(path, entry)
		if err != nil {
			return err
		}
		if !outcome.Changed {
			fmt.Printf("%s already has %q in %s\n", host.Title, c.Name, path)
			continue
		}
		changed = true
		fmt.Printf("Set up %q for %s in %s\n", c.Name, host.Title, path)
		if outcome.Backup != "" {
			fmt.Println("The earlier file is kept as", outcome.Backup)
		}
	}
	if changed {
		fmt.Println(host.Then)
	}
	return nil
}

// entry returns how a host should start this program. Hosts start it in a
// folder and an environment of their own, so every path is absolute.
func (c installCommand) entry() (hosts.Server, error) {
	if !regexp.MustCompile(`^[\w-]{1,32}$`).MatchString(c.Name) {
		return hosts.Server{}, errors.New("--name takes up to 32 letters, digits, - and _, " +
			"since hosts put it in the tools' names")
	}
	program, err := programPath()
	if err != nil {
		return hosts.Server{}, err
	}
	entry := hosts.Server{Name: c.Name, Command: program}
	cfg := config.Load(config.Flags(c.sourceFlags))
	switch {
	case c.Demo:
		entry.Args = []string{"serve", "--demo"}
	case len(c.Archives) > 0:
		entry.Args = []string{"serve"}
		for _, archive := range cfg.Archives {
			archive, err := filepath.Abs(archive)
			if err == nil {
				_, err = os.Stat(archive)
			}
			if err != nil {
				return hosts.Server{}, fmt.Errorf(
					"--archive should be your export or a folder of activity files: %w", err)
			}
			entry.Args = append(entry.Args, "--archive", archive)
		}
	}
	if os.Getenv("MCP_STRAVA_HOME") != "" {
		home, err := filepath.Abs(cfg.Home)
		if err != nil {
			return hosts.Server{}, err
		}
		entry.Env = map[string]string{"MCP_STRAVA_HOME": home}
	}
	return entry, nil
}

// programPath returns the absolute path of this program. It prefers the path by
// which it was started, since a package manager's link outlives an upgrade.
func programPath() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where this program is: %w", err)
	}
	builtByGoRun := regexp.MustCompile(`[/\\]go-build(\d+[/\\]b\d+[/\\]exe|[/\\][0-9a-f]{2})[/\\]`)
	if builtByGoRun.MatchString(path) {
		return "", errors.New(`"go run" builds a program that will soon be deleted: ` +
			`run "go install ./cmd/mcp-strava", then "mcp-strava install" again`)
	}
	started, _ := exec.LookPath(os.Args[0]) // any failure shows as another file
	started, _ = filepath.Abs(started)
	running, _ := os.Stat(path)
	if found, err := os.Stat(started); err == nil && os.SameFile(found, running) {
		return started, nil
	}
	return path, nil
}
