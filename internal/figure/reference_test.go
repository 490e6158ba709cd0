package figure_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const generated = "<!-- Generated from here on: MCP_STRAVA_TEST_UPDATE=1 go test ./internal/figure -run Reference -->\n"

// The docs' reference of streams and figures is written from their tables.
func TestReference(t *testing.T) {
	var page strings.Builder
	row := func(name string, aliases []string, cells ...string) {
		if slices.Contains(cells, "") {
			t.Errorf("the row of %s is incomplete: %q", name, cells)
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", name, strings.Join(cells, " | "), strings.Join(aliases, ", "))
	}

	page.WriteString(
		"\n## Streams\n\n| Stream | Unit in rows | From | Meaning | Also called |\n|---|---|---|---|---|\n",
	)
	for _, k := range slices.Concat(streams.Keys(), streams.FurtherKeys()) {
		info, from := k.Info(units.Other), "any source"
		switch {
		case k.Derived():
			from = "derived"
		case info.Fields != nil:
			from = "FIT"
		}
		row(info.Name, info.Aliases, info.Unit, from, info.Meaning)
	}

	page.WriteString("\n## Figures\n\n| Figure | Meaning | Also called |\n|---|---|---|\n")
	for _, d := range figure.All() {
		name := map[figure.Takes]string{
			figure.AStream:      d.Name + "(x)",
			figure.TwoStreams:   d.Name + "(x, y)",
			figure.AShareOfTime: d.Name + "(x, 95)",
			figure.AWindow:      d.Name + "(x, 5min)",
		}[d.Takes]
		row(cmp.Or(name, d.Name), d.Aliases, d.Meaning)
	}
	testenv.GeneratedAfter(t, filepath.Join(testenv.Root(), "docs", "streams.md"), generated, page.String())
}
