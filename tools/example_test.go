package tools_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

// oneRun is a source that can show a single activity. The embedded
// interface stands for the methods that this example never calls.
type oneRun struct{ tools.Source }

func (oneRun) Activity(_ context.Context, id string) (*activity.Activity, error) {
	return &activity.Activity{ID: id, Name: "Lunch run", Sport: activity.Run, Manual: true, Figures: activity.Figures{
		Distance: activity.Some(5000), MovingTime: activity.Some(1500),
	}}, nil
}

// The tools can be added to any server, with a source of your own.
func ExampleAll() {
	env := tools.Env{Source: oneRun{}, Budget: 8000, Units: units.Metric}
	s := server.NewMCPServer("coach", "1.0")
	s.AddTools(tools.All(func(context.Context) tools.Env { return env })...)

	request := mcp.CallToolRequest{Params: mcp.CallToolParams{Arguments: map[string]any{"id": "7"}}}
	result, err := s.GetTool("get_activity").Handler(context.Background(), request)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mcp.GetTextFromContent(result.Content[0]))
	// Output:
	// 🏃 "Lunch run" · Run · id 7
	// 🏷️ entered by hand
	// 📏 Distance: 5.00 km
	// ⏱️ Time: moving 25:00
	// 💨 Pace: avg 5:00 /km
}
