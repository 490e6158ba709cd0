package promises

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// A schema is the part of JSON Schema that the tools use.
type schema struct {
	Type       string
	Enum       []string
	Items      *schema
	Properties map[string]*schema
	Required   []string
}

func schemas(t *testing.T, p program) map[string]*schema {
	all := map[string]*schema{}
	for tool, err := range p.serve(t).Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		data, _ := json.Marshal(tool.InputSchema)
		all[tool.Name] = &schema{}
		if err := json.Unmarshal(data, all[tool.Name]); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// stillAccepts fails the test if now refuses anything that was accepted.
func stillAccepts(t *testing.T, path string, was, now *schema) {
	if now == nil || now.Type != was.Type {
		t.Errorf("%s is gone, or no longer of type %s", path, was.Type)
		return
	}
	for _, value := range was.Enum {
		if now.Enum != nil && !slices.Contains(now.Enum, value) {
			t.Errorf("%s no longer takes %q", path, value)
		}
	}
	if was.Enum == nil && now.Enum != nil {
		t.Errorf("%s took any value, and now only %q", path, now.Enum)
	}
	for _, name := range now.Required {
		if !slices.Contains(was.Required, name) {
			t.Errorf("%s now requires %s", path, name)
		}
	}
	if was.Items != nil {
		stillAccepts(t, path+"[]", was.Items, now.Items)
	}
	for name, property := range was.Properties {
		stillAccepts(t, path+"."+name, property, now.Properties[name])
	}
}

func TestReleasedToolsAndArgumentsStay(t *testing.T) {
	was, now := schemas(t, released(t)), schemas(t, current(t))
	if len(was) < 20 {
		t.Fatalf("the release lists only %d tools", len(was))
	}
	for name, s := range was {
		stillAccepts(t, name, s, now[name])
	}
}

func TestReleasedCommandsAndFlagsStay(t *testing.T) {
	was, now := released(t), current(t)
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)\b`).FindAllStringSubmatch(was.run(t, nil, "--help"), -1)
	if len(commands) < 8 {
		t.Fatalf("the release lists only the commands %q", commands)
	}
	flag := regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+=?)`)
	flags := func(p program, command string) (names []string) {
		for _, m := range flag.FindAllStringSubmatch(p.run(t, nil, command, "--help"), -1) {
			names = append(names, m[1])
		}
		return names
	}
	for _, command := range commands {
		kept := flags(now, command[1])
		for _, name := range flags(was, command[1]) {
			if !slices.Contains(kept, name) {
				t.Errorf("%s has lost %s", command[1], name)
			}
		}
	}
}

// settings returns the names of the variables that a source tree reads.
func settings(t *testing.T, root string) (names []string) {
	name := regexp.MustCompile(`"((?:MCP_)?STRAVA_[A-Z_]+|[A-Z]+_API_KEY)"`)
	tree := os.DirFS(filepath.Join(root, "internal"))
	err := fs.WalkDir(tree, ".", func(path string, _ fs.DirEntry, err error) error {
		if !strings.HasSuffix(path, ".go") || strings.Contains(path, "test") {
			return err
		}
		text, err := fs.ReadFile(tree, path)
		for _, m := range name.FindAllSubmatch(text, -1) {
			names = append(names, string(m[1]))
		}
		return err
	})
	if err != nil || len(names) < 20 {
		t.Fatalf("only the settings %q: %v", names, err)
	}
	return names
}

func TestReleasedSettingsStay(t *testing.T) {
	now := settings(t, testenv.Root())
	for _, name := range settings(t, filepath.Dir(string(released(t)))) {
		if !slices.Contains(now, name) {
			t.Errorf("%s is no longer read", name)
		}
	}
}
