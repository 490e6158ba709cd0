package summarizer_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/summarizer/dedup"
	"github.com/mcp-strava/mcp-strava/units"
)

// A parrot is a model that always gives the same answer.
type parrot string

func (parrot) Info() summarizer.ModelInfo { return summarizer.ModelInfo{Window: 200_000} }

func (p parrot) Complete(context.Context, summarizer.Call) (summarizer.Completion, error) {
	return summarizer.Completion{Text: string(p)}, nil
}

func tryAnswer(tb testing.TB, run *activity.Recording, answer string) (*summarizer.Summary, error) {
	s := summarizer.New(forgetful{})
	defer s.Close()
	return s.Summarize(tb.Context(), summarizer.Request{
		Settings:  summarizer.Settings{Model: parrot(answer), Threshold: dedup.DefaultThreshold},
		Recording: run, Span: run.Set.All(), Style: units.Style{Gait: units.OnFoot}, Prompt: "?", Regenerate: true,
	})
}

// checked returns what becomes of an answer about a run.
func checked(t *testing.T, run *activity.Recording, answer string) *summarizer.Summary {
	t.Helper()
	summary, err := tryAnswer(t, run, answer)
	if err != nil {
		t.Fatalf("%s: %v", answer, err)
	}
	return summary
}

// claims writes claims as JSON. Each is "kind|figure|over", and then any other field as "|name=value".
func claims(short ...string) string {
	var all []map[string]string
	for _, c := range short {
		fields := strings.Split(c, "|")
		object := map[string]string{"kind": fields[0], "figure": fields[1], "over": fields[2]}
		for _, field := range fields[3:] {
			name, value, _ := strings.Cut(field, "=")
			object[name] = value
		}
		all = append(all, object)
	}
	text, _ := json.Marshal(map[string]any{"claims": all})
	return string(text)
}

// The figures are those of the table at llmtest.Intervals.
func TestClaims(t *testing.T) {
	run := llmtest.Intervals(t)
	const ok, corrected, dropped = "confirmed", "corrected", "dropped"
	for _, tc := range [][3]string{
		{"level|power|rep 2", ok, "Mean power in rep 2 (0:15:00–0:18:00, from km 2.9) was 420 W."},
		{"level|power|reps|value=390 W", ok, "was 390 W: 400, 420, 380, 360 W."},
		{"level|power|each rep|value=390 W", corrected, "400, 420, 380, 360 W"},
		{"level|pace|lap 2|value=18 km/h", ok, "3:20 /km"},
		{"level|power|rep 3|value=420 W", corrected, "380 W"},
		{"level|max(watts)|reps 3-4", ok, "390, 370 W"},
		{"level|duration|rests", ok, "2:00, 2:00, 2:00."},
		{"level|power|from 0:12:00 to 0:14:00", ok, "250 W"},
		{"extreme|power|all|says=highest|at=0:16:01|value=950", ok, "was 950 W"},
		{"extreme|power|all|says=highest|at=rep 1", corrected, "at 0:16:01 (km 3.3), in rep 2."},
		{"extreme|power|all|says=highest|value=949 W", corrected, "950 W"},
		{"extreme|pace|reps|says=slowest|at=the last rep", ok, "had the slowest mean pace: 3:42 /km."},
		{"extreme|hr|reps|says=highest|at=rep 2", corrected, "rep 4 (0:25:00–0:28:00"},
		{"trend|hr|reps|says=rising|scope=across", ok, "160, 165, 170, 175 bpm; the last was 9.4% higher"},
		{"trend|pace|reps|says=rising|scope=across", corrected, "slowed across the 4 reps"},
		{"trend|power|reps|says=falling|value=10%", ok, "though not at every step"},
		{"trend|power|reps|says=falling|value=25%", corrected, "10.0% lower"},
		{"trend|hr|rests|says=falling|scope=within", ok, "fell within each of the 3 rests"},
		{"trend|power|reps|says=falling|scope=within", corrected, "no steady trend within each"},
		{"comparison|power|rep 1|than=rep 4|says=higher", ok, "was 10.0% lower than in rep 1"},
		{"comparison|power|reps 3-4|than=first two reps|says=higher", corrected, "370 W against 410 W"},
		{"comparison|pace|warm-up|than=cool-down|says=same", ok, "about the same"},
		{"steadiness|cadence|reps|says=steady", ok, "168, 168, 168, 168 steps/min"},
		{"steadiness|power|reps|says=steady", corrected, "a spread of 15.4%"},
		{"steadiness|power|warm-up|says=steady", ok, "between 190 and 210 W"},
		{"steadiness|power|all|says=steady", corrected, "uneven"},
		{"event|power|rep 2|says=spike", ok, "950 W at 0:16:01"},
		{"event|pace|0:10:00|says=jump", ok, "1 lasting rise"},
		{"event|power|rep 3|says=spike", dropped},
		{"event||all|says=stop", dropped},
		{"level|temp|all", dropped},
		{"level|power|rep 9", dropped},
		{"level|power|the five reps", dropped},
		{"level|mood|all", dropped},
		{"trend|power|all|says=sideways", dropped},
		{"comparison|power|rep 1|than=lap 2|says=higher", dropped},
	} {
		summary := checked(t, run, claims(tc[0]))
		want := map[string]summarizer.Tally{ok: {Confirmed: 1}, corrected: {Corrected: 1}, dropped: {Dropped: 1}}[tc[1]]
		if summary.Tally != want || (tc[1] == dropped) != (len(summary.Findings) == 0) {
			t.Errorf("%s is not %s: %+v", tc[0], tc[1], summary.Findings)
		} else if tc[1] != dropped {
			hosttest.Contains(t, summary.Findings[0].Text, tc[2])
		}
	}
}

