// Package hosts adds the server to the configuration of MCP hosts.
//
// Those files are the user's, and hold other servers' secrets. An edit changes
// only the server's own entry, keeps comments and layout, and is refused when
// the file cannot be understood.
package hosts

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/config"
)

// A Host is a program that starts MCP servers.
type Host struct {
	Name  string // as given to the install command
	Title string
	Then  string // what makes it pick up a change

	// maxTokens is the reply budget that keeps a result whole in this host.
	// Rows of samples take a byte per estimated token, and prose up to two.
	maxTokens int
	file      func() (string, error)
	// packaged, if set, returns the files that the host reads in place of that one, if any.
	packaged func() []string
	syntax   syntax
}

// A syntax reads and writes one kind of configuration file.
type syntax interface {
	// get returns the entry of a server, or nil if doc has none.
	get(doc []byte, name string) (map[string]any, error)
	// put returns doc with s's command, arguments and variables in its entry.
	put(doc []byte, s Server) ([]byte, error)
}

var all = []Host{
	{
		Name: "claude-desktop", Title: "Claude Desktop", Then: "Quit Claude Desktop and open it again.",
		maxTokens: 25000, // takes about 150,000 characters, but never frees them
		file:      under(os.UserConfigDir, "Claude", desktopFile),
		packaged:  func() []string { return packagedDesktopFiles(os.Getenv("LOCALAPPDATA")) },
		syntax:    jsonSyntax{key: "mcpServers"},
	},
	{
		Name: "claude-code", Title: "Claude Code", Then: "Start a new Claude Code session.",
		maxTokens: 20000, // moves over 50,000 characters to a file, and stops at 25,000 tokens
		file:      under(variable("CLAUDE_CONFIG_DIR", os.UserHomeDir), ".claude.json"),
		syntax:    jsonSyntax{key: "mcpServers", typed: true},
	},
	{
		Name: "cursor", Title: "Cursor", Then: "Restart Cursor.",
		maxTokens: 8000, // publishes no limit
		file:      under(os.UserHomeDir, ".cursor", "mcp.json"),
		syntax:    jsonSyntax{key: "mcpServers", comments: true},
	},
	{
		Name: "vscode", Title: "VS Code", Then: `Run "MCP: List Servers" in VS Code and start it.`,
		maxTokens: 6000, // moves over 8 KB to a file
		file:      under(os.UserConfigDir, "Code", "User", "mcp.json"),
		syntax:    jsonSyntax{key: "servers", typed: true, comments: true},
	},
	{
		Name: "codex", Title: "Codex", Then: "Start a new Codex session.",
		maxTokens: 8000, // cuts the middle out of over 40,000 bytes, or 12,000 with a model that it does not know
		file:      under(variable("CODEX_HOME", under(os.UserHomeDir, ".codex")), "config.toml"),
		syntax:    tomlSyntax{},
	},
}

const desktopFile = "claude_desktop_config.json"

// packagedDesktopFiles returns the configuration of each Windows package of Claude
// Desktop that has run. localAppData is empty on other systems.
func packagedDesktopFiles(localAppData string) (paths []string) {
	for _, folder := range config.Redirected(localAppData, "Claude") {
		paths = append(paths, filepath.Join(folder, desktopFile))
	}
	return paths
}

func under(dir func() (string, error), names ...string) func() (string, error) {
	return func() (string, error) {
		base, err := dir()
		return filepath.Join(base, filepath.Join(names...)), err
	}
}

// variable returns the folder that an environment variable names, or else fallback's.
func variable(name string, fallback func() (string, error)) func() (string, error) {
	return func() (string, error) {
		if dir := os.Getenv(name); dir != "" {
			return dir, nil
		}
		return fallback()
	}
}

// Find returns the host with the given name.
func Find(name string) (Host, error) {
	var names []string
	for _, h := range all {
		if strings.EqualFold(h.Name, name) {
			return h, nil
		}
		names = append(names, h.Name)
	}
	return Host{}, fmt.Errorf("unknown host %q: choose one of %s", name, strings.Join(names, ", "))
}

// Files returns the paths of the host's configuration for the current user. There
// is one, unless the host is installed more than once.
func (h Host) Files() ([]string, error) {
	if h.packaged != nil {
		if paths := h.packaged(); len(paths) > 0 {
			return paths, nil
		}
	}
	path, err := h.file()
	if err != nil {
		return nil, fmt.Errorf("cannot tell where %s keeps its settings (%w): name the file with --file", h.Title, err)
	}
	return []string{path}, nil
}

// A Server is an entry in a host's configuration.
type Server struct {
	Name    string
	Command string // an absolute path
	Args    []string
	Env     map[string]string
}

// Entry returns a configuration that holds s alone.
func (h Host) Entry(s Server) ([]byte, error) { return h.edit(nil, s) }

// edit returns doc with s in it, under the host's default budget. An entry of
// that name keeps its other settings, and its arguments if s has none, though
// not --demo. One that starts another program is not touched.
func (h Host) edit(doc []byte, s Server) ([]byte, error) {
	old, err := h.syntax.get(doc, s.Name)
	if err != nil {
		return nil, fmt.Errorf("%w. Correct it and try again, or add by hand what --print shows", err)
	}
	if command, _ := old["command"].(string); len(old) > 0 && command != s.Command && !isOurs(command) {
		return nil, fmt.Errorf("another server is called %q. Remove it, or keep both with --name %[1]s-streams", s.Name)
	}
	if len(s.Args) == 0 {
		s.Args = []string{}
		args, _ := old["args"].([]any)
		for _, arg := range args {
			if arg != "--demo" {
				s.Args = append(s.Args, fmt.Sprint(arg))
			}
		}
	}
	env := map[string]string{"MCP_STRAVA_DEFAULT_MAX_TOKENS": strconv.Itoa(h.maxTokens)}
	maps.Copy(env, s.Env)
	s.Env = env
	return h.syntax.put(doc, s)
}

func isOurs(command string) bool {
	return strings.HasPrefix(command[strings.LastIndexAny(command, `/\`)+1:], "mcp-strava")
}
