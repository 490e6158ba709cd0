package plots

import (
	"errors"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
)

// rangeMark stands between the two ends of a period in against.
var rangeMark = regexp.MustCompile(`\s*\.\.\s*|\s+to\s+`)

// A PeriodReader turns arguments into a period.
type PeriodReader func(logbook.PeriodArgs) (logbook.Period, error)

// AgainstPeriod reads against as a period. That is one of
//
//	previous               as many days, just before those of own
//	2025, last month       all of it
//	90d, 2026-03-15        from that day on
//	2025-01..2025-07       as after and before would be read
//	all                    all dates
//
// The period own is that of after and before, if any.
func (a Args) AgainstPeriod(own logbook.Period, read PeriodReader) (logbook.Period, error) {
	const day = 24 * time.Hour
	text := strings.ToLower(strings.TrimSpace(a.Against))
	between := func(after, before string) (logbook.Period, error) {
		return read(logbook.PeriodArgs{After: after, Before: before, Sport: a.Sport})
	}
	ends := rangeMark.Split(text, 2)
	switch {
	case text == "previous":
		return previous(own)
	case text == "all":
		return between("", "")
	case len(ends) == 2 && text != "year to date":
		return between(ends[0], ends[1])
	}
	whole, err := between(text, text)
	if err != nil || whole.Before.Sub(whole.After) < 2*day {
		return between(text, "")
	}
	return whole, nil
}

// previous returns as many days as a period has so far, ending where it starts.
func previous(p logbook.Period) (logbook.Period, error) {
	if p.After.IsZero() {
		return p, errors.New("previous is the period before the date in after, so give that too")
	}
	first, last := calendar.Day(p.After), p.LastDay(time.Time{})
	days := int(math.Round(last.Sub(first).Hours()/24)) + 1
	return logbook.Period{
		After: p.After.AddDate(0, 0, -days), Before: p.After, Sport: p.Sport, Now: p.Now, OwnClocks: p.OwnClocks,
	}, nil
}
