package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/units"
)

// entryTable is the heading of an [Entry] in the file.
const entryTable = "thresholds"

func readEntry(t table) (e Entry, err error) {
	if sport, ok := t.find("sport"); ok {
		e.Sport, err = ParseSport(sport.value)
		if err != nil {
			return e, mistakeAt(sport.line, "%w", err)
		}
	}
	for _, k := range t.keys {
		if err := e.readKey(k); err != nil {
			return e, mistakeAt(k.line, "%w", err)
		}
	}
	return e, nil
}

// ParseSport reads the sport of an entry. It is empty for all sports.
func ParseSport(name string) (activity.Sport, error) {
	if activity.Sport("?").Matches(strings.TrimSpace(name)) {
		return "", nil
	}
	sport, known := sportname.Parse[activity.Sport](name)
	if !known {
		return "", fmt.Errorf("%.40q is not a sport: write one such as ride, run or swim, or leave it out", name)
	}
	return Discipline(sport), nil
}

func (e *Entry) readKey(k key) (err error) {
	kind, isKind := KindNamed(k.name)
	switch {
	case k.name == "sport", k.name == "since" && k.value == "all":
		return nil
	case k.name == "since":
		e.Since, err = time.Parse(time.DateOnly, k.value)
		if err != nil {
			return fmt.Errorf("%.40q is not a date such as 2026-06-01", k.value)
		}
		return nil
	case !isKind:
		return fmt.Errorf("there is no %.40q: write since, sport, ftp, max_hr, threshold_hr, "+
			"rest_hr, threshold_pace or weight", k.name)
	case kind == ThresholdPace:
		return e.readPace(k.value)
	}
	e.Values[kind], err = units.Style{}.Parse(kinds[kind].Quantity, k.value)
	if err == nil && e.Values[kind] == 0 {
		return fmt.Errorf("%s must be %s", kind, kind.Range(e.Sport))
	}
	return cmp.Or(err, e.Values.Check())
}

func (e *Entry) readPace(text string) error {
	if !strings.Contains(text, "/") {
		return errors.New(`give the pace's unit, as in "4:30/km", "7:15/mi" or "1:45/100m"`)
	}
	speed, sport, err := ParsePace(text, e.Sport, units.Metric)
	if err == nil && sport != e.SportOf(ThresholdPace) {
		return errors.New(`a swimmer's pace needs sport = "swim"`)
	}
	e.Values[ThresholdPace] = speed
	return err
}

// Set gives the values of e from its date on, in place of any that were given for
// that date and sport. Paces and weights are written in a system's units. It
// fails if the heart rates would be out of order, the settings' included.
func (f *File) Set(e Entry, system units.System, settings Values) error {
	if _, err := checkOrder(append(slices.Clone(f.Entries), e), settings); err != nil {
		return err
	}
	same := func(old Entry) bool { return old.Since.Equal(e.Since) && old.Sport == e.Sport }
	at := len(f.doc.tables)
	existing := slices.IndexFunc(f.Entries, same)
	if existing >= 0 {
		at = f.tables[existing]
	}
	if existing < 0 {
		if err := f.doc.appendTable(entryTable, e.heading()...); err != nil {
			return err
		}
	}
	for k := range NumKinds {
		if e.Values[k] == 0 {
			continue
		}
		if err := f.doc.set(at, k.String(), e.written(k, system)); err != nil {
			return err
		}
		for _, i := range f.giving(e, k) {
			if f.tables[i] == at {
				continue
			}
			if err := f.doc.remove(f.tables[i], k.String()); err != nil {
				return err
			}
		}
	}
	return f.tidy()
}

// Remove takes back the values of some kinds that were given for the date and
// sport of e, and returns them.
func (f *File) Remove(e Entry, kinds []Kind) (removed []Entry, _ error) {
	for _, k := range kinds {
		for _, i := range f.giving(e, k) {
			old := Entry{Since: e.Since, Sport: f.Entries[i].Sport}
			old.Values[k] = f.Entries[i].Values[k]
			removed = append(removed, old)
			if err := f.doc.remove(f.tables[i], k.String()); err != nil {
				return nil, err
			}
		}
	}
	return removed, f.tidy()
}

// giving returns the indices of the entries that give a kind for the date and sport of e.
func (f *File) giving(e Entry, k Kind) (found []int) {
	for i, old := range f.Entries {
		if old.Values[k] != 0 && old.Since.Equal(e.Since) && old.SportOf(k) == e.SportOf(k) {
			found = append(found, i)
		}
	}
	return found
}

// tidy reads the changed document, and drops the entries that are left without a value.
func (f *File) tidy() error {
	if err := f.read(); err != nil {
		return errors.Unwrap(err) // its line is not one of the saved file
	}
	i := slices.IndexFunc(f.Entries, func(e Entry) bool { return e.Values == Values{} })
	if i < 0 {
		return nil
	}
	if err := f.doc.removeTable(f.tables[i]); err != nil {
		return err
	}
	return f.tidy()
}

// heading returns the lines that give the entry's date and sport.
func (e Entry) heading() (lines []string) {
	if !e.Since.IsZero() {
		lines = append(lines, "since = "+e.Since.Format(time.DateOnly))
	}
	if e.Sport != "" {
		lines = append(lines, fmt.Sprintf("sport = %q", strings.ToLower(e.Sport.Label())))
	}
	return lines
}

// written returns a value as the file has it.
func (e Entry) written(k Kind, system units.System) string {
	style := units.Style{System: system, Gait: e.SportOf(k).Gait()}
	if k == ThresholdPace || k == Weight && system == units.Imperial {
		return strconv.Quote(strings.ReplaceAll(style.Format(kinds[k].Quantity, e.Values[k]), " ", ""))
	}
	return strconv.FormatFloat(math.Round(100*e.Values[k])/100, 'f', -1, 64)
}
