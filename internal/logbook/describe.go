package logbook

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/units"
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

// partsOfDay overlap, as people's do. The night goes past midnight.
var partsOfDay = map[string][2]int{
	"morning": {0, 12}, "lunch": {11, 15}, "afternoon": {12, 19}, "evening": {16, 24},
	"night": {17, 29}, "tonight": {17, 29},
}

// A Description names an activity as people do: "9 July", "latest run", "Berlin marathon 2025", "171 km ride".
type Description struct {
	PeriodArgs
	Pick   Pick
	Metres float64 // about how far it went; 0 for any distance
	Indoor bool    // on a trainer or a treadmill
	Search string  // words of its name
	Hours  [2]int  // the first in which it may have started, and the one past the last; zeros for any
}

// Describe reads a description, whose parts may come in any order. Words of a name need another part beside them.
// It reports false for anything else, and for a number, which is an id.
func Describe(text string, now time.Time) (d Description, ok bool) {
	const longest = 80 // bytes
	text = strings.ToLower(strings.TrimSpace(text))
	_, err := strconv.ParseUint(text, 10, 64)
	if err == nil || text == activity.Latest || len(text) > longest {
		return d, false
	}
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return slices.Contains([]string{"my", "the", "on", "in", "ever"}, word)
	})
	for _, word := range words {
		d.Hours = cmp.Or(partsOfDay[word], d.Hours)
	}
	d.Indoor = slices.ContainsFunc(words, isIndoorWord)
	d.Sport = cut(&words, func(name string) bool {
		_, known := sportname.Parse[activity.Sport](name)
		return known && isWords(name)
	})
	d.Metres = distanceOf(cut(&words, func(length string) bool { return distanceOf(length) > 0 }))
	d.After = cut(&words, func(date string) bool {
		_, err := calendar.Parse(date, now, now)
		return err == nil
	})
	d.Before = d.After
	d.Pick = picks[cut(&words, func(word string) bool { return picks[word] != TheOnly })]
	cut(&words, func(word string) bool { return partsOfDay[word] != [2]int{} }) // unless it went with the date
	cut(&words, isIndoorWord)                                                   // unless it went with the sport
	described := d != Description{}
	d.Search = strings.Join(words, " ")
	return d, described && isWords(d.Search)
}

// Indoors reports whether an activity covered no real ground.
func Indoors(a *activity.Activity) bool {
	return a.Trainer || strings.HasPrefix(string(a.Sport), "Virtual")
}

func isIndoorWord(word string) bool {
	return slices.Contains([]string{"indoor", "trainer", "turbo", "treadmill"}, word)
}

func isWords(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' })
}

// distanceOf reads "10k", "171 km", "50mi" and "marathon". It returns 0 for anything else.
func distanceOf(text string) float64 {
	named := map[string]float64{"marathon": Marathon, "half": HalfMarathon, "half marathon": HalfMarathon}
	if metres, ok := named[text]; ok {
		return metres
	}
	metres, err := units.ParseLength(text)
	if err != nil || metres < units.Kilometre { // "3m" is as likely three months
		return 0
	}
	return metres
}

// Fits reports whether an activity has the distance, the time of day, the place and the name that were said.
func (d Description) Fits(a *activity.Activity) bool {
	const short, long = 0.98, 1.06 // a watch reads a course a little long, and people round down
	metres := a.Distance.Or(0)
	within := func(hour int) bool { return hour >= d.Hours[0] && hour < d.Hours[1] }
	return (d.Metres == 0 || metres >= short*d.Metres && metres <= long*d.Metres) &&
		(d.Hours == [2]int{} || within(a.Start.Hour()) || within(a.Start.Hour()+24)) &&
		(!d.Indoor || Indoors(a)) &&
		activity.Filter{Search: d.Search}.Matches(a)
}

// Narrows reports whether [Description.Fits] can leave an activity out.
func (d Description) Narrows() bool {
	return d.Metres > 0 || d.Hours != [2]int{} || d.Indoor || d.Search != ""
}

// cut takes out of words the longest run of them that is accepted, and returns it. Otherwise it returns "".
func cut(words *[]string, accept func(string) bool) string {
	for length := len(*words); length > 0; length-- {
		for i := 0; i+length <= len(*words); i++ {
			run := strings.Join((*words)[i:i+length], " ")
			if accept(run) {
				*words = slices.Delete(*words, i, i+length)
				return run
			}
		}
	}
	return ""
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
