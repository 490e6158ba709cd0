package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/redact"
	"github.com/mcp-strava/mcp-strava/streams"
)

func getStreamsTool() definition {
	return define(spec{
		name: "get_streams",
		description: "For an overview use mode=features; for one number, query_streams; for coaching, analyze_activity; pages are for short ranges. " +
			"Second-by-second data: heart rate, power, pace, speed, cadence, elevation, GPS. " +
			"auto: all rows if they fit, else options. features: statistics, trends, spikes, dropouts, laps, splits. " +
			"summary: a small model reads every sample to answer prompt; one per request, and never a [FULFILLED] one again " +
			"(paging and collecting are not repeats). page: raw rows. Do not mention markers to the user.",
		effect:  reads,
		example: format.Call("get_streams", "id", "latest", "mode", "features"),
	}, getStreams)
}

type streamArgs struct {
	ID   ref      `json:"id" help:"Id, Strava URL or latest"`
	Kind string   `json:"kind" enum:"activity,segment,effort,route"`
	Mode string   `json:"mode" enum:"auto,features,summary,page"`
	Keys []string `json:"keys" help:"Like hr, power, pace, latlng. Default: all but latlng"`
	rangeArgs
	Split      string `json:"split" help:"auto, lap, km, mile or like 10min"`
	Prompt     string `json:"prompt" help:"The question for a summary"`
	Regenerate bool   `json:"regenerate" help:"Only if the user asks to redo a summary"`
	Page       *int   `json:"page"`
	At         string `json:"at" help:"Jump to the page with this position"`
	Cursor     string `json:"cursor" help:"Needs no other argument"`
	Notes      string `json:"notes" help:"Your conclusions on the last page"`
	MaxTokens  int    `json:"max_tokens"` // applied to every tool before its handler runs
}

// mode returns the mode that was named, or else the one that the other arguments imply.
func (a streamArgs) mode() string {
	switch {
	case a.Mode != "" && a.Mode != "auto":
		return a.Mode
	case a.Page != nil || a.At != "" || a.Cursor != "":
		return "page"
	case a.Mode == "" && a.Prompt != "":
		return "summary"
	case a.Mode == "" && a.Split != "":
		return "features"
	}
	return "auto"
}

// A streamRequest is a get_streams call with everything looked up.
type streamRequest struct {
	selection
	args  streamArgs
	kind  activity.Kind
	keys  []streams.Key // recorded, in order, and led by time or distance
	named []string      // Strava's names for the keys that the caller named
	lacks []string      // those of them that were not recorded
	split laps.Split
}

func getStreams(ctx context.Context, c *call, args streamArgs) (reply, error) {
	if args.Cursor != "" {
		return followCursor(ctx, c, args)
	}
	if args.ID.id == "" {
		return reply{}, withCalls(errors.New("give an id, or the cursor of a page"), getStreamsTool().example, format.Call("list_activities"))
	}
	r, err := c.openStreams(ctx, args)
	if err != nil {
		return reply{}, err
	}
	switch args.mode() {
	case "features":
		return featuresReply(c, r)
	case "summary":
		return summaryReply(ctx, c, r)
	case "page":
		return pageReply(c, r, nil)
	}
	return rowsOrNotice(c, r)
}

func (c *call) openStreams(ctx context.Context, args streamArgs) (streamRequest, error) {
	r := streamRequest{args: args, kind: cmp.Or(activity.Kind(args.Kind), args.ID.kind, activity.KindActivity)}
	var err error
	if r.selection, err = c.open(ctx, r.kind, args.ID, args.rangeArgs); err != nil {
		return r, err
	}
	if r.split, err = laps.ParseSplit(args.Split); err == nil {
		err = r.chooseKeys(args.Keys)
	}
	if err != nil {
		r.named = nil
		return r, withCalls(err, r.call(c, "features"))
	}
	return r, nil
}

// chooseKeys settles which streams are meant. Rows mean little without their
// time, so it is always among them.
func (r *streamRequest) chooseKeys(names []string) error {
	recorded := "this recording has " + strings.Join(keyNames(r.Set.Keys()), ", ")
	var wanted []streams.Key
	for _, name := range names {
		k, ok := streams.ParseKey(name)
		if !ok {
			return fmt.Errorf("there is no stream called %.40q; %s", name, recorded)
		}
		if !slices.Contains(wanted, k) {
			wanted = append(wanted, k)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), r.Set.Has)
	r.named, r.lacks = keyNames(wanted), keyNames(missing)
	if wanted != nil && len(missing) == len(wanted) {
		return fmt.Errorf("no %s was recorded; %s", strings.Join(r.lacks, " or "), recorded)
	}
	r.keys = slices.DeleteFunc(r.Set.Keys(), func(k streams.Key) bool {
		isAxis := k == streams.Time || k == streams.Distance && !r.Set.Has(streams.Time)
		if wanted == nil {
			return k == streams.LatLng && len(r.Set.Keys()) > 1
		}
		return !isAxis && !slices.Contains(wanted, k)
	})
	return nil
}

func keyNames(keys []streams.Key) []string {
	var names []string
	for _, k := range keys {
		names = append(names, k.String())
	}
	return names
}

// call returns this request in another mode, with further arguments in pairs.
func (r streamRequest) call(c *call, mode string, more ...any) string {
	return format.Call("get_streams", slices.Concat([]any{
		"id", r.Activity.ID, "kind", kindArgument(r.kind), "mode", mode, "keys", r.named,
		"from", strings.Join(strings.Fields(r.From), " "), "to", strings.Join(strings.Fields(r.To), " "), "max_tokens", c.maxTokens,
	}, more)...)
}

// marker returns the line that every stream reply starts with.
func (r streamRequest) marker(mode string, page int) string {
	return redact.Marker{ID: r.Activity.ID, Mode: mode, Page: page}.String()
}

// supersedes closes every stream reply.
const supersedes = "This supersedes earlier get_streams results."

// about returns the heading, with the streams that were asked for in vain.
func (r streamRequest) about(maxTokens int) string {
	return format.Lines(r.heading(maxTokens), r.notRecorded())
}

func (r streamRequest) notRecorded() string {
	return format.Labelled("⚠️ Not recorded:", strings.Join(r.lacks, ", "))
}
