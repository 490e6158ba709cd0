package summarizer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcp-strava/mcp-strava/internal/summary/brief"
	"github.com/mcp-strava/mcp-strava/internal/summary/prose"
	"github.com/mcp-strava/mcp-strava/internal/summary/throttle"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A run is one attempt at a plan.
type run struct {
	*plan
	*lane
	claims Claims
	report func(Progress)
	sent   atomic.Int64 // estimated input tokens

	mu       sync.Mutex
	result   Summary
	failures int   // in a row
	stopped  error // why no more calls are made
}

// An outcome is what came of one call that read samples.
type outcome struct {
	span   streams.Span
	answer string
	err    error
}

func (r *run) spend(u Usage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.Usage = r.result.Usage.Add(u)
}

func (r *run) warn(sentence string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.result.Warnings, sentence) {
		r.result.Warnings = append(r.result.Warnings, sentence)
	}
}

// tell reports what the run is doing, and how many samples it has read.
func (r *run) tell(doing string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	done, total := r.result.Samples, r.Span.Len()
	stage := fmt.Sprintf("%s: %s of %s samples done", doing, units.Count(done), units.Count(total))
	r.report(Progress{Stage: stage, Done: done, Total: total})
}

// summarize has the samples read, and checks what the model makes of them.
func (r *run) summarize(ctx context.Context) (*Summary, error) {
	r.result.Model = r.model.Name
	outcomes := r.readAll(ctx)
	failure := r.halted()
	unplaced := prose.Likely
	if len(outcomes) == 1 {
		unplaced = r.usualContext()
	}
	var found []entry
	for _, outcome := range outcomes {
		failure = cmp.Or(failure, outcome.err)
		if outcome.err != nil {
			r.result.Missing = joined(r.result.Missing, outcome.span)
		} else {
			found = append(found, r.check(outcome.answer, outcome.span, unplaced)...)
		}
	}
	found = r.distinct(found)
	if len(outcomes) > 1 && r.result.Samples > 0 {
		var err error
		found, err = r.conclude(ctx, found)
		failure = cmp.Or(failure, err)
	}
	r.result.Findings = findingsOf(found)
	return &r.result, cmp.Or(ctx.Err(), failure)
}

// usualContext returns what a sentence is about that names no place. The question may have named one.
func (p *plan) usualContext() prose.Context {
	if prose.NamesAPart(p.workout, p.Prompt) {
		return prose.Likely
	}
	return prose.Whole
}

// readAll reads the chunks, as many at once as the model takes.
func (r *run) readAll(ctx context.Context) []outcome {
	r.tell("reading")
	outcomes := make([][]outcome, len(r.brief.Chunks))
	var wg sync.WaitGroup
	for i, chunk := range r.brief.Chunks {
		if !r.enter(ctx) {
			outcomes[i] = []outcome{{span: chunk.Span(), err: ctx.Err()}}
			continue
		}
		wg.Go(func() {
			defer r.exit()
			err := recovering(func() error {
				outcomes[i] = r.read(ctx, chunk)
				return nil
			})
			if err != nil {
				outcomes[i] = []outcome{{span: chunk.Span(), err: err}}
			}
		})
	}
	wg.Wait()
	return slices.Concat(outcomes...)
}

// enter takes one of the model's slots, unless ctx ends first.
func (l *lane) enter(ctx context.Context) bool {
	select {
	case l.slots <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (l *lane) exit() { <-l.slots }

// read has one chunk read, in pieces if it is too large for the rate limit.
func (r *run) read(ctx context.Context, chunk brief.Chunk) []outcome {
	// One chunk of many may have nothing to say, if it says so in due form.
	text, err := r.ask(ctx, r.brief.Read(chunk), func(text string) bool {
		return r.hasStatement(text) || !r.brief.IsWhole(chunk) && noClaims().MatchString(text)
	})
	if tooLarge, ok := errors.AsType[*throttle.TooLargeError](err); ok {
		pieces, divideErr := r.brief.Divide(chunk, tooLarge.Limit)
		if divideErr != nil || len(pieces) == 1 {
			return []outcome{{span: chunk.Span(), err: limitTooLow(tooLarge.Limit)}}
		}
		var outcomes []outcome
		for _, piece := range pieces {
			outcomes = append(outcomes, r.read(ctx, piece)...)
		}
		return outcomes
	}
	if err == nil {
		r.mu.Lock()
		r.result.Samples += chunk.Span().Len()
		r.mu.Unlock()
		r.tell("reading")
	}
	return []outcome{{span: chunk.Span(), answer: text, err: err}}
}

// conclude has the model answer from what the chunks gave. Their checked
// findings follow its own. If it fails, they are the answer.
func (r *run) conclude(ctx context.Context, found []entry) ([]entry, error) {
	r.rank(found)
	r.tell("concluding")
	var notes []string
	for _, e := range found {
		notes = append(notes, "- "+strings.TrimSpace(cmp.Or(e.Correction, e.Text)))
	}
	if !r.enter(ctx) {
		return found, ctx.Err()
	}
	defer r.exit()
	text, err := r.ask(ctx, r.brief.Conclude(notes, r.result.Missing, r.gate.Limit()), r.hasStatement)
	if tooLarge, ok := errors.AsType[*throttle.TooLargeError](err); ok {
		text, err = r.ask(ctx, r.brief.Conclude(notes, r.result.Missing, tooLarge.Limit), r.hasStatement)
	}
	if err != nil {
		r.warn("The model gave no answer for the whole, so these are its findings in the parts.")
		return found, err
	}
	checked := slices.DeleteFunc(found, func(e entry) bool { return !e.Worded && e.Status != Confirmed })
	return r.distinct(append(r.check(text, r.Span, r.usualContext()), checked...)), nil
}

// rank puts first what bears most on the question.
func (r *run) rank(found []entry) {
	question := prose.Ask(r.workout, r.Prompt)
	score := func(e entry) float64 {
		if len(e.facts) == 0 {
			return 0
		}
		return r.workout.Relevance(question, e.facts[0])
	}
	slices.SortStableFunc(found, func(a, b entry) int { return cmp.Compare(score(b), score(a)) })
}

// joined adds a later span to ordered ones, and makes one of two that touch.
func joined(spans []streams.Span, next streams.Span) []streams.Span {
	last := len(spans) - 1
	if last < 0 || next.First > spans[last].Last+1 {
		return append(spans, next)
	}
	spans[last].Last = next.Last
	return spans
}
