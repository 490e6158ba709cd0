package summarizer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"
)

// Claims keeps finished work, and lets one worker at a time do what is
// unfinished, across processes. A claim here is a worker's hold on a key,
// and has nothing to do with what a model asserts.
type Claims interface {
	// Claim returns the value stored under key. If there is none, it
	// atomically makes the caller the key's only worker and returns settle,
	// which stores a value or, given nil, gives the key up. While another
	// worker holds the key it returns neither. A worker that dies loses its keys.
	Claim(ctx context.Context, key string) (value []byte, settle func(value []byte) error, err error)
	// Forget drops the stored values whose keys start with prefix.
	Forget(ctx context.Context, prefix string) error
}

// keyPrefix carries the version of what is stored.
const keyPrefix = "summary/2/"

const pollInterval = 200 * time.Millisecond

func hash(parts ...string) string {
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
		summary = r.storedByRelease(ctx)
		if summary == nil {
			summary, err = r.summarize(ctx)
		}
		return err
	})
	if stored {
		summary.Stored = true
	}
	return summary, err
}

// remember reads *result from the claims, waiting for whoever is making it. If
// it is not there, work sets it, and unless work fails it is stored.
func remember[T any](ctx context.Context, r *run, key string, result **T, work func() error) (bool, error) {
	for forgotten := false; ctx.Err() == nil; {
		value, settle, err := r.claims.Claim(ctx, key)
		switch {
		case ctx.Err() != nil && settle == nil: // the loop ends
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
			r.tell("waiting for another process that is making the same summary")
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
