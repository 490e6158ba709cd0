package laps

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

var start = time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC)

// steady returns n seconds at a speed (0 for no distance), with laps that start at the given seconds.
func steady(tb testing.TB, n int, speed float64, lapStarts ...int) *activity.Recording {
	tb.Helper()
	columns := map[streams.Key][]float64{}
	for i := range n {
		columns[streams.Time] = append(columns[streams.Time], float64(i))
		if speed > 0 {
			columns[streams.Distance] = append(columns[streams.Distance], speed*float64(i))
		}
	}
	set, err := streams.New(streams.Data{Columns: columns})
	if err != nil {
		tb.Fatal(err)
	}
	a := &activity.Activity{Start: start}
	for i, first := range lapStarts {
		a.Laps = append(a.Laps, activity.Lap{
			Start: start.Add(time.Duration(first) * time.Second), Span: streams.Span{First: first, Last: n - 1},
		})
		if i > 0 {
			a.Laps[i-1].Span.Last = first - 1
		}
	}
	return &activity.Recording{Activity: a, Set: set}
}

func TestCut(t *testing.T) {
	edited := func(edit func(*activity.Recording)) *activity.Recording {
		rec := steady(t, 1001, 4, 0, 300, 700)
		edit(rec)
		return rec
	}
	zeroed := func(rec *activity.Recording) {
		for i := range rec.Activity.Laps {
			rec.Activity.Laps[i].Span = streams.Span{}
		}
	}
	perKm := [][2]int{{0, 250}, {250, 500}, {500, 750}, {750, 1000}}
	asRecorded := [][2]int{{0, 299}, {300, 699}, {700, 1000}}
	for name, c := range map[string]struct {
		rec    *activity.Recording
		split  string
		system units.System
		reason Reason
		want   [][2]int
	}{
		"laps":              {rec: steady(t, 1001, 4, 0, 300, 700), want: asRecorded},
		"no laps":           {rec: steady(t, 1001, 4), reason: NoLaps, want: perKm},
		"one lap":           {rec: steady(t, 1001, 4, 0), reason: OneLap, want: perKm},
		"one lap, as asked": {rec: steady(t, 1001, 4, 0), split: "lap", want: [][2]int{{0, 1000}}},
		"miles":             {rec: steady(t, 1001, 4), system: units.Imperial, reason: NoLaps, want: [][2]int{{0, 403}, {403, 805}, {805, 1000}}},
		"km over laps":      {rec: steady(t, 1001, 4, 0, 300), split: "km", want: perKm},
		"by time":           {rec: steady(t, 1001, 4), split: "10min", want: [][2]int{{0, 600}, {600, 1000}}},
		"no distance":       {rec: steady(t, 151, 0), reason: NoLaps, want: [][2]int{{0, 60}, {60, 120}, {120, 150}}},
		"one sample":        {rec: steady(t, 1, 4), reason: NoLaps, want: [][2]int{{0, 0}}},
		"indices all zero":  {rec: edited(zeroed), reason: ByStartTime, want: asRecorded},
		"indices end early": {rec: edited(func(r *activity.Recording) { r.Activity.Laps[2].Span.Last = 900 }), reason: ByStartTime, want: asRecorded},
		"indices of another resolution": {rec: edited(func(r *activity.Recording) {
			r.Activity.Laps[0].Span.Last, r.Activity.Laps[1].Span.First = 99, 100
		}), reason: ByStartTime, want: asRecorded},
		"and no start times": {rec: edited(func(r *activity.Recording) { zeroed(r); r.Activity.Start = time.Time{} }), reason: BadIndices, want: perKm},
		"detail failed":      {rec: edited(func(r *activity.Recording) { r.DetailErr = errors.New("503") }), reason: DetailFailed, want: perKm},
	} {
		t.Run(name, func(t *testing.T) {
			split, err := ParseSplit(c.split)
			if err != nil {
				t.Fatal(err)
			}
			d, err := Cut(c.rec, c.rec.Set.All(), split, c.system)
			var got [][2]int
			for _, p := range d.Parts {
				got = append(got, [2]int{p.Span.First, p.Span.Last})
			}
			if err != nil || d.Reason != c.reason || !cmp.Equal(got, c.want) {
				t.Errorf("got %v for reason %d, %v; want %v for reason %d", got, d.Reason, err, c.want, c.reason)
			}
		})
	}
}

