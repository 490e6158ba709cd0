package llm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"

	"github.com/mcp-strava/mcp-strava/summarizer"
)

// A dialect is the set of ways in which an endpoint departs from the classic
// request, which every local server takes. It starts from what is known of the
// model, and grows each time that the endpoint refuses a field.
type dialect = uint32

const (
	newCap dialect = 1 << iota // max_completion_tokens instead of max_tokens
	noStop
	noTemperature
	noSchema
	noEffort
)

// complaints maps the fields that a refusal may name to the way around it.
var complaints = []struct {
	fields []string
	remedy dialect
}{
	{[]string{"max_tokens"}, newCap},
	{[]string{"stop"}, noStop},
	{[]string{"temperature"}, noTemperature},
	{[]string{"response_format", "schema", "grammar"}, noSchema},
	{[]string{"reasoning", "think"}, noEffort},
}

type openAIBackEnd struct {
	client  *openai.Client
	model   string
	hosted  bool
	dialect atomic.Uint32
}

// modernOpenAI reports whether name is one of OpenAI's reasoning models: o1 and later, or GPT-5 and later.
func modernOpenAI(name string) bool {
	isAtLeast := func(family string, generation byte) bool {
		rest, ok := strings.CutPrefix(name, family)
		return ok && rest != "" && generation <= rest[0] && rest[0] <= '9'
	}
	return isAtLeast("o", '1') || isAtLeast("gpt-", '5')
}

func newOpenAI(c Config, client *http.Client, hosted bool) *openAIBackEnd {
	config := openai.DefaultConfig(c.APIKey)
	config.BaseURL, config.HTTPClient = c.URL, client
	b := &openAIBackEnd{client: openai.NewClientWithConfig(config), model: c.Model, hosted: hosted}
	if modernOpenAI(c.Model) {
		b.dialect.Store(newCap | noStop | noTemperature)
	} else if hosted {
		b.dialect.Store(noEffort)
	}
	return b
}

// effort returns how much the model is to think. Local servers turn thinking on
// wherever a model has it, and the output cap is then spent on it.
func (b *openAIBackEnd) effort() string {
	if modernOpenAI(b.model) {
		return openai.ReasoningEffortLow // not all of them take less
	}
	return "none"
}

func (b *openAIBackEnd) request(call summarizer.Call, d dialect) openai.ChatCompletionRequest {
	req := openai.ChatCompletionRequest{Model: b.model, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: call.System},
		{Role: openai.ChatMessageRoleUser, Content: call.User},
	}}
	if d&newCap == 0 {
		req.MaxTokens = call.MaxTokens //nolint:staticcheck // the only cap that every local server heeds
	} else {
		req.MaxCompletionTokens = call.MaxTokens + thinkingRoom
	}
	if d&noStop == 0 {
		req.Stop = call.Stop
	}
	if d&noTemperature == 0 {
		req.Temperature = 0.3 // at 0 small models loop, and a retry would loop again
	}
	if d&noEffort == 0 {
		req.ReasoningEffort = b.effort()
	}
	if d&noSchema == 0 && call.Schema != "" {
		req.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type: openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{
				Name: "answer", Schema: json.RawMessage(call.Schema), Strict: true,
			},
		}
	}
	return req
}

// send makes the request, again without any field that the endpoint refuses.
func (b *openAIBackEnd) send(ctx context.Context, call summarizer.Call) (summarizer.Completion, error) {
	d := b.dialect.Load()
	resp, err := b.client.CreateChatCompletion(ctx, b.request(call, d))
	err = withStatus(err)
	for _, c := range complaints {
		if d&c.remedy == 0 && rejects(err, c.fields...) {
			b.dialect.Or(c.remedy)
			return b.send(ctx, call)
		}
	}
	if err != nil {
		return summarizer.Completion{}, err
	}
	c := summarizer.Completion{
		Usage: summarizer.Usage{Calls: 1, Input: resp.Usage.PromptTokens, Output: resp.Usage.CompletionTokens},
	}
	if len(resp.Choices) > 0 {
		c.Text = resp.Choices[0].Message.Content
		c.Truncated = resp.Choices[0].FinishReason == openai.FinishReasonLength
	}
	return c, nil
}

// withStatus returns a server's refusal as a [*statusError], and any other error as it is.
func withStatus(err error) error {
	if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		return &statusError{status: refusal.HTTPStatusCode, message: string(refusal.Body)}
	}
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		return &statusError{status: refusal.HTTPStatusCode, message: refusal.Message}
	}
	return err
}

func (b *openAIBackEnd) complete(ctx context.Context, call summarizer.Call) (summarizer.Completion, error) {
	c, err := b.send(ctx, call)
	if err != nil || b.hosted {
		return c, err
	}
	return b.checkWhole(ctx, call, c)
}
