package llm

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/units"
)

// checkWhole fails an answer to a prompt that the server cut short without
// saying so, as Ollama does. The only sign is the count of prompt tokens.
//
// A count below what any tokenizer could reach is proof. But tokenizers differ
// twofold on numbers, so a count that merely looks like a window's size is put
// to the test: a longer prompt must count for more.
func (b *openAIBackEnd) checkWhole(
	ctx context.Context, call summarizer.Call, c summarizer.Completion,
) (summarizer.Completion, error) {
	const windowStep, slack = 1024, 8 // tokens; a window is a multiple of the step
	read := c.Usage.Input
	if read == 0 {
		return c, nil // not reported
	}
	cut := read < fewestTokens(call.User)
	likeAWindow := read >= windowStep-slack && (read+slack)%windowStep <= 2*slack
	if !cut && likeAWindow {
		call.User += strings.Repeat("\nOK.", 2*slack)
		call.MaxTokens, call.Schema = 1, ""
		probe, err := b.send(ctx, call)
		c.Usage = c.Usage.Add(probe.Usage)
		if err != nil {
			return c, err
		}
		cut = probe.Usage.Input <= read
	}
	if cut {
		return summarizer.Completion{Usage: c.Usage}, fmt.Errorf(
			"%w: the server read only %s tokens of it and dropped the rest; %s",
			summarizer.ErrOverflow, units.Count(read), lowerTheWindow)
	}
	return c, nil
}

// fewestTokens is a lower bound on the tokens in text: no tokenizer puts two
// words or two numbers into one.
func fewestTokens(text string) int {
	return len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}
