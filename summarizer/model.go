package summarizer

import (
	"context"
	"errors"
)

// A Model is a chat model. It must be safe for concurrent use.
type Model interface {
	Info() ModelInfo
	// Complete answers one call. Its errors wrap one of this package's where
	// one applies, and hold no secret. A failed call may still report Usage.
	Complete(ctx context.Context, call Call) (Completion, error)
}

// ModelInfo describes a [Model].
type ModelInfo struct {
	Name     string
	Endpoint string // tells apart models of the same name; never shown
	Window   int    // tokens of input and output together
	Parallel int    // how many calls may run at once
}

// A Call is one question to a model, without any history.
type Call struct {
	System, User string
	MaxTokens    int      // of output
	Stop         []string // at most four
	Schema       string   // a JSON Schema of the answer, for back ends that can enforce one
}

// A Completion is a model's answer.
type Completion struct {
	Text      string
	Truncated bool // MaxTokens was reached
	Usage     Usage
}

// Usage counts what model calls cost.
type Usage struct {
	Calls  int `json:"calls"`
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
	// Estimated is true if a back end did not report its counts.
	Estimated bool `json:"estimated,omitempty"`
}

// Add returns the sum of u and v.
func (u Usage) Add(v Usage) Usage {
	return Usage{u.Calls + v.Calls, u.Input + v.Input, u.Output + v.Output, u.Estimated || v.Estimated}
}

// Failures that the next call would meet as well. They end a summary at once,
// but for a rate limit, which is first waited out for up to ten minutes.
var (
	ErrRefused     = errors.New("the model's server refused the request")
	ErrUnreachable = errors.New("the model's server cannot be reached")
	ErrRateLimit   = errors.New("the model's rate limit was reached")
	ErrOverflow    = errors.New("the prompt does not fit the model's context window")
)

// Failures of one call.
var (
	ErrTimeout = errors.New("the model did not answer in time")
	ErrEmpty   = errors.New("the model's answer was empty")
	ErrLoop    = errors.New("the model's answer was stuck in a loop")
)

func fatal(err error) bool {
	return errors.Is(err, ErrRefused) || errors.Is(err, ErrUnreachable) ||
		errors.Is(err, ErrRateLimit) || errors.Is(err, ErrOverflow)
}
