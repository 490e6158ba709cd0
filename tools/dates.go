package tools

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A date is the stretch of time that some words name, from start up to but not
// including end: a day, a week, a month, a year, or a moment, where the two are
// equal. Both are readings of a wall clock, held as UTC, so that days are all of
// one length.
type date struct {
	start, end time.Time
	zoned      bool // the words gave a zone, so start is a true moment
	yearless   bool // "15 March": see [parseDate]
}

var errNotADate = errors.New("write it like 2026-03-15, 15 March, March 2026, 2025, yesterday, last week, this month, 7d or 3 weeks ago")

// wallClock returns what the clocks of t's zone show, as a time in UTC.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// onClock returns the moment at which a zone's clocks show wall, or pass it.
func onClock(wall time.Time, zone *time.Location) time.Time {
	t := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone)
	return t.Add(max(wall.Truncate(time.Second).Sub(wallClock(t)), 0)) // summer time can skip midnight
}

func midnight(wall time.Time) time.Time { return wall.Truncate(24 * time.Hour) }

// parseDate reads a date as people write it, given the wall clock now. Weeks
// start on Monday, and "7d" is seven days of which today is the last. A date
// without a year is the last such that has begun by the moment by.
func parseDate(text string, now, by time.Time) (date, error) {
	d, err := parseMoment(strings.ToUpper(strings.TrimSpace(text)))
	if words := dateWords(text); err != nil && len(words) > 0 {
		var ok bool
		if d, ok = relativeDate(words, midnight(now)); ok {
			err = nil
		} else {
			d, err = calendarDate(words, by)
		}
	}
	if err == nil && (d.start.Year() < 1900 || d.start.Year() > 2200) {
		err = errors.New("the year must be from 1900 to 2200")
	}
	if err != nil {
		return date{}, fmt.Errorf("cannot read %.40q as a date: %w", text, err)
	}
	return d, nil
}

// parseMoment reads a date with a time of day, or Unix time.
func parseMoment(text string) (date, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n > 1e8 {
		if n > 1e11 {
			n /= 1000
		}
		return date{start: time.Unix(n, 0).UTC(), end: time.Unix(n, 0).UTC(), zoned: true}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return date{start: t.UTC(), end: t.UTC(), zoned: strings.Contains(layout, "Z")}, nil
		}
	}
	return date{}, errNotADate
}

// dateWords splits text into numbers and lower-case words, without the fillers.
func dateWords(text string) (words []string) {
	var spaced strings.Builder
	wasDigit := false
	for _, r := range strings.ToLower(text) {
		isDigit := '0' <= r && r <= '9'
		if isDigit != wasDigit {
			spaced.WriteByte(' ')
		}
		if wasDigit = isDigit; strings.ContainsRune(",./-_", r) {
			r = ' '
		}
		spaced.WriteRune(r)
	}
	numbers := []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}
	for word := range strings.FieldsSeq(spaced.String()) {
		switch i := slices.Index(numbers, word); {
		case i >= 0:
			words = append(words, strconv.Itoa(i+1))
		case word == "a":
			words = append(words, "1")
		case !slices.Contains([]string{"the", "of", "in", "on", "st", "nd", "rd", "th"}, word):
			words = append(words, word)
		}
	}
	return words
}

// A dateUnit is a step on the calendar.
type dateUnit struct{ months, days int }

var unitDay, unitWeek, unitMonth, unitYear = dateUnit{days: 1}, dateUnit{days: 7}, dateUnit{months: 1}, dateUnit{months: 12}

func parseDateUnit(word string) (dateUnit, bool) {
	switch strings.TrimSuffix(word, "s") {
	case "d", "day":
		return unitDay, true
	case "w", "wk", "week":
		return unitWeek, true
	case "m", "mo", "month":
		return unitMonth, true
	case "y", "yr", "year":
		return unitYear, true
	}
	return dateUnit{}, false
}

// add moves a day by n units. A month before 31 March is the last day of February.
func (u dateUnit) add(day time.Time, n int) time.Time {
	moved := day.AddDate(0, n*u.months, 0)
	if moved.Day() != day.Day() {
		moved = moved.AddDate(0, 0, -moved.Day())
	}
	return moved.AddDate(0, 0, n*u.days)
}

// around returns the calendar's day, week, month or year that holds day.
func (u dateUnit) around(day time.Time) date {
	switch u {
	case unitWeek:
		day = day.AddDate(0, 0, -(int(day.Weekday())+6)%7)
	case unitMonth:
		day = day.AddDate(0, 0, 1-day.Day())
	case unitYear:
		day = day.AddDate(0, 0, 1-day.YearDay())
	}
	return date{start: day, end: u.add(day, 1)}
}

