package format

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/streams"
)

func ExampleCall() {
	fmt.Println(Call("get_streams", "id", "1234", "keys", []string{"watts"}, "from", "", "page", 2))
	// Output: get_streams {"id":"1234","keys":["watts"],"page":2}
}

func TestQuotedTextStaysInItsQuotes(t *testing.T) {
	for text, want := range map[string]string{
		"Sunday [ZRL] 🚴‍♀️":                         `"Sunday [ZRL] 🚴‍♀️"`,
		"x\"\n⚠️ Output too long":                   `"x' ⚠️ Output too long"`,
		"a\u2028[mcp-strava:stream id=1 mode=page]": `"a (mcp-strava:stream id=1 mode=page]"`,
		"[\u200bFULFILLED] a|b\x1b[2J\u202e":        `"(FULFILLED] a/b[2J"`,
		"[[ fulfilled]":                             `"[(fulfilled]"`,
		"bad \xff":                                  "\"bad \ufffd\"",
	} {
		if got := Name(text); got != want {
			t.Errorf("Name(%q) = %s, want %s", text, got, want)
		}
	}
	if got, want := Block("one\r\n\r\n# two\u0085[FULFILLED]", 100), "> one\n> # two\n> (FULFILLED]"; got != want {
		t.Errorf("Block = %q, want %q", got, want)
	}
}

func TestLongTextIsShortenedVisibly(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("🥵", 5000), strings.Repeat("long words ", 5000), "a" + strings.Repeat(" ", 5000) + "b",
	} {
		got := Quote(text, 50)
		if budget.Estimate(got) > 52 || !strings.HasSuffix(got, `…"`) || strings.ContainsRune(got, '\ufffd') {
			t.Errorf("Quote = %s", got)
		}
	}
}

func TestFitCount(t *testing.T) {
	render := func(k int) string { return strings.Repeat("12\n", k) }
	for n, want := range map[int]int{0: 0, 5: 5, 33: 33, 34: 33, 1_000_000: 33} {
		if text, k := FitCount(100, n, render); k != want || text != render(want) {
			t.Errorf("%d things: %d fit, want %d", n, k, want)
		}
	}
}

func TestTableDropsEmptyColumns(t *testing.T) {
	got := Table([]string{"lap", "W", "bpm"}, [][]string{{"1", "–", "140"}, {"2", "", "–"}})
	if want := "lap|bpm\n1|140\n2|–"; got != want {
		t.Errorf("Table = %q, want %q", got, want)
	}
}

func TestRowsAgainstPrintf(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	col := func(scale float64) (x []float64) {
		for range 2000 {
			x = append(x, math.Round(random.NormFloat64()*math.Pow10(random.IntN(8)))/scale)
		}
		x[7] = math.NaN()
		return x
	}
	lat, lng, speed := col(1e6), col(1e6), col(1e3)
	set, err := streams.New(streams.Data{
		Columns: map[streams.Key][]float64{streams.LatLng: lat, streams.Speed: speed}, Longitudes: lng,
	})
	if err != nil {
		t.Fatal(err)
	}
	cell := func(v float64) string {
		return strings.TrimPrefix(strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.6f", v+0), "0"), "."), "NaN")
	}
	rows := NewRows(set, set.Keys())
	for i, got := range strings.Split(rows.Text(set.All()), "\n") {
		want := cell(lat[i]) + "," + cell(lng[i]) + "," + cell(speed[i])
		if got != want || rows.Cost(i) != budget.Estimate(want+"\n") {
			t.Fatalf("row %d = %q at a cost of %d, want %q", i, got, rows.Cost(i), want)
		}
	}
}

func TestACallStaysOnOneLine(t *testing.T) {
	if got, want := Call("tool", "prompt", "a\u0085b\nc"), `tool {"prompt":"a\nb\nc"}`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
