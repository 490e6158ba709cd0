package dedup_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pmezard/go-difflib/difflib"

	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

func TestRatioIsDifflibs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(alphabet []rune) string {
		runes := make([]rune, random.IntN(1+random.IntN(260))) // past 200, where autojunk would set in
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(runes)
	}
	for i := range 600 {
		alphabet := []rune("aé 心bcdefgh0123")[:2+i%13]
		a, b := text(alphabet), text(alphabet)
		want := difflib.NewMatcherWithJunk(strings.Split(a, ""), strings.Split(b, ""), false, nil).Ratio()
		if got := dedup.Ratio(a, b); got != want {
			t.Fatalf("Ratio(%q, %q) = %v, want %v", a, b, got, want)
		}
	}
}

func TestThresholdIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		var pair [2]string
		for i := range 2 * (10 + random.IntN(60)) {
			pair[i%2] += string("qxz"[random.IntN(3)])
		}
		ratio := dedup.Ratio(pair[0], pair[1])
		for threshold, want := range map[float64]bool{ratio: true, min(1, ratio+1e-9): ratio == 1} {
			filter := dedup.NewFilter(threshold, nil)
			filter.Repeats(dedup.Finding{Text: pair[0]})
			if _, got := filter.Repeats(dedup.Finding{Text: pair[1]}); got != want {
				t.Fatalf("%q have the ratio %v, and at %v a repeat is %v", pair, ratio, threshold, got)
			}
		}
	}
}

func TestSplit(t *testing.T) {
	for _, want := range [][]string{
		{"The first 4.5 km took 4:30 min/km. ", "Then it rained! ", "Why? ", "Nobody knows."},
		{"Hills, e.g. Box Hill, hurt. ", "It was approx. 12 km at max. 181 bpm."},
		{"1. Lap one was slow.\n", "2. It ended in lap 3. ", "Lap 4 was quick."},
		{`He said "stop." `, "It lasted 5 min. ", "**Then he went on.** ", "Good"},
		{"no punctuation here\n\n", "nor in this paragraph"},
		{"心拍数が上がった。", "速度は一定だった。"},
	} {
		if diff := cmp.Diff(want, dedup.Split(strings.Join(want, ""))); diff != "" {
			t.Error(diff)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		"", "\n\n", "4.5 km. 4:30 min/km.", "\xff. \xfe。", "the 2nd 5-8 -3 laps 1 to",
		"## Lap 1\n1. Power was steady.\n  - Power was steady.\n2. Power was steady.",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pieces := dedup.Split(text)
		if got := strings.Join(pieces, ""); got != text {
			t.Fatalf("the pieces %q do not add up to %q", pieces, text)
		}
		filter := dedup.NewFilter(dedup.DefaultThreshold, nil)
		if got := filter.Text(text); filter.Stats().Removed == 0 && got != text {
			t.Fatalf("nothing was removed, but %q became %q", text, got)
		}
		dedup.Classify(t.Context(), findings(pieces[:min(len(pieces), 8)]...), nil)
	})
}

func TestWording(t *testing.T) {
	const tail = " for the whole of this long and demanding session."
	for _, tc := range []struct {
		a, b      string
		threshold float64
		repeat    bool
	}{
		{"The athlete held a steady pace" + tail, "The athlete kept a steady pace" + tail, 0.85, true},
		{"The athlete held a steady pace" + tail, "The athlete kept a steady pace" + tail, 1, false},
		{"The athlete held a steady pace.", "the athlete  held a steady pace.", 1, true},
		{"abcdefghij", "abcdefghxy", 0.8, true}, // at the threshold exactly
		{"abcdefghij", "abcdefghxy", 0.81, false},
		{"Good job.", "Good job.", 0.85, false},
		{"------------", "------------", 0.85, false},
		{"Lap 3 averaged 251 W", "Lap 4 averaged 257 W", 0, false},
		{"The third lap was slow" + tail, "The fifth lap was slow" + tail, 0.85, false},
		{"Power was 25.1 W" + tail, "Power was 251 W" + tail, 0.85, false},
		{"Power was steady" + tail, "Speed was steady" + tail, 0.85, false},
		{"Power increased" + tail, "Power decreased" + tail, 0.85, false},
		{"Power was steady" + tail, "Power wasn't steady" + tail, 0.85, false},
		{"Power was sustainable" + tail, "Power was unsustainable" + tail, 0.85, false},
		{"Power was high uphill" + tail, "Power was high downhill" + tail, 0.85, false},
		{"HR rose as power fell" + tail, "HR fell as power rose" + tail, 0.85, false},
		{"Power was steady in all laps" + tail, "Power was steady in some laps" + tail, 0.85, false},
		{"Heart rate soared" + tail, "Heart rate plunged" + tail, 0.85, false},
		{"The pace felt comfortable" + tail, "The pace felt comfy" + tail, 0.85, true},
		{"The pace felt comfortable" + tail, "The pace felt comfy" + tail, 0.99, false},
		{"Power faded across the intervals.", "Power faded within the intervals.", 0.5, false},
		{"Speed was low into the corners" + tail, "Speed was low out of the corners" + tail, 0.85, false},
		{"La potencia fue muy alta en toda la subida larga.", "La cadencia fue muy alta en toda la subida larga.", 0.85, false},
		{"Power was on target" + tail, "Power was off target" + tail, 0.85, false},
		{"Power rarely rose" + tail, "Power rose" + tail, 0.85, false},
		{"Power was too high" + tail, "Power was high" + tail, 0.85, false},
		{"Pacing was excellent" + tail, "Pacing was great" + tail, 0.85, true},
		{"Pedalling was steady" + tail, "Pedaling was steady" + tail, 0.85, true},
		{"Power was steady" + tail, "Power was notably steady" + tail, 0.85, true},
	} {
		filter := dedup.NewFilter(tc.threshold, nil)
		filter.Repeats(dedup.Finding{Text: tc.a})
		if _, got := filter.Repeats(dedup.Finding{Text: tc.b}); got != tc.repeat {
			t.Errorf("at %v, %q repeats %q: %v", tc.threshold, tc.b, tc.a, got)
		}
	}
}

