package activity

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/units"
)

func TestNumberFromJSON(t *testing.T) {
	var got struct{ Whole, Float, Quoted, Zero, Null, Junk, Missing Number }
	const sent = `{"Whole":3,"Float":474287.0,"Quoted":"12","Zero":0,"Null":null,"Junk":{"a":1}}`
	if err := json.Unmarshal([]byte(sent), &got); err != nil {
		t.Fatal(err)
	}
	out, err := json.Marshal(got)
	want := `{"Whole":3,"Float":474287,"Quoted":12,"Zero":0,"Null":null,"Junk":null,"Missing":null}`
	if err != nil || string(out) != want {
		t.Errorf("got %s, %v; want %s", out, err, want)
	}
}

func TestSport(t *testing.T) {
	for _, c := range []struct {
		sport       Sport
		label       string
		gait        units.Gait
		is, isOther string
	}{
		{"TrailRun", "Trail run", units.OnFoot, "running", "ride"},
		{"EBikeRide", "E-bike ride", units.Cycling, "rides", "gravel"},
		{"VirtualRow", "Virtual row", units.Rowing, "rowing", "run"},
		{"HoverRide", "Hover ride", units.Cycling, "hover ride", "swim"},
		{"Odd\n[x]", "Oddx", units.Other, "", "run"},
	} {
		if c.sport.Label() != c.label || c.sport.Gait() != c.gait ||
			!c.sport.Matches(c.is) || c.sport.Matches(c.isOther) {
			t.Errorf("%q: label %q, gait %d, is %q %t, is %q %t",
				c.sport, c.sport.Label(), c.sport.Gait(),
				c.is, c.sport.Matches(c.is), c.isOther, c.sport.Matches(c.isOther))
		}
	}
}

func TestFilter(t *testing.T) {
	start := time.Date(2024, time.March, 15, 0, 0, 0, 0, time.UTC)
	a := &Activity{Name: "Sunday Hills", Description: "windy", Sport: Ride, Start: start}
	for filter, want := range map[Filter]bool{
		{}: true, {After: start}: true, {Before: start}: false, {Sport: "run"}: false,
		{Search: "WINDY hills"}: true, {Search: "windy flats"}: false,
	} {
		if filter.Matches(a) != want {
			t.Errorf("%+v matches: want %t", filter, want)
		}
	}
}