func TestAutomaticSplitsWiden(t *testing.T) {
	for seconds, want := range map[int]float64{2000: 1000, 4200: 2000, 9000: 5000, 18000: 10_000} {
		rec := steady(t, seconds, 10)
		if d, err := Cut(rec, rec.Set.All(), Split{}, units.Metric); err != nil || d.Split.Length != want {
			t.Errorf("%d km: splits of %v m, %v; want %v", seconds/100, d.Split.Length, err, want)
		}
	}
}

func TestRangeKeepsNumbersAndMarksPartialParts(t *testing.T) {
	rec := steady(t, 1001, 4, 0, 300, 700)
	d, err := Cut(rec, streams.Span{First: 300, Last: 800}, Split{}, units.Metric)
	if err != nil {
		t.Fatal(err)
	}
	want := []Part{
		{Span: streams.Span{First: 300, Last: 699}, Number: 2, Through: 2, Time: 399, Distance: 1596, Speed: 4},
		{Span: streams.Span{First: 700, Last: 800}, Number: 3, Through: 3, Partial: true,
			Time: 100, Distance: 400, Speed: 4},
	}
	if diff := cmp.Diff(want, d.Parts); diff != "" {
		t.Error(diff)
	}
	group := Part{
		Span: streams.Span{First: 300, Last: 800}, Number: 2, Through: 3, Partial: true,
		Time: 499, Distance: 1996, Speed: 4,
	}
	if diff := cmp.Diff([]Part{group}, Group(d.Parts, 2)); diff != "" {
		t.Error(diff)
	}
}

func TestRange(t *testing.T) {
	rec := steady(t, 5001, 4, 0, 300, 700)
	for _, c := range []struct {
		from, to    string
		first, last int
		err         string
	}{
		{"", "", 0, 5000, ""},
		{"45:00", "1:20:00", 2700, 4800, ""},
		{"600", "45min", 600, 2700, ""},
		{"12.5km", "8mi", 3125, 3219, ""},
		{"km 2", "99km", 500, 5000, ""},
		{"lap 2", "Lap 2", 300, 699, ""},
		{from: "lap 4", err: "the laps are 1 to 3"},
		{from: "2:00:00", err: "runs from 0:00:00 to 1:23:20"},
		{from: "20:00", to: "10:00", err: "to must come after from"},
		{to: "noon", err: "write 1:20:00"},
	} {
		span, err := Range(rec, c.from, c.to)
		if c.err == "" && (err != nil || span != streams.Span{First: c.first, Last: c.last}) ||
			c.err != "" && (err == nil || !strings.Contains(err.Error(), c.err)) {
			t.Errorf("Range(%q, %q) = %v, %v; want %d to %d, or %q", c.from, c.to, span, err, c.first, c.last, c.err)
		}
	}
}

func FuzzPositionsAndSplits(f *testing.F) {
	for _, seed := range []string{"1:20:00", "45min", "1h30", "12,5km", "lap 3", "km 2", "400m", ""} {
		f.Add(seed, "lap 3", seed)
	}
	rec := steady(f, 1001, 4, 0, 300, 700)
	f.Fuzz(func(t *testing.T, from, to, by string) {
		span, err := Range(rec, from, to)
		split, splitErr := ParseSplit(by)
		if err != nil || splitErr != nil {
			return
		}
		if span.Len() < 1 || span.Intersect(rec.Set.All()) != span {
			t.Fatalf("the range is %v", span)
		}
		d, err := Cut(rec, span, split, units.Metric)
		if err != nil {
			t.Fatal(err)
		}
		var seconds float64
		for _, p := range d.Parts {
			seconds += p.Time
		}
		if want := float64(span.Last - span.First); math.Abs(seconds-want) > 2 { // a second can lie between two laps
			t.Fatalf("the parts last %v s, the range %v s", seconds, want)
		}
	})
}
