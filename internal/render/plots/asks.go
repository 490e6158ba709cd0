package plots

// The messages that the view offers to send. They speak as the user, so they
// hold ids, dates and positions, but never a name, which anyone may have written.

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// askAbout hands a span to the model, with positions that select these very samples.
// If it has no name, it is all of the activity.
func (s selection) askAbout(name string, span streams.Span) chart.Ask {
	if name == "" {
		return askAboutActivity(s.Activity)
	}
	const question = "What happened in activity %s from %s to %s?"
	return chart.Ask{
		About:    name,
		Question: fmt.Sprintf(question, s.Activity.ID, s.exactly(span.First), s.exactly(span.Last)),
	}
}

// exactly returns a sample's position as from and to read it.
func (s selection) exactly(i int) string {
	t := s.Set.At(streams.Time, i)
	switch {
	case math.IsNaN(t):
		return strconv.FormatFloat(s.Set.At(streams.Distance, i), 'f', -1, 64) + "m"
	case t != math.Trunc(t):
		return strconv.FormatFloat(t, 'f', -1, 64) + "s"
	}
	return units.Clock(t)
}

func askAboutActivity(a *activity.Activity) chart.Ask {
	return chart.Ask{About: "this activity", Question: "What happened in activity " + a.ID + "?"}
}

// askAboutDays asks about the days from first to last, both included.
func askAboutDays(name string, first, last time.Time) chart.Ask {
	days := "from " + first.Format(time.DateOnly) + " up to and including " + last.Format(time.DateOnly)
	if first.Equal(last) {
		days = "on " + first.Format(time.DateOnly)
	}
	return chart.Ask{About: name, Question: "How did my training go " + days + "?"}
}
