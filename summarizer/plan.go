package summarizer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/summary/brief"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/units"
)

// A plan is a request cut into calls.
type plan struct {
	Request
	model   ModelInfo
	workout *claim.Workout
	brief   *brief.Plan
	key     string // the same for identical requests
}

func newPlan(req Request) (*plan, error) {
	req.Prompt = strings.TrimSpace(req.Prompt)
	if req.Model == nil || req.Recording == nil || req.Prompt == "" ||
		req.Span.Len() < 1 || req.Span.Intersect(req.Recording.Set.All()) != req.Span {
		return nil, errors.New("a summary needs a model, a prompt, and a span of a recording")
	}
	req.Keys = slices.Compact(slices.Sorted(slices.Values(req.Keys)))
	p := &plan{Request: req, model: req.Model.Info()}
	p.workout = claim.NewWorkout(req.Recording, req.Span, req.Keys, req.Style)
	var err error
	p.brief, err = brief.New(p.workout, req.Keys, req.Prompt, p.model.Window, req.ReplyTokens)
	if err != nil {
		return nil, fmt.Errorf("%w: in %s tokens %w; ask for fewer keys, shorten the prompt, or use a larger window",
			ErrOverflow, units.Count(p.model.Window), err)
	}
	p.key = keyPrefix + hash(p.model.Endpoint, p.model.Name, p.Prompt, p.brief.Data())
	return p, nil
}

// cost returns what the plan takes if no call may pass maxTokens, and refuses one over the spending limit.
func (p *plan) cost(maxTokens int) (Usage, error) {
	calls, tokens, err := p.brief.Cost(maxTokens)
	switch {
	case err != nil:
		return Usage{}, limitTooLow(maxTokens)
	case p.MaxInputTokens > 0 && tokens > p.MaxInputTokens:
		return Usage{}, &TooLargeError{Tokens: tokens, Limit: p.MaxInputTokens}
	}
	return Usage{Calls: calls, Input: tokens, Estimated: true}, nil
}

// limitTooLow says that a rate limit leaves no room for samples in a call planned for the window.
func limitTooLow(limit int) error {
	return fmt.Errorf("%w: its rate limit lets through only %s tokens at once; "+
		"set MCP_STRAVA_SUMMARY_CONTEXT_TOKENS to that", ErrRefused, units.Count(limit))
}
