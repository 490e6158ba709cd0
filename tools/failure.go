package tools

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/redact"
)

// markerTokens is the most that a marker line costs.
const markerTokens = 90

// A deadEnd is an error together with the calls that lead on from it.
type deadEnd struct {
	error
	calls []string
}

func (d deadEnd) Unwrap() error { return d.error }

// withCalls adds to an error the calls, made by [format.Call], that would work.
func withCalls(err error, calls ...string) error { return deadEnd{err, calls} }

// sourceError adds the next call to an error from fetching a recording.
func sourceError(err error, kind activity.Kind, id string) error {
	if (errors.Is(err, activity.ErrNoRecording) || errors.Is(err, activity.ErrUnavailable)) && kind == activity.KindActivity {
		return withCalls(err, format.Call("get_activity", "id", id))
	}
	if errors.Is(err, activity.ErrNotFound) && (kind == activity.KindSegment || kind == activity.KindRoute) {
		return withCalls(err, format.Call("list_"+string(kind)+"s"))
	}
	return err
}

// explain puts an error in words, followed by what to call next.
func explain(err error, maxTokens int) string {
	var d deadEnd
	cause := err.Error()
	switch {
	case errors.As(err, &d):
	case errors.Is(err, activity.ErrNotFound):
		d.calls = []string{format.Call("list_activities")}
	case cause == context.Canceled.Error():
		cause = "the call was cancelled"
	case cause == context.DeadlineExceeded.Error():
		cause = "the call ran out of time: try it again"
	}
	calls, _ := format.FitCount(maxTokens/2, len(d.calls), func(k int) string {
		var lines []string
		for _, c := range d.calls[:k] {
			lines = append(lines, format.Labelled("Try:", c))
		}
		return format.Lines(lines...)
	})
	// An error may echo what the caller sent, so it is defused like users' text.
	return format.Lines(format.Shorten("❌ "+format.Sentence(format.Defuse(cause)), maxTokens-budget.Estimate(calls)-1), calls)
}

// Failure returns text as the error result of a request, opening with the
// marker if the request is to the stream tool.
func Failure(req mcp.CallToolRequest, text string) *mcp.CallToolResult {
	if req.Params.Name == "get_streams" {
		var named struct {
			ID ref `json:"id"`
		}
		if args, err := parseArguments(req); err != nil || (arguments{"id": args["id"]}).decode(&named) != nil {
			named.ID = ref{}
		}
		text = redact.Marker{ID: named.ID.id, Mode: redact.ModeError}.String() + "\n" + text
	}
	return mcp.NewToolResultError(text)
}
