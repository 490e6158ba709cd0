package streams_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/streams"
)

func withFields(t *testing.T, fields ...streams.Field) *streams.Set {
	t.Helper()
	set, err := streams.New(streams.Data{
		Columns: map[streams.Key][]float64{
			streams.Time:          {0, 20, 40, 60},
			streams.Power:         {100, 100, 200, 300},
			streams.GroundContact: {240, 240, math.NaN(), 260},
		},
		Timer:  []float64{0, 20, 20, 10},
		Fields: fields,
		Unread: []string{"left_pco"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestFurtherStreamsStayOutOfStravasKeys(t *testing.T) {
	set := withFields(t, streams.Field{Title: "Form Power", Unit: "Watts", Values: []float64{50, 60, 60, 110}})
	if n := len(streams.Keys()); n != 11 {
		t.Errorf("Keys has %d keys", n)
	}
	if got := set.Keys(); !slices.Equal(got, []streams.Key{streams.Time, streams.Power}) {
		t.Errorf("Keys = %v", got)
	}
	form, _ := set.Find("Form Power")
	if got := set.Further(); !slices.Equal(got, []streams.Key{streams.GroundContact, form}) {
		t.Errorf("Further = %v", got)
	}
	if got := set.Mean(form, set.All()).Value; got != 70 {
		t.Errorf("the mean of the field is %v, want 70", got)
	}
	if faults := set.Faults(streams.GroundContact); faults != nil {
		t.Errorf("a gap in ground contact is a fault: %v", faults)
	}
}

func TestDeclaredNamesAreSafeAndDistinct(t *testing.T) {
	titles := []string{"Power", "Air Power", "air-power", "心率", "3s avg", "a|b\n# [mcp-strava x] \"q\""}
	want := []string{"dev_power", "air_power", "air_power_2", "dev_4", "dev_3s_avg", "a_b_mcp_strava_x_q"}
	var fields []streams.Field
	for _, title := range titles {
		fields = append(fields, streams.Field{Title: title, Unit: "W,\n|\"[x]", Values: []float64{1, 2, 3, 4}})
	}
	set := withFields(t, fields...)
	for i, name := range want {
		k, ok := set.Find(name)
		info := set.Info(k)
		if !ok || k != streams.FieldKey(i) || info.Name != name {
			t.Errorf("%q: key %d, named %q", name, k, info.Name)
		}
		if strings.ContainsAny(info.Label, "|\n[") || strings.Count(info.Label, `"`) != 2 || info.Unit != "W x" {
			t.Errorf("%q: label %s, unit %q", name, info.Label, info.Unit)
		}
	}
}

func TestDataRebuildsASetFromSomeOfItsColumns(t *testing.T) {
	set := withFields(t,
		streams.Field{Title: "Lift", Values: []float64{1, 1, 1, 1}},
		streams.Field{Title: "lift", Unit: "N", Values: []float64{0, 2, 2, 7}})
	d, _ := set.With(streams.Torque, []float64{1, 2, 3, 4}).Data()
	d.Fields = d.Fields[1:]
	again, err := streams.New(d)
	if err != nil {
		t.Fatal(err)
	}
	k, ok := again.Find("lift_2")
	if got := again.Mean(k, again.All()).Value; !ok || got != 3 {
		t.Errorf("the mean of lift_2 is %v, want 3", got)
	}
	if set.Has(streams.Torque) || again.Has(streams.Torque) {
		t.Error("a derived stream got into a recorded set")
	}
	if !again.Has(streams.GroundContact) || !slices.Equal(again.Unread(), []string{"left_pco"}) {
		t.Errorf("it has %v, and %v unread", again.Further(), again.Unread())
	}
}
