package logbook

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
)

// A Pick says which of several activities is meant.
type Pick uint8

// The picks.
const (
	TheOnly Pick = iota
	TheLatest
	TheLongest
)

var picks = map[string]Pick{"latest": TheLatest, "last": TheLatest, "newest": TheLatest, "longest": TheLongest}

// A Description names an activity as people do: "9 July", "latest run", "longest ride March 2026".
type Description struct {
	PeriodArgs
	Pick Pick
}

// Describe reads a description, whose parts are all optional and may come in any order.
// It reports false for anything else, and for what can be an id.
func Describe(text string, now time.Time) (Description, bool) {
	const longest = 80 // bytes
	text = strings.ToLower(strings.TrimSpace(text))
	_, err := strconv.ParseUint(text, 10, 64)
	if err == nil || text == "" || text == activity.Latest || len(text) > longest {
		return Description{}, false
	}
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return slices.Contains([]string{"my", "the", "on", "in", "ever"}, word)
	})

	var d Description
	d.Sport, words = cutSport(words)
	isDate := func() bool {
		_, err := calendar.Parse(strings.Join(words, " "), now, now)
		return err == nil
	}
	// In "last friday", last is part of the date.
	at := slices.IndexFunc(words, func(word string) bool { return picks[word] != TheOnly })
	if at >= 0 && !isDate() {
		d.Pick = picks[words[at]]
		words = slices.Delete(words, at, at+1)
	}
	d.After = strings.Join(words, " ")
	d.Before = d.After
	return d, isDate() || len(words) == 0 && d != Description{}
}

// cutSport takes out the first sport that one or two words name, such as "trail run".
func cutSport(words []string) (sport string, rest []string) {
	for _, length := range []int{2, 1} {
		for i := 0; i+length <= len(words); i++ {
			name := strings.Join(words[i:i+length], " ")
			_, known := sportname.Parse[activity.Sport](name)
			if known && !strings.ContainsAny(name, "0123456789") {
				return name, slices.Delete(words, i, i+length)
			}
		}
	}
	return "", words
}

// Nearest returns the activities of the period's sport that come last before it and first after it,
// within a few weeks. A failure only leaves it without any.
func (b *Book) Nearest(p Period) (nearest []*activity.Activity) {
	const reach = 45 // days
	if p.After.IsZero() || p.Before.IsZero() {
		return nil
	}
	around := Period{
		After: p.After.AddDate(0, 0, -reach), Before: p.Before.AddDate(0, 0, reach),
		Sport: p.Sport, Now: p.Now, OwnClocks: p.OwnClocks,
	}
	list, _ := b.List(around)
	later := 0 // the list is newest first
	for later < len(list.Activities) && !p.Local(list.Activities[later].Start).Before(p.Before) {
		later++
	}
	return list.Activities[max(later-1, 0):min(later+1, len(list.Activities))]
}
