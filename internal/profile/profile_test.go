package profile

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// shown is evidence of one saved FTP and one estimate.
type shown struct{ nearby, estimate float64 }

func (s shown) Nearby(Kind, time.Time, activity.Sport) Threshold {
	return Threshold{Value: s.nearby, Origin: FromNearby}
}

func (s shown) Estimate(Kind, time.Time, activity.Sport) (Threshold, bool) {
	return Threshold{Value: s.estimate, Origin: FromEfforts}, true
}

func TestPrecedence(t *testing.T) {
	ride := &activity.Activity{Sport: "GravelRide", Thresholds: activity.Thresholds{FTP: activity.Some(240)}}
	a := &Athlete{
		Arguments: []Entry{{Values: Values{FTP: 210}}},
		Entries:   []Entry{entryOn(20, FTP, 400), entryOn(5, FTP, 220), entryOn(1, FTP, 300)},
		Settings:  Values{FTP: 230},
		Evidence:  shown{250, 270},
		Undated:   Values{FTP: 260},
	}
	for i, withdraw := range []func(){
		func() {},
		func() { a.Arguments = nil },
		func() { a.Entries = a.Entries[:1] },
		func() { a.Settings = Values{} },
		func() { ride.Thresholds = activity.Thresholds{} },
		func() { a.Evidence = shown{0, 270} },
		func() { a.Undated = Values{} },
	} {
		withdraw()
		if got, want := a.On(entryOn(10, FTP, 0).Since, ride).Get(FTP), float64(210+10*i); got.Value != want {
			t.Errorf("FTP = %+v, want %v", got, want)
		}
	}
}

func TestZones(t *testing.T) {
	own := func() activity.Zones {
		return activity.Zones{HeartRate: []activity.Zone{{Min: 0}, {Min: 123}, {Min: 153}}}
	}
	known := Values{MaxHR: 200, FTP: 200}
	for name, c := range map[string]struct {
		athlete Athlete
		k       streams.Key
		sport   activity.Sport
		want    []float64
	}{
		"own zones":            {Athlete{Zones: own, Undated: known}, streams.HeartRate, activity.Run, []float64{0, 123, 153}},
		"a setting wins":       {Athlete{Zones: own, Settings: known}, streams.HeartRate, activity.Run, []float64{0, 120, 140, 160, 180}},
		"power":                {Athlete{Undated: known}, streams.Power, activity.Ride, []float64{0, 111, 151, 181, 211, 241, 301}},
		"FTP is not for a run": {Athlete{Settings: known}, streams.Power, activity.Run, nil},
		"nothing known":        {Athlete{}, streams.HeartRate, activity.Run, nil},
	} {
		z, _ := c.athlete.On(time.Time{}, &activity.Activity{Sport: c.sport}).Zones(c.k)
		if !slices.Equal(z.Floors, c.want) {
			t.Errorf("%s: floors = %v, want %v", name, z.Floors, c.want)
		}
	}
}

func TestHeartRates(t *testing.T) {
	a := &Athlete{Undated: Values{MaxHR: 190, RestHR: 50}}
	heart, _ := a.On(time.Time{}, &activity.Activity{}).Heart()
	// Banister's formula for an hour at 150 bpm, with the constants for men and for women.
	man := heart.Model.TRIMP(150, 3600)
	heart.Model.Female = true
	if woman := heart.Model.TRIMP(150, 3600); math.Abs(man-108.1) > 0.05 || math.Abs(woman-121.5) > 0.05 {
		t.Errorf("TRIMP = %v and %v, want 108.1 and 121.5", man, woman)
	}
	a.Arguments = []Entry{{Values: Values{ThresholdHR: 198}}}
	heart, _ = a.On(time.Time{}, &activity.Activity{}).Heart()
	if heart.Max.Value != 220 || heart.Max.Passed.Why != OutOfOrder {
		t.Errorf("a threshold above an older maximum: %+v", heart)
	}
}
