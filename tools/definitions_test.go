package tools_test

import (
	"context"
	"encoding/json"
	"path/filepath"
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
