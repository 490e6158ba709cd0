package summarizer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/mcp-strava/mcp-strava/budget"
)

// keyPrefix carries the version of what is stored.
const keyPrefix = "summary/1/"

const pollInterval = 200 * time.Millisecond

func digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// once returns the stored summary, or makes and stores it.
func (r *run) once(ctx context.Context) (*Summary, error) {
	if r.Regenerate {
		if err := r.claims.Forget(ctx, r.key); err != nil {
			r.unstored(err)
		}
	}
	var summary *Summary
	stored, err := remember(ctx, r, r.key, &summary, func() (err error) {
		summary, err = r.summarize(ctx)
		return err
	})
	if stored {
		summary.Stored = true
	}
	return summary, err
}

// remember reads *result from the claims, waiting for whoever is making it. If
// it is not there, work sets it, and unless work fails it is stored.
func remember[T any](ctx context.Context, r *run, key string, result **T, work func() error) (stored bool, err error) {
	for forgotten := false; ctx.Err() == nil; {
		value, settle, err := r.claims.Claim(ctx, key)
		switch {
		case ctx.Err() != nil && settle == nil:
		case err != nil:
			r.unstored(err)
			return false, work()
		case settle != nil:
			defer func() {
				if err := settle(value); err != nil {
					r.unstored(err)
				}
			}()
			if err := work(); err != nil {
				return false, err
			}
			value, err = json.Marshal(*result)
			return false, err
		case value == nil:
			r.report(0, "waiting for another process that is making the same summary")
			select {
			case <-ctx.Done():
			case <-time.After(pollInterval):
			}
		case json.Unmarshal(value, result) == nil && *result != nil:
			return true, nil
		case forgotten || r.claims.Forget(ctx, key) != nil:
			return false, work()
		default:
			forgotten = true // it was unreadable
		}
	}
	return false, ctx.Err()
}

func (r *run) unstored(err error) {
	slog.Warn("the summary cannot be stored", "error", err)
	r.warn("This summary could not be stored, so asking again would pay again: " + err.Error() + ".")
}

// An answer is what is kept of one successful call.
type answer struct {
	Text  string
	Cut   bool
	Usage Usage
}

// ask returns the guarded answer to a call, from an earlier attempt if it can.
// An answer that is not usable is a failure, and is not kept.
func (r *run) ask(ctx context.Context, call Call, usable func(text string) bool) (string, error) {
	var a *answer
	stored, err := remember(ctx, r, r.key+"/"+digest(call.User), &a, func() (err error) {
		if err := cmp.Or(ctx.Err(), r.halted()); err != nil {
			return err
		}
		if a, err = r.call(ctx, call); err == nil && !usable(a.Text) {
			err = fmt.Errorf("%w, or held no statement", ErrEmpty)
		}
		r.tally(err)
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

func (r *run) call(ctx context.Context, call Call) (*answer, error) {
	input := budget.Estimate(call.System) + budget.Estimate(call.User)
	if sent := int(r.sent.Add(int64(input))); r.MaxInputTokens > 0 && sent > r.MaxInputTokens {
		return nil, fmt.Errorf("the summary reached its limit of %d input tokens", r.MaxInputTokens)
	}
	call.Stop = stopSequences[:4:4]
	c, err := r.Model.Complete(ctx, call)
	if err == nil && c.Usage.Input == 0 {
		c.Usage = Usage{Calls: 1, Input: input, Output: budget.Estimate(c.Text), Estimated: true}
	}
	r.spend(c.Usage)
	if err != nil {
		return nil, err
	}
	a := &answer{Usage: c.Usage}
	a.Text, a.Cut, err = guard(c)
	return a, err
}
