package redact

import (
	"strings"
	"unicode"
)

const toolName = "get_streams"

// A call is a call to get_streams.
type call struct {
	turn      int   // calls that the model made together share one; counted from 1
	arguments value // an object, or a string that holds one
}

// A result is the text with which the server answered a call.
type result struct {
	call   call
	text   value
	marker Marker
	failed bool
}

// A reader follows the calls and results of a transcript in order. The three
// wire formats share no shape, so one pass serves them all.
type reader struct {
	calls   map[string]call // by id; some providers reuse ids, and the latest counts
	turn    int
	calling bool // no result has come since the last call
	results []result
}

// streamResults returns the stream results of a request body or a message
// list, in the order of the document.
func streamResults(root value) []result {
	items := root
	if root.isObject() {
		items = root.get("messages")
		if !items.isArray() {
			items = root.get("input")
		}
	}
	r := reader{calls: map[string]call{}}
	for item := range items.elements() {
		r.item(item)
	}
	return r.results
}

func (r *reader) item(item value) {
	switch item.get("role").text() {
	case "assistant":
		for block := range item.get("content").elements() { // Messages
			if block.get("type").text() == "tool_use" {
				r.call(block.get("id"), block.get("name"), block.get("input"))
			}
		}
		for toolCall := range item.get("tool_calls").elements() { // Chat Completions
			function := toolCall.get("function")
			r.call(toolCall.get("id"), function.get("name"), function.get("arguments"))
		}
	case "user":
		for block := range item.get("content").elements() { // Messages
			if block.get("type").text() == "tool_result" {
				r.result(block.get("tool_use_id"), block.get("content"), block.get("is_error").isTrue())
			}
		}
	case "tool": // Chat Completions
		r.result(item.get("tool_call_id"), item.get("content"), false)
	default: // Responses
		switch item.get("type").text() {
		case "function_call":
			r.call(item.get("call_id"), item.get("name"), item.get("arguments"))
		case "function_call_output":
			r.result(item.get("call_id"), item.get("output"), false)
		}
	}
}

func (r *reader) call(id, name, arguments value) {
	if !r.calling {
		r.calling = true
		r.turn++
	}
	if isStreamTool(name.text()) {
		r.calls[id.text()] = call{r.turn, arguments}
	} else {
		delete(r.calls, id.text())
	}
}

// result notes the texts of content, a string or a list of parts, that are the
// server's. Parts that the host added are not, and stay.
func (r *reader) result(id, content value, failed bool) {
	r.calling = false
	c, ok := r.calls[id.text()]
	if !ok {
		return
	}
	note := func(text value) {
		if marker, ok := markerOf(text); ok {
			r.results = append(r.results, result{c, text, marker, failed || marker.Mode == ModeError})
		}
	}
	note(content)
	for part := range content.elements() {
		note(part.get("text"))
	}
}

// isStreamTool reports whether a host could have given get_streams this name:
// mcp__strava__get_streams, strava.get_streams, or, as LibreChat puts the
// server's name last, get_streams_mcp_strava.
func isStreamTool(name string) bool {
	if strings.HasPrefix(name, toolName+"_mcp_") {
		return true
	}
	prefix, ok := strings.CutSuffix(name, toolName)
	return ok && (prefix == "" || !unicode.IsLetter(rune(prefix[len(prefix)-1])))
}

// markerOf returns the marker that opens a text. Some hosts pass on the MCP
// result as JSON instead of its text; then it opens the first text part inside.
func markerOf(text value) (Marker, bool) {
	const longestEscape = len(`\u0000`)
	head := text.head(longestEscape*maxMarkerLen, ']')
	if marker, ok := parseMarker(head); ok {
		return marker, true
	}
	if !strings.HasPrefix(head, "{") && !strings.HasPrefix(head, "[") {
		return Marker{}, false
	}
	part, _ := parse([]byte(text.text()))
	content := part.get("content")
	if content.isArray() {
		part = content
	}
	if part.isArray() {
		part, _ = part.next(1)
	}
	return parseMarker(part.get("text").text())
}
