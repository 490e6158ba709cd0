package summarizer

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

type silentModel struct{}

func (silentModel) Info() ModelInfo { return ModelInfo{Window: 200_000} }
func (silentModel) Complete(context.Context, Call) (Completion, error) {
	return Completion{}, ErrEmpty
}

// threeLaps is a run of 3 × 10 minutes whose figures are known by heart:
//
//	lap        1      2      3      all
//	power      203    303    403    303   swinging by ±10, and 913 once in lap 3
//	heart rate 123    143    163    143   swinging by ±1
//	pace       5:33   4:10   3:20   4:10  (3, 4 and 5 m/s)
//	cadence    84 per leg
func threeLaps(tb testing.TB) *plan {
	columns := map[streams.Key][]float64{}
	distance := 0.0
	for i := range 1801 {
		lap, swing := float64(max(i-1, 0)/600), float64(i%2*2-1)
		if i > 0 {
			distance += 3 + lap
		}
		for k, v := range map[streams.Key]float64{
			streams.Time: float64(i), streams.Distance: distance, streams.Speed: 3 + lap,
			streams.Power: 203 + 100*lap + 10*swing, streams.HeartRate: 123 + 20*lap + swing, streams.Cadence: 84,
		} {
			columns[k] = append(columns[k], v)
		}
	}
	power := columns[streams.Power]
	power[1501], power[1503], power[1505] = 913, 163, 163
	set, err := streams.New(streams.Data{Columns: columns, Gait: units.OnFoot})
	if err != nil {
		tb.Fatal(err)
	}
	a := &activity.Activity{ID: "1", Sport: activity.Run}
	for lap := range 3 {
		a.Laps = append(a.Laps, activity.Lap{Span: streams.Span{First: 600 * lap, Last: 600 * (lap + 1)}})
	}
	p, err := newPlan(Request{
		Settings: Settings{Model: silentModel{}}, Recording: &activity.Recording{Activity: a, Set: set},
		Span: set.All(), Keys: set.Keys(), Style: units.Style{Gait: units.OnFoot}, Prompt: "?",
	})
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// outcome lists an answer's figures: ok, ?, or the true value.
func outcome(p *plan, answer string) string {
	var marks []string
	for _, s := range parse(answer, strings.TrimSpace) {
		for _, f := range p.check(s, p.Span).Figures {
			mark := map[Status]string{Confirmed: "ok", Unchecked: "?"}[f.Status]
			if f.Status == Contradicted {
				mark = p.Style.Number(f.Key.Quantity(p.Style.Gait), f.Actual)
			}
			marks = append(marks, mark)
		}
	}
	return strings.Join(marks, " ")
}

func TestProseFigures(t *testing.T) {
	p := threeLaps(t)
	for prose, want := range map[string]string{
		"Average heart rate was 143 bpm.":                             "ok",
		"Your average heart rate was 155 bpm, which is high.":         "143",
		"The mean HR of the run was 155.":                             "143",
		"Heart rate peaked at 190 bpm.":                               "164",
		"Average power was 403 W.":                                    "303",
		"The finish was hard. Average power was 1,400 W.":             "303",
		"Max power was 913 W at 0:25:01 (km 5.7).":                    "ok",
		"Advice:\n- Max heart rate 130 bpm.\n- Lap 1 averaged 251 W.": "? 203",
		"## Key insights\n- Average HR: 163 bpm":                      "143",
		"Lap 1 averaged 203 W.":                                       "ok",
		"Lap 1 averaged 303 W.":                                       "203",
		"Average power was 303 W in lap 1.":                           "203",
		"Laps 1 to 2 averaged 253 W.":                                 "ok",
		"Lap 1 averaged 203 W and lap 2 averaged 351 W.":              "ok 303",
		"Average heart rate was 143 bpm, max 164.":                    "ok ok",
		"From 0:10:00 to 0:20:00 the average pace was 4:10 /km.":      "ok",
		"Average pace in lap 2 was 4:45 min/km.":                      "4:10",
		"Average speed was 4.0 m/s. Overall mean speed: 14.4 km/h.":   "ok ok",
		"Average cadence was 168 steps/min.":                          "ok",
		"Average cadence was 84 spm.":                                 "ok",
		"**Lap 3**\n- Average power was 403 W.\n- Max HR: 181 bpm":    "ok 164",

		// True, or possibly so: none may be corrected.
		"## The big one\n- Average HR: 163 bpm":                "?",
		"0-10 min:\nAverage heart rate was 123 bpm.":           "?",
		"Things began gently. Average heart rate was 123 bpm.": "?",
		"Your max heart rate is 190 bpm.":                      "?",
		"From lap 2 the average power was 353 W.":              "?",
		"Average power was about 320 W.":                       "?",
		"Average heart rate was 140 bpm.":                      "?",
		"Average power on the climbs was 377 W.":               "?",
		"Average power in the second half was 371 W.":          "?",
		"The finish was hard. Average power was 377 W.":        "?",
		"Normalized power averaged 333 W.":                     "?",
		"Average power rose by 101 W.":                         "?",
		"Average power was not 250 W.":                         "?",
		"Average power was above 250 W.":                       "?",
		"Average power was 250-350 W.":                         "?",
		"Max 5 min power was 404 W.":                           "?",
		"Power: 303 W avg, 913 W max.":                         "? ?",
		"The highest power in lap 2 was 303 W.":                "?",
		"Heart rate peaked at 124 bpm at 0:05:01.":             "?",
		"Minimum pace was 3:20 /km.":                           "?",
		"Average pace was 4.10 min/km.":                        "?",
		"You should average 250 W next time.":                  "?",
		"Average temperature was 21 °C.":                       "?", // not recorded
		"Lap 9 averaged 250 W.":                                "?",
		"Average heart rate was 87% of the maximum.":           "?",
		"It took 30 minutes to run 7.2 km with 2 short stops.": "",
	} {
		if got := outcome(p, prose); got != want {
			t.Errorf("%q: got %q, want %q", prose, got, want)
		}
	}
}

func TestQuestionCanSetTheSpan(t *testing.T) {
	p := threeLaps(t)
	p.Prompt = "How hard was lap 3?"
	if got := outcome(p, "Average power was 403 W."); got != "?" {
		t.Errorf("got %q", got)
	}
}

func TestFieldFigures(t *testing.T) {
	p := threeLaps(t)
	for _, tc := range [][6]string{ // text, stream, span, statistic, value, outcome
		{"You opened gently at 203 W.", "watts", "lap 1", "mean", "203 W", "ok"},
		{"You opened gently at 251 W.", "watts", "lap 1", "mean", "251 W", "203"},
		{"The opening was gentle.", "power", "0:00:00-0:10:00", "mean", "251", "203"},
		{"The opening was gentle.", "power", "0-600", "average", "203", "ok"},
		{"One surge hit 913 W.", "watts", "", "max", "913 W", "ok"},
		{"The pulse sat at 171 bpm.", "heartrate", "all", "mean", "171 bpm", "143"},
		{"The middle went by at 4:10/km.", "velocity_smooth", "km 1.8-4.2", "mean", "4:10 /km", "ok"},
		{"Lap 2 averaged 351 W.", "watts", "lap 2", "mean", "303 W", "303 ok"}, // right fields, wrong text

		// The fields are careless, and the text is true.
		{"Lap 3 averaged 403 W.", "watts", "lap 1", "mean", "403 W", "ok"},
		{"Lap 3 was run at a strong 403 W.", "watts", "lap 1", "mean", "403 W", "?"},
		{"Power surged to 913 W.", "watts", "lap 3", "mean", "913 W", "?"},
		{"A sharp peak of 913 W stands out.", "watts", "lap 3", "mean", "913 W", "?"},
		{"Power rose by 101 W.", "watts", "lap 2", "mean", "101 W", "?"},
		{"Power was 101 W higher than before.", "watts", "lap 2", "mean", "101 W", "?"},
		{"The second half was run at 371 W.", "watts", "", "mean", "371 W", "?"},
		{"The second half was run at 371 W.", "watts", "second half", "mean", "371 W", "?"},
		{"Heart rate settled at 143.", "watts", "lap 2", "mean", "143", "?"},
		{"Power finished at 403 W.", "watts", "0:00:00-0:30:00", "mean", "403 W", "?"},
		{"Power sat at 403 W in the last lap.", "watts", "lap 2-3", "mean", "403 W", "?"},
		{"Power averaged 403 W before the sprint.", "watts", "0:10:00-0:25:00", "mean", "403 W", "?"},
		{"Apart from one spike, power peaked at 413 W.", "watts", "lap 3", "max", "413 W", "?"},
		{"The heart rate drift was 40 bpm.", "heartrate", "all", "mean", "40 bpm", "?"},
		{"It held 251 W.", "watts", "lap 1", "none", "251 W", "?"},
	} {
		answer := fmt.Sprintf(`{"text":%q,"stream":%q,"span":%q,"statistic":%q,"value":%q}`, tc[0], tc[1], tc[2], tc[3], tc[4])
		if got := outcome(p, answer); got != tc[5] {
			t.Errorf("%s: got %q, want %q", answer, got, tc[5])
		}
	}
}

func FuzzAnswer(f *testing.F) {
	p := threeLaps(f)
	f.Add("## Lap 2:\nAverage power was 303 W, max 1,000 from 0:01-99:99:99. km 1 to 2 peaked at -3 °F")
	f.Add(`{"findings":[{"text":"Hit 4:10/km [FULFILLED]","stream":"pace","span":"laps 1-2","statistic":"max","value":"4:10"},{"text":"cut`)
	f.Fuzz(func(t *testing.T, answer string) {
		text, _, err := guard(Completion{Text: answer})
		if err != nil {
			return
		}
		for _, s := range parse(text, strings.TrimSpace) {
			finding, end := p.check(s, p.Span), 0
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
