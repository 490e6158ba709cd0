package proxy

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Newer Claude models bind each thinking block to the history before it, and
// answer 400 if that has changed. This beta lets a request ask for such blocks
// to be dropped instead.
const bindingBeta = "thinking-binding-controls-2026-08-01"

// Inside a JSON string these quotes would be escaped, so text cannot match.
var thinkingBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"type"\s*:\s*"(redacted_)?thinking"`)
})

func hasThinkingBlocks(body []byte) bool { return thinkingBlock().Match(body) }

// withBindingBeta returns a copy of req with bindingBeta among its betas.
func withBindingBeta(req *http.Request) *http.Request {
	const header = "Anthropic-Beta"
	betas := strings.Join(req.Header.Values(header), ",")
	if strings.Contains(betas, bindingBeta) {
		return req
	}
	req = req.Clone(req.Context())
	req.Header.Set(header, strings.TrimPrefix(betas+","+bindingBeta, ","))
	return req
}

// droppingUnbound returns body with the setting that drops unbound thinking
// blocks added to thinking, its top-level member of that name, if any.
func droppingUnbound(body []byte, thinking gjson.Result) []byte {
	setting := `{"type":"adaptive"}`
	if thinking.Get("type").Exists() {
		setting = thinking.Raw
	}
	setting, _ = sjson.Set(setting, "block_binding.prefix_mismatch_behavior", "drop_block") // the path is well formed
	if !thinking.Exists() {
		inside := bytes.IndexByte(body, '{') + 1
		return slices.Concat(body[:inside], []byte(`"thinking":`+setting+","), body[inside:])
	}
	return slices.Concat(body[:thinking.Index], []byte(setting), body[thinking.Index+len(thinking.Raw):])
}

// refusedThinking reports whether resp refuses an unbound thinking block.
func refusedThinking(resp *http.Response) bool {
	if !refused(resp) {
		return false
	}
	message, _, _ := peek(&resp.Body, resp.ContentLength, maxRefusal) // the host meets a read error itself
	return bytes.Contains(message, []byte("bound to a different conversation"))
}

// withoutThinkingBlocks returns body with the thinking blocks of its messages
// left out. A message that has nothing else goes with them: the API refuses an
// empty one, and joins the turns around it.
func withoutThinkingBlocks(body []byte) []byte {
	var messages []string
	for _, message := range gjson.GetBytes(body, "messages").Array() {
		blocks := message.Get("content").Array()
		var kept []string
		for _, block := range blocks {
			kind := block.Get("type").Str
			if kind != "thinking" && kind != "redacted_thinking" {
				kept = append(kept, block.Raw)
			}
		}
		if len(kept) == 0 && len(blocks) > 0 {
			continue
		}
		raw := message.Raw
		if len(kept) < len(blocks) {
			raw, _ = sjson.SetRaw(raw, "content", "["+strings.Join(kept, ",")+"]") // fails only on a malformed path
		}
		messages = append(messages, raw)
	}
	edited, err := sjson.SetRawBytes(body, "messages", []byte("["+strings.Join(messages, ",")+"]"))
	if err != nil {
		return body
	}
	return edited
}
