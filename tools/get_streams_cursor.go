package tools

import (
	"context"
	"errors"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/streams"
)

// followCursor returns the page that a cursor names, after checking that the
// samples are still the ones that it was made for.
func followCursor(ctx context.Context, c *call, args streamArgs) (reply, error) {
	cursor, err := pager.ParseCursor(args.Cursor)
	var id ref
	if err != nil || id.UnmarshalText([]byte(cursor.ID)) != nil || c.limit(cursor.MaxTokens) != nil {
		if args.ID.id == "" {
			args.ID.id = activity.Latest
		}
		return reply{}, withCalls(pager.ErrCursor, format.Call("get_streams", "id", args.ID.id, "kind", args.Kind, "mode", "page", "page", 1))
	}
	other := args.ID.id != "" && args.ID.id != activity.Latest && args.ID.id != id.id || args.mode() != "page"
	args.ID, args.Kind = id, string(cursor.Kind)
	r, err := c.openStreams(ctx, args)
	if err != nil {
		return reply{}, err
	}
	if cursor.Data != pager.Fingerprint(r.Set) || cursor.Span.Last >= r.Set.Len() || slices.ContainsFunc(cursor.Keys, func(k streams.Key) bool { return !r.Set.Has(k) }) {
		return reply{}, withCalls(errors.New("the samples have changed since this cursor was made, as when an activity is cropped: start again"), r.call(c, "page", "page", 1))
	}
	// A model may repeat its first arguments beside the cursor, but not change them.
	if other || args.Keys != nil && !slices.Equal(r.keys, cursor.Keys) || args.rangeArgs != (rangeArgs{}) && r.span != cursor.Span {
		return reply{}, withCalls(errors.New("a cursor continues its own reading: send it alone, or leave it out to change the id, mode, keys or range"), format.Call("get_streams", "cursor", cursor.String()))
	}
	r.resume(cursor)
	return pageReply(c, r, &cursor)
}

// resume makes the request that of the cursor's reading, arguments included, so
// that the calls printed from it repeat that reading.
func (r *streamRequest) resume(cursor pager.Cursor) {
	if !slices.Equal(r.keys, cursor.Keys) {
		r.keys, r.named = cursor.Keys, keyNames(cursor.Keys)
	}
	if r.span != cursor.Span {
		r.span, r.From, r.To = cursor.Span, r.position(cursor.Span.First), r.position(cursor.Span.Last)
	}
	if r.split = cursor.Split; r.split != (laps.Split{}) {
		r.args.Split = format.SplitName(r.split)
	}
}
