package tools_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// A definition is paid for in every conversation, so it explains only what a model could not guess.
// The reference adds the meanings below.

// sharedArguments mean the same in every tool, unless ownMeanings says otherwise.
var sharedArguments = []struct{ names, meaning string }{
	{"id", "an id, a Strava URL, `latest`, or words: `9 July`, `latest run`, `Berlin marathon 2025`"},
	{"from to", "a range: `1:20:00`, `45min`, `12.5km`, `2000kJ`, `lap 3`, `last 5km`. Times are elapsed; `to` includes its lap"},
	{"after before", "a [period](#dates)"},
	{"sport", "a family, such as `run`, or one of Strava's sport types"},
	{"keys", "[streams](streams.md)"},
	{"select where samples group_by sort", "a [query](queries.md)"},
	{"ftp max_hr threshold_hr rest_hr threshold_pace", "[thresholds](training.md#thresholds): W, bpm, `4:30/km`"},
	{"search", "words to look for"},
	{"limit", "the most rows"},
	{"cursor", "continues a reply, even after a restart"},
	{"name description", "as shown on Strava"},
	{"commute trainer muted", "Strava's flags"},
	{"repeat", "1, 2… makes a duplicate on purpose"},
	{"max_tokens units", "in any tool: a lower budget; `metric` or `imperial`"},
}

// ownMeanings go before an argument's choices, in place of its description.
var ownMeanings = map[string]string{
	"get_streams.kind":         "what the id is of",
	"get_streams.mode":         "the form of the reply",
	"get_streams.split":        "rows of the features: `lap`, `km`, `mile`, `10min`",
	"get_streams.page":         "a page's number",
	"analyze_activity.aspects": "the [parts](analysis.md) to give",
	"compare_activities.ids":   "the activities; differences are from the first",
	"correct_activity.exclude": "what to leave it out of",
	"correct_activity.time":    "the official time",
	"correct_activity.race":    "whether it was a race",
	"correct_activity.from":    "with `to`, the part of the uncropped recording to keep",
	"plot.chart":               "the [chart](charts.md)",
	"plot.over":                "the horizontal axis",
	"plot_data.plot":           "the arguments of `plot`, as JSON",
	"plot_data.over":           "as in `plot`",
	"plot_data.first":          "the first sample",
	"plot_data.last":           "the last sample",
	"plot_data.width":          "in CSS pixels",
	"list_activities.sort":     "the order",
	"get_activity.include":     "further parts",
	"get_athlete.include":      "the parts to give",
	"list_segments.radius_km":  "how far from `near`",
	"list_segments.climbs":     "only categorized climbs",
	"export.kind":              "what the id is of",
	"export.format":            "the file's format",
}

const generatedFromHere = "<!-- Generated from here on: MCP_STRAVA_TEST_UPDATE=1 go test ./tools -run Reference -->\n"

func TestToolReference(t *testing.T) {
	var page strings.Builder
	page.WriteString("\n## Shared arguments\n\n| Argument | Meaning |\n|---|---|\n")
	shared := map[string]bool{}
	for _, row := range sharedArguments {
		names := strings.Fields(row.names)
		for _, name := range names {
			shared[name] = true
		}
		fmt.Fprintf(&page, "| `%s` | %s |\n", strings.Join(names, "`, `"), row.meaning)
	}
	for _, tool := range definitions(t) {
		page.WriteString(toolEntry(t, tool, shared))
	}
	testenv.GeneratedAfter(t, filepath.Join(testenv.Root(), "docs", "tools.md"), generatedFromHere, page.String())
}

// toolEntry names a tool's shared arguments, and explains its own.
func toolEntry(t *testing.T, tool gjson.Result, shared map[string]bool) string {
	var names []string
	var own strings.Builder
	for key, property := range tool.Get("inputSchema.properties").ForEach {
		label := "`" + key.Str + "`"
		if strings.Contains(tool.Get("inputSchema.required").Raw, key.Raw) {
			label = "**" + label + "**"
		}
		meaning := ownMeanings[tool.Get("name").Str+"."+key.Str]
		if meaning == "" && shared[key.Str] {
			names = append(names, label)
			continue
		}
		meaning = cmp.Or(meaning, property.Get("description").Str)
		if meaning == "" {
			t.Errorf("%s of %s has no meaning: add it to ownMeanings", key, tool.Get("name"))
		}
		fmt.Fprintf(&own, "- %s: %s%s\n", label, meaning, choices(property))
	}

	entry := fmt.Sprintf("\n## %s\n\n%s", tool.Get("name"), firstSentence(tool.Get("description").Str))
	if !tool.Get("annotations.readOnlyHint").Bool() {
		entry += " It writes."
	}
	entry += "\n\n"
	if len(names) > 0 {
		entry += "- " + strings.Join(names, ", ") + "\n"
	}
	return entry + own.String()
}

// firstSentence says what a tool is for. The rest of a description is advice to the model.
func firstSentence(description string) string {
	first, _, _ := strings.Cut(description, ". ")
	return strings.TrimSuffix(first, ".") + "."
}

func choices(property gjson.Result) string {
	var values []string
	for _, v := range append(property.Get("enum").Array(), property.Get("items.enum").Array()...) {
		values = append(values, "`"+v.Str+"`")
	}
	if len(values) == 0 {
		return ""
	}
	return " (" + strings.Join(values, ", ") + ")"
}
