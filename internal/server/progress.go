package server

import (
	"context"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/internal/progress"
)

// progressInterval is the least time between two notifications of one stage.
const progressInterval = 200 * time.Millisecond

// notifyProgress sends a call's progress to a host that asked for it. The
// protocol wants values that only rise and nothing after the result, while the
// work may start a new stage from zero and may outlive the call.
func notifyProgress(next mcpserver.ToolHandlerFunc) mcpserver.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if req.Params.Meta == nil || req.Params.Meta.ProgressToken == nil {
			return next(ctx, req)
		}
		var (
			mu        sync.Mutex
			finished  bool
			sent      = -1
			sentAt    time.Time
			sentStage string
		)
		defer func() {
			mu.Lock()
			defer mu.Unlock()
			finished = true
		}()
		return next(progress.With(ctx, func(done, total int, stage string) {
			mu.Lock()
			defer mu.Unlock()
			tooSoon := stage == sentStage && done != total && time.Since(sentAt) < progressInterval
			if finished || ctx.Err() != nil || tooSoon {
				return
			}
			sent = max(sent+1, done)
			sentAt = time.Now()
			sentStage = stage
			params := map[string]any{"progressToken": req.Params.Meta.ProgressToken, "progress": sent, "message": stage}
			if total > 0 {
				params["total"] = total + sent - done
			}
			// Progress is a courtesy: a host that does not read it loses nothing.
			_ = mcpserver.ServerFromContext(ctx).SendNotificationToClient(ctx, "notifications/progress", params)
		}), req)
	}
}
