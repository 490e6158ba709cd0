// Package toolkit defines a tool: its schema, how its arguments are decoded, its
// list cursors and its errors. It knows no tool.
package toolkit

import (
	"context"
	"encoding/base64"
	"reflect"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-strava/mcp-strava/format"
)

// An Effect is what a tool does to the world, from which its annotations follow.
type Effect struct{ writes, OnStrava, destructive, idempotent bool }

// The effects.
var (
	Reads         = Effect{idempotent: true}
	WritesLocally = Effect{writes: true} // files or tokens; allowed in read-only mode
	AddsOnStrava  = Effect{writes: true, OnStrava: true, idempotent: true}
	EditsOnStrava = Effect{writes: true, OnStrava: true, destructive: true, idempotent: true}
)

// A Spec is what a host is told about a tool.
type Spec struct {
	Name        string
	Description string
	Effect      Effect
	Example     string         // a call that works, for an error that names no better one
	Meta        map[string]any // the tool's _meta
	OtherID     bool           // its id is never an activity's
}

// A Reply is a tool's answer.
type Reply struct {
	Text string
	PNG  []byte         // an image, sent before the text
	Meta map[string]any // for programs; the model never sees it
}

// Result returns the reply as it is sent, with a footer below its text.
func (r Reply) Result(footer string) *mcp.CallToolResult {
	result := mcp.NewToolResultText(format.Sections(r.Text, footer))
	if r.PNG != nil {
		image := mcp.NewImageContent(base64.StdEncoding.EncodeToString(r.PNG), "image/png")
		result.Content = append([]mcp.Content{image}, result.Content...)
	}
	if r.Meta != nil {
		result.Meta = mcp.NewMetaFromMap(r.Meta)
	}
	return result
}

// A Definition is a tool with its handler, which works in surroundings of type C.
type Definition[C any] struct {
	Spec
	Run  func(context.Context, C, Arguments) (Reply, error)
	args reflect.Type
}

// Define makes a tool from a handler that takes its arguments as a struct; see
// [schema] for the struct's tags.
func Define[C, A any](s Spec, handle func(context.Context, C, A) (Reply, error)) Definition[C] {
	run := func(ctx context.Context, c C, raw Arguments) (Reply, error) {
		var args A
		if err := raw.Decode(&args); err != nil {
			return Reply{}, WithCalls(err, s.Example)
		}
		return handle(ctx, c, args)
	}
	return Definition[C]{Spec: s, Run: run, args: reflect.TypeFor[A]()}
}

// Tool returns what a host is told of the tool.
func (d Definition[C]) Tool() mcp.Tool {
	tool := mcp.NewToolWithRawSchema(d.Name, d.Description, schema(d.args))
	tool.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint:    new(!d.Effect.writes),
		DestructiveHint: new(d.Effect.destructive),
		IdempotentHint:  new(d.Effect.idempotent),
		OpenWorldHint:   new(true),
	}
	if d.Meta != nil {
		tool.Meta = mcp.NewMetaFromMap(d.Meta)
	}
	return tool
}
