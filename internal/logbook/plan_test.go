package logbook

import (
	"slices"
	"testing"
	"time"
)

func TestDatesOfAPlan(t *testing.T) {
	now := time.Date(2026, time.December, 20, 12, 0, 0, 0, time.UTC)
	report := Report{Days: []Day{{Date: time.Date(2026, time.December, 20, 0, 0, 0, 0, time.UTC)}}}
	for item, want := range map[string]string{
		"2026-12-24: 80":  "2026-12-24",
		"tomorrow: 80":    "2026-12-21",
		"21 December: 80": "2026-12-21",
		"Monday: 80":      "2026-12-21",
		"sat: 80":         "2026-12-26",
		"5 January: 80":   "2027-01-05",
	} {
		days, err := report.Project([]string{item}, now, time.Time{})
		if err != nil {
			t.Errorf("%s: %v", item, err)
			continue
		}
		loaded := days[slices.IndexFunc(days, func(d Day) bool { return d.Load == 80 })]
		if got := loaded.Date.Format(time.DateOnly); got != want {
			t.Errorf("%s falls on %s, want %s", item, got, want)
		}
	}
	for _, item := range []string{"today: 80", "20 December: 80", "15 December: 80", "2026-12-01: 80"} {
		if days, err := report.Project([]string{item}, now, time.Time{}); err == nil {
			t.Errorf("%s is before the plan, and gives %d days", item, len(days))
		}
	}
}
