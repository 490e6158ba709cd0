package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// An Entry is what the athlete told us of their thresholds from a date on.
type Entry struct {
	Since  time.Time      // a calendar date; zero for all dates
	Sport  activity.Sport // a [Discipline]; empty for all sports
	Values Values
}

// SportOf returns the sport in which the entry's value of a kind holds. It is empty for all sports.
func (e Entry) SportOf(k Kind) activity.Sport { return cmp.Or(e.Sport, k.usualSport()) }

// inForce returns the entry that gives a kind on a day in a sport, or nil. One
// for the sport itself comes before one for all sports, and then the latest.
func inForce(entries []Entry, k Kind, day time.Time, sport activity.Sport) (best *Entry) {
	for i := range entries {
		e := &entries[i]
		specific := e.SportOf(k) != ""
		if e.Values[k] == 0 || e.Since.After(day) || specific && e.SportOf(k) != sport {
			continue
		}
		switch {
		case best == nil, specific && best.SportOf(k) == "":
			best = e
		case e.SportOf(k) == best.SportOf(k) && !e.Since.Before(best.Since):
			best = e
		}
	}
	return best
}

// checkOrder refuses entries that, together with the settings, put the heart
// rates out of order on any date. It returns the index of an entry at fault.
func checkOrder(entries []Entry, settings Values) (int, error) {
	a := Athlete{Entries: entries, Settings: settings}
	sports := []activity.Sport{""}
	for _, e := range entries {
		if !slices.Contains(sports, e.Sport) {
			sports = append(sports, e.Sport)
		}
	}
	for i, e := range entries {
		for _, sport := range sports {
			var together Values
			var origins []string
			for _, k := range []Kind{MaxHR, ThresholdHR, RestHR} {
				t := a.told(k, e.Since, sport)
				together[k] = t.Value
				if t.Origin == FromSetting {
					origins = append(origins, fmt.Sprintf("; %s is from the settings", k))
				}
			}
			if err := together.Check(); err != nil {
				return i, fmt.Errorf("%w, as they stand since %s%s", err, sinceText(e.Since), strings.Join(origins, ""))
			}
		}
	}
	return 0, nil
}

func sinceText(since time.Time) string {
	if since.IsZero() {
		return "the start"
	}
	return since.Format(time.DateOnly)
}
