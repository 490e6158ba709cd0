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
	s.AddResource(resource, readView)
	if s.GetHooks() == nil {
		mcpserver.WithHooks(&mcpserver.Hooks{})(s)
	}
	s.GetHooks().AddAfterListResources(hideView)
}

func readView(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	meta := map[string]any{"ui": map[string]any{"prefersBorder": true}}
	page := mcp.TextResourceContents{URI: view.URI, MIMEType: view.MIMEType, Text: view.Page, Meta: meta}
	return []mcp.ResourceContents{page}, nil
}

// hideView takes the page out of a list for a host without MCP Apps.
func hideView(ctx context.Context, _ any, _ *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
	if _, hasApps := declared(ctx).Extensions[view.Extension]; !hasApps {
		result.Resources = slices.DeleteFunc(result.Resources, func(r mcp.Resource) bool { return r.URI == view.URI })
	}
}

// declared returns what the host says it can do, with its request or else with its session.
func declared(ctx context.Context) mcp.ClientCapabilities {
	info := mcpserver.RequestProtocolInfoFromContext(ctx)
	if info != nil && info.ClientCapabilities != nil {
		return *info.ClientCapabilities
	}
	if session, ok := mcpserver.ClientSessionFromContext(ctx).(mcpserver.SessionWithClientInfo); ok {
		return session.GetClientCapabilities()
	}
	return mcp.ClientCapabilities{}
}
