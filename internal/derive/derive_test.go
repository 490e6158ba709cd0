package derive_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/derive"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A step is a sample with the seconds since the one before, and how many of them the timer ran.
type step struct{ elapsed, timer, watts float64 }

func ride(t testing.TB, steps []step) *streams.Set {
	t.Helper()
	clock, timer, power := []float64{0}, []float64{0}, []float64{steps[0].watts}
	for i, s := range steps {
		clock, timer, power = append(clock, clock[i]+s.elapsed), append(timer, s.timer), append(power, s.watts)
	}
	set, err := streams.New(streams.Data{Gait: units.Cycling, Timer: timer, Columns: map[streams.Key][]float64{
		streams.Time: clock, streams.Power: power, streams.Cadence: slices.Repeat([]float64{90}, len(clock)),
	}})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func steady(seconds int, watts float64) []step { return slices.Repeat([]step{{1, 1, watts}}, seconds) }

func athlete(values profile.Values) *profile.Profile {
	return (&profile.Athlete{Settings: values}).On(time.Time{}, &activity.Activity{Sport: activity.Ride})
}

func values(t *testing.T, set *streams.Set, name string) []float64 {
	t.Helper()
	found, err := derive.Find(set, athlete(profile.Values{profile.FTP: 250, profile.Weight: 70}), name)
	if err != nil {
		t.Fatal(err)
	}
	return found.Set.Values(found.Key)
}

// With a critical power of 250 W and a W′ of 20 kJ, 120 s at 350 W leave 8,000 J,
// and 120 s at 150 W bring that back to 20,000 - 12,000·exp(-0.6) = 13,414 J.
func TestWPrimeBalanceFollowsSkiba(t *testing.T) {
	hard := steady(120, 350)
	for name, c := range map[string]struct {
		steps []step
		want  float64
	}{
		"the effort":        {hard, 8},
		"the recovery":      {slices.Concat(hard, steady(120, 150)), 13.414},
		"sparse samples":    {slices.Concat(hard, slices.Repeat([]step{{8, 8, 150}}, 15)), 13.414},
		"a pause is at 0 W": {append(slices.Clone(hard), step{48, 0, 100}), 13.414},
		"below zero":        {steady(300, 350), -10},
	} {
		for _, stream := range []string{"wbal", "wbal(250)", "WBAL(250W, 20kJ)", "wbal(250, 20000)"} {
			got := values(t, ride(t, c.steps), stream)
			if last := got[len(got)-1]; math.Abs(last-c.want) > 0.0005 {
				t.Errorf("%s, %s: %.4f kJ, want %g", name, stream, last, c.want)
			}
		}
	}
}

func TestStreamsFromPower(t *testing.T) {
	set := ride(t, slices.Concat(steady(100, 280), []step{{600, 0, 280}}, steady(100, 280)))
	for name, want := range map[string]float64{"kj": 56, "wkg": 4, "torque": 29.709, "smooth(wkg,10s)": 4} {
		if got := values(t, set, name)[set.Len()-1]; math.Abs(got-want) > 0.001 {
			t.Errorf("%s ends at %g, want %g", name, got, want)
		}
	}
}

// The reference writes out every second that the timer ran, and averages the last of them.
func TestSmoothingEqualsAMeanOfSeconds(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 1))
	for range 50 {
		var steps []step
		for range 200 {
			timer := float64(random.IntN(8))
			steps = append(steps, step{timer + float64(random.IntN(2)*90), timer, float64(1 + random.IntN(600))})
		}
		window := 1 + random.IntN(90)
		got := values(t, ride(t, steps), "smooth(power, "+units.Duration(float64(window))+")")
		var seconds []float64
		for i, s := range steps {
			seconds = append(seconds, slices.Repeat([]float64{s.watts}, int(s.timer))...)
			want := math.NaN()
			if len(seconds) >= window {
				want = 0
				for _, watts := range seconds[len(seconds)-window:] {
					want += watts / float64(window)
				}
			}
			if math.IsNaN(want) != math.IsNaN(got[i+1]) || math.Abs(got[i+1]-want) > 1e-5 {
				t.Fatalf("over %d s, sample %d is %g, want %g", window, i+1, got[i+1], want)
			}
		}
	}
}

func TestADropoutHasNoDerivedReadings(t *testing.T) {
	set := ride(t, slices.Concat(steady(100, 300), steady(20, math.NaN()), steady(100, 300)))
	for _, name := range []string{"smooth(watts,30s)", "wbal", "wkg", "torque"} {
		if got := values(t, set, name); !math.IsNaN(got[110]) || math.IsNaN(got[125]) {
			t.Errorf("%s is %g in the dropout, and %g after it", name, got[110], got[125])
		}
	}
}

func TestMistakesSayWhatIsWanted(t *testing.T) {
	set := ride(t, steady(60, 200))
	for name, want := range map[string]string{
		"wkg":                      "weight is not known",
		"wbal":                     "wbal(250W,20kJ)",
		"wbal(9000)":               "from 30 to 700 W",
		"wbal(250,0)":              "from 1 to 100 kJ",
		"smooth()":                 "smooth(watts,30s)",
		"smooth(watts,1km)":        "from 1s to 6h",
		"smooth(time,5s)":          "only a level",
		"smooth(smooth(watts),5s)": "only once",
	} {
		_, err := derive.Find(set, athlete(profile.Values{}), name)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if _, err := derive.Find(set, nil, "smooth(wats,5s)"); !errors.Is(err, derive.UnknownError{Name: "wats"}) {
		t.Errorf("a misspelt stream gives %v", err)
	}
}

func FuzzFind(f *testing.F) {
	for _, name := range []string{"smooth(wbal(300;15kJ),2min)", "smooth(,)", "wbal())", "smooth((,),)", "kj"} {
		f.Add(name)
	}
	set := ride(f, steady(60, 200))
	f.Fuzz(func(t *testing.T, name string) {
		p := athlete(profile.Values{profile.FTP: 250, profile.Weight: 70})
		found, err := derive.Find(set, p, name)
		if err != nil {
			return
		}
		again, err := derive.Find(set, p, found.Name)
		if err != nil || again.Name != found.Name || strings.Contains(found.Name, " ") {
			t.Errorf("%q is named %q, which finds %q, %v", name, found.Name, again.Name, err)
		}
	})
}
