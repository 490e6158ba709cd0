package tools

import (
	"context"
	"encoding/base64"
	"errors"
	"reflect"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/format"
)

// An effect is what a tool does to the world, from which its annotations follow.
type effect struct{ writes, onStrava, destructive, idempotent bool }

var (
	reads         = effect{idempotent: true}
	writesLocally = effect{writes: true} // files or tokens; allowed in read-only mode
	addsOnStrava  = effect{writes: true, onStrava: true, idempotent: true}
	editsOnStrava = effect{writes: true, onStrava: true, destructive: true, idempotent: true}
)

// A spec is what a host is told about a tool.
type spec struct {
	name        string
	description string
	effect      effect
	example     string         // a call that works, shown when the arguments are wrong
	meta        map[string]any // the tool's _meta
}

// A reply is a tool's answer.
type reply struct {
	text string
	png  []byte         // an image, sent before the text
	meta map[string]any // for programs; the model never sees it
}

// A definition is a tool with its handler.
type definition struct {
	spec
	args reflect.Type
	run  func(context.Context, *call, arguments) (reply, error)
}

// define makes a tool from a handler that takes its arguments as a struct; see
// [schema] for the struct's tags.
func define[A any](s spec, handle func(context.Context, *call, A) (reply, error)) definition {
	return definition{s, reflect.TypeFor[A](), func(ctx context.Context, c *call, raw arguments) (reply, error) {
		var args A
		if err := raw.decode(&args); err != nil {
			return reply{}, withCalls(err, s.example)
		}
		return handle(ctx, c, args)
	}}
}

func (d definition) tool() mcp.Tool {
	tool := mcp.NewToolWithRawSchema(d.name, d.description, schema(d.args))
	tool.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint:    new(!d.effect.writes),
		DestructiveHint: new(d.effect.destructive),
		IdempotentHint:  new(d.effect.idempotent),
		OpenWorldHint:   new(true),
	}
	if d.meta != nil {
		tool.Meta = mcp.NewMetaFromMap(d.meta)
	}
	return tool
}

func (d definition) handler(env func(context.Context) Env) server.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		c := newCall(env(ctx))
		r, err := d.answer(ctx, c, req)
		if err != nil {
			return Failure(req, format.Sections(explain(err, c.Budget-markerTokens), c.footer)), nil
		}
		result := mcp.NewToolResultText(format.Sections(r.text, c.footer))
		if r.png != nil {
			image := mcp.NewImageContent(base64.StdEncoding.EncodeToString(r.png), "image/png")
			result.Content = append([]mcp.Content{image}, result.Content...)
		}
		if r.meta != nil {
			result.Meta = mcp.NewMetaFromMap(r.meta)
		}
		return result, nil
	}
}

func (d definition) answer(ctx context.Context, c *call, req mcp.CallToolRequest) (reply, error) {
	if d.effect.onStrava && c.ReadOnly {
		return reply{}, errors.New("this server is in read-only mode: unset MCP_STRAVA_READ_ONLY to let it write to Strava")
	}
	args, err := parseArguments(req)
	if err != nil {
		return reply{}, withCalls(err, d.example)
	}
	// Every tool takes max_tokens, though only get_streams advertises it.
	var limit struct {
		MaxTokens int `json:"max_tokens"`
	}
	if err := (arguments{"max_tokens": args["max_tokens"]}).decode(&limit); err != nil {
		return reply{}, withCalls(err, d.example)
	}
	delete(args, "max_tokens")
	if err := c.limit(limit.MaxTokens); err != nil {
		return reply{}, withCalls(err, d.example)
	}
	return d.run(ctx, c, args)
}
