package summarizer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

// careless is a model that gets one of its two figures wrong.
type careless struct{}

func (careless) Info() summarizer.ModelInfo {
	return summarizer.ModelInfo{Name: "careless", Window: 32_000}
}

func (careless) Complete(context.Context, summarizer.Call) (summarizer.Completion, error) {
	return summarizer.Completion{Text: "Maximum power was 300 W. Average power was 400 W."}, nil
}

// forgetful lets every caller do the work, and keeps none of it.
type forgetful struct{}

func (forgetful) Claim(context.Context, string) ([]byte, func([]byte) error, error) {
	return nil, func([]byte) error { return nil }, nil
}

func (forgetful) Forget(context.Context, string) error { return nil }

func ExampleSummarizer_Summarize() {
	set, err := streams.New(streams.Data{Columns: map[streams.Key][]float64{
		streams.Time:  {0, 1, 2, 3, 4},
		streams.Power: {200, 200, 300, 200, 100},
	}})
	if err != nil {
		log.Fatal(err)
	}
	s := summarizer.New(forgetful{})
	defer s.Close()
	summary, err := s.Summarize(context.Background(), summarizer.Request{
		Settings:  summarizer.Settings{Model: careless{}, Threshold: dedup.DefaultThreshold},
		Recording: &activity.Recording{Activity: &activity.Activity{Sport: activity.Ride}, Set: set},
		Span:      set.All(), Keys: set.Keys(), Prompt: "How hard was it?",
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range summary.Findings {
		fmt.Println(f.Text, f.Figures[0].Status, f.Figures[0].Actual)
	}
	// Output:
	// Maximum power was 300 W. confirmed 300
	// Average power was 400 W. contradicted 200
}
