package summarizer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/streams"
)

// maxFailures is how many calls in a row may fail before the rest are not tried.
const maxFailures = 5

// A run is one attempt at a plan.
type run struct {
	*plan
	claims Claims
	slots  chan struct{}
	report func(done int, stage string)
	sent   atomic.Int64 // estimated input tokens

	mu       sync.Mutex
	result   Summary
	failures int   // in a row
	stopped  error // why no more calls are made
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

// summarize reads the chunks, merges their findings and drops the repeats.
func (r *run) summarize(ctx context.Context) (*Summary, error) {
	var read atomic.Int64
	r.report(0, fmt.Sprintf("reading the samples: 0 of %d chunks done", len(r.chunks)))
	perChunk := make([][]Finding, len(r.chunks))
	errs := r.each(ctx, len(r.chunks), func(i int) (err error) {
		if perChunk[i], err = r.findings(ctx, r.readCall(i), r.chunks[i].span, len(r.chunks) == 1, nil); err == nil {
			n := int(read.Add(1))
			r.report(n, fmt.Sprintf("reading the samples: %d of %d chunks done", n, len(r.chunks)))
		}
		return err
	})
	for i, c := range r.chunks {
		if errs[i] == nil {
			r.result.Samples += c.span.Len()
		} else {
			r.result.Missing = joined(append(r.result.Missing, c.span))
		}
	}
	err := cmp.Or(r.stopped, cmp.Or(errs...))
	findings := slices.Concat(perChunk...)
	if len(r.chunks) > 1 && len(findings) > 0 {
		var mergeErr error
		if findings, mergeErr = r.merge(ctx, r.distinct(ctx, findings, false)); mergeErr != nil {
			r.warn("The chunks' findings could not be merged into one answer, and are listed as they came.")
			err = cmp.Or(err, mergeErr)
		}
	}
	r.report(len(r.chunks)+1, "checking for repeats")
	r.result.Findings = r.distinct(ctx, findings, true)
	for i, f := range r.result.Findings {
		if len(f.Figures) == 0 { // a figure holds for each span, not for their sum
			r.result.Findings[i].Spans = joined(f.Spans)
		}
	}
	r.result.Model = r.model.Name
	return &r.result, cmp.Or(ctx.Err(), err)
}

// each runs work for 0 to n-1 in the model's slots, and returns each one's error.
func (r *run) each(ctx context.Context, n int, work func(i int) error) []error {
	errs := make([]error, n)
	var wg sync.WaitGroup
	for i := range n {
		select {
		case r.slots <- struct{}{}:
		case <-ctx.Done():
			errs[i] = ctx.Err()
			continue
		}
		wg.Go(func() {
			defer func() { <-r.slots }()
			errs[i] = recovering(func() error { return work(i) })
		})
	}
	wg.Wait()
	return errs
}

// tally notes how a call ended, and stops the run's calls if it should.
func (r *run) tally(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failures++; err == nil {
		r.failures = 0
	}
	if r.stopped == nil && (fatal(err) || r.failures >= maxFailures) {
		r.stopped = err
	}
}

func (r *run) halted() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stopped
}

// findings asks for findings about a span, and checks them. Those that restate
// one of sources take over where and how often it was seen.
func (r *run) findings(ctx context.Context, call Call, about streams.Span, last bool, sources []Finding) ([]Finding, error) {
	// One chunk of many may have nothing to say, if it says so in due form.
	text, err := r.ask(ctx, call, func(text string) bool {
		return len(parse(text, strings.TrimSpace)) > 0 || !last && sources == nil && noFindings().MatchString(text)
	})
	if err != nil {
		return nil, err
	}
	var findings []Finding
	for _, s := range parse(text, r.unrepeated) {
		findings = append(findings, r.check(s, about))
	}
	if sources != nil {
		r.inherit(ctx, findings, sources)
	}
	return findings, nil
}

// merge has the model condense findings, level by level, until one call can
// take them all. If a level fails it returns that level's input.
func (r *run) merge(ctx context.Context, findings []Finding) ([]Finding, error) {
	previous := 0
	for level := 1; ; level++ {
		batches := r.batches(findings, r.notesRoom())
		if level > 1 && len(batches) >= previous {
			return findings, fmt.Errorf("%w: merging does not make the findings any shorter", ErrOverflow)
		}
		previous = len(batches)
		r.report(len(r.chunks), fmt.Sprintf("merging %d findings (level %d)", len(findings), level))
		merged := make([][]Finding, len(batches))
		last := len(batches) == 1
		if err := cmp.Or(r.each(ctx, len(batches), func(i int) (err error) {
			about := r.Span
			if !last {
				about = extent(batches[i])
			}
			merged[i], err = r.findings(ctx, r.mergeCall(batches[i], about, r.result.Missing, last), about, last, batches[i])
			if !last && err == nil {
				// Two answers must fit one call of the next level, or merging would never end.
				if halves := r.batches(merged[i], r.notesRoom()/2); len(halves) > 1 {
					merged[i] = halves[0]
					r.warn("The model wrote more findings than it was asked for, and the last of them were left out.")
				}
			}
			return err
		})...); err != nil {
			return findings, err
		}
		if last {
			return merged[0], nil
		}
		findings = r.distinct(ctx, slices.Concat(merged...), false)
	}
}

// notesRoom returns the tokens that one merging call has for findings.
func (p *plan) notesRoom() int { return p.room - p.factsRoom - gapTokens }

// batches cuts findings into runs of at most maxTokens.
func (r *run) batches(findings []Finding, maxTokens int) [][]Finding {
	var out [][]Finding
	start, used := 0, 0
	for i, f := range findings {
		cost := budget.Estimate(r.noteLine(f)) + 1
		if used += cost; used > maxTokens && i > start {
			out, start, used = append(out, findings[start:i]), i, cost
		}
	}
	return append(out, findings[start:])
}

// joined returns ordered spans with those that touch made one.
func joined(spans []streams.Span) []streams.Span {
	var out []streams.Span
	for _, sp := range spans {
		if n := len(out); n > 0 && sp.First <= out[n-1].Last+1 {
			out[n-1].Last = max(out[n-1].Last, sp.Last)
		} else {
			out = append(out, sp)
		}
	}
	return out
}

// extent returns the span that holds all the findings.
func extent(findings []Finding) streams.Span {
	all := findings[0].Spans[0]
	for _, f := range findings {
		for _, sp := range f.Spans {
			all = streams.Span{First: min(all.First, sp.First), Last: max(all.Last, sp.Last)}
		}
	}
	return all
}
