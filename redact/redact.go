// Package redact removes earlier get_streams results from a conversation with
// a language model, so that reading a long activity page by page costs the
// context of one page.
//
// An MCP server cannot edit its host's history, so this is for whoever can: an
// agent loop, or a proxy in front of the model's API. Call [JSON] or [Messages]
// on the whole history before each request. Anthropic Messages, OpenAI Chat
// Completions and OpenAI Responses are told apart by their shape.
//
// A stream result answers a call to get_streams, under any host's prefix, and
// has a text part that opens with a [Marker]. The newest turn in which such a
// call succeeded keeps all its results, as do later turns. In each earlier
// stream result, that text becomes one line, which is broken here:
//
//	[FULFILLED] Removed to save context: id 1234, mode page, page 5.
//	To read it again: get_streams {"id":"1234","mode":"page","page":5}
//
// Every other byte stays. The line depends only on the call and the marker, so
// it is the same in every later request, and redacting twice equals redacting
// once.
//
// Newer Claude models refuse a thinking block whose preceding history has
// changed. With them, send the beta header thinking-binding-controls-2026-08-01
// and set thinking.block_binding.prefix_mismatch_behavior to "drop_block".
package redact

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/budget"
)

// ErrNotJSON is returned for input that is not one valid JSON value.
var ErrNotJSON = errors.New("redact: the input is not valid JSON")

// A Report says what was replaced. It refers to the input, which must not
// change while the Report is in use.
type Report struct {
	edits []edit
}

// An edit puts a placeholder in the place of a JSON string.
type edit struct {
	old         value
	placeholder string
}

// Replaced returns the number of texts that became placeholders.
func (r Report) Replaced() int { return len(r.edits) }

// TokensSaved returns the cost of the removed texts less that of their
// placeholders, by [budget.Estimate], which errs high. It reads all the removed
// text, and so takes longer than the redaction did.
func (r Report) TokensSaved() int {
	saved := 0
	for _, e := range r.edits {
		saved += e.old.tokens() - budget.Estimate(e.placeholder)
	}
	return saved
}

// JSON redacts a request body, or a bare array of messages or input items.
// It never modifies doc, and returns doc itself when there is nothing to
// replace and on an error, so the result is always fit to send.
func JSON(doc []byte) ([]byte, Report, error) {
	root, ok := parse(doc)
	if !ok {
		return doc, Report{}, ErrNotJSON
	}
	edits := superseded(streamResults(root))
	if len(edits) == 0 {
		return doc, Report{}, nil
	}
	return apply(doc, edits), Report{edits}, nil
}

// Messages redacts a list of messages or input items of any type that
// encoding/json can carry to the wire format and back, such as an SDK's.
// It returns a new list, in which only the redacted messages are new values;
// the others are the caller's own. On an error it returns messages itself.
func Messages[M any](messages []M) ([]M, Report, error) {
	before, err := json.Marshal(messages)
	if err != nil {
		return messages, Report{}, fmt.Errorf("redact: %w", err)
	}
	after, report, err := JSON(before)
	if err != nil {
		return messages, Report{}, err
	}
	redacted := slices.Clone(messages)
	old := slices.Collect(value{raw: before}.elements())
	for i, message := range slices.Collect(value{raw: after}.elements()) {
		if slices.Equal(message.raw, old[i].raw) {
			continue
		}
		var fresh M
		if err := json.Unmarshal(message.raw, &fresh); err != nil {
			return messages, Report{}, fmt.Errorf("redact: message %d: %w", i, err)
		}
		redacted[i] = fresh
	}
	return redacted, report, nil
}

// superseded returns the edits for the results that precede the newest turn
// with a successful one, in the order of the document.
func superseded(results []result) []edit {
	newest := 0
	for _, r := range results {
		if !r.failed {
			newest = max(newest, r.call.turn)
		}
	}
	var edits []edit
	for _, r := range results {
		if r.call.turn < newest {
			edits = append(edits, edit{r.text, placeholder(r) + hostAddition(r.text)})
		}
	}
	return edits
}

func apply(doc []byte, edits []edit) []byte {
	size := len(doc)
	for _, e := range edits {
		size += 2*len(e.placeholder) - len(e.old.raw) // room for escapes
	}
	out := make([]byte, 0, size)
	done := 0 // bytes of doc
	for _, e := range edits {
		quoted, _ := json.Marshal(e.placeholder) // a string always encodes
		out = append(append(out, doc[done:e.old.offset]...), quoted...)
		done = e.old.offset + len(e.old.raw)
	}
	return append(out, doc[done:]...)
}
