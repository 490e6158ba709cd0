package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

func TestImportsFollowTheArchitecture(t *testing.T) {
	const module = "github.com/mcp-strava/mcp-strava/"
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "## Packages")
	table, _, _ = strings.Cut(table, "\n## ")
	rows := regexp.MustCompile("(?m)^\\| `([a-z/-]+)` \\|").FindAllStringSubmatch(table, -1)
	rank := func(pkg string) int {
		return slices.IndexFunc(rows, func(row []string) bool { return strings.HasPrefix(pkg+"/", module+row[1]+"/") })
	}
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = testenv.Root()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	wordless := regexp.MustCompile(`/internal/(source|store|profile|analysis|figure|expr|query|compare|logbook)(/|$)`)
	wording := regexp.MustCompile("^" + module + "(format|internal/render)(/|$)")
	seen := map[int]bool{}
	for line := range strings.Lines(string(out)) {
		packages := strings.Fields(line)
		own := rank(packages[0])
		seen[own] = true
		if own < 0 {
			t.Errorf("%s is not in the table", packages[0])
		}
		for _, imported := range packages[1:] {
			if wordless.MatchString(packages[0]) && wording.MatchString(imported) {
				t.Errorf("%s reaches for wording in %s", packages[0], imported)
			}
			if own >= 0 && rank(imported) > own {
				t.Errorf("%s imports %s, which is below it", packages[0], imported)
			}
		}
	}
	for i, row := range rows {
		if !seen[i] {
			t.Errorf("there is no package %s", row[1])
		}
	}
}
