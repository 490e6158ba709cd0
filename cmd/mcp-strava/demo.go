package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

type demoCommand struct{}

// tour is the calls that the demo makes, each with why a model would make it.
var tour = []struct{ why, tool, args string }{
	{
		"The model looks for the athlete's activities.",
		"list_activities", `{"limit":3}`,
	},
	{
		"It asks for the streams of a five-hour ride, which do not fit, and gets a notice.",
		"get_streams", `{"id":"1001"}`,
	},
	{
		"It takes the first option: features computed from every sample.",
		"get_streams", `{"id":"1001","mode":"features"}`,
	},
	{
		"It reads the samples around the sprint, as a page.",
		"get_streams", `{"id":"1001","mode":"page","keys":["watts","cadence","heartrate"],` +
			`"from":"3:26:55","to":"3:27:07"}`,
	},
	{
		"It asks all the runs at once: is the pace at 145 bpm improving?",
		"query_activities", `{"select":["pace","duration"],"samples":"heartrate between 140 and 150",` +
			`"group_by":"month","sport":"run"}`,
	},
}

func (demoCommand) Run(ctx context.Context) error {
	app := newApp(sourceFlags{Demo: true})
	defer app.close()
	server := app.server()
	for i, stop := range tour {
		args, err := jsonObject(stop.args)
		if err != nil {
			return err
		}
		result, err := server.Call(ctx, stop.tool, args)
		if err != nil {
			return err
		}
		rule := strings.Repeat("─", 72)
		fmt.Printf("%s\n%d. %s\n   %s %s\n%s\n", rule, i+1, stop.why, stop.tool, stop.args, rule)
		fmt.Printf("%s\n\n", mcp.GetTextFromContent(result.Content[0]))
		if result.IsError {
			return errReported
		}
	}
	_, err := fmt.Print(`Next, try any tool on the demo athlete, or on a file of your own:
  mcp-strava call --demo get_streams id=1002 mode=features
  mcp-strava call --archive ride.fit get_streams id=latest mode=features
`)
	return err
}
