package intervals

import (
	"testing"
	"time"
)

// TestTheLimitsAreKept makes every request as early as the ledger allows, and counts them in every window.
func TestTheLimitsAreKept(t *testing.T) {
	now := time.Date(2026, time.June, 8, 12, 0, 30, 0, time.UTC)
	var l ledger
	var made []time.Time
	for n := range 11_000 {
		if opens := l.opens(now, need(n/3000%2)); opens.After(now) {
			now = opens
		}
		l.count(now)
		made = append(made, now)
		now = now.Add(110 * time.Millisecond)
	}
	for period, most := range map[time.Duration]int{15 * time.Minute: 2500, day: 5000} {
		for i := range made[most:] {
			if made[i+most].Sub(made[i]) < period {
				t.Fatalf("over %d requests in %v from number %d", most, period, i)
			}
		}
	}
	if took := now.Sub(made[0]); took > 3*day {
		t.Errorf("they took %v", took)
	}
}

func TestTheBacklogLeavesRoomForToday(t *testing.T) {
	now := time.Date(2026, time.June, 8, 12, 0, 0, 0, time.UTC)
	var l ledger
	for !l.opens(now, backlog).After(now) {
		l.count(now)
	}
	if l.opens(now, urgent).After(now) {
		t.Error("the backlog used up the limit")
	}
}
