package summarizer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/internal/summary/brief"
	"github.com/mcp-strava/mcp-strava/internal/summary/throttle"
	"github.com/mcp-strava/mcp-strava/units"
)

// maxFailures is how many calls in a row may fail before the rest are not tried.
const maxFailures = 5

// An answer is what is kept of one successful call.
type answer struct {
	Text  string
	Cut   bool
	Usage Usage
}

// ask returns the guarded answer to a prompt, from an earlier attempt if it can.
// An answer that is not usable is a failure, and is not kept.
func (r *run) ask(ctx context.Context, prompt brief.Prompt, usable func(text string) bool) (string, error) {
	var a *answer
	stored, err := remember(ctx, r, r.key+"/"+hash(prompt.User), &a, func() (err error) {
		a, err = r.call(ctx, prompt)
		if err == nil && !usable(a.Text) {
			err = fmt.Errorf("%w, or held no statement", ErrEmpty)
		}
		if _, divides := errors.AsType[*throttle.TooLargeError](err); !divides {
			r.note(err)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	if stored {
		r.spend(a.Usage)
	}
	if a.Cut {
		r.warn("The model's output passed its cap and was cut after the last whole statement.")
	}
	return a.Text, nil
}

// call asks the model, within its rate limit.
func (r *run) call(ctx context.Context, prompt brief.Prompt) (*answer, error) {
	input := prompt.Tokens()
	waiting := func(wait time.Duration) {
		r.tell("waiting " + units.Duration(max(wait.Seconds(), 1)) + " for the model's rate limit")
	}
	var c Completion
	err := r.gate.Do(ctx, input+prompt.MaxTokens, waiting, func() (err error) {
		if err := cmp.Or(ctx.Err(), r.halted()); err != nil {
			return err
		}
		c, err = r.complete(ctx, prompt, input)
		return err
	})
	if err != nil {
		return nil, err
	}
	a := &answer{Usage: c.Usage}
	a.Text, a.Cut, err = guard(c)
	return a, err
}

// complete makes one request, within the spending limit, and counts what it cost.
func (r *run) complete(ctx context.Context, prompt brief.Prompt, input int) (Completion, error) {
	sent := int(r.sent.Add(int64(input)))
	if r.MaxInputTokens > 0 && sent > r.MaxInputTokens {
		limit := units.Count(r.MaxInputTokens)
		return Completion{}, fmt.Errorf("the summary reached its limit of %s input tokens", limit)
	}
	c, err := r.Model.Complete(ctx, Call{
		System: prompt.System, User: prompt.User, Schema: prompt.Schema,
		MaxTokens: prompt.MaxTokens, Stop: slices.Clip(stopSequences[:mostStops]),
	})
	if err == nil && c.Usage.Input == 0 {
		c.Usage = Usage{Calls: 1, Input: input, Output: budget.Estimate(c.Text), Estimated: true}
	}
	r.spend(c.Usage)
	if errors.Is(err, ErrRateLimit) {
		r.sent.Add(-int64(input)) // it was not read
		if _, detailed := errors.AsType[*throttle.Refusal](err); !detailed {
			err = &throttle.Refusal{Err: err}
		}
	}
	return c, err
}

// note records how a call ended, and stops the run's calls if it should.
func (r *run) note(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failures++
	if err == nil {
		r.failures = 0
	}
	if r.stopped == nil && (fatal(err) || r.failures >= maxFailures) {
		r.stopped = err
	}
}

// halted returns why no more calls are made, if so. That is never a
// [throttle.Refusal], which the gate would wait out again.
func (r *run) halted() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if refusal, ok := errors.AsType[*throttle.Refusal](r.stopped); ok {
		return refusal.Err
	}
	return r.stopped
}
