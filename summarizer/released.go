package summarizer

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/summary/firstkey"
	"github.com/mcp-strava/mcp-strava/internal/summary/prose"
	"github.com/mcp-strava/mcp-strava/streams"
)

// storedByRelease returns the summary that the first release stored for this
// request, with its sentences checked afresh, or nil if there is none.
func (r *run) storedByRelease(ctx context.Context) *Summary {
	chunks := firstkey.Chunks(firstkey.Request{
		Recording: r.Recording, Span: r.Span, Keys: r.Keys, Style: r.Style, Prompt: r.Prompt, Window: r.model.Window,
	})
	key := firstkey.Prefix + hash(append([]string{r.model.Endpoint, r.model.Name, r.Prompt}, chunks...)...)
	if r.Regenerate {
		_ = r.claims.Forget(ctx, key) // a store that fails has been warned of
		return nil
	}
	value, settle, err := r.claims.Claim(ctx, key)
	if settle != nil {
		_ = settle(nil) // it was only a look, and a claim that is left over expires
	}
	var summary Summary
	if err != nil || json.Unmarshal(value, &summary) != nil {
		return nil
	}
	for i, f := range summary.Findings {
		s := statement{kind: f.Kind, text: f.Text, context: r.usualContext()}
		if !slices.Equal(f.Spans, []streams.Span{r.Span}) {
			s.context = prose.Unplaced
		}
		checked := r.checkSentence(s, r.Span).Finding
		checked.Spans, checked.Seen = f.Spans, f.Seen
		summary.Findings[i] = checked
	}
	summary.Stored = true
	return &summary
}
