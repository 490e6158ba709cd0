package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// load reads the settings with only these NAME=value pairs and this file.
func load(t *testing.T, flags Flags, file string, env ...string) Config {
	t.Helper()
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.Contains(name, "STRAVA_") || strings.HasSuffix(name, "_API_KEY") {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	for _, pair := range append(env, "MCP_STRAVA_HOME="+home) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	if err := os.WriteFile(filepath.Join(home, FileName), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(flags)
}

func TestPrecedence(t *testing.T) {
	c := load(t, Flags{Archives: []string{"flag"}},
		"MCP_STRAVA_ARCHIVE=file\nMCP_STRAVA_FTP=200\nMCP_STRAVA_MAX_HR=190\n"+
			"MCP_STRAVA_REST_HR=50\nSTRAVA_CLIENT_ID=${unfilled}",
		"MCP_STRAVA_ARCHIVE=env", "MCP_STRAVA_FTP=250",
		"MCP_STRAVA_MAX_HR=${user_config.max_hr}", "MCP_STRAVA_REST_HR= ")
	th := c.Thresholds
	if !slices.Equal(c.Archives, []string{"flag"}) || th.FTP.Or(0) != 250 || th.MaxHR.Or(0) != 190 ||
		th.RestHR.Or(0) != 50 || c.Strava.ClientID != "" || c.Warnings != nil {
		t.Errorf("%+v", c)
	}
}

func TestSeveralArchives(t *testing.T) {
	const separator = string(os.PathListSeparator)
	odd := filepath.Join(t.TempDir(), "rides"+separator+"2026")
	if err := os.Mkdir(odd, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		flags   []string
		setting string
		want    []string
	}{
		{nil, "", nil},
		{nil, strings.Join([]string{"a", " b ", "", "a"}, separator), []string{"a", "b"}},
		{nil, odd, []string{odd}},
		{[]string{"a,b", "c" + separator + "d"}, "e", []string{"a,b", "c" + separator + "d"}},
		{[]string{"${user_config.archive}"}, "e", []string{"e"}},
	} {
		got := load(t, Flags{Archives: c.flags}, "", "MCP_STRAVA_ARCHIVE="+c.setting).Archives
		if !slices.Equal(got, c.want) {
			t.Errorf("flags %q and the setting %q give %q, want %q", c.flags, c.setting, got, c.want)
		}
	}
}

func TestBudget(t *testing.T) {
	for _, c := range []struct {
		file, env string
		want      int
		warns     bool
	}{
		{"", "X=", 8000, false},
		{"", "MCP_STRAVA_MAX_TOKENS=25,000", 25000, false},
		{"", "MCP_STRAVA_MAX_TOKENS=90000", 50000, false},
		{"", "MCP_STRAVA_CONTEXT_TOKENS=16000", 4000, false},
		{"", "MCP_STRAVA_DEFAULT_MAX_TOKENS=3000", 3000, false},
		{"MCP_STRAVA_MAX_TOKENS=9000", "MCP_STRAVA_DEFAULT_MAX_TOKENS=3000", 9000, false},
		{"", "MCP_STRAVA_MAX_TOKENS=200", 1000, true},
		{"", "MCP_STRAVA_MAX_TOKENS=-1", 8000, true},
		{"", "MCP_STRAVA_MAX_TOKENS=lots", 8000, true},
	} {
		got := load(t, Flags{}, c.file, c.env)
		warned := strings.Contains(strings.Join(got.Warnings, ""), "MCP_STRAVA_MAX_TOKENS")
		if got.Budget != c.want || warned != c.warns {
			t.Errorf("%q and %q: budget %d, warnings %q; want %d", c.file, c.env, got.Budget, got.Warnings, c.want)
		}
	}
}

func TestWrongSettingsFallToTheSafeSide(t *testing.T) {
	wrong := []string{
		"MCP_STRAVA_READ_ONLY", "MCP_STRAVA_UNITS", "MCP_STRAVA_TIMEZONE", "MCP_STRAVA_FTP",
		"MCP_STRAVA_DEDUP_THRESHOLD", "MCP_STRAVA_SUMMARY_URL", "STRAVA_API_URL", "INTERVALS_API_URL",
	}
	env := []string{"MCP_STRAVA_SUMMARY_PROVIDER=openai"}
	for _, name := range wrong {
		env = append(env, name+"=s3cret")
	}
	c := load(t, Flags{}, "a line with s3cret", env...)
	if !c.ReadOnly || c.Units != "" || c.Location != nil || c.Thresholds.FTP.Known() ||
		c.Summary.DedupThreshold != 0.85 || c.Summary.Provider != "" || c.Strava.APIURL == "" {
		t.Errorf("%+v", c)
	}
	warnings := strings.Join(c.Warnings, "\n")
	for _, name := range append(wrong, "line 1 of config.env") {
		if !strings.Contains(warnings, name) || strings.Contains(warnings, "s3cret") {
			t.Errorf("want %s and no secret in:\n%s", name, warnings)
		}
	}
}

func TestTheFileAsPeopleSaveIt(t *testing.T) {
	const plain = "# settings\nexport MCP_STRAVA_FTP = 250 # since May\n" +
		"MCP_STRAVA_EXPORT_DIR=\"C:\\new folder\\rides.zip\"\n" +
		"STRAVA_CLIENT_SECRET=a$B1\nMCP_STRAVA_WEIGHT='70,5'\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"plain": plain, "Notepad": "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), "PowerShell": utf16,
	} {
		c := load(t, Flags{}, file)
		if c.Thresholds.FTP.Or(0) != 250 || c.ExportDir != `C:\new folder\rides.zip` ||
			c.Strava.ClientSecret != "a$B1" || c.Thresholds.Weight.Or(0) != 70.5 || c.Warnings != nil {
			t.Errorf("%s: %+v", name, c)
		}
	}
}

func TestACommentIsNoPartOfAQuotedValue(t *testing.T) {
	for line, want := range map[string]string{
		`"C:\new folder" # for routes`:  `C:\new folder`,
		`'C:\rides #2'# "old"`:          `C:\rides #2`,
		`"C:\routes\" # with its slash`: `C:\routes\`,
		`C:\Al's rides #2`:              `C:\Al's rides #2`,
	} {
		if c := load(t, Flags{}, "MCP_STRAVA_EXPORT_DIR="+line); c.ExportDir != want || c.Warnings != nil {
			t.Errorf("%s: read as %s, with the warnings %q", line, c.ExportDir, c.Warnings)
		}
	}
}

func TestVendorKeyNeedsItsProvider(t *testing.T) {
	if c := load(t, Flags{}, "", "ANTHROPIC_API_KEY=k"); c.Summary.Provider != "" || c.Summary.APIKey != "" {
		t.Errorf("a key alone set up %+v", c.Summary)
	}
	c := load(t, Flags{}, "MCP_STRAVA_SUMMARY_PROVIDER=Anthropic", "ANTHROPIC_API_KEY=k", "OPENAI_API_KEY=other")
	if c.Summary.APIKey != "k" {
		t.Errorf("%+v", c.Summary)
	}
}