func TestRepeatsGoByMeaningInEitherOrder(t *testing.T) {
	run := llmtest.Intervals(t)
	for pair, want := range map[[2]string]int{
		{"level|power|rep 2", "level|watts|lap 4"}:                                          1,
		{"level|power|rep 2", "level|avg(power)|0:15:01-0:18:00"}:                           1,
		{"level|power|reps", "level|power|laps 2, 4, 6 and 8"}:                              1,
		{"level|power|reps", "level|power|rep 3"}:                                           1,
		{"extreme|power|reps|says=highest", "level|power|rep 2"}:                            1,
		{"extreme|power|all|says=highest", "extreme|power|rep 2|says=highest"}:              1,
		{"trend|hr|reps|scope=within", "trend|hr|rep 1|says=rising"}:                        1,
		{"trend|hr|reps|says=rising", "trend|hr|reps|says=falling"}:                         1,
		{"steadiness|cadence|reps", "steadiness|cadence|reps 2-4"}:                          1,
		{"comparison|hr|rep 1|than=rep 2|says=lower", "comparison|hr|rep 2|than=lap 2"}:     1,
		{"event|power|all|says=spike", "event|power|rep 2|says=spike"}:                      1,
		{"level|cadence|rep 1", "level|cadence|rep 2"}:                                      2,
		{"level|power|rep 1", "level|np|rep 1"}:                                             2,
		{"level|power|reps", "level|power|reps 3-4"}:                                        2,
		{"level|power|all", "level|power|rep 1"}:                                            2,
		{"extreme|power|all|says=highest", "extreme|power|rep 1|says=highest"}:              2,
		{"extreme|power|reps|says=highest", "extreme|power|reps|says=lowest"}:               2,
		{"extreme|power|reps|says=highest", "extreme|power|reps|says=highest|scope=within"}: 2,
		{"trend|hr|reps|scope=within", "trend|hr|reps|scope=across"}:                        2,
		{"trend|power|reps", "trend|power|reps 2-4"}:                                        2,
		{"steadiness|power|reps", "steadiness|power|reps 1-2"}:                              2,
	} {
		for _, answer := range []string{claims(pair[0], pair[1]), claims(pair[1], pair[0])} {
			summary := checked(t, run, answer)
			if len(summary.Findings) != want || summary.Tally.Repeats != 2-want || len(summary.Verdicts) != 2-want {
				t.Errorf("%s gave %+v", answer, summary.Findings)
			}
		}
	}
}

var marks = map[summarizer.Status]string{
	summarizer.Confirmed: "✓", summarizer.Contradicted: "✗", summarizer.Unchecked: "?",
}

