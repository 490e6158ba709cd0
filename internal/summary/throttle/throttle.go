// Package throttle keeps all the calls to one model within its vendor's rate limit.
package throttle

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"
)

const (
	// Patience is how long one call waits in all before it gives up.
	Patience = 10 * time.Minute

	firstWait   = 2 * time.Second       // if the vendor names none
	leastWait   = 50 * time.Millisecond // if it names a shorter one
	longestWait = time.Minute           // that doubling leads to
	slowFor     = 2 * time.Minute       // after a refusal, calls go one at a time for this long
	limitAge    = time.Hour             // a limit is forgotten after this, as accounts move up
	smallCall   = 8000                  // tokens; a call this small is divided only if the vendor says that it must be
)

// A Refusal is a vendor's answer that the rate limit was reached, with as much as it said.
type Refusal struct {
	Err      error
	Wait     time.Duration
	Limit    int  // tokens a minute
	TooLarge bool // no wait would let this call through
}

func (r *Refusal) Error() string { return r.Err.Error() }

// Unwrap returns the cause.
func (r *Refusal) Unwrap() error { return r.Err }

// A TooLargeError says that a call must be divided into calls of at most Limit tokens.
type TooLargeError struct{ Limit int }

func (e *TooLargeError) Error() string { return "the call is too large for the model's rate limit" }

// A Gate is what all the calls to one model pass through.
type Gate struct {
	turn chan struct{} // held by the one call that may go while the gate is slow

	mu        sync.Mutex
	notBefore time.Time
	refusedAt time.Time
	limit     int
}

// NewGate returns an open gate.
func NewGate() *Gate { return &Gate{turn: make(chan struct{}, 1)} }

// Limit returns the most tokens that one call may take, as far as is known.
func (g *Gate) Limit() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.limit == 0 || time.Since(g.refusedAt) > limitAge {
		return math.MaxInt
	}
	return g.limit
}

// Do makes a call of so many tokens, again and again while it fails with a
// [*Refusal]. It returns a [*TooLargeError] for a call that can never pass, and
// the last refusal once [Patience] would run out. It tells waiting of each wait.
func (g *Gate) Do(ctx context.Context, tokens int, waiting func(time.Duration), call func() error) error {
	var waited time.Duration
	hasTurn := false
	for refusals := 0; ; refusals++ {
		if !hasTurn && g.slow() {
			select {
			case g.turn <- struct{}{}:
				hasTurn = true
				defer func() { <-g.turn }() // taken once, and kept until the call is through
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		limit := g.Limit()
		if tokens > limit {
			return &TooLargeError{limit}
		}
		if err := g.wait(ctx, waiting); err != nil {
			return err
		}
		err := call()
		refusal, refused := errors.AsType[*Refusal](err)
		if !refused {
			return err
		}
		g.learn(refusal, tokens)
		// A vendor that names no limit shows it by refusing a call that has waited alone, as told.
		hasWaited := refusals > 0 && (refusal.Wait > 0 || waited >= longestWait)
		hopeless := refusal.Limit == 0 && hasWaited && tokens > smallCall
		wait := backOff(refusal.Wait, refusals)
		switch {
		case tokens > g.Limit():
			return &TooLargeError{g.Limit()}
		case waited+wait > Patience:
			return err
		case hopeless:
			return &TooLargeError{guessLimit(tokens)}
		default:
			waited += wait
			g.hold(wait)
		}
	}
}

// guessLimit returns the size to try after a call of so many tokens proved too large.
func guessLimit(tokens int) int { return tokens * 2 / 3 }

// backOff returns how long to wait after so many earlier refusals of a call.
func backOff(told time.Duration, refusals int) time.Duration {
	const mostDoublings = 12
	wait := leastWait
	if told == 0 {
		wait = firstWait
	}
	return max(told, min(wait<<min(refusals, mostDoublings), longestWait))
}

func (g *Gate) slow() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return time.Since(g.refusedAt) < slowFor
}

// learn notes a refusal of a call of so many tokens.
func (g *Gate) learn(r *Refusal, tokens int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.refusedAt) > limitAge {
		g.limit = 0
	}
	g.refusedAt = time.Now()
	switch {
	case r.TooLarge && (r.Limit == 0 || r.Limit >= tokens): // it counts more than was estimated
		g.limit = guessLimit(tokens)
	case r.Limit > 0 && (g.limit == 0 || r.Limit < g.limit):
		g.limit = r.Limit
	}
}

// hold keeps every call back for a while.
func (g *Gate) hold(wait time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	until := time.Now().Add(wait)
	if until.After(g.notBefore) {
		g.notBefore = until
	}
}

func (g *Gate) wait(ctx context.Context, waiting func(time.Duration)) error {
	g.mu.Lock()
	left := time.Until(g.notBefore)
	g.mu.Unlock()
	if left > 0 {
		waiting(left)
		select {
		case <-ctx.Done():
		case <-time.After(left):
		}
	}
	return ctx.Err()
}
