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
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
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
	summaryExample   = "How did my pacing hold up, and what should I change?"
)

// summaryOption says, in the notice, what a summary of so many tokens would do.
func summaryOption(s Summaries, tokens int) string {
	switch {
	case s.Model == nil:
		return "no small model is set up, so this returns the features; see MCP_STRAVA_SUMMARY_PROVIDER"
	case s.MaxInputTokens > 0 && tokens > s.MaxInputTokens:
		return fmt.Sprintf("a small model reads at most %s tokens: narrow it with keys, from, to", units.Count(s.MaxInputTokens))
	}
	return fmt.Sprintf("a small model reads all %s tokens and answers your prompt", format.About(tokens))
}

func summaryReply(ctx context.Context, r Request) (toolkit.Reply, error) {
	s := r.Summaries
	switch prompt := strings.TrimSpace(r.args.Prompt); {
	case prompt == "":
		return toolkit.Reply{}, toolkit.WithCalls(errors.New("a summary needs a prompt: the question that the small model is to answer"),
			r.call("summary", "prompt", summaryExample), r.call("features"))
	case utf8.RuneCountInString(prompt) > maxSummaryPrompt:
		return toolkit.Reply{}, toolkit.WithCalls(fmt.Errorf("the prompt is over %s characters: ask the question alone, since the small model is given the data", units.Count(maxSummaryPrompt)),
			r.call("summary", "prompt", summaryExample))
	case s.Unusable != nil:
		return summaryFallback(r, nil, s.Unusable)
	case s.Model == nil:
		return summaryFallback(r, nil, errNoSummaryModel)
	}
	request := summarizer.Request{
		Settings: s.Settings, Recording: r.Recording, Span: r.Span, Keys: r.keys, Style: r.Style,
		Prompt: r.args.Prompt, Regenerate: r.args.Regenerate, ReplyTokens: r.Budget / 2,
		Progress: func(p summarizer.Progress) { progress.Report(ctx, p.Done, p.Total, p.Stage) },
	}
	request.Deadline = s.Deadline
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
		return summaryFallback(r, summary, err)
	}
	top := format.Lines(r.marker("summary", 0), r.about(r.Budget))
	bottom := "[FULFILLED] " + supersedes
	body := summaryView{summary, r.Selection}.fit(r.Budget - budget.Estimate(top+bottom) - 4)
	return toolkit.Reply{Text: format.Sections(top, body, bottom), Meta: summaryMeta("fulfilled", summary)}, nil
}

var errNoSummaryModel = errors.New("no small model is set up (MCP_STRAVA_SUMMARY_PROVIDER)")

// summaryAgain returns the request as a call to paste. A prompt too long to
// repeat within maxTokens is referred to, since a shortened one would start
// another summary.
func (r Request) summaryAgain(maxTokens int) string {
	if again := r.call("summary", "prompt", r.args.Prompt); format.Fits(again, maxTokens) && format.Defuse(r.args.Prompt) == r.args.Prompt {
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

// summaryTooLarge shows how to get under the spending limit.
func summaryTooLarge(r Request, e *summarizer.TooLargeError) error {
	prompt := r.args.Prompt
	if !format.Fits(prompt, r.Budget/12) {
		prompt = "<your question>"
	}
	var calls []string
	share := 0.8 * float64(e.Limit) / float64(e.Tokens)
	narrow := r
	if k, ok := summaryMainKey(r); ok {
		narrow.keys, narrow.named = []streams.Key{r.keys[0], k}, []string{k.String()}
		if float64(narrow.rowsCost()) <= share*float64(r.rowsCost()) {
			calls = append(calls, narrow.call("summary", "prompt", prompt))
		}
	}
	narrow = r
	const leastTokens = 5000 // below this, a call's instructions outweigh its samples
	if narrow.To = r.Position(r.Span.First + int(share*float64(r.Span.Len()))); narrow.To != "" && e.Limit >= leastTokens {
		calls = append(calls, narrow.call("summary", "prompt", prompt))
	}
	return toolkit.WithCalls(fmt.Errorf("nothing was sent: with instructions and merging, a summary of %s would send about %s tokens, and the limit is %s. Narrow it with keys, from and to, or raise MCP_STRAVA_SUMMARY_MAX_INPUT_TOKENS",
		format.Plural(r.Span.Len(), "sample", "samples"), format.About(e.Tokens), units.Count(e.Limit)), append(calls, r.call("features"))...)
}

// summaryMainKey returns the requested stream that says most about effort.
func summaryMainKey(r Request) (streams.Key, bool) {
	for _, k := range []streams.Key{streams.Power, streams.HeartRate, streams.Speed, streams.Altitude} {
		if slices.Contains(r.keys[1:], k) {
			return k, true
		}
	}
	return 0, false
}

// summaryFallback says why there is no whole summary, and gives the part that
// there is, the features, and the other options.
func summaryFallback(r Request, partial *summarizer.Summary, cause error) (toolkit.Reply, error) {
	mode, status, retry := "features", "failed", ""
	lead := "⚠️ No summary, so here are the features instead: "
	if partial != nil && len(partial.Findings) > 0 {
		mode, status, lead = "summary", "partial", "⚠️ Partial summary: "
	}
	if partial != nil {
		retry = "Retry, paying only for what is missing: " + r.summaryAgain(r.Budget/10)
	}
	top := format.Lines(r.marker(mode, 0), format.Shorten(lead+format.Defuse(cause.Error())+".", max(200, r.Budget/16)),
		fmt.Sprintf("The data is %s, and a reply holds %s.", r.size(r.rowsCost()), units.Count(r.Total)))
	bottom := format.Lines(retry, "Raw rows: "+r.call("page", "page", 1))
	if r.Budget >= 2*fit.MinBudget {
		top, bottom = format.Lines(top, r.about(r.Budget/2)), format.Lines(bottom, r.queryHint())
	}
	bottom = format.Lines(bottom, supersedes)
	left := r.Budget - budget.Estimate(top+bottom) - 8
	if status == "partial" {
		top = format.Sections(top, summaryView{partial, r.Selection}.fit(max(left/2, min(left, 400))))
		left = r.Budget - budget.Estimate(top+bottom) - 8
	}
	body, err := r.features(left)
	if !format.Fits(body, left) {
		body = "Features: " + r.call("features")
	}
	return toolkit.Reply{Text: format.Sections(top, body, bottom), Meta: summaryMeta(status, partial)}, err
}

// summaryMeta returns the result's _meta.
func summaryMeta(status string, s *summarizer.Summary) map[string]any {
	meta := map[string]any{"status": status}
	if s != nil {
		meta["model"], meta["samples"], meta["usage"], meta["stored"] = s.Model, s.Samples, s.Usage, s.Stored
		meta["figures"], meta["wording"], meta["verdicts"] = summaryFigures(s.Findings), s.Wording, s.Verdicts
	}
	return map[string]any{"mcp-strava/summary": meta}
}
