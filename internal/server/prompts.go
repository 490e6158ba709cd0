package server

import (
	"cmp"
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/format"
)

// groundRules end every prompt.
const groundRules = "Use only figures that the tools gave, with their units, and do no arithmetic on rows. " +
	"Pass on any warning about missing or faulty data. Keep it short."

// A job is a prompt whose text is written from its arguments, all optional.
type job struct {
	name, title, description string
	args                     []mcp.PromptArgument
	text                     func(args map[string]string) string
}

// jobs are the common ones, which hosts offer as commands.
var jobs = []job{
	{
		name: "review_activity", title: "Review my last activity", text: reviewActivity,
		description: "A coach's review of the latest activity, or of another.",
		args: []mcp.PromptArgument{
			{Name: "id", Description: "An activity's id or address; the latest if empty"},
		},
	},
	{
		name: "review_week", title: "Review my week", text: reviewWeek,
		description: "Volume, load and freshness for a week, and what to do next.",
		args: []mcp.PromptArgument{
			{Name: "week", Description: "Such as this week or last week; the last seven days if empty"},
		},
	},
	{
		name: "compare_efforts", title: "Compare two efforts", text: compareEfforts,
		description: "Where time was won and lost between two activities.",
		args: []mcp.PromptArgument{
			{Name: "first", Description: "An id, an address or a description; the latest activity if empty"},
			{Name: "second", Description: "The same; an earlier activity like the first if empty"},
		},
	},
}

func prompts() (all []mcpserver.ServerPrompt) {
	for _, j := range jobs {
		prompt := mcp.Prompt{Name: j.name, Title: j.title, Description: j.description, Arguments: j.args}
		all = append(all, mcpserver.ServerPrompt{Prompt: prompt, Handler: j.write})
	}
	return all
}

func (j job) write(_ context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	const argumentTokens = 120
	given := map[string]string{}
	for _, arg := range j.args {
		quoted := format.Quote(req.Params.Arguments[arg.Name], argumentTokens)
		given[arg.Name] = strings.Trim(quoted, `"`)
	}
	text := format.Sections(j.text(given), groundRules)
	message := mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))
	return mcp.NewGetPromptResult(j.description, []mcp.PromptMessage{message}), nil
}

func reviewActivity(args map[string]string) string {
	id := cmp.Or(args["id"], "latest")
	return format.Lines(
		"Review this activity as my coach would.",
		"1. For its totals, laps and my own notes: "+format.Call("get_activity", "id", id),
		"2. If it has a recording, for intervals, climbs, zones, pacing and drift: "+
			format.Call("analyze_activity", "id", id),
		"3. If something stands out, look at that stretch with query_streams.",
		"Tell me what kind of session it was, what went well, what did not, and one thing to try next time.")
}

func reviewWeek(args map[string]string) string {
	week := cmp.Or(args["week"], "7d")
	return format.Lines(
		"Review my week of training as my coach would.",
		"1. For the sessions and their totals: "+format.Call("list_activities", "after", week, "before", week),
		"2. For load, fitness and freshness, against the weeks before: "+format.Call("get_training"),
		"3. Look at the one or two key sessions with analyze_activity.",
		"Tell me which days you covered, how volume and intensity compare with my usual, "+
			"how fresh I am, and what next week should look like.")
}

func compareEfforts(args map[string]string) string {
	second := "the most recent earlier one of the same sport and about the same distance"
	if args["second"] != "" {
		second = `"` + args["second"] + `"`
	}
	return format.Lines(
		`Compare two of my activities: "`+cmp.Or(args["first"], "latest")+`" and `+second+".",
		"1. Find any id that you lack with list_activities.",
		"2. Call compare_activities with both ids.",
		"3. Where they differ most, call it again with from and to. For two efforts on one segment, use get_segment.",
		"Tell me where I gained and lost time, and whether effort, pacing or terrain explains it.")
}
