package server_test

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/view"
)

// A model can read what is listed, and the page is far over any budget.
func TestViewIsListedOnlyToHostsWithApps(t *testing.T) {
	apps := map[string]any{view.Extension: map[string]any{"mimeTypes": []string{view.MIMEType}}}
	for want, extensions := range []map[string]any{nil, apps} {
		transport := &mcp.CommandTransport{Command: hosttest.Command(t, nil)}
		options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{Extensions: extensions}}
		host := hosttest.Dial(t, transport, options)
		list, err := host.ListResources(t.Context(), nil)
		if err != nil || len(list.Resources) != want {
			t.Errorf("with the extensions %v: %+v, %v", extensions, list, err)
		}
		page, err := host.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: view.URI})
		if err != nil || page.Contents[0].MIMEType != "text/html;profile=mcp-app" {
			t.Fatalf("reading the page: %v", err)
		}
		hosttest.Contains(t, page.Contents[0].Text[:100], "<!doctype html>")
	}
}
