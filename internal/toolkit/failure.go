package toolkit

import (
	"context"
	"errors"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
)

// A DeadEnd is an error together with the calls that lead on from it.
type DeadEnd struct {
	error
	calls []string
}

// Unwrap returns the error without its calls.
func (d DeadEnd) Unwrap() error { return d.error }

// WithCalls adds to an error the calls, made by [format.Call], that would work.
func WithCalls(err error, calls ...string) error { return DeadEnd{err, calls} }

// SourceError adds the next call to an error from fetching a recording.
func SourceError(err error, kind activity.Kind, id string) error {
	noSamples := errors.Is(err, activity.ErrNoRecording) || errors.Is(err, activity.ErrUnavailable)
	if noSamples && kind == activity.KindActivity {
		return WithCalls(err, format.Call("get_activity", "id", id))
	}
	if errors.Is(err, activity.ErrNotFound) && (kind == activity.KindSegment || kind == activity.KindRoute) {
		return WithCalls(err, format.Call("list_"+string(kind)+"s"))
	}
	return err
}

// Explain puts an error in words, followed by what to call next.
// If the error names no call, that is fallback.
func Explain(err error, fallback string, maxTokens int) string {
	var d DeadEnd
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
	d.calls = slices.DeleteFunc(slices.Clone(d.calls), func(call string) bool { return call == "" })
	if len(d.calls) == 0 {
		d.calls = []string{fallback}
	}
	calls, _ := format.FitCount(maxTokens/2, len(d.calls), func(k int) string {
		var lines []string
		for _, c := range d.calls[:k] {
			lines = append(lines, format.Labelled("Try:", c))
		}
		return format.Lines(lines...)
	})
	// An error may echo what the caller sent, so it is defused like users' text.
	cause = "❌ " + format.Sentence(format.Defuse(cause))
	return format.Lines(format.Shorten(cause, maxTokens-budget.Estimate(calls)-1), calls)
}
