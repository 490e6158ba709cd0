package fit

import (
	"strings"
	"testing"
)

func TestCutsAreMadeInOrderAndGivenBack(t *testing.T) {
	// A digit costs one token, so a row costs 1 and a note 10.
	for budget, want := range map[int][2]int{40: {20, 2}, 30: {10, 2}, 23: {3, 2}, 22: {12, 1}, 5: {5, 0}, 2: {2, 0}} {
		rows, notes := 20, 2
		render := func() string { return strings.Repeat("1", rows) + strings.Repeat("2222222222", notes) }
		text := Text(budget, render, Lower(&rows, 3), Lower(&notes, 0), Lower(&rows, 0))
		if got := [2]int{rows, notes}; got != want || text != render() {
			t.Errorf("at %d tokens: %v rows and notes in %q, want %v", budget, got, text, want)
		}
	}
}

func TestWhatCannotBeCutIsShortened(t *testing.T) {
	text := Text(10, func() string { return strings.Repeat("1", 50) })
	if !Fits(text, 10) || !strings.HasSuffix(text, "…") {
		t.Errorf("got %q", text)
	}
}
