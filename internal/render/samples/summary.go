package samples

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/units"
)

// Summaries is what mode=summary works with.
type Summaries struct {
	*summarizer.Summarizer
	summarizer.Settings
	Unusable error     // why the model that was set up cannot be used
	Deadline time.Time // at which the reply says that it is unfinished; zero to wait
}

const (
	maxSummaryPrompt = 4000 // characters
	sectionTokens    = 8    // for the blank lines between sections
	summaryExample   = "How did my pacing hold up, and what should I change?"
)

// summaryRequest returns what the summarizer is asked.
func (r Request) summaryRequest(prompt string) summarizer.Request {
	return summarizer.Request{
		Settings: r.Summaries.Settings, Recording: r.Recording, Span: r.Span, Keys: r.keys, Style: r.Style,
		Prompt: prompt, Regenerate: r.args.Regenerate, ReplyTokens: r.Budget / 2, Deadline: r.Summaries.Deadline,
	}
}

func summaryReply(ctx context.Context, r Request) (toolkit.Reply, error) {
	s := r.Summaries
	prompt := strings.TrimSpace(r.args.Prompt)
	example := r.call("summary", "prompt", summaryExample)
	switch {
	case prompt == "":
		err := errors.New("a summary needs a prompt: the question that it is to answer")
		return toolkit.Reply{}, toolkit.WithCalls(err, example, r.call("features"))
	case utf8.RuneCountInString(prompt) > maxSummaryPrompt:
		err := fmt.Errorf(
			"the prompt is over %s characters: ask the question alone, since the small model is given the data",
			units.Count(maxSummaryPrompt))
		return toolkit.Reply{}, toolkit.WithCalls(err, example)
	case s.Unusable != nil:
		return summaryFallback(r, nil, s.Unusable), nil //nolint:nilerr // the reply gives the cause
	case s.Model == nil:
		return summaryFallback(r, nil, errNoSummaryModel), nil
	}
	request := r.summaryRequest(prompt)
	request.Progress = func(p summarizer.Progress) { progress.Report(ctx, p.Done, p.Total, p.Stage) }
	summary, err := s.Summarize(ctx, request)
	if unfinished, ok := errors.AsType[*summarizer.UnfinishedError](err); ok {
		return summaryPending(r, unfinished.Progress), nil
	}
	if tooLarge, ok := errors.AsType[*summarizer.TooLargeError](err); ok {
		return toolkit.Reply{}, summaryTooLarge(r, tooLarge)
	}
	switch {
	case ctx.Err() != nil:
		return toolkit.Reply{}, ctx.Err()
	case err != nil:
		return summaryFallback(r, summary, err), nil
	}
	top := format.Lines(r.marker("summary", 0), r.about(r.Budget))
	bottom := "[FULFILLED] " + supersedes
	left := r.Budget - budget.Estimate(top+bottom) - sectionTokens
	var own string
	if slices.ContainsFunc(summary.Findings, observes) {
		own = r.overlooked(summary.Findings, left/4)
	} else {
		own = r.ownFindings("Nothing that the model said could be shown, so the server chose these itself:", left/2)
	}
	body := summaryView{summary, r.Selection}.fit(left - budget.Estimate(own))
	return toolkit.Reply{Text: format.Sections(top, own, body, bottom), Meta: summaryMeta("fulfilled", summary)}, nil
}

var errNoSummaryModel = errors.New("none is set up (MCP_STRAVA_SUMMARY_PROVIDER)")

// summaryAgain returns the request as a call to paste. A prompt too long to
// repeat within maxTokens is referred to, since a shortened one would start
// another summary.
func (r Request) summaryAgain(maxTokens int) string {
	again := r.call("summary", "prompt", r.args.Prompt)
	if format.Fits(again, maxTokens) && format.Defuse(r.args.Prompt) == r.args.Prompt {
		return again
	}
	return "this same call, without regenerate"
}

func summaryPending(r Request, p summarizer.Progress) toolkit.Reply {
	return toolkit.Reply{Meta: summaryMeta("unfinished", nil), Text: format.Lines(
		r.marker("notice", 0),
		fmt.Sprintf("⏳ The summary of %s is not finished (%s). It goes on working.", format.Title(r.Activity), p.Stage),
		"Collect it with the same call, which is not a repeat and costs nothing more: "+r.summaryAgain(r.Budget/3),
		supersedes,
	)}
}

// summaryMeta returns the result's _meta.
func summaryMeta(status string, s *summarizer.Summary) map[string]any {
	meta := map[string]any{}
	if s != nil {
		meta = map[string]any{
			"model": s.Model, "samples": s.Samples, "usage": s.Usage, "stored": s.Stored,
			"sentences": sentenceCounts(s.Findings), "figures": figureCounts(s.Findings),
			"claims": s.Tally, "wording": s.Wording, "verdicts": s.Verdicts,
		}
	}
	meta["status"] = status
	return map[string]any{"mcp-strava/summary": meta}
}
