package server

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-strava/mcp-strava/tools"
)

func TestGuard(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1000, 750))); err != nil {
		t.Fatal(err)
	}
	s := New(Options{
		Env:     func() tools.Env { return tools.Env{Budget: 1000} },
		Secrets: func() []string { return []string{"", "token-s3cret"} },
	})
	for want, answer := range map[string]func() *mcp.CallToolResult{
		strings.Repeat("1", 1000):           func() *mcp.CallToolResult { return mcp.NewToolResultText(strings.Repeat("1", 1000)) },
		"about 1,100 tokens, and the limit": func() *mcp.CallToolResult { return mcp.NewToolResultText(strings.Repeat("1", 1001)) },
		"the limit is 1,000": func() *mcp.CallToolResult {
			return mcp.NewToolResultImage("x", base64.StdEncoding.EncodeToString(picture.Bytes()), "image/png")
		},
		"refused ***":                    func() *mcp.CallToolResult { return mcp.NewToolResultError("refused token-s3cret") },
		"mode=error]\n❌ This call hit a": func() *mcp.CallToolResult { panic("token-s3cret") },
	} {
		result, err := s.guard(func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { return answer(), nil })(
			t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "get_streams"}})
		if err != nil {
			t.Fatal(err)
		}
		text := mcp.GetTextFromContent(result.Content[0])
		if !strings.Contains(text, want) || strings.Contains(text, "s3cret") || len(result.Content) != 1 || result.IsError == (text == want && len(want) == 1000) {
			t.Errorf("want %.40q, got %.200q (error: %t)", want, text, result.IsError)
		}
	}
}
