package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/mcp-strava/mcp-strava/summarizer"
)

const defaultAnthropicModel = anthropic.ModelClaudeHaiku5_5

// thinkingRoom is added to the output cap of a model whose thinking cannot be
// turned off, since thinking counts against the cap.
const thinkingRoom = 4000

type anthropicBackEnd struct {
	messages anthropic.MessageService
	model    string
	// What the model turned out to refuse.
	alwaysThinks, noStop atomic.Bool
}

func newAnthropic(c Config, client *http.Client) *anthropicBackEnd {
	// A bare service, unlike anthropic.NewClient, reads nothing from the
	// environment, and keeps the rest of the SDK out of the binary.
	return &anthropicBackEnd{model: c.Model, messages: anthropic.NewMessageService(
		option.WithBaseURL(c.URL), option.WithAPIKey(c.APIKey), option.WithHTTPClient(client),
		option.WithMaxRetries(0), option.WithoutOpenTelemetry(),
	)}
}

func (b *anthropicBackEnd) complete(ctx context.Context, call summarizer.Call) (summarizer.Completion, error) {
	params := anthropic.MessageNewParams{
		Model:     b.model,
		MaxTokens: int64(call.MaxTokens),
		System:    []anthropic.TextBlockParam{{Text: call.System}},
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(call.User))},
	}
	if b.alwaysThinks.Load() {
		params.MaxTokens += thinkingRoom
	} else {
		params.Thinking.OfDisabled = &anthropic.ThinkingConfigDisabledParam{}
	}
	if !b.noStop.Load() {
		params.StopSequences = call.Stop
	}
	message, err := b.messages.New(ctx, params)
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok {
		err = &statusError{status: refusal.StatusCode, message: refusal.Message}
	}
	switch {
	case params.Thinking.OfDisabled != nil && rejects(err, "thinking"):
		b.alwaysThinks.Store(true)
		return b.complete(ctx, call)
	case params.StopSequences != nil && rejects(err, "stop_sequences"):
		b.noStop.Store(true)
		return b.complete(ctx, call)
	case err != nil:
		return summarizer.Completion{}, err
	case message == nil:
		return summarizer.Completion{}, summarizer.ErrEmpty
	}
	u := message.Usage
	c := summarizer.Completion{
		Truncated: message.StopReason == anthropic.StopReasonMaxTokens ||
			message.StopReason == anthropic.StopReasonModelContextWindowExceeded,
		Usage: summarizer.Usage{
			Calls:  1,
			Input:  int(u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens),
			Output: int(u.OutputTokens),
		},
	}
	if message.StopReason == anthropic.StopReasonRefusal {
		return c, fmt.Errorf("%w: it declined the request", summarizer.ErrEmpty)
	}
	for _, block := range message.Content {
		if block.Type == "text" {
			c.Text += block.Text
		}
	}
	return c, nil
}
