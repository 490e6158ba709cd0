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
	fits := strings.Repeat("1", 1000)
	encoded := base64.StdEncoding.EncodeToString(picture.Bytes())
	for _, c := range []struct {
		result *mcp.CallToolResult // nil for a panic
		want   string
		failed bool
	}{
		{mcp.NewToolResultText(fits), fits, false},
		{mcp.NewToolResultText(fits + "1"), "about 1,100 tokens, and the limit", true},
		{mcp.NewToolResultImage("x", encoded, "image/png"), "the limit is 1,000", true},
		{mcp.NewToolResultError("refused token-s3cret"), "refused ***", true},
		{nil, "mode=error]\n❌ This call hit a", true},
	} {
		guarded := s.guard(func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if c.result == nil {
				panic("token-s3cret")
			}
			return c.result, nil
		})
		result, err := guarded(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "get_streams"}})
		if err != nil || len(result.Content) != 1 {
			t.Fatal(result, err)
		}
		text := mcp.GetTextFromContent(result.Content[0])
		if !strings.Contains(text, c.want) || strings.Contains(text, "s3cret") || result.IsError != c.failed {
			t.Errorf("want %.40q, got %.200q (error: %t)", c.want, text, result.IsError)
		}
	}
}
