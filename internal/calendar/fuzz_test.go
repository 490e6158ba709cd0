package calendar

import (
	"testing"
	"time"
)

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"2026-03-15", "15 March", "March 2026", "last week", "3 weeks ago", "7d", "monday",
		"2026-03-15T18:30:00+01:00", "1773599400", "29 Feb", "99999999999999y",
	} {
		f.Add(text)
	}
	now := time.Date(2026, time.June, 8, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text, now, now)
		if err == nil && (d.End.Before(d.Start) || d.Start.Year() < 1900 || d.Start.Year() > 2200) {
			t.Errorf("%q is from %v to %v", text, d.Start, d.End)
		}
		if err != nil && len(err.Error()) > 700 {
			t.Errorf("the error repeats too much: %v", err)
		}
	})
}
