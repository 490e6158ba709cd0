// Package samples words the replies of get_streams: rows, the notice, features, summaries and pages.
package samples

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/derive"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/redact"
	"github.com/mcp-strava/mcp-strava/streams"
)

// Args are the arguments of get_streams.
type Args struct {
	ID   toolkit.Ref `json:"id"`
	Kind string      `json:"kind" enum:"activity,segment,effort,route"`
	Mode string      `json:"mode" enum:"auto,features,summary,page"`
	Keys []string    `json:"keys" help:"Like hr, power. Default: all but latlng"`
	toolkit.RangeArgs
	Split      string `json:"split" help:"lap, km, mile, 10min"`
	Prompt     string `json:"prompt" help:"The question for a summary"`
	Regenerate bool   `json:"regenerate" help:"Only if the user asks to redo a summary"`
	Page       *int   `json:"page"`
	At         string `json:"at" help:"A position in the page"`
	Cursor     string `json:"cursor" help:"Needs no other argument"`
	Notes      string `json:"notes" help:"Your conclusions on the last page"`
	MaxTokens  int    `json:"max_tokens"` // applied to every tool before its handler runs
}

// mode returns the mode that was named, or else the one that the other arguments imply.
func (a Args) mode() string {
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

// A Request is a get_streams call with everything looked up.
type Request struct {
	render.Selection
	args    Args
	kind    activity.Kind
	keys    []streams.Key   // recorded, in order, and led by time or distance
	named   []string        // the proper names of the streams that the caller named
	lacks   []string        // those of them that were not recorded
	derived []derive.Stream // those of them that were computed, and added to the set
	split   laps.Split
	Env
}

// Env is what the replies need to know of their call.
type Env struct {
	Budget        int // what the reply may cost
	Total         int // the limit on the whole reply, its footer included
	Lowered       int // the caller's own limit, if it lowered the budget
	ContextTokens int
	Summaries     Summaries
}

// NewRequest looks up the streams and the split that the arguments name.
func NewRequest(s render.Selection, kind activity.Kind, args Args, env Env) (r Request, err error) {
	r = Request{Selection: s, args: args, kind: kind, Env: env}
	r.split, err = laps.ParseSplit(args.Split)
	if err == nil {
		err = r.chooseKeys(args.Keys)
	}
	if err != nil {
		r.named = nil
		return r, toolkit.WithCalls(err, r.call("features"))
	}
	return r, nil
}

// Reply answers the request in its mode.
func (r Request) Reply(ctx context.Context) (toolkit.Reply, error) {
	switch r.args.mode() {
	case "features":
		return featuresReply(r)
	case "summary":
		return summaryReply(ctx, r)
	case "page":
		return pageReply(r, nil)
	}
	return rowsOrNotice(r)
}

// Follow returns the page that a cursor names, after checking that the samples are
// still the ones that it was made for. otherID says that the call named another activity.
func (r Request) Follow(cursor pager.Cursor, otherID bool) (toolkit.Reply, error) {
	changed := cursor.Span.Last >= r.Set.Len()
	for _, name := range cursor.Derived {
		_, err := r.find(name)
		changed = changed || err != nil
	}
	lacks := func(k streams.Key) bool { return !r.Set.Has(k) }
	otherDerived := !changed && !slices.Equal(r.derivedNames(), cursor.Derived)
	changed = changed || cursor.Data != pager.Fingerprint(r.Set) || slices.ContainsFunc(cursor.Keys, lacks)
	if changed && !otherDerived {
		err := errors.New("the samples have changed since this cursor was made, " +
			"as when an activity is cropped or a threshold is set: start again")
		return toolkit.Reply{}, toolkit.WithCalls(err, r.call("page", "page", 1))
	}
	// A model may repeat its first arguments beside the cursor, but not change them.
	otherKeys := otherDerived || r.args.Keys != nil && !slices.Equal(r.keys, cursor.Keys)
	otherRange := r.args.RangeArgs != (toolkit.RangeArgs{}) && r.Span != cursor.Span
	if otherID || otherKeys || otherRange || r.args.mode() != "page" {
		err := errors.New("a cursor continues its own reading: " +
			"send it alone, or leave it out to change the id, mode, keys or range")
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("get_streams", "cursor", cursor.String()))
	}
	r.resume(cursor)
	return pageReply(r, &cursor)
}

// call returns this request in another mode, with further arguments in pairs.
func (r Request) call(mode string, more ...any) string {
	return format.Call("get_streams", slices.Concat([]any{
		"id", r.Activity.ID, "kind", toolkit.KindArgument(r.kind), "mode", mode, "keys", r.named,
		"from", oneLine(r.From), "to", oneLine(r.To), "max_tokens", r.Lowered,
	}, more)...)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// marker returns the line that every stream reply starts with.
func (r Request) marker(mode string, page int) string {
	return redact.Marker{ID: r.Activity.ID, Mode: mode, Page: page}.String()
}

// supersedes closes every stream reply.
const supersedes = "This supersedes earlier get_streams results."

// about returns the heading, with the streams that were asked for in vain, what the
// derived ones rest on, and those that could be asked for too.
func (r Request) about(maxTokens int) string {
	return format.Lines(r.Heading(maxTokens), r.notRecorded(), render.DerivedNotes(r.derived, r.Style), r.moreStreams())
}

func (r Request) notRecorded() string {
	return format.Labelled("⚠️ Not recorded:", strings.Join(r.lacks, ", "))
}

// resume makes the request that of the cursor's reading, arguments included, so
// that the calls printed from it repeat that reading.
func (r *Request) resume(cursor pager.Cursor) {
	if !slices.Equal(r.keys, cursor.Keys) {
		r.keys = cursor.Keys
		r.named = render.Names(r.Set, cursor.Keys)
	}
	if r.Span != cursor.Span {
		r.Selection = r.Within(cursor.Span)
		r.From, r.To = r.Position(cursor.Span.First), r.Position(cursor.Span.Last)
	}
	r.split = cursor.Split
	if r.split != (laps.Split{}) {
		r.args.Split = format.SplitName(r.split)
	}
}