func TestWindowHoldsFiftySentences(t *testing.T) {
	for between, want := range map[int]bool{49: true, 50: false} {
		filter := dedup.NewFilter(dedup.DefaultThreshold, nil)
		for i := range between + 1 {
			filter.Repeats(dedup.Finding{Text: fmt.Sprintf("Lap %d was steady.", i)})
		}
		if _, got := filter.Repeats(dedup.Finding{Text: "Lap 0 was steady."}); got != want {
			t.Errorf("with %d sentences between: %v", between, got)
		}
	}
}

func TestText(t *testing.T) {
	var far strings.Builder
	for i := range 60 {
		fmt.Fprintf(&far, "Lap %d was steady. ", i)
	}
	for name, tc := range map[string][2]string{
		"sentence":          {"Power was steady. It rained hard. Power was steady.\n", "Power was steady. It rained hard.\n"},
		"distant paragraph": {"It rained hard.\n\n" + far.String() + "\n\nIt rained hard.\n\nThe end.", "It rained hard.\n\n" + far.String() + "\n\nThe end."},
		"emptied section":   {"# A\nPower was steady.\n\n# B\n## C\nPower was steady.\n\n# D\nIt rained hard.", "# A\nPower was steady.\n\n# D\nIt rained hard."},
		"numbered list":     {"1. Power was steady.\n2. Power was steady.\n3. It rained hard.", "1. Power was steady.\n2. It rained hard."},
		"emptied list":      {"Power was steady.\n\nIn short:\n- Power was steady.", "Power was steady."},
		"parent item":       {"- It rained hard.\n- It rained hard.\n  - The road was slippery.", "- It rained hard.\n- It rained hard.\n  - The road was slippery."},
		"other lap":         {"## Lap 3\n\nPower was steady.\n\n## Lap 4\n\nPower was steady.", "## Lap 3\n\nPower was steady.\n\n## Lap 4\n\nPower was steady."},
	} {
		if diff := cmp.Diff(tc[1], dedup.NewFilter(dedup.DefaultThreshold, nil).Text(tc[0])); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestRemovalsAreLoggedAndCounted(t *testing.T) {
	var log bytes.Buffer
	filter := dedup.NewFilter(dedup.DefaultThreshold, slog.New(slog.NewTextHandler(&log, nil)))
	long := "É" + strings.Repeat("é", 120) + "."
	filter.Text("Yes. " + long + " " + long)
	if want := fmt.Sprintf("text=É%s score=1 match=1", strings.Repeat("é", 99)); !strings.Contains(log.String(), want) {
		t.Errorf("log %q lacks %q", &log, want)
	}
	want := dedup.Stats{Sentences: 2, Skipped: 1, Removed: 1, RemovedChars: 122}
	if diff := cmp.Diff(want, filter.Stats()); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkFullWindow times one sentence against 50. In the worst case they
// agree in every figure and direction, so that all 50 ratios are computed.
func BenchmarkFullWindow(b *testing.B) {
	words := strings.Fields("the road wound along a valley where wind and traffic made progress difficult " +
		"for everyone in our group that morning despite careful planning")
	for name, prefix := range map[string]func(int) string{
		"typical": func(i int) string { return fmt.Sprintf("In lap %d ", i) },
		"worst":   func(int) string { return "" },
	} {
		random := rand.New(rand.NewPCG(3, 4))
		sentences := make([]dedup.Finding, 200)
		for i := range sentences {
			random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
			sentences[i].Text = prefix(i) + strings.Join(words[:17], " ") + "." // about 100 characters
		}
		b.Run(name, func(b *testing.B) {
			filter := dedup.NewFilter(dedup.DefaultThreshold, nil)
			for _, s := range sentences {
				filter.Repeats(s)
			}
			for i := 0; b.Loop(); i++ {
				filter.Repeats(sentences[i%len(sentences)])
			}
		})
	}
}
