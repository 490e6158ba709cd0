package proxy_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// maxRequests ends a reading that a host keeps starting again.
const maxRequests = 300

// A model is a scripted stand-in for the three APIs. It reads a ride page by
// page, with a get_activity call after every third, and keeps what it was sent.
//
// Like newer Claude models, it signs each thinking block over the tool results
// before it, and refuses a block whose results have changed unless the request
// has both the beta header and the drop_block setting.
type model struct {
	ride      string // the activity's id
	prefix    string // the host's prefix for tool names
	namespace string // the host's namespace for tools, in Responses

	mu       sync.Mutex
	requests []seen
	refusals int
	dropped  int // thinking blocks
}

// seen is one request of the reading.
type seen struct {
	body    []byte
	results []string
}

var (
	pageMarker = regexp.MustCompile(`^\[mcp-strava:stream id=\S+ mode=page page=(\d+)\]`)
	nextCursor = regexp.MustCompile(`(?m)^Next: get_streams \{"cursor":"([^"]+)"`)
)

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	results, unbound := readTranscript(request)
	beta := strings.Contains(r.Header.Get("Anthropic-Beta"), "thinking-binding-controls-2026-08-01")
	behavior := request.Get("thinking.block_binding.prefix_mismatch_behavior").Str
	if behavior != "" && !beta || unbound > 0 && behavior != "drop_block" {
		m.refusals++
		const refusal = `{"type":"error","error":{"type":"invalid_request_error",` +
			`"message":"The block is bound to a different conversation."}}`
		http.Error(w, refusal, http.StatusBadRequest)
		return
	}
	m.dropped += unbound

	var tool, arguments string
	counting := strings.HasSuffix(r.URL.Path, "/count_tokens")
	if request.Get("tools.#").Int() > 0 && len(m.requests) < maxRequests && !counting {
		m.requests = append(m.requests, seen{body, results})
		tool, arguments = m.decide(results)
	}
	id := fmt.Sprintf("call_%d", len(results))
	w.Header().Set("Content-Type", "application/json")
	switch r.URL.Path {
	case "/v1/messages":
		writeMessage(w, request, sign(results), id, tool, arguments)
	case "/v1/messages/count_tokens":
		encode(w, object{"input_tokens": 1})
	case "/v1/chat/completions":
		message := object{"role": "assistant", "content": "Read."}
		if tool != "" {
			function := object{"name": tool, "arguments": arguments}
			message["tool_calls"] = []object{{"id": id, "type": "function", "function": function}}
		}
		encode(w, object{"choices": []object{{"message": message}}})
	case "/v1/responses":
		content := []object{{"type": "output_text", "text": "Read."}}
		item := object{"type": "message", "role": "assistant", "content": content}
		if tool != "" {
			item = object{
				"type": "function_call", "call_id": id, "namespace": m.namespace, "name": tool, "arguments": arguments,
			}
		}
		if request.Get("stream").Bool() {
			tokens := len(body) / 2 // hosts compact by this
			usage := object{"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
			writeEvents(w, object{"type": "response.output_item.done", "item": item},
				object{"type": "response.completed", "response": object{"id": id, "usage": usage}})
			return
		}
		encode(w, object{"output": []object{item}})
	default:
		http.NotFound(w, r)
	}
}

// decide returns the next call, or "" when there is no page to go on from.
func (m *model) decide(results []string) (tool, arguments string) {
	if len(results) == 0 {
		return m.prefix + "get_streams", fmt.Sprintf(`{"id":%q,"mode":"page","page":1}`, m.ride)
	}
	if len(results)%4 == 3 {
		return m.prefix + "get_activity", fmt.Sprintf(`{"id":%q}`, m.ride)
	}
	page := results[len(results)-1]
	if len(results)%4 == 0 {
		page = results[len(results)-2]
	}
	if cursor := nextCursor.FindStringSubmatch(page); cursor != nil {
		const notes = "Steady riding, nothing unusual."
		return m.prefix + "get_streams", fmt.Sprintf(`{"cursor":%q,"notes":%q}`, cursor[1], notes)
	}
	return "", ""
}

// readTranscript returns the text of each tool result, and the number of
// thinking blocks whose signature no longer fits.
func readTranscript(request gjson.Result) (results []string, unbound int) {
	add := func(content gjson.Result) {
		if content.IsArray() {
			content = content.Get("@reverse.0.text") // Codex puts a part of its own first
		}
		results = append(results, content.Str)
	}
	for _, message := range request.Get("messages").Array() {
		if message.Get("role").Str == "tool" {
			add(message.Get("content"))
			continue
		}
		for _, block := range message.Get("content").Array() {
			switch block.Get("type").Str {
			case "tool_result":
				add(block.Get("content"))
			case "thinking":
				if block.Get("signature").Str != sign(results) {
					unbound++
				}
			}
		}
	}
	for _, output := range request.Get(`input.#(type=="function_call_output")#.output`).Array() {
		add(output)
	}
	return results, unbound
}

// sign digests the length of each result, which is enough to notice a redaction.
func sign(results []string) string {
	digest := sha256.New()
	for _, text := range results {
		fmt.Fprintln(digest, len(text))
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

func encode(w io.Writer, v any) { _ = json.NewEncoder(w).Encode(v) }

// writeMessage answers a Messages request, as events if it asks for them.
func writeMessage(w http.ResponseWriter, request gjson.Result, signature, id, tool, arguments string) {
	thinking := object{"type": "thinking", "thinking": "", "signature": signature}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Read."}, "end_turn"
	if tool != "" {
		block = object{"type": "tool_use", "id": id, "name": tool, "input": json.RawMessage(arguments)}
		delta, stop = object{"type": "input_json_delta", "partial_json": arguments}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": request.Get("model").Str, "usage": usage,
	}
	if !request.Get("stream").Bool() {
		message["content"], message["stop_reason"] = []object{thinking, block}, stop
		encode(w, message)
		return
	}
	message["content"] = []object{}
	if tool != "" {
		block["input"] = object{}
	}
	writeEvents(w, []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": thinking},
		{"type": "content_block_delta", "index": 0, "delta": object{"type": "signature_delta", "signature": signature}},
		{"type": "content_block_stop", "index": 0},
		{"type": "content_block_start", "index": 1, "content_block": block},
		{"type": "content_block_delta", "index": 1, "delta": delta},
		{"type": "content_block_stop", "index": 1},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}...)
}

func writeEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}
