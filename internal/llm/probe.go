package llm

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/mcp-strava/mcp-strava/summarizer"
)

// Probe asks a model for one word, and fails if none comes. It sends none of the athlete's data.
func Probe(ctx context.Context, model summarizer.Model) error {
	const roomForAWord = 64 // tokens
	c, err := model.Complete(ctx, summarizer.Call{
		System: "This is a test of the connection.", User: "Say OK.", MaxTokens: roomForAWord,
	})
	if err != nil {
		return err
	}
	answer := strings.TrimSpace(c.Text)
	if strings.HasPrefix(answer, "<think>") {
		_, answer, _ = strings.Cut(answer, "</think>")
	}
	if strings.TrimSpace(answer) == "" {
		return fmt.Errorf("%w; choose one in MCP_STRAVA_SUMMARY_MODEL that can answer without thinking first",
			summarizer.ErrEmpty)
	}
	return nil
}

// ExposesKey reports whether a key that is sent to an address leaves this machine unencrypted.
func ExposesKey(address, key string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" || key == "" && u.User == nil {
		return false
	}
	host := strings.ToLower(u.Hostname())
	ip := net.ParseIP(host)
	return host != "localhost" && !ip.IsLoopback() && !ip.IsUnspecified()
}
