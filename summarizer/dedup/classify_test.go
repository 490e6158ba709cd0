package dedup_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
)

func findings(texts ...string) []dedup.Finding {
	out := make([]dedup.Finding, len(texts))
	for i, text := range texts {
		out[i].Text = text
	}
	return out
}

func actions(verdicts []dedup.Verdict) (out []dedup.Action) {
	for _, v := range verdicts {
		out = append(out, v.Action)
	}
	return out
}

// score runs both stages over labelled pairs, without a judge. It fails for
// each distinct finding lost, and returns the share of duplicates removed.
func score(t *testing.T, path string) float64 {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var duplicates, removed, distinct, lost, open int
	for _, row := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		pair := findings(cells[0], cells[1])
		filter := dedup.NewFilter(dedup.DefaultThreshold, nil)
		filter.Repeats(pair[0])
		_, gone := filter.Repeats(pair[1])
		v := dedup.Classify(t.Context(), pair, nil)[1]
		gone = gone || v.Action != dedup.Keep
		switch {
		case cells[2] != "DUPLICATE":
			distinct++
			if gone {
				lost++
				t.Errorf("lost %q to %q: %+v", cells[1], cells[0], v)
			}
		case gone:
			duplicates++
			removed++
		default:
			duplicates++
			if v.Confidence == dedup.Medium {
				open++
			}
		}
	}
	t.Logf("removed %d of %d duplicates and left %d more to a judge; lost %d of %d distinct findings",
		removed, duplicates, open, lost, distinct)
	return float64(removed) / float64(duplicates)
}

func TestRulesOnTuningPairs(t *testing.T) {
	if share := score(t, testenv.Shared(t, "data/findings.tsv")); share < 0.9 {
		t.Errorf("removed %.0f%% of duplicates, want 90%%", 100*share)
	}
}

// The held-out pairs were model-labelled before the rules were written. Do not
// change a rule or add a word to remove more of their duplicates.
func TestRulesOnHeldOutPairs(t *testing.T) {
	if share := score(t, "testdata/heldout.tsv"); share <= 0.5 {
		t.Errorf("removed %.0f%% of duplicates, want most", 100*share)
	}
}

func TestDistinctFindingsSurviveInEitherOrder(t *testing.T) {
	for _, pair := range [][2]string{
		{"Heart rate did not rise but power rose.", "Heart rate rose but power did not rise."},
		{"Heart rate rose in lap 2 and fell in lap 3.", "Heart rate fell in lap 2 and rose in lap 3."},
		{"Power fell because cadence fell.", "Cadence fell because power fell."},
		{"The sprint came after the climb.", "The climb came after the sprint."},
		{"Average power was 200 W throughout.", "Average power was 200 W in lap 2."},
		{"Power was steady for 10 minutes.", "Power was steady."},
		{"Power did not rise sharply.", "Power did not rise."},
		{"Power rose by 5%.", "Power rose by 5 W."},
		{"Power rose by 20 W.", "Power rose to 20 W."},
		{"Heart rate fell from 150 bpm.", "Heart rate fell to 150 bpm."},
		{"Lap 2 averaged 240 W and peaked at 300 W.", "Lap 2 averaged 300 W and peaked at 240 W."},
		{"Laps 2 to 5 were slow.", "Laps 2 and 5 were slow."},
		{"Power was steady on every climb.", "Power was steady in lap 3."},
		{"Cadence was low early and high late.", "Cadence was high early and low late."},
		{"It was -2 °C at the start.", "It was 2 °C at the start."},
		{"Power was over 300 W on the climb.", "Power was about 300 W on the climb."},
		{"Power was over threshold on the climb.", "Power was within threshold on the climb."},
		{"Power was on target.", "Power was off target."},
		{"Power almost reached 400 W.", "Power reached 400 W."},
		{"There was little change in heart rate.", "There was a change in heart rate."},
		{"Die Leistung stieg am Ende.", "Die Leistung sank am Ende."},
		{"心拍数が上がった。", "心拍数が下がった。"},
	} {
		for _, fs := range [][]dedup.Finding{findings(pair[0], pair[1]), findings(pair[1], pair[0])} {
			if got := dedup.Classify(t.Context(), fs, nil); got[0].Action != dedup.Keep || got[1].Action != dedup.Keep {
				t.Errorf("%v: %+v", fs, got)
			}
		}
	}
}

func TestBroaderFindingAbsorbsEarlierOnes(t *testing.T) {
	got := dedup.Classify(t.Context(), findings(
		"Power was steady in lap 2.", "In the second lap wattage was constant.", "Power was steady throughout."), nil)
	want := []dedup.Action{dedup.Merge, dedup.Merge, dedup.Keep}
	if got[0].Match != 2 || got[1].Match != 2 || !cmp.Equal(actions(got), want) {
		t.Errorf("%+v", got)
	}
}

func TestGroupsNeverMerge(t *testing.T) {
	pair := []dedup.Finding{{Text: "Power was steady."}, {Text: "Power was steady.", Group: "lap 4"}}
	got := dedup.Classify(t.Context(), pair, nil)
	if got[1].Class != dedup.New {
		t.Errorf("%+v", got)
	}
}

func TestJudgeGetsOnlyTheOpenPairsInOneCall(t *testing.T) {
	fs := findings("Power faded in lap 9.", "Power collapsed in lap 9.", "Power was 180 W in lap 9.",
		"Cadence was steady.", "Cadence was metronomic.")
	open := []dedup.Pair{{Earlier: fs[0].Text, Later: fs[1].Text}, {Earlier: fs[3].Text, Later: fs[4].Text}}
	const keep = dedup.Keep
	allKept := slices.Repeat([]dedup.Action{keep}, len(fs))
	for name, tc := range map[string]struct {
		answers []dedup.Verdict
		err     error
		want    []dedup.Action
	}{
		"answers": {
			answers: []dedup.Verdict{
				{Class: dedup.Duplicate, Confidence: dedup.Low}, {Class: dedup.Duplicate, Confidence: dedup.Medium},
			},
			want: []dedup.Action{keep, dedup.Unsure, keep, keep, dedup.Merge},
		},
		"abstains":  {answers: make([]dedup.Verdict, 2), want: allKept},
		"miscounts": {answers: []dedup.Verdict{{Class: dedup.Duplicate, Confidence: dedup.High}}, want: allKept},
		"fails":     {err: errors.New("429"), want: allKept},
	} {
		var calls [][]dedup.Pair
		got := dedup.Classify(t.Context(), fs, func(_ context.Context, pairs []dedup.Pair) ([]dedup.Verdict, error) {
			calls = append(calls, pairs)
			return tc.answers, tc.err
		})
		if diff := cmp.Diff([][]dedup.Pair{open}, calls) + cmp.Diff(tc.want, actions(got)); diff != "" {
			t.Errorf("a judge that %s: %s", name, diff)
		}
	}
}

func ExampleClassify() {
	for _, v := range dedup.Classify(context.Background(), []dedup.Finding{
		{Text: "Cadence dropped in the last lap."},
		{Text: "On the final lap, step rate fell."},
		{Text: "Cadence dropped to 81 rpm in the last lap."},
	}, nil) {
		fmt.Println(v.Class, v.Action, v.Match)
	}
	// Output:
	// DUPLICATE merge 2
	// DUPLICATE merge 2
	// RELATED keep 0
}
