package files

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
)

// joinEvents tells the items of one file which multisport event they are legs of.
// own are the file's activities, whose times hold even where a row of the export
// sums up the whole event.
func joinEvents(items []*item, own []*activity.Activity) {
	if len(own) < 2 {
		return
	}
	legs := make([]*activity.Activity, len(own))
	for _, it := range slices.Backward(items) { // of two rows for one leg, the first names it
		leg := *own[it.index]
		leg.ID = it.id
		legs[it.index] = &leg
	}
	events := activity.Events(legs)
	for _, it := range items {
		it.event = events[it.index]
		it.activity.Event = it.event
	}
}
