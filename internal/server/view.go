package server

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/internal/view"
)

// withView serves the interactive chart's page, for MCP Apps. The page declares
// no domains, so a host lets it reach none.
//
// Some hosts let the model read any listed resource, and the page is far over
// the budget. So it is listed only to hosts that say they have Apps; one that
// has them and does not say so still finds it through the plot tool.
func withView(s *mcpserver.MCPServer) {
	mcpserver.WithExtensions(map[string]any{view.Extension: map[string]any{}})(s)
	mcpserver.WithResourceCapabilities(false, false)(s)
	resource := mcp.NewResource(view.URI, "Interactive chart", mcp.WithMIMEType(view.MIMEType),
		mcp.WithResourceDescription("The page that the host shows for plot. It holds no data: do not read it."))
	s.AddResource(resource, func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		meta := map[string]any{"ui": map[string]any{"prefersBorder": true}}
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: view.URI, MIMEType: view.MIMEType, Text: view.Page, Meta: meta}}, nil
	})
	if s.GetHooks() == nil {
		mcpserver.WithHooks(&mcpserver.Hooks{})(s)
	}
	s.GetHooks().AddAfterListResources(func(ctx context.Context, _ any, _ *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
		if !hasApps(ctx) {
			result.Resources = slices.DeleteFunc(result.Resources, func(r mcp.Resource) bool { return r.URI == view.URI })
		}
	})
}

// hasApps reports whether the host declared MCP Apps, with its request or its session.
func hasApps(ctx context.Context) bool {
	var declared mcp.ClientCapabilities
	if info := mcpserver.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientCapabilities != nil {
		declared = *info.ClientCapabilities
	} else if session, ok := mcpserver.ClientSessionFromContext(ctx).(mcpserver.SessionWithClientInfo); ok {
		declared = session.GetClientCapabilities()
	}
	_, ok := declared.Extensions[view.Extension]
	return ok
}
