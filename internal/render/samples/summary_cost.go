package samples

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file says what a summary would cost, and how to make one cheaper.

const (
	questionStandIn = "<your question>"
	// plannedQuestion is what a cost is worked out for while the question is not known. Few are longer.
	plannedQuestion = summaryExample + " " + summaryExample + " " + summaryExample
)

// summaryOffer returns the notice's lines on the summary.
func (r Request) summaryOffer() string {
	about, call := r.summaryOption()
	return format.Lines("🤖 AI summary ("+about+")", render.TextIf(call != "", "   "+call))
}

// summaryOption returns the notice's words on the summary, and a call that would not be refused.
func (r Request) summaryOption() (about, call string) {
	call = r.call("summary", "prompt", questionStandIn)
	const byServer = "the server answers your prompt from its own findings"
	switch {
	case r.Summaries.Unusable != nil:
		return byServer + ", as the small model cannot be used", call
	case r.Summaries.Model == nil || r.Summaries.Summarizer == nil:
		return byServer + "; no small model is set up", call
	}
	const byModel = "a small model reads every sample and answers your prompt: "
	cost, err := r.summaryCost(plannedQuestion)
	if err == nil {
		return byModel + costText(cost), call
	}
	tooLarge, overLimit := errors.AsType[*summarizer.TooLargeError](err)
	if !overLimit {
		return byServer + ", as the small model has no room for the samples", call
	}
	limit := "all of it would pass the limit of " + units.Count(tooLarge.Limit) + " tokens"
	narrower := r.narrower(tooLarge, plannedQuestion)
	if len(narrower) == 0 {
		return "not offered: " + limit + " in MCP_STRAVA_SUMMARY_MAX_INPUT_TOKENS", ""
	}
	cost, _ = narrower[0].summaryCost(plannedQuestion) // narrower has tried it
	return limit + "; this part takes " + costText(cost), narrower[0].call("summary", "prompt", questionStandIn)
}

func (r Request) summaryCost(prompt string) (summarizer.Usage, error) {
	return r.Summaries.Cost(r.summaryRequest(prompt))
}

func costText(cost summarizer.Usage) string {
	return format.Plural(cost.Calls, "call", "calls") + ", at most " + format.About(cost.Input) + " tokens"
}

// narrower returns requests that the spending limit allows: one for a single stream, one for a shorter range.
func (r Request) narrower(e *summarizer.TooLargeError, prompt string) []Request {
	var allowed []Request
	for _, k := range []streams.Key{streams.Power, streams.HeartRate, streams.Speed, streams.Altitude} {
		if slices.Contains(r.keys[1:], k) {
			one := r
			one.keys = []streams.Key{r.keys[0], k}
			one.named = []string{k.String()}
			if _, err := one.summaryCost(prompt); err == nil {
				allowed = append(allowed, one)
			}
			break
		}
	}
	const margin, fewestSamples = 0.8, 10
	share := margin * float64(e.Limit) / float64(e.Tokens)
	for samples := int(share * float64(r.Span.Len())); samples >= fewestSamples; samples /= 2 {
		shorter := r
		shorter.Selection = r.Within(streams.Span{First: r.Span.First, Last: r.Span.First + samples})
		shorter.To = r.Position(shorter.Span.Last)
		if _, err := shorter.summaryCost(prompt); err == nil && shorter.To != "" {
			return append(allowed, shorter)
		}
	}
	return allowed
}

// summaryTooLarge shows how to get under the spending limit.
func summaryTooLarge(r Request, e *summarizer.TooLargeError) error {
	prompt := r.args.Prompt
	if !format.Fits(prompt, r.Budget/12) {
		prompt = questionStandIn
	}
	var calls []string
	for _, narrow := range r.narrower(e, r.args.Prompt) {
		calls = append(calls, narrow.call("summary", "prompt", prompt))
	}
	err := fmt.Errorf("nothing was sent: a summary of %s would send up to %s tokens, and the limit is %s. "+
		"Narrow it with keys, from and to, or raise MCP_STRAVA_SUMMARY_MAX_INPUT_TOKENS",
		format.Plural(r.Span.Len(), "sample", "samples"), format.About(e.Tokens), units.Count(e.Limit))
	return toolkit.WithCalls(err, append(calls, r.call("features"))...)
}
