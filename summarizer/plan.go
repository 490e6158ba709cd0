package summarizer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Sizes in tokens. A model reads several small chunks better than one that
// fills its window.
const (
	maxChunk      = 16_000
	maxFacts      = 2500
	maxPartOutput = 700
	maxLastOutput = 1700
)

// A plan is a request cut into calls.
type plan struct {
	Request
	set      *streams.Set
	model    ModelInfo
	measured []streams.Key // the keys that have statistics
	parts    []part
	chunks   []chunk
	key      string // the same for identical requests

	room             int // for the data of one call
	factsRoom        int // for the statistics among that data
	partCap, lastCap int // for the output of a call, and of the last
}

// A part is a lap or a split.
type part struct {
	name string
	span streams.Span
}

// A chunk is the samples of one call, with their statistics. No sample is in two.
type chunk struct {
	span streams.Span
	text string
}

func newPlan(req Request) (*plan, error) {
	req.Prompt = strings.TrimSpace(req.Prompt)
	if req.Model == nil || req.Recording == nil || req.Prompt == "" || req.Span.Len() < 1 || req.Span.Intersect(req.Recording.Set.All()) != req.Span {
		return nil, errors.New("a summary needs a model, a prompt, and a span of a recording")
	}
	p := &plan{Request: req, set: req.Recording.Set, model: req.Model.Info()}
	p.Keys = nil
	for _, k := range p.set.Keys() {
		axis := k == streams.Time || k == streams.Distance && !p.set.Has(streams.Time)
		if axis || slices.Contains(req.Keys, k) {
			p.Keys = append(p.Keys, k)
		}
		if slices.Contains(req.Keys, k) && k.Info(p.Style.Gait).Measured {
			p.measured = append(p.measured, k)
		}
	}
	if err := p.divide(); err != nil {
		return nil, err
	}
	window := p.model.Window
	p.partCap = min(maxPartOutput, window/6)
	p.lastCap = min(maxLastOutput, window/5, max(req.ReplyTokens, 2*findingTokens))
	frame := p.newCall("", mergeTask, false)
	overhead := budget.Estimate(frame.System) + budget.Estimate(frame.User) + 30 // the chat template
	p.room = min(maxChunk, window/2, window-overhead-window/5)
	p.factsRoom = min(maxFacts, p.room/3)
	p.factsRoom = max(p.factsRoom, budget.Estimate(p.facts(p.Span))+40)
	if err := p.cut(overhead); err != nil {
		return nil, err
	}
	identity := []string{p.model.Endpoint, p.model.Name, p.Prompt}
	for _, c := range p.chunks {
		identity = append(identity, c.text)
	}
	p.key = keyPrefix + digest(identity...)
	return p, nil
}

// steps counts the chunks, the merge and the last check.
func (p *plan) steps() int { return len(p.chunks) + 2 }

// divide finds the laps, or the splits that stand in for them.
func (p *plan) divide() error {
	division, err := laps.Cut(p.Recording, p.Span, laps.Split{}, p.Style.System)
	for _, lap := range division.Parts {
		name := "split"
		if division.Split.Method == laps.ByLap {
			name = fmt.Sprint("lap ", lap.Number)
			if lap.Partial {
				name = "some of " + name
			}
		}
		p.parts = append(p.parts, part{name, lap.Span})
	}
	return err
}

// cut makes the chunks, and refuses a request whose calls would pass the
// spending limit. Each call costs overhead besides its data.
func (p *plan) cut(overhead int) error {
	rows := format.NewRows(p.set, p.Keys)
	header := format.Lines("Every sample follows; an empty cell is a missing one.", rows.Units(), rows.Header())
	spans, total := p.chunkSpans(rows, p.room-p.factsRoom-budget.Estimate(header)-4)
	if spans == nil || len(spans) > 1 && p.room-p.factsRoom < 2*maxStatementTokens {
		return fmt.Errorf("%w: a window of %s tokens leaves no room for samples beside the question and the statistics; ask for fewer keys, shorten the prompt, or use a model with a larger window",
			ErrOverflow, units.Count(p.model.Window))
	}
	for _, span := range spans {
		c := chunk{span, format.Sections(p.facts(span), header)}
		p.chunks = append(p.chunks, c)
		total += overhead + budget.Estimate(c.text) + 1
	}
	if len(spans) > 1 { // merging reads each chunk's findings again
		total += overhead + p.factsRoom + len(spans)*p.partCap
	}
	if p.MaxInputTokens > 0 && total > p.MaxInputTokens {
		return &TooLargeError{Tokens: total, Limit: p.MaxInputTokens}
	}
	for i, span := range spans {
		p.chunks[i].text += "\n" + rows.Text(span)
	}
	return nil
}

// chunkSpans packs whole laps into spans whose rows cost at most capacity, and
// cuts only a lap that is too long for one. It also returns the cost of all
// rows. There are no spans if a single row is too long.
func (p *plan) chunkSpans(rows *format.Rows, capacity int) (spans []streams.Span, total int) {
	cost := func(sp streams.Span) (tokens int) {
		for i := sp.First; i <= sp.Last; i++ {
			tokens += rows.Cost(i)
		}
		return tokens
	}
	lap, used := streams.Span{Last: p.Span.First - 1}, capacity
	for _, part := range append(slices.Clip(p.parts), part{span: p.Span}) {
		if part.span.Last <= lap.Last {
			continue
		}
		lap = streams.Span{First: lap.Last + 1, Last: min(part.span.Last, p.Span.Last)}
		tokens := cost(lap)
		total += tokens
		if used += tokens; used <= capacity && spans != nil {
			spans[len(spans)-1].Last = lap.Last
			continue
		}
		pieces, err := pager.New(lap, rows.Cost, capacity, nil)
		if err != nil {
			return nil, 0
		}
		for n := range pieces.Pages() {
			spans = append(spans, pieces.Page(n+1))
		}
		used = cost(spans[len(spans)-1])
	}
	return spans, total
}
