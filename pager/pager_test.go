package pager

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

func TestPagesHoldEveryRowOnceAndFit(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 1))
		span := streams.Span{First: random.IntN(50)}
		span.Last = span.First + random.IntN(2000)
		capacity := 60 + random.IntN(4000)
		costs := make([]int, span.Last+1)
		var stops []int
		odds := 1 + random.IntN(400)
		for i := range costs {
			costs[i] = 1 + random.IntN(60)
			if random.IntN(odds) == 0 {
				stops = append(stops, i)
			}
		}
		plan, err := New(span, func(i int) int { return costs[i] }, capacity, stops)
		if err != nil {
			t.Fatal(err)
		}
		next := span.First
		for number := 1; number <= plan.Pages(); number++ {
			page, cost := plan.Page(number), 0
			for _, c := range costs[page.First : page.Last+1] {
				cost += c
			}
			underfilled := number < plan.Pages() && float64(cost) < 0.75*float64(capacity)-120
			if page.First != next || page.Len() < 1 || cost > capacity || underfilled ||
				plan.Find(page.First) != number || plan.Find(page.Last) != number {
				t.Fatalf("seed %d: page %d is %v after row %d, at %d of %d", seed, number, page, next-1, cost, capacity)
			}
			next = page.Last + 1
		}
		if next != span.Last+1 {
			t.Fatalf("seed %d: the pages end at %d, the rows at %d", seed, next-1, span.Last)
		}
	}
}

func TestPagesStartWithLaps(t *testing.T) {
	// A page holds 100 rows. The laps: three short ones, one that needs three pages, one more.
	plan, err := New(streams.Span{Last: 399}, func(int) int { return 10 }, 1000, []int{0, 30, 60, 90, 330})
	if want := []int{0, 90, 170, 250, 330, 400}; err != nil || !slices.Equal(plan.starts, want) {
		t.Errorf("pages start at %v, %v; want %v", plan.starts, err, want)
	}
	if _, err := New(streams.Span{}, func(int) int { return 11 }, 10, nil); !errors.Is(err, ErrRowTooLarge) {
		t.Errorf("an oversized row: %v", err)
	}
}

var sample = Cursor{
	Kind: activity.KindRoute, ID: "3374146448780801918", Keys: []streams.Key{streams.Time, streams.Moving},
	Span:      streams.Span{First: 5, Last: 17999},
	Split:     laps.Split{Method: laps.ByDistance, Length: 1609.344},
	MaxTokens: 2000, Row: 900, Spent: 40000, Data: 7, Layout: 65535,
}

func TestCursorRoundTrip(t *testing.T) {
	for _, id := range []string{sample.ID, "007", "f-3a9c-2"} {
		want := sample
		want.ID = id
		if got, err := ParseCursor(want.String()); err != nil || !cmp.Equal(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestAMistypedCursorIsRefused(t *testing.T) {
	text := sample.String()
	for i := range text {
		for _, slip := range []string{text[:i], text[:i] + text[i+1:], text[:i] + "x" + text[i+1:]} {
			if _, err := ParseCursor(slip); slip != text && !errors.Is(err, ErrCursor) {
				t.Errorf("%q was accepted", slip)
			}
		}
	}
}

func FuzzParseCursor(f *testing.F) {
	f.Add(sample.String())
	f.Fuzz(func(t *testing.T, text string) {
		c, err := ParseCursor(text)
		if err != nil {
			return
		}
		if again, err := ParseCursor(c.String()); err != nil || !cmp.Equal(again, c) {
			t.Errorf("%+v came back as %+v, %v", c, again, err)
		}
	})
}
