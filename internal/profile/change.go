package profile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Change is what the athlete says of one date and sport.
type Change struct {
	Since  time.Time
	Sport  activity.Sport
	Set    []Entry
	Remove []Kind
}

// ParseSince reads the date from which an entry holds, given the wall clock now.
// It is today for no text, and zero for "all".
func ParseSince(text string, now time.Time) (time.Time, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "":
		return calendar.Day(now), nil
	case "all", "always":
		return time.Time{}, nil
	}
	date, err := calendar.Parse(text, now, now)
	if err != nil {
		return time.Time{}, fmt.Errorf("since: %w", err)
	}
	day := calendar.Day(date.Start)
	if day.After(now) {
		return day, fmt.Errorf("since is %s, which is in the future: today is %s", sinceText(day), sinceText(now))
	}
	return day, nil
}

// ParseWeight reads a weight, which is 0 for no text. A bare number is in the system's unit.
func ParseWeight(text string, system units.System) (float64, error) {
	if strings.TrimSpace(text) == "" {
		return 0, nil
	}
	kg, err := units.Style{System: system}.Parse(units.Mass, text)
	if err != nil {
		return 0, fmt.Errorf("weight: %w", err)
	}
	return kg, Values{Weight: kg}.Check()
}

// Removing completes the change with the names of what it takes back. With
// "all" or "true", that is the kinds that were given, or if none was, every kind.
func (c Change) Removing(names []string) (Change, error) {
	c.Set = slices.DeleteFunc(c.Set, func(e Entry) bool { return e.Values == Values{} })
	for i := range c.Set {
		c.Set[i].Since = c.Since
	}
	for _, name := range names {
		name = strings.ToLower(name)
		k, known := KindNamed(name)
		switch {
		case known:
			c.Remove = append(c.Remove, k)
		case name == "all" || name == "true":
			c.Remove = c.given()
			c.Set = nil
		case name != "false":
			return c, fmt.Errorf("remove takes all, or any of %s, and not %.40q", kindNames(), name)
		}
	}
	if len(c.Set) == 0 && c.Remove == nil {
		return c, fmt.Errorf("give any of %s, or remove", kindNames())
	}
	return c, nil
}

// given returns the kinds that the change sets, or all if it sets none.
func (c Change) given() (found []Kind) {
	for k := range NumKinds {
		if len(c.Set) == 0 || slices.ContainsFunc(c.Set, func(e Entry) bool { return e.Values[k] != 0 }) {
			found = append(found, k)
		}
	}
	return found
}

func kindNames() string {
	var names []string
	for _, info := range kinds {
		names = append(names, info.Name)
	}
	return strings.Join(names, ", ")
}

// Apply makes a change, and returns what it took back.
func (f *File) Apply(c Change, system units.System, settings Values) (removed []Entry, err error) {
	removed, err = f.Remove(Entry{Since: c.Since, Sport: c.Sport}, c.Remove)
	if err == nil && removed == nil && len(c.Set) == 0 {
		return nil, fmt.Errorf("no such entry begins on %s: give the since and sport of one", sinceText(c.Since))
	}
	for _, e := range c.Set {
		if err == nil {
			err = f.Set(e, system, settings)
		}
	}
	return removed, err
}
