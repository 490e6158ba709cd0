package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheHomeOnWindows(t *testing.T) {
	const (
		shared   = ".mcp-strava"
		roaming  = "AppData/Roaming/mcp-strava"
		packaged = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/mcp-strava"
		foreign  = "AppData/Local/Packages/Other_1/LocalCache/Roaming/mcp-strava"
	)
	for name, c := range map[string]struct {
		folders []string
		want    string
		split   bool
	}{
		"a new install":             {folders: []string{"AppData/Roaming/Claude", foreign}, want: shared},
		"made in a terminal":        {folders: []string{roaming}, want: roaming},
		"made under Claude Desktop": {folders: []string{packaged}, want: packaged},
		"made by both":              {folders: []string{roaming, packaged}, want: roaming, split: true},
		"copied as advised":         {folders: []string{roaming, packaged, shared}, want: shared},
	} {
		user := filepath.Join(t.TempDir(), "Robin [home]")
		for _, folder := range c.folders {
			if err := os.MkdirAll(filepath.Join(user, folder), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		getenv := func(name string) string {
			folders := map[string]string{"APPDATA": "AppData/Roaming", "LOCALAPPDATA": "AppData/Local"}
			return filepath.Join(user, folders[name])
		}
		got := windowsHome(getenv)
		advice := splitHome(got, getenv)
		if got != filepath.Join(user, c.want) || strings.Contains(advice, filepath.Join(user, packaged)) != c.split {
			t.Errorf("%s: the home is %s, want %s; the advice is %q", name, got, c.want, advice)
		}
	}
}

func TestSavingTheKeyKeepsTheOtherLines(t *testing.T) {
	for before, after := range map[string]string{
		"":                             "INTERVALS_API_KEY=new$1\n",
		"# mine\r\nMCP_STRAVA_FTP=250": "# mine\r\nMCP_STRAVA_FTP=250\r\nINTERVALS_API_KEY=new$1\r\n",
		"export INTERVALS_API_KEY = old\n# end\n": "INTERVALS_API_KEY=new$1\n# end\n",
	} {
		c := load(t, Flags{}, before, "INTERVALS_API_KEY=new$1", "INTERVALS_API_URL=")
		unsaved := KeyIsUnsaved(c)
		err := c.SaveIntervals()
		got, _ := os.ReadFile(c.File())
		if err != nil || string(got) != after || !unsaved || KeyIsUnsaved(c) {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
	if c := load(t, Flags{}, "", "INTERVALS_API_KEY=a\nMCP_STRAVA_DEMO=1"); c.SaveIntervals() == nil {
		t.Error("a key of two lines was saved")
	}
}