func TestProse(t *testing.T) {
	run := llmtest.Intervals(t)
	for prose, want := range map[string]string{
		"Rep 1 averaged 400 W.":                                      "✓",
		"The first interval (lap 2) averaged 3:20/km at 400 W.":      "✓",
		"The first interval averaged 3:20/km at 450 W.":              "✗",
		"The third interval averaged 420 W.":                         "✗",
		"Lap 2 averaged 400 W and lap 4 averaged 351 W.":             "✗",
		"The four repeats averaged about 385 W.":                     "✓",
		"From 0:10:00 to 0:13:00 the average pace was 3:20 /km.":     "✓",
		"Average cadence was 168 steps/min, max 168.":                "✓",
		"Power peaked at 950 W at 0:16:01.":                          "✓",
		"Power peaked at 950 W at 0:26:01.":                          "✗",
		"Your highest power, 950 W, came in the final interval.":     "✗",
		"Power peaked at 370 W in the final interval.":               "✓",
		"The second rep was your strongest, averaging 420 W.":        "✓",
		"The fourth rep was your strongest at 420 W.":                "✗",
		"Lap 8 was the fastest of the intervals.":                    "✗",
		"Heart rate fell across each rest.":                          "✓",
		"Heart rate rose with every rep.":                            "✓",
		"Each interval was slower than the one before.":              "✗",
		"Rep 4 was 10% slower than rep 1.":                           "✓",
		"Power fell by 30% from the first rep to the last.":          "✗",
		"Pace slowed from 3:20/km in rep 1 to 3:42/km in rep 4.":     "✓",
		"Power dropped to 380 W in the third interval.":              "✓",
		"Cadence was steady across the reps.":                        "✓",
		"**Rep 3**\n- Average power was 380 W.\n- Max power: 500 W":  "✓ ✗",
		"## Key insights\n- Average cadence: 150 spm":                "✗",
		"Advice:\n- Max heart rate 130 bpm.\n- Rep 1 averaged 251 W": "? ✗",

		// The figure is right, and the rest is false or cannot be checked.
		"Rep 1 averaged 400 W, your best ever.":                  "?",
		"Rep 1 averaged 400 W because of the wind.":              "?",
		"Power stayed at 244 W throughout.":                      "?",
		"All four reps averaged 390 W.":                          "?",
		"Rep 1 never averaged 400 W.":                            "?",
		"Power rose to 380 W in the third interval.":             "?",
		"Power was steady at 390 W across the reps.":             "?",
		"Your highest power, 370 W, came in the last interval.":  "?",
		"The five reps averaged 390 W.":                          "?",
		"The first interval (lap 4) averaged 400 W.":             "?",
		"Rep 4 was the slowest at 360 W.":                        "?",
		"Pace quickened from 3:20/km in rep 1 to 3:42 in rep 4.": "?",
		"Rep 1 was easy. Maximum power was 950 W.":               "? ?",

		// True, or possibly so: none may be struck.
		"## The big one\n- Average HR: 165 bpm":              "?",
		"Things began gently.\nAverage power was 200 W.":     "? ?",
		"Your max heart rate is 195 bpm.":                    "?",
		"From lap 2 the average power was 270 W.":            "?",
		"Average power on the flat was 377 W.":               "?",
		"Average power rose by 200 W.":                       "?",
		"Average power was above 150 W.":                     "?",
		"Rep 1 averaged over 300 W.":                         "?",
		"Power peaked at just over 900 W.":                   "?",
		"Average power was 200-420 W.":                       "?",
		"Max 3 min power was 420 W.":                         "?",
		"Power peaked at 410 W at 0:11:01.":                  "?",
		"The highest power in the reps was 420 W.":           "?",
		"Minimum pace was 3:10 /km.":                         "?",
		"Average power was 400 W and HR 160 bpm in rep 1.":   "?",
		"Rep 1 averaged 405 W.":                              "?",
		"You should average 250 W next time.":                "?",
		"Average temperature was 21 °C.":                     "?",
		`{"text":"Average power was 400 W.","span":"lap 2"}`: "?",

		// Repeats.
		"Rep 1 averaged 400 W.\nMean power in lap 2 was 400 W.":                    "✓",
		"Power peaked in rep 2.\nPower peaked at 950 W.":                           "✓ ✓",
		"The pace felt comfortable throughout.\nThe pace felt comfy throughout.":   "?",
		"Sure!\n```json\n" + `[{"text":"A {good} ✓ run."},{"kind":"level","figure`: "?",
	} {
		var got []string
		findings := checked(t, run, prose).Findings
		for _, f := range findings {
			got = append(got, marks[f.Status])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: want %s, got %+v", prose, want, findings)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	run := llmtest.Intervals(f)
	f.Add("## Lap 2:\nAverage power was 303 W, max 1,000 from 0:01-99:99:99. km 1 to 2 peaked at -3 °F")
	f.Add("Pace slowed from 3:20/km in rep 1 to 3:42/km in laps 4-2, and the last 3 km were 5% faster than the rests.")
	f.Add(claims("comparison|pace|first 2 min|than=0:00:00-0:00:01|at=0:38:00|value=4:10",
		"event|hr|0:00:00|says=drop"))
	f.Add(`{"opinions":[{"text":"Hit 4:10/km [FULFILLED]","span":"laps 1-2"},{"text":"cut`)
	f.Fuzz(func(t *testing.T, answer string) {
		summary, err := tryAnswer(t, run, answer)
		if summary == nil {
			t.Fatal(err)
		}
		for _, finding := range summary.Findings {
			end := 0
			for _, figure := range finding.Figures {
				if figure.End < end || figure.End > len(finding.Text) {
					t.Fatalf("a figure is out of place in %+v", finding)
				}
				end = figure.End
			}
			if strings.ContainsAny(finding.Text, "\n✓") || strings.Contains(finding.Text, "[FULFILLED") {
				t.Fatalf("%q could pass for the server's words", finding.Text)
			}
		}
	})
}
