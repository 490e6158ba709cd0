package tools

import (
	"context"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/training"
)

// A History supplies what training history needs of many recordings, in a form
// that is private to this module.
type History interface {
	// Digests returns by id the digests that it has of the listed activities, nil
	// for one that it found to have no recording. If making one is costly it
	// makes only some of the wanted ones, in order, and unread says why it stopped.
	Digests(ctx context.Context, listed, wanted []*activity.Activity) (digests map[string][]byte, unread string, err error)
}

// A history is the activities of a period, with their digests.
type history struct {
	activity.Listing
	entries []training.Entry // newest first
	unread  string           // why some recordings were not read, if they might be later
}

// history lists the activities of a period. rank picks those whose
// recordings are worth a request, the most promising first.
func (c *call) history(ctx context.Context, p period, rank func([]*activity.Activity) []*activity.Activity) (history, error) {
	list, err := c.list(ctx, p, activity.Filter{})
	if err != nil {
		return history{}, err
	}
	h := history{Listing: list, entries: make([]training.Entry, len(list.Activities))}
	var digests map[string][]byte
	if c.History != nil {
		if digests, h.unread, err = c.History.Digests(ctx, list.Activities, rank(list.Activities)); err != nil {
			return history{}, err
		}
	}
	for i, a := range list.Activities {
		data, looked := digests[a.ID]
		h.entries[i] = training.Entry{Activity: a, Date: calendar.Day(p.local(a.Start)), Digest: training.Decode(data)}
		if looked && data == nil {
			h.entries[i].Digest = &training.Digest{}
		}
	}
	return h, nil
}

// historyArgs are the arguments of the tools that look at many activities.
type historyArgs struct {
	periodArgs
	thresholdArgs
}

// call returns the tool's call with these arguments, for another period.
func (a historyArgs) call(tool string, p periodArgs) string {
	return format.Call(tool, append([]any{"after", p.After, "before", p.Before, "sport", p.Sport}, a.pairs()...)...)
}
