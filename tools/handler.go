package tools

import (
	"cmp"
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/redact"
	"github.com/mcp-strava/mcp-strava/units"
)

// A tool is a definition whose handler works on a call.
type tool = toolkit.Definition[*call]

func handler(t tool, env func(context.Context) Env) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		c := newCall(env(ctx))
		reply, err := c.run(ctx, t, req)
		if err != nil {
			next := cmp.Or(t.Example, format.Call("list_activities"))
			return Failure(req, format.Sections(toolkit.Explain(err, next, c.Budget-markerTokens), c.footer)), nil
		}
		return reply.Result(c.footer), nil
	}
}

func (c *call) run(ctx context.Context, t tool, req mcp.CallToolRequest) (toolkit.Reply, error) {
	if t.Effect.OnStrava && c.ReadOnly {
		return toolkit.Reply{}, errors.New("this server is in read-only mode: " +
			"unset MCP_STRAVA_READ_ONLY to let it write to Strava")
	}
	args, err := toolkit.ParseArguments(req)
	if err != nil {
		return toolkit.Reply{}, err
	}
	if err := c.takeCommon(args); err != nil {
		return toolkit.Reply{}, err
	}
	if err := c.identify(ctx, t, args); err != nil {
		return toolkit.Reply{}, err
	}
	return t.Run(ctx, c, args)
}

// takeCommon applies and removes the arguments that every tool takes, though few advertise them.
func (c *call) takeCommon(args toolkit.Arguments) error {
	var common struct {
		MaxTokens int          `json:"max_tokens"`
		Units     units.System `json:"units" enum:"metric,imperial"`
	}
	err := toolkit.Arguments{"max_tokens": args["max_tokens"], "units": args["units"]}.Decode(&common)
	if err != nil {
		return err
	}
	delete(args, "max_tokens")
	delete(args, "units")
	c.Units = cmp.Or(common.Units, c.Units)
	return c.limit(common.MaxTokens)
}

// Failure returns text as the error result of a request, opening with the
// marker if the request is to the stream tool.
func Failure(req mcp.CallToolRequest, text string) *mcp.CallToolResult {
	if req.Params.Name == "get_streams" {
		text = redact.Marker{ID: requestedID(req), Mode: redact.ModeError}.String() + "\n" + text
	}
	return mcp.NewToolResultError(text)
}

// requestedID returns the id in a request, or nothing if that cannot be read.
func requestedID(req mcp.CallToolRequest) string {
	args, err := toolkit.ParseArguments(req)
	if err != nil {
		return ""
	}
	var named struct {
		ID toolkit.Ref `json:"id"`
	}
	if err := (toolkit.Arguments{"id": args["id"]}).Decode(&named); err != nil {
		return ""
	}
	return named.ID.ID
}

// markerTokens is the most that a marker line costs.
const markerTokens = 90