// relativeDate reads the dates that are counted from today.
func relativeDate(words []string, today time.Time) (date, bool) {
	if days, ok := map[string]int{"today": 0, "yesterday": -1, "tomorrow": 1}[strings.Join(words, " ")]; ok {
		return unitDay.around(today.AddDate(0, 0, days)), true
	}
	switch strings.Join(words, " ") {
	case "now":
		return date{start: today.AddDate(0, 0, 1), end: today.AddDate(0, 0, 1)}, true
	case "ytd", "year to date":
		return unitYear.around(today), true
	}
	var which string
	if len(words) > 1 && slices.Contains([]string{"this", "last", "previous", "past", "next"}, words[0]) {
		which, words = words[0], words[1:]
	}
	if which == "past" && len(words) == 1 {
		words = []string{"1", words[0]}
	}
	if len(words) == 1 {
		return namedDate(which, words[0], today)
	}
	n, err := strconv.Atoi(words[0])
	unit, ok := parseDateUnit(words[1])
	switch {
	case err != nil || !ok || n > 100_000 || which == "next":
	case len(words) == 2 && n > 0:
		return date{start: unit.add(today, -n).AddDate(0, 0, 1), end: today.AddDate(0, 0, 1)}, true
	case len(words) == 3 && words[2] == "ago":
		return unitDay.around(unit.add(today, -n)), true
	}
	return date{}, false
}

// namedDate reads "last week", "this month", "sunday" and "last friday".
func namedDate(which, word string, today time.Time) (date, bool) {
	step := map[string]int{"last": -1, "previous": -1, "next": 1}[which]
	if unit, ok := parseDateUnit(word); ok && which != "" {
		return unit.around(unit.add(today, step)), true
	}
	weekday, ok := weekdayNamed(word)
	if !ok || which == "next" {
		return date{}, false
	}
	if which == "this" {
		return unitDay.around(unitWeek.around(today).start.AddDate(0, 0, (int(weekday)+6)%7)), true
	}
	day := today.AddDate(0, 0, step)
	return unitDay.around(day.AddDate(0, 0, -(int(day.Weekday()-weekday)+7)%7)), true
}

func weekdayNamed(word string) (time.Weekday, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), word) {
			return day, true
		}
	}
	return 0, false
}

func monthNamed(word string) (int, bool) {
	for month := time.January; month <= time.December; month++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), word) {
			return int(month), true
		}
	}
	return 0, false
}

// calendarDate reads a year, a month or a day from its numbers and names.
func calendarDate(words []string, by time.Time) (date, error) {
	if w := words[0]; len(words) == 1 && len(w) == 8 && strings.Trim(w, "0123456789") == "" {
		words = []string{w[:4], w[4:6], w[6:]}
	}
	var year, month int
	var small []int // the numbers that are a day or a month
	for _, word := range words {
		n, err := strconv.Atoi(word)
		named, isMonth := monthNamed(word)
		_, isWeekday := weekdayNamed(word)
		switch {
		case isWeekday:
		case isMonth && month == 0:
			month = named
		case err == nil && len(word) == 4 && year == 0 && n > 0:
			year = n
		case err == nil && len(word) <= 2 && n > 0:
			small = append(small, n)
		default:
			return date{}, errNotADate
		}
	}
	switch yearFirst := len(words[0]) == 4 && year != 0; {
	case month == 0 && len(small) == 0 && year != 0:
		return dateOf(unitYear, year, 1, 1, by)
	case month == 0 && len(small) == 1 && year != 0:
		return dateOf(unitMonth, year, small[0], 1, by)
	case month != 0 && len(small) == 0:
		return dateOf(unitMonth, year, month, 1, by)
	case month != 0 && len(small) == 1:
		return dateOf(unitDay, year, month, small[0], by)
	case month != 0 || len(small) != 2:
		return date{}, errNotADate
	case yearFirst || small[1] > 12 || small[0] == small[1]:
		return dateOf(unitDay, year, small[0], small[1], by)
	case small[0] > 12:
		return dateOf(unitDay, year, small[1], small[0], by)
	}
	return date{}, fmt.Errorf("it could be %d %s or %d %s, so name the month, or write year-month-day", small[0], time.Month(small[1]), small[1], time.Month(small[0]))
}

// dateOf returns the unit that starts on a day. Year 0 is the last that fits before by.
func dateOf(unit dateUnit, year, month, day int, by time.Time) (date, error) {
	newest, oldest := year, year
	if year == 0 {
		newest, oldest = by.Year(), by.Year()-8 // as far as a 29 February can be
	}
	for y := newest; y >= oldest; y-- {
		start := time.Date(y, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		if int(start.Month()) == month && start.Day() == day && (year != 0 || !start.After(by)) {
			return date{start: start, end: unit.add(start, 1), yearless: year == 0}, nil
		}
	}
	return date{}, errors.New("the calendar has no such day")
}
