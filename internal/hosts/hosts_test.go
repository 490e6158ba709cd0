package hosts

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var server = Server{Name: "strava", Command: `C:\Zoë & Al\mcp-strava.exe`}

func find(t *testing.T, name string) Host {
	t.Helper()
	h, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte(content), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestInstall(t *testing.T) {
	const fresh = `{
  "mcpServers": {
    "strava": {
      "command": "C:\\Zoë & Al\\mcp-strava.exe",
      "args": [],
      "env": {
        "MCP_STRAVA_DEFAULT_MAX_TOKENS": "25000"
      }
    }
  }
}
`
	const tables = `[mcp_servers.strava]
args = []
command = 'C:\Zoë & Al\mcp-strava.exe'

[mcp_servers.strava.env]
MCP_STRAVA_DEFAULT_MAX_TOKENS = '8000'
`
	cases := map[string]struct{ host, before, after string }{
		"empty":        {"claude-desktop", " \n", fresh},
		"null servers": {"claude-desktop", "{\n  \"mcpServers\": null\n}\n", fresh},
		"comments, tabs, big numbers": {"vscode", `// mine
{
	"inputs": [ 3374146448780801918, "\u00e9" ],
	"servers": {
		"other": {"url": "http://x//y"}, /* off */
	},
} // end`, `// mine
{
	"inputs": [ 3374146448780801918, "\u00e9" ],
	"servers": {
		"strava": {
			"type": "stdio",
			"command": "C:\\Zoë & Al\\mcp-strava.exe",
			"args": [],
			"env": {
				"MCP_STRAVA_DEFAULT_MAX_TOKENS": "6000"
			}
		},
		"other": {"url": "http://x//y"}, /* off */
	},
} // end`},
		"an earlier entry keeps its settings but not the demo": {"cursor",
			`{"mcpServers":{"strava":{"command":"/old/mcp-strava","args":["serve","--demo","--archive","/a"],"x":1,"env":{"T":"t","MCP_STRAVA_DEFAULT_MAX_TOKENS":"1"}}}}`,
			`{"mcpServers":{"strava":{"command":"C:\\Zoë & Al\\mcp-strava.exe","args":["serve","--archive","/a"],"x":1,"env":{"T":"t","MCP_STRAVA_DEFAULT_MAX_TOKENS":"8000"}}}}`},
		"empty TOML": {"codex", "", tables},
		"other tables": {"codex",
			"model = \"x\" # mine\n[mcp_servers]\n[mcp_servers.other]\nurl = \"u\"",
			"model = \"x\" # mine\n[mcp_servers]\n[mcp_servers.other]\nurl = \"u\"\n\n" + tables},
		"an earlier table": {"codex", `a = """
[mcp_servers.strava]
"""
[mcp_servers."strava"]
command = "mcp-strava"
args = [
  "--demo",
]
tool_timeout_sec = 90
env = { T = "t" }

# Work
[profiles.work]
model = "y"
`, `a = """
[mcp_servers.strava]
"""
# Work
[profiles.work]
model = "y"

` + strings.Replace(tables, "exe'\n", "exe'\ntool_timeout_sec = 90\n", 1) + "T = 't'\n"},
	}
	for _, name := range []string{"comments, tabs, big numbers", "an earlier table"} {
		c, windows := cases[name], strings.NewReplacer("\n", "\r\n")
		c.before, c.after = byteOrderMark+windows.Replace(c.before), byteOrderMark+windows.Replace(c.after)
		cases[name+", saved on Windows"] = c
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			path := write(t, c.before)
			outcome, err := find(t, c.host).Install(path, server)
			if err != nil || !outcome.Changed {
				t.Fatalf("got %+v, %v", outcome, err)
			}
			if diff := cmp.Diff(c.after, read(t, path)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if c.before != "" && read(t, outcome.Backup) != c.before {
				t.Error("the backup is not the earlier file")
			}
			if again, err := find(t, c.host).Install(path, server); err != nil || again != (Outcome{}) {
				t.Errorf("a second time: %+v, %v", again, err)
			}
		})
	}
}

func TestInstallRefuses(t *testing.T) {
	for _, c := range []struct{ host, content, want string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "not valid JSON (line 3"},
		{"cursor", "\xff\xfe{\x00}\x00", "not valid JSON"},
		{"claude-desktop", `{"a":1,}`, "trailing comma"},
		{"claude-code", `[]`, "the file should hold names and values"},
		{"claude-code", `{"mcpServers":[]}`, "mcpServers should hold"},
		{"claude-code", `{"mcpServers":{"strava":{"command":"mcp-strava","env":"A=1"}}}`, "mcpServers.strava.env should hold"},
		{"vscode", `{"servers":{"strava":{"url":"u"}}}`, "--name strava-streams"},
		{"codex", "[mcp_servers.strava]\ncommand = 'npx'", "another server"},
		{"codex", "a = 1\nb = ", "not valid TOML (line 2"},
		{"codex", "mcp_servers = { other = { url = 'u' } }", "written inline"},
	} {
		path := write(t, c.content)
		_, err := find(t, c.host).Install(path, server)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: got %v, want %q", c.content, err, c.want)
		}
		if files, _ := os.ReadDir(filepath.Dir(path)); read(t, path) != c.content || len(files) != 1 {
			t.Errorf("%q: the folder changed", c.content)
		}
	}
}

func TestInstallKeepsLinkAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	target, link := write(t, "{}"), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(target)
	outcome, err := find(t, "cursor").Install(link, server)
	if err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(target)
	backup, _ := os.Stat(outcome.Backup)
	if !strings.Contains(read(t, target), "strava") || after.Mode() != before.Mode() || backup.Mode() != 0o600 {
		t.Errorf("modes %v and %v for the backup; content %s", after.Mode(), backup.Mode(), read(t, target))
	}
	if err := os.Chmod(target, 0o444); err != nil {
		t.Fatal(err)
	}
	if _, err := find(t, "cursor").Install(link, server); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file: %v", err)
	}
}
