package calendar

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

var errNotADate = errors.New("write it like 2026-03-15, 15 March, March 2026, 2025, " +
	"yesterday, last week, this month, 7d or 3 weeks ago")

// The years that a date can be in.
const firstYear, lastYear = 1900, 2200

// Parse reads a date as people write it, given the wall clock now. Weeks
// start on Monday, and "7d" is seven days of which today is the last. A date
// without a year is the last such that has begun by the moment by.
func Parse(text string, now, by time.Time) (Date, error) {
	d, err := parseMoment(strings.ToUpper(strings.TrimSpace(text)))
	words := dateWords(text)
	if err != nil && len(words) > 0 {
		var ok bool
		d, ok = relativeDate(words, Day(now))
		if ok {
			err = nil
		} else {
			d, err = calendarDate(words, by)
		}
	}
	if err == nil && (d.Start.Year() < firstYear || d.Start.Year() > lastYear) {
		err = fmt.Errorf("the year must be from %d to %d", firstYear, lastYear)
	}
	if err != nil {
		return Date{}, fmt.Errorf("cannot read %.40q as a date: %w", text, err)
	}
	return d, nil
}

// parseMoment reads a date with a time of day, or Unix time.
func parseMoment(text string) (Date, error) {
	const leastSeconds, leastMilliseconds = 1e8, 1e11 // both in 1973; a smaller number is a year or a date
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n > leastSeconds {
		if n > leastMilliseconds {
			n /= 1000
		}
		return Date{Start: time.Unix(n, 0).UTC(), End: time.Unix(n, 0).UTC(), Zoned: true}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return Date{Start: t.UTC(), End: t.UTC(), Zoned: strings.Contains(layout, "Z")}, nil
		}
	}
	return Date{}, errNotADate
}

var numberWords = strings.Fields("one two three four five six seven eight nine ten eleven twelve")

// dateWords splits text into numbers and lower-case words, without the fillers.
func dateWords(text string) (words []string) {
	var spaced strings.Builder
	wasDigit := false
	for _, r := range strings.ToLower(text) {
		isDigit := '0' <= r && r <= '9'
		if isDigit != wasDigit {
			spaced.WriteByte(' ')
		}
		wasDigit = isDigit
		if strings.ContainsRune(",./-_", r) {
			r = ' '
		}
		spaced.WriteRune(r)
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		switch i := slices.Index(numberWords, word); {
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

// relativeDate reads the dates that are counted from today.
func relativeDate(words []string, today time.Time) (Date, bool) {
	const mostUnits = 100_000 // more could overflow
	switch strings.Join(words, " ") {
	case "today", "this morning", "this afternoon", "this evening", "tonight":
		return unitDay.around(today), true
	case "tomorrow":
		return unitDay.around(today.AddDate(0, 0, 1)), true
	case "yesterday", "last night":
		return unitDay.around(today.AddDate(0, 0, -1)), true
	case "now":
		return Date{Start: today.AddDate(0, 0, 1), End: today.AddDate(0, 0, 1)}, true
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
	case err != nil || !ok || n > mostUnits || which == "next":
	case len(words) == 2 && n > 0:
		return Date{Start: unit.add(today, -n).AddDate(0, 0, 1), End: today.AddDate(0, 0, 1)}, true
	case len(words) == 3 && words[2] == "ago":
		return unitDay.around(unit.add(today, -n)), true
	}
	return Date{}, false
}

// namedDate reads "last week", "this month", "sunday" and "last friday".
func namedDate(which, word string, today time.Time) (Date, bool) {
	step := map[string]int{"last": -1, "previous": -1, "next": 1}[which]
	if unit, ok := parseDateUnit(word); ok && which != "" {
		return unit.around(unit.add(today, step)), true
	}
	weekday, ok := weekdayNamed(word)
	if !ok || which == "next" {
		return Date{}, false
	}
	if which == "this" {
		return unitDay.around(Monday(today).AddDate(0, 0, SinceMonday(weekday))), true
	}
	day := today.AddDate(0, 0, step)
	back := (int(day.Weekday()-weekday) + 7) % 7
	return unitDay.around(day.AddDate(0, 0, -back)), true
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
func calendarDate(words []string, by time.Time) (Date, error) {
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
			return Date{}, errNotADate
		}
	}
	yearFirst := len(words[0]) == 4 && year != 0
	switch {
	case month == 0 && len(small) == 0 && year != 0:
		return dateOf(unitYear, year, 1, 1, by)
	case month == 0 && len(small) == 1 && year != 0:
		return dateOf(unitMonth, year, small[0], 1, by)
	case month != 0 && len(small) == 0:
		return dateOf(unitMonth, year, month, 1, by)
	case month != 0 && len(small) == 1:
		return dateOf(unitDay, year, month, small[0], by)
	case month != 0 || len(small) != 2:
		return Date{}, errNotADate
	case yearFirst || small[1] > 12 || small[0] == small[1]:
		return dateOf(unitDay, year, small[0], small[1], by)
	case small[0] > 12:
		return dateOf(unitDay, year, small[1], small[0], by)
	}
	return Date{}, fmt.Errorf("it could be %d %s or %d %s, so name the month, or write year-month-day",
		small[0], time.Month(small[1]), small[1], time.Month(small[0]))
}

// dateOf returns the unit that starts on a day. Year 0 is the last that fits before by.
func dateOf(unit dateUnit, year, month, day int, by time.Time) (Date, error) {
	newest, oldest := year, year
	if year == 0 {
		newest, oldest = by.Year(), by.Year()-8 // as far as a 29 February can be
	}
	for y := newest; y >= oldest; y-- {
		start := time.Date(y, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		if int(start.Month()) == month && start.Day() == day && (year != 0 || !start.After(by)) {
			return Date{Start: start, End: unit.add(start, 1), Yearless: year == 0}, nil
		}
	}
	return Date{}, errors.New("the calendar has no such day")
}

// ParseBounds reads two dates, either of which may be left open. One without a
// year takes it from the other.
func ParseBounds(after, before string, now time.Time) (first, last Date, err error) {
	read := func(name, text string, by time.Time) (Date, error) {
		switch strings.ToLower(strings.TrimSpace(text)) {
		case "", "all", "all time", "ever", "any":
			return Date{}, nil
		}
		d, err := Parse(text, now, by)
		if err != nil {
			return d, fmt.Errorf("%s: %w", name, err)
		}
		return d, nil
	}
	last, err = read("before", before, now)
	if err != nil {
		return first, last, err
	}
	by := now
	if !last.Yearless && !last.Start.IsZero() && last.Start.Before(now) {
		by = last.Start
	}
	first, err = read("after", after, by)
	if err == nil && last.Yearless && !first.Start.IsZero() {
		last, err = read("before", before, first.Start)
		if err == nil && !last.End.After(first.Start) {
			last, err = read("before", before, first.Start.AddDate(1, 0, 0))
		}
	}
	return first, last, err
}
