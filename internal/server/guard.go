package server

import (
	"context"
	"encoding/base64"
	"fmt"
	"image/png"
	"log/slog"
	"math"
	"runtime/debug"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

// What is said in place of a result.
const (
	hitABug    = "❌ This call hit a bug in mcp-strava; the server's log has the details. Other calls still work."
	overBudget = "❌ The reply would take about %s tokens, and the limit is %s. " +
		"Ask for less (a shorter range, fewer items), or raise MCP_STRAVA_MAX_TOKENS."
)

type envKey struct{}

// envOf returns the surroundings that guard chose for a call.
func envOf(ctx context.Context) tools.Env { return ctx.Value(envKey{}).(tools.Env) }

// guard is the one gate that every tool result passes. Tools plan their replies
// to fit; one that is still over the budget is withheld whole, never cut. A
// panic becomes a plain tool error.
func (s *Server) guard(next mcpserver.ToolHandlerFunc) mcpserver.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
		defer func() {
			if p := recover(); p != nil {
				slog.Error("a tool panicked", "tool", req.Params.Name,
					"panic", s.blank(fmt.Sprint(p)), "stack", string(debug.Stack()))
				result, err = tools.Failure(req, hitABug+"\nTry: "+format.Call("list_activities")), nil
			}
		}()
		env := s.options.Env()
		result, err = next(context.WithValue(ctx, envKey{}, env), req)
		if err != nil {
			return nil, err
		}
		if result.IsError {
			for i, content := range result.Content {
				if text, ok := content.(mcp.TextContent); ok {
					result.Content[i] = mcp.NewTextContent(s.blank(text.Text))
				}
			}
		}
		tokens := cost(result)
		if tokens > env.Budget {
			slog.Error("a reply was over the budget and was withheld",
				"tool", req.Params.Name, "tokens", tokens, "budget", env.Budget)
			return tools.Failure(req, fmt.Sprintf(overBudget, format.About(tokens), units.Count(env.Budget))), nil
		}
		return result, nil
	}
}

// cost returns the estimated tokens of what a model sees of a result.
func cost(result *mcp.CallToolResult) (tokens int) {
	for _, content := range result.Content {
		switch c := content.(type) {
		case mcp.TextContent:
			tokens += budget.Estimate(c.Text)
		case mcp.ImageContent:
			size, err := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(c.Data)))
			if err != nil {
				return math.MaxInt32
			}
			tokens += budget.Image(size.Width, size.Height)
		default:
			return math.MaxInt32 // what cannot be measured is not sent
		}
	}
	return tokens
}

// blank removes the secrets from text, in case an upstream error echoed one.
func (s *Server) blank(text string) string {
	if s.options.Secrets == nil {
		return text
	}
	return Blank(text, s.options.Secrets())
}

// Blank returns text with each of the secrets replaced by stars.
func Blank(text string, secrets []string) string {
	const shortestSecret = 10 // anything shorter could be an ordinary word
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
