package tools_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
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
	t.Logf("%d tools: %d tokens, annotations included", len(list.Tools), tokens)
	if tokens >= 4500 {
		t.Error("that is too many")
	}
}

func TestAnalysisToolsAreCheapToList(t *testing.T) {
	total := 0
	for tool, err := range hosttest.Connect(t, tools.Env{}).Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if slices.Contains([]string{"analyze_activity", "get_training", "get_records"}, tool.Name) {
			schema, _ := json.Marshal(tool.InputSchema)
			total += testenv.Tokens(t, tool.Name+" "+tool.Description+" "+string(schema))
		}
	}
	t.Logf("%d tokens", total)
	if total == 0 || total > 600 {
		t.Error("the three tools must cost from 1 to 600 tokens")
	}
}

func TestPlotToolsAreCheapToList(t *testing.T) {
	tokens := 0
	for _, tool := range tools.All(nil) {
		if strings.HasPrefix(tool.Tool.Name, "plot") {
			text, err := json.Marshal(tool.Tool)
			if err != nil {
				t.Fatal(err)
			}
			tokens += testenv.Tokens(t, string(text))
		}
	}
	t.Log(tokens, "tokens")
	if tokens == 0 || tokens > 500 {
		t.Error("want at most 500")
	}
}

func TestReadingToolsAreCheapToList(t *testing.T) {
	listed, err := hosttest.Connect(t, tools.Env{}).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var count, tokens int
	for _, tool := range listed.Tools {
		if slices.Contains([]string{"list_activities", "get_activity", "get_athlete", "list_segments",
			"get_segment", "list_routes", "get_route", "export"}, tool.Name) {
			text, _ := json.Marshal(tool)
			count, tokens = count+1, tokens+testenv.Tokens(t, string(text))
		}
	}
	t.Logf("%d tokens", tokens)
	if count != 8 || tokens > 1150 {
		t.Errorf("%d tools cost %d tokens, want 8 at 1,150 or less", count, tokens)
	}
}

func TestWriteToolsAreCheap(t *testing.T) {
	list, err := hosttest.Connect(t, tools.Env{}).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	tokens, found := 0, 0
	for _, tool := range list.Tools {
		if slices.Contains(append(tools.Writes(), "connect_strava"), tool.Name) {
			text, _ := json.Marshal(map[string]any{
				"name": tool.Name, "description": tool.Description, "input_schema": tool.InputSchema,
			})
			tokens, found = tokens+testenv.Tokens(t, string(text)), found+1
			if tool.Annotations.ReadOnlyHint {
				t.Errorf("%s is annotated as read-only", tool.Name)
			}
		}
	}
	t.Log(tokens, "tokens")
	if tokens > 650 || found != 4 {
		t.Errorf("%d tools cost %d tokens", found, tokens)
	}
}
