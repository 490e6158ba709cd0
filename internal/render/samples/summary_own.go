package samples

import (
	"errors"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/internal/summary/prose"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/summarizer"
)

// This file answers a prompt where no model does, or where one misses the point.

const maxOwnFindings = 8

// survey returns what the prompt is about, and the server's n findings that bear most on it.
func (r Request) survey(n int) (claim.Question, []claim.Finding) {
	workout := claim.NewWorkout(r.Recording, r.Span, r.keys, r.Style)
	workout.AddSplits()
	question := prose.Ask(workout, r.args.Prompt)
	return question, workout.Survey(question, n)
}

// ownFindings returns the server's findings that bear most on the prompt, under a title.
func (r Request) ownFindings(title string, maxTokens int) string {
	question, findings := r.survey(maxOwnFindings)
	return listFindings(format.Lines(r.unanswered(question), title), findings, maxTokens)
}

// overlooked returns the server's nearest answer to the prompt, unless the model gave it.
// A weak model makes claims that are true but beside the point.
func (r Request) overlooked(given []summarizer.Finding, maxTokens int) string {
	question, nearest := r.survey(1)
	if question.Open() || question.Beyond || question.Lacking != nil {
		return ""
	}
	nearest = slices.DeleteFunc(nearest, func(own claim.Finding) bool {
		return slices.ContainsFunc(given, func(f summarizer.Finding) bool { return f.Text == own.Text })
	})
	return listFindings("📋 The server adds, as nearest to the prompt:", nearest, maxTokens)
}

// listFindings returns as many findings as fit under a title, or nothing if none does.
func listFindings(title string, findings []claim.Finding, maxTokens int) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, "- "+f.Text)
	}
	text, shown := format.FitCount(maxTokens, len(lines), func(n int) string {
		return format.Lines(title, format.Lines(lines[:n]...))
	})
	if shown == 0 {
		return ""
	}
	return text
}

// unanswered says what of a question the server's findings leave open.
func (r Request) unanswered(q claim.Question) string {
	const lackingTokens = 60
	var lacking []string
	for _, words := range q.Lacking {
		lacking = append(lacking, format.Name(words))
	}
	var rest string
	switch {
	case q.Beyond && r.kind == activity.KindActivity:
		rest = "The findings have no zones, load or best efforts. For those: " +
			format.Call("analyze_activity", "id", r.Activity.ID, "from", oneLine(r.From), "to", oneLine(r.To))
	case q.Open() && lacking == nil:
		rest = "The prompt names no stream, part or pattern that the server knows, so the findings are general."
	}
	notFound := format.Labelled("⚠️ Asked about, but not found here:", format.Commas(lacking...))
	return format.Lines(format.Shorten(notFound, lackingTokens), rest)
}

// summaryFallback says why the model gave no whole answer. It gives the part
// that there is, the server's own findings, and the other options.
func summaryFallback(r Request, partial *summarizer.Summary, cause error) toolkit.Reply {
	const leastForCause, leastForPartial = 200, 400 // tokens
	status, lead := "failed", "⚠️ No model was used: "
	some := partial != nil && len(partial.Findings) > 0
	switch {
	case errors.Is(cause, errNoSummaryModel):
		status, lead = "no_model", "No model was used: "
	case errors.Is(cause, summarizer.ErrRateLimit):
		status, lead = "unfinished", "⏳ The summary is not finished: "
	case some:
		status, lead = "partial", "⚠️ Partial summary: "
	}
	var retry string
	if partial != nil {
		retry = "Retry, paying only for what is missing: " + r.summaryAgain(r.Budget/10)
	}
	why := format.Shorten(lead+format.Defuse(cause.Error())+".", max(leastForCause, r.Budget/16))
	top := format.Lines(r.marker("summary", 0), r.about(r.Budget/2), why)
	bottom := format.Lines(retry, "Every statistic, lap and trend: "+r.call("features"), supersedes)
	left := r.Budget - budget.Estimate(top+bottom) - sectionTokens
	var read string
	if some {
		read = summaryView{partial, r.Selection}.fit(max(left/2, min(left, leastForPartial)))
	}
	own := r.ownFindings("📋 The server's own findings, those nearest to the prompt first:", left-budget.Estimate(read))
	return toolkit.Reply{Text: format.Sections(top, read, own, bottom), Meta: summaryMeta(status, partial)}
}
