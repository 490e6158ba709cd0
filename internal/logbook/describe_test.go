package logbook

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/calendar"
)

// FuzzDescribe holds that a description, once accepted, can be searched for.
func FuzzDescribe(f *testing.F) {
	for _, text := range []string{
		"9 July", "latest run", "Berlin marathon 2025", "171 km ride", "my longest ride ever", "half marathon in May",
		"last week", "last sunday run", "2026-03-15T18:30:00+01:00", "12345678", "latest", "", "3m", "1e999km",
		"31 February", "İSTANBUL 10k", "run \xff", strings.Repeat("a ", 40),
	} {
		f.Add(text)
	}
	now := time.Date(2026, time.June, 8, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := Describe(text, now)
		if !ok {
			return
		}
		if d == (Description{Search: d.Search}) {
			t.Errorf("%q is accepted with nothing but words of a name", text)
		}
		if d.Metres != 0 && d.Metres < 1000 || math.IsNaN(d.Metres) || math.IsInf(d.Metres, 0) {
			t.Errorf("%q goes %v m", text, d.Metres)
		}
		for word := range strings.FieldsSeq(d.Search) {
			if !strings.Contains(strings.ToLower(text), word) {
				t.Errorf("%q searches for %q", text, word)
			}
		}
		// A moment is the one date that leaves no time between its start and its end.
		date, _ := calendar.Parse(d.After, now, now)
		isMoment := d.After != "" && date.Start.Equal(date.End)
		if _, err := NewPeriod(d.PeriodArgs, now, false); err != nil && !isMoment {
			t.Errorf("%q is read as %+v, which is no period: %v", text, d, err)
		}
	})
}
