// Package calendar reads dates as people write them, and moves between moments
// and what the clocks of a zone show.
//
// A reading of a wall clock is held as a time in UTC, so that days are all of one
// length and summer time cannot shift a sum of them.
package calendar

import "time"

// WallClock returns what the clocks of t's zone show, as a time in UTC.
func WallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// OnClock returns the moment at which a zone's clocks show wall, or pass it.
func OnClock(wall time.Time, zone *time.Location) time.Time {
	t := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone)
	return t.Add(max(wall.Truncate(time.Second).Sub(WallClock(t)), 0)) // summer time can skip midnight
}

// Day returns the calendar date of t in its own zone, as midnight UTC.
func Day(t time.Time) time.Time {
	y, m, d := t.Date()
	return time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
}

// A Date is the time that some words name, from Start up to but not
// including End: a day, a week, a month, a year, or a moment, where the two are
// equal. Both are readings of a wall clock.
type Date struct {
	Start, End time.Time
	Zoned      bool // the words gave a zone, so Start is a true moment
	Yearless   bool // "15 March": see [Parse]
}

// A dateUnit is a step on the calendar.
type dateUnit struct{ months, days int }

var (
	unitDay   = dateUnit{days: 1}
	unitWeek  = dateUnit{days: 7}
	unitMonth = dateUnit{months: 1}
	unitYear  = dateUnit{months: 12}
)

// add moves a day by n units. A month before 31 March is the last day of February.
func (u dateUnit) add(day time.Time, n int) time.Time {
	moved := day.AddDate(0, n*u.months, 0)
	if moved.Day() != day.Day() {
		moved = moved.AddDate(0, 0, -moved.Day())
	}
	return moved.AddDate(0, 0, n*u.days)
}

// around returns the calendar's day, week, month or year that holds day.
func (u dateUnit) around(day time.Time) Date {
	switch u {
	case unitWeek:
		day = Monday(day)
	case unitMonth:
		day = day.AddDate(0, 0, 1-day.Day())
	case unitYear:
		day = day.AddDate(0, 0, 1-day.YearDay())
	}
	return Date{Start: day, End: u.add(day, 1)}
}

// StartsDay reports whether t is the first moment of a day in its own zone.
func StartsDay(t time.Time) bool { return t.Add(-time.Second).Day() != t.Day() }

// Monday returns the first day of the week that holds a day.
func Monday(day time.Time) time.Time { return day.AddDate(0, 0, -SinceMonday(day.Weekday())) }

// SinceMonday returns how many days of its week come before a weekday.
func SinceMonday(day time.Weekday) int { return (int(day) + 6) % 7 }
