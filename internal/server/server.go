// Package server puts the tools behind MCP: transports, the middleware that
// guards every reply, instructions and prompts.
package server

import (
	"context"
	_ "embed" // for the instructions
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/tools"
)

//go:embed instructions.md
var instructions string

// Options configure a server.
type Options struct {
	Version string
	// Env returns the surroundings of one request. It is called for each, so that
	// a change of settings needs no restart.
	Env func() tools.Env
	// Secrets, if not nil, returns values that are blanked out of any error.
	Secrets func() []string
}

// A Server serves the tools.
type Server struct {
	options Options
	mcp     *mcpserver.MCPServer
}

// New returns a server with every tool.
func New(options Options) *Server {
	s := &Server{options: options}
	s.mcp = mcpserver.NewMCPServer("mcp-strava", options.Version,
		mcpserver.WithInstructions(instructions),
		mcpserver.WithToolCapabilities(false),
		mcpserver.WithPromptCapabilities(false),
		mcpserver.WithToolFilter(s.hideWrites),
		mcpserver.WithToolHandlerMiddleware(s.guard),
		mcpserver.WithToolHandlerMiddleware(notifyProgress),
		withView,
	)
	s.mcp.AddTools(tools.All(envOf)...)
	s.mcp.AddPrompts(prompts()...)
	return s
}

func (s *Server) hideWrites(_ context.Context, all []mcp.Tool) []mcp.Tool {
	if !s.options.Env().ReadOnly {
		return all
	}
	writes := tools.Writes()
	return slices.DeleteFunc(slices.Clone(all), func(t mcp.Tool) bool { return slices.Contains(writes, t.Name) })
}

// ServeStdio speaks the protocol on in and out until in ends or ctx is done.
// Nothing else is ever written to out.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	stdio := mcpserver.NewStdioServer(s.mcp)
	stdio.SetErrorLogger(slog.NewLogLogger(slog.Default().Handler(), slog.LevelError))
	const workers = 16 // a slow summary must not hold up the rest
	mcpserver.WithWorkerPoolSize(workers)(stdio)
	messages := newOutbox(out)
	err := stdio.Listen(ctx, newBoundedLines(in, messages), messages)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// Call runs one tool as a host's request would, middleware included.
func (s *Server) Call(ctx context.Context, name string, args any) (*mcp.CallToolResult, error) {
	tool := s.mcp.GetTool(name)
	if tool == nil {
		var names []string
		for _, t := range tools.All(envOf) {
			names = append(names, t.Tool.Name)
		}
		return nil, fmt.Errorf("there is no tool %.40q; the tools are %v", name, names)
	}
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	return s.guard(tool.Handler)(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, RawArguments: raw}})
}

// MCP returns the protocol server, for mounting on a transport.
func (s *Server) MCP() *mcpserver.MCPServer { return s.mcp }
