package claim_test

import (
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/summary/claim"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// stopAndGo returns a run of five laps of ten minutes: at 5:00 /km, standing,
// at 4:10 /km, standing, and at 3:20 /km. Its heart rate sticks at 150 throughout lap 3.
func stopAndGo(t *testing.T) *claim.Workout {
	const lapSeconds = 600
	columns := map[streams.Key][]float64{}
	add := func(second int, distance, speed, pulse float64) {
		for k, v := range map[streams.Key]float64{
			streams.Time: float64(second), streams.Distance: distance, streams.Speed: speed,
			streams.Moving: min(speed, 1), streams.HeartRate: pulse,
		} {
			columns[k] = append(columns[k], v)
		}
	}
	a := &activity.Activity{ID: "1", Sport: activity.Run}
	now, distance := 0, 0.0
	add(now, distance, 1000.0/300, 120)
	for lap, speed := range []float64{1000.0 / 300, 0, 4, 0, 5} {
		a.Laps = append(a.Laps, activity.Lap{Span: streams.Span{First: now, Last: now + lapSeconds}})
		for range lapSeconds {
			now, distance = now+1, distance+speed
			pulse := float64(120 + now%3)
			if lap == 2 {
				pulse = 150
			}
			add(now, distance, speed, pulse)
		}
	}
	set, err := streams.New(streams.Data{Columns: columns, Gait: units.OnFoot})
	if err != nil {
		t.Fatal(err)
	}
	rec := &activity.Recording{Activity: a, Set: set}
	return claim.NewWorkout(rec, set.All(), set.Keys(), units.Style{Gait: units.OnFoot})
}

func TestLapsOfStandingAreNotRanked(t *testing.T) {
	w := stopAndGo(t)
	slowest := claim.Question{
		Figures: []claim.Figure{claim.Mean(streams.Speed)}, Places: []claim.Place{w.Every(claim.Lap)},
		Kinds: []claim.Kind{claim.Extreme}, Predicates: []claim.Predicate{claim.Lowest},
	}
	text := w.Survey(slowest, 1)[0].Text
	if !strings.HasPrefix(text, "Of the 3 moving laps, lap 1 ") || !strings.HasSuffix(text, "5:00 /km.") {
		t.Error(text)
	}
}

func TestStopsAreAddedUpWhereTheyAre(t *testing.T) {
	w := stopAndGo(t)
	for span, want := range map[string]string{
		"all":   "2 stops in the whole activity (0:00:00–0:50:00), 20:00 in all: 10:00 long from 0:10:00",
		"lap 2": "There was 1 stop",
		"lap 3": "no stop",
	} {
		place, _ := w.Locate(span)
		f, err := w.Evaluate(claim.Claim{Kind: claim.Event, Says: claim.Stop, Over: place})
		if err != nil || !strings.Contains(f.Text, want) {
			t.Errorf("%s: %s %v", span, f.Text, err)
		}
	}
}

func TestThePartsAreNotGivenTheCleanFigureOfTheWhole(t *testing.T) {
	w := stopAndGo(t)
	run, _ := w.Locate("laps 1, 3 and 5")
	for _, kind := range []claim.Kind{claim.Trend, claim.Steadiness} {
		f, err := w.Evaluate(claim.Claim{Kind: kind, Figure: claim.Mean(streams.HeartRate), Over: run})
		_, doubts, _ := strings.Cut(f.Text, "121, 150, 121 bpm")
		if err != nil || !strings.Contains(doubts, "(sensor faults included)") || strings.Contains(doubts, "121") {
			t.Errorf("%s %v", f.Text, err)
		}
	}
}
