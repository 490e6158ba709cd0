// Package brief is what a model is told about a workout: the instructions, the
// named parts and every sample, cut into as few calls as its window allows.
// All sizes are in tokens, by the upper bound of package budget.
package brief

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/streams"
)

const (
	maxOutput      = 1000
	leastOutput    = 300
	maxClaims      = 10 // with more, the same claim throughout would pass for a loop
	claimTokens    = 60 // about what one claim takes to write
	opinionTokens  = 100
	maxOverview    = 6000
	maxNotes       = 6000
	templateTokens = 30 // of a chat template
	periodTokens   = 40 // the most that naming the span of a chunk takes
)

// What a call is to do. It comes last, where small models heed it best.
const (
	answerTask   = "Answer the question with claims, then opinions."
	readTask     = "These samples are only those of %s. Make the claims that bear on the question, but no opinions."
	concludeTask = "Choose or add the claims that best answer the question, then give opinions."
)

// A Prompt is one call to a model.
type Prompt struct {
	System, User, Schema string
	MaxTokens            int // of output
}

// Tokens returns the size of the input.
func (p Prompt) Tokens() int {
	return budget.Estimate(p.System) + budget.Estimate(p.User) + templateTokens
}

// A Chunk is the samples of one call. No sample is in two.
type Chunk struct{ blocks []block }

// Span returns the chunk's samples.
func (c Chunk) Span() streams.Span {
	return streams.Span{First: c.blocks[0].span.First, Last: c.blocks[len(c.blocks)-1].span.Last}
}

func (c Chunk) tokens() (sum int) {
	for _, b := range c.blocks {
		sum += b.tokens
	}
	return sum
}

func (c Chunk) text() string {
	var b strings.Builder
	for _, block := range c.blocks {
		b.WriteString(block.text)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// A Plan is a question about a workout, cut into calls.
type Plan struct {
	// Chunks are read by one call each. If there are several, one more call concludes.
	Chunks []Chunk

	w                          *claim.Workout
	question, overview, legend string
	all                        Chunk
	frame                      Prompt // all but the user's message
	window                     int
	reserved                   int // for the output of a call
	overhead                   int // of a call that reads, besides its samples, and with its output
}

// ErrNoRoom says that not even one sample fits beside the rest of a call.
var ErrNoRoom = errors.New("there is no room for samples beside the question and the instructions")

// New plans the calls to a model with the given window, whose answers take at most replyTokens.
func New(w *claim.Workout, keys []streams.Key, question string, window, replyTokens int) (*Plan, error) {
	samples := newSheet(w, keys)
	p := &Plan{w: w, question: question, window: window, legend: samples.legend()}
	p.overview = overview(w, min(maxOverview, window/5))
	// The chunks must not depend on replyTokens, or another budget would pay for them again.
	p.reserved = min(maxOutput, window/6)
	output := min(p.reserved, max(replyTokens, leastOutput))
	claims := min(max((output-opinionTokens)/claimTokens, 2), maxClaims)
	system := func(claims int) string {
		return fmt.Sprintf(instructions, claims, maxOpinions, strings.Join(figures(w), ", "))
	}
	p.frame = Prompt{System: system(claims), Schema: schema(w, claims), MaxTokens: output}
	empty := Prompt{System: system(maxClaims), User: p.user(p.legend, readTask)}
	p.overhead = empty.Tokens() + periodTokens + p.reserved
	for size := blockSamples; size > 0; size /= 2 {
		p.all = Chunk{samples.blocks(size)}
		chunks, err := p.Divide(p.all, window)
		if err == nil {
			p.Chunks = chunks
			return p, nil
		}
	}
	return nil, ErrNoRoom
}

// Divide cuts a chunk into as few as possible of about equal size, so that each
// call takes at most maxTokens with its answer.
func (p *Plan) Divide(c Chunk, maxTokens int) ([]Chunk, error) {
	room := maxTokens - p.overhead
	largest := 0
	for _, b := range c.blocks {
		largest = max(largest, b.tokens)
	}
	if largest > room {
		return nil, ErrNoRoom
	}
	fewest := len(c.pack(room))
	return c.pack(min(room, c.tokens()/fewest+largest)), nil
}

// pack fills one chunk after another with blocks, up to room.
func (c Chunk) pack(room int) []Chunk {
	var chunks []Chunk
	start, used := 0, 0
	for i, b := range c.blocks {
		if used+b.tokens > room {
			chunks = append(chunks, Chunk{c.blocks[start:i]})
			start, used = i, 0
		}
		used += b.tokens
	}
	return append(chunks, Chunk{c.blocks[start:]})
}

// Data returns all that is sent of the workout, however it is cut into calls.
func (p *Plan) Data() string { return format.Sections(p.overview, p.legend, p.all.text()) }

func (p *Plan) user(data, task string) string {
	return format.Sections(p.overview, data, "Question: "+p.question, task)
}

// IsWhole reports whether a chunk holds every sample.
func (p *Plan) IsWhole(c Chunk) bool { return len(c.blocks) == len(p.all.blocks) }

// Read returns the call that reads a chunk, beside the overview of the whole.
func (p *Plan) Read(c Chunk) Prompt {
	task := answerTask
	if !p.IsWhole(c) {
		task = fmt.Sprintf(readTask, period(p.w, c.Span()))
	}
	prompt := p.frame
	prompt.User = p.user(format.Lines(p.legend, c.text()), task)
	return prompt
}

// Conclude returns the call that answers from what the readers of the chunks
// found, as much of it as fits in maxTokens. Nobody has read the unread spans.
func (p *Plan) Conclude(notes []string, unread []streams.Span, maxTokens int) Prompt {
	var periods []string
	for _, span := range unread {
		periods = append(periods, period(p.w, span))
	}
	gaps := format.Shorten(format.Labelled("Nobody read", format.Commas(periods...)), periodTokens)
	data, _ := format.FitCount(p.notesRoom(maxTokens), len(notes), func(n int) string {
		return format.Lines("Notes from those who read the samples:", format.Lines(notes[:n]...))
	})
	prompt := p.frame
	prompt.User = p.user(format.Lines(data, gaps), concludeTask)
	return prompt
}

func (p *Plan) notesRoom(maxTokens int) int {
	return min(maxNotes, min(maxTokens, p.window)-p.overhead)
}

// Cost returns the calls, and the most input that they take together, if none may pass maxTokens.
func (p *Plan) Cost(maxTokens int) (calls, tokens int, err error) {
	overhead := p.overhead - p.reserved
	for _, chunk := range p.Chunks {
		pieces, err := p.Divide(chunk, maxTokens)
		if err != nil {
			return 0, 0, err
		}
		calls += len(pieces)
	}
	tokens = p.all.tokens() + calls*overhead
	if calls > 1 { // one more concludes
		calls++
		tokens += overhead + p.notesRoom(maxTokens)
	}
	return calls, tokens, nil
}
