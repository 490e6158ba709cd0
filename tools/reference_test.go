package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/tools"
)

// definitions returns each tool as it is sent to a host, in order.
func definitions(t *testing.T) (all []gjson.Result) {
	for _, tool := range tools.All(func(context.Context) tools.Env { return tools.Env{} }) {
		text, err := json.MarshalIndent(tool.Tool, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, gjson.ParseBytes(text))
	}
	return all
}

// A change to a snapshot is a change to what programs were promised.
func TestSchemaSnapshots(t *testing.T) {
	all := definitions(t)
	for _, tool := range all {
		testenv.Golden(t, "schemas/"+tool.Get("name").Str, tool.Raw)
		if hints := tool.Get("annotations").Map(); len(hints) < 4 {
			t.Errorf("%s has only the annotations %v", tool.Get("name"), hints)
		}
	}
	if snapshots, _ := filepath.Glob("testdata/schemas/*"); len(snapshots) != len(all) {
		t.Errorf("%d tools for the snapshots %v", len(all), snapshots)
	}
}

func TestAllDefinitionsCostUnder4500Tokens(t *testing.T) {
	list, err := hosttest.Connect(t, tools.Env{}).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(list.Tools)
	if err != nil {
		t.Fatal(err)
	}
	tokens := testenv.Tokens(t, string(text))
	if t.Logf("%d tools: %d tokens, annotations included", len(list.Tools), tokens); tokens >= 4500 {
		t.Error("that is too many")
	}
}

func TestToolReference(t *testing.T) {
	var page strings.Builder
	page.WriteString(`# Tools

<!-- Generated from the definitions: MCP_STRAVA_TEST_UPDATE=1 go test ./tools -run TestToolReference -->

An id is a string or a number, a Strava URL, or ` + "`latest`" + `. A position (` + "`from`, `to`, `at`) is `1:20:00`, `45:00` (m:ss), `45min`, a number of seconds, `12.5km`, `8mi` or `lap 3`; times are elapsed, and `to` includes a named lap. Streams go by Strava's keys or by `hr`, `power`, `speed`, `pace`, `elevation` and `grade`. A list may be one comma-separated string. Every tool accepts `max_tokens`" + `, which lowers the budget for one call. Bold arguments are required.
`)
	cell := strings.NewReplacer("|", `\|`, "<", `\<`, "\n", " ").Replace
	for _, tool := range definitions(t) {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", tool.Get("name"), cell(tool.Get("description").Str))
		if !tool.Get("annotations.readOnlyHint").Bool() {
			page.WriteString("\nThis tool writes.\n")
		}
		header := "\n| Argument | Type | Meaning |\n|---|---|---|\n"
		for name, p := range tool.Get("inputSchema.properties").ForEach {
			label, kind := "`"+name.Str+"`", p.Get("type").Str
			if strings.Contains(tool.Get("inputSchema.required").Raw, name.Raw) {
				label = "**" + label + "**"
			}
			var values []string
			for _, v := range append(p.Get("enum").Array(), p.Get("items.enum").Array()...) {
				values = append(values, "`"+v.Str+"`")
			}
			meaning := strings.TrimSpace(strings.Join(values, ", ") + " " + cell(p.Get("description").Str))
			fmt.Fprintf(&page, "%s| %s | %s | %s |\n", header, label, kind, meaning)
			header = ""
		}
	}
	testenv.Generated(t, filepath.Join(testenv.Root(), "docs", "tools.md"), page.String())
}
