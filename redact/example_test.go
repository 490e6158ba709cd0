package redact_test

import (
	"fmt"
	"log"

	"github.com/sashabaranov/go-openai"

	"github.com/mcp-strava/mcp-strava/redact"
)

func ExampleMessages() {
	var history []openai.ChatCompletionMessage
	for page := 1; page <= 2; page++ {
		id := fmt.Sprint("call", page)
		arguments := fmt.Sprintf(`{"id":"1234","mode":"page","page":%d}`, page)
		function := openai.FunctionCall{Name: "get_streams", Arguments: arguments}
		call := openai.ToolCall{ID: id, Type: "function", Function: function}
		reply := redact.Marker{ID: "1234", Mode: "page", Page: page}.String() + "\ntime,watts\n680,233"
		history = append(history,
			openai.ChatCompletionMessage{Role: "assistant", ToolCalls: []openai.ToolCall{call}},
			openai.ChatCompletionMessage{Role: "tool", ToolCallID: id, Content: reply})
	}

	toSend, _, err := redact.Messages(history)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(toSend[1].Content)
	fmt.Println(toSend[3].Content)
	// Output:
	// [FULFILLED] Removed to save context: id 1234, mode page, page 1. To read it again: get_streams {"id":"1234","mode":"page","page":1}
	// [mcp-strava:stream id=1234 mode=page page=2]
	// time,watts
	// 680,233
}
