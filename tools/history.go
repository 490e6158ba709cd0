package tools

import (
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/training"
)

// A History supplies what training history needs of many recordings, in a form
// that is private to this module.
type History interface {
	// Digests returns by id the digests that it has of the listed activities. If
	// making one is costly it makes only some of the wanted ones, in order, and
	// unread says in a sentence why it stopped.
	Digests(ctx context.Context, listed, wanted []*activity.Activity) (digests map[string][]byte, unread string, err error)
}

// historyArgs are the arguments that select a period of training.
type historyArgs struct {
	After  string `json:"after" help:"Like 2026-03-01 or 12 weeks ago"`
	Before string `json:"before"`
	Sport  string `json:"sport"`
}

// A history is the activities of a period, with their digests.
type history struct {
	activity.Listing
	entries []training.Entry // newest first
	unread  string           // why some recordings were not read, if they might be later
}

// history lists the activities that a filter selects. rank picks those whose
// recordings are worth a request, the most promising first.
func (c *call) history(ctx context.Context, filter activity.Filter, rank func([]*activity.Activity) []*activity.Activity) (history, error) {
	list, err := c.Source.List(ctx, filter)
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
		h.entries[i] = training.Entry{Activity: a, Digest: training.Decode(digests[a.ID])}
	}
	return h, nil
}

// warnings returns what the answer does not cover, within maxTokens.
func (h history) warnings(maxTokens int, more ...string) string {
	return format.Shorten(format.Warnings(slices.Concat([]string{h.Incomplete}, more, h.Warnings)...), maxTokens)
}
