package csvfile

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// An order is which of day and month comes first in a date of numbers alone.
type order uint8

const (
	unknownOrder order = iota
	dayFirst
	monthFirst
)

var (
	errNoDate    = errors.New("is not a date")
	errAmbiguous = errors.New("could have the day or the month first")
)

// monthNames holds how the name of each month begins in English, German,
// French, Spanish, Dutch, Portuguese, Italian, Polish, Russian and the Nordic languages.
var monthNames = [12]string{
	"jan jän ene gen sty янв", "feb fév fev lut фев", "mar mär mrz mrt maa maerz мар", "apr avr abr kwi апр",
	"may mai mei mag maj мая май", "jun juin giu cze июн", "jul juil lug lip июл", "aug aoû aou ago sie авг",
	"sep set wrz сен", "oct okt out ott paź окт", "nov lis ноя", "dec dez déc dic des gru дек",
}

func monthNamed(word string) int {
	for i, names := range monthNames {
		for name := range strings.FieldsSeq(names) {
			if strings.HasPrefix(word, name) {
				return i + 1
			}
		}
	}
	return 0
}

var clockPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		clock = `(\d{1,2})(?::|\s?h\s?)(\d\d)(?::(\d\d)(?:[.,]\d+)?)?`
		half  = `(?:([ap])\.?\s?m\b\.?)?`
		zone  = `(?:z|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?$)?`
	)
	return regexp.MustCompile(clock + `\s*` + half + `\s*` + zone)
})

// The groups of [clockPattern].
const (
	hourGroup = iota + 1
	minuteGroup
	secondGroup
	halfGroup
	zoneSignGroup
	zoneHourGroup
	zoneMinuteGroup
)

// A stamp is a date taken apart.
type stamp struct {
	numbers []string // of the date
	month   int      // if it is named
	dotted  bool
	clock   time.Duration // since midnight UTC
	timed   bool
}

// cutClock reads the time of day, if the text has one, and returns the rest. It
// reports false for a time that no clock shows.
func (s *stamp) cutClock(text string) (rest string, ok bool) {
	at := clockPattern().FindStringSubmatchIndex(text)
	if at == nil {
		return text, true
	}
	rest = text[:at[0]] + " " + text[at[1]:]
	part := func(group int) string { return text[max(0, at[2*group]):max(0, at[2*group+1])] }
	count := func(group int) time.Duration {
		n, _ := strconv.Atoi(part(group)) // a group that is left out counts as 0
		return time.Duration(n)
	}
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(rest, word) })
	}
	hour, minute, second := count(hourGroup), count(minuteGroup), count(secondGroup)
	if hour > 23 || minute > 59 || second > 60 {
		return "", false
	}
	switch {
	case part(halfGroup) == "p" || says("오후", "下午", "午後"):
		hour = hour%12 + 12
	case part(halfGroup) == "a" || says("오전", "上午", "午前"):
		hour %= 12
	}
	offset := count(zoneHourGroup)*time.Hour + count(zoneMinuteGroup)*time.Minute
	if part(zoneSignGroup) == "-" {
		offset = -offset
	}
	s.clock = hour*time.Hour + minute*time.Minute + second*time.Second - offset
	s.timed = true
	return rest, true
}

// split takes a date apart, and reports whether it has a day, a month and a year.
func split(cell string) (s stamp, ok bool) {
	text := strings.ToLower(strings.Join(strings.Fields(plain(cell)), " "))
	if len(text) > 80 {
		return s, false
	}
	text, ok = s.cutClock(text)
	if !ok {
		return s, false
	}
	s.numbers = strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	if len(s.numbers) == 1 && len(s.numbers[0]) == 8 {
		n := s.numbers[0]
		s.numbers = []string{n[:4], n[4:6], n[6:]}
	}
	s.dotted = strings.Contains(text, ".")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if month := monthNamed(word); month > 0 { // the last, since a weekday ("mar.") comes first
			s.month = month
		}
	}
	return s, len(s.numbers) == 3 || len(s.numbers) == 2 && s.month > 0
}

// order returns the order that the date proves.
func (s stamp) order() order {
	if len(s.numbers) != 3 || len(s.numbers[0]) > 2 {
		return unknownOrder
	}
	first, _ := strconv.Atoi(s.numbers[0])
	second, _ := strconv.Atoi(s.numbers[1])
	switch {
	case second > 12:
		return monthFirst
	case first > 12 || s.dotted:
		return dayFirst
	}
	return unknownOrder
}

// orderOf returns the order on which a column's dates agree.
func orderOf(cells []string) order {
	var agreed order
	for _, cell := range cells {
		if !strings.ContainsAny(cell, "/-.") {
			continue
		}
		s, _ := split(cell)
		own := s.order()
		switch {
		case own == unknownOrder:
		case agreed == unknownOrder:
			agreed = own
		case own != agreed:
			return unknownOrder
		}
	}
	return agreed
}

// parseDate reads a date in UTC, and reports whether it has a time of day.
func parseDate(cell string, o order) (at time.Time, timed bool, err error) {
	s, ok := split(cell)
	if !ok {
		return parseSerial(cell)
	}
	var n [3]int
	for i, number := range s.numbers {
		n[i], _ = strconv.Atoi(number)
	}
	if own := s.order(); own != unknownOrder {
		o = own
	}
	var year, month, day int
	yearFirst := len(s.numbers[0]) == 4
	switch {
	case len(s.numbers) == 2 && yearFirst:
		year, month, day = n[0], s.month, n[1]
	case len(s.numbers) == 2:
		year, month, day = n[1], s.month, n[0]
	case yearFirst:
		year, month, day = n[0], n[1], n[2]
	case o == dayFirst || n[0] == n[1]:
		year, month, day = n[2], n[1], n[0]
	case o == monthFirst:
		year, month, day = n[2], n[0], n[1]
	default:
		return time.Time{}, false, errAmbiguous
	}
	if year < 70 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	at = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1900 || year > 2200 || int(at.Month()) != month || at.Day() != day {
		return time.Time{}, false, errNoDate
	}
	return at.Add(s.clock), s.timed, nil
}

// parseSerial reads a date that is one number: a spreadsheet's days since
// 30 December 1899, or Unix seconds or milliseconds.
func parseSerial(cell string) (at time.Time, timed bool, err error) {
	const unixDay = 25569 // 1 January 1970
	v, _ := parseNumber(cell, 0)
	switch {
	case v > unixDay && v < 80_000:
		return time.Unix(int64(math.Round((v-unixDay)*86400)), 0).UTC(), v != math.Floor(v), nil
	case v > 5e8 && v < 4e9:
		return time.Unix(int64(v), 0).UTC(), true, nil
	case v > 5e11 && v < 4e12:
		return time.UnixMilli(int64(v)).UTC(), true, nil
	}
	return time.Time{}, false, errNoDate
}

// looksLikeDate accepts a date in any language, even one that cannot be read.
func looksLikeDate(cell string) bool {
	s, ok := split(cell)
	days, _ := parseNumber(cell, 0)
	return ok || s.timed && len(s.numbers) >= 2 || days > 30_000 && days < 80_000
}
