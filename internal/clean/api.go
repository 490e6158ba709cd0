package clean

import (
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// Streams returns the cleaned recording of streams whose times count from the
// activity's start and whose laps name their rows, as Strava's API has them. It
// takes d over, and leaves a as it is.
func Streams(a *activity.Activity, d streams.Data) (*activity.Recording, error) {
	order := OrderOf(d)
	if order != nil {
		a, d = order.apply(*a, d)
	}
	set, err := streams.New(d)
	if err != nil {
		return nil, err
	}
	opts := Options{Reordered: order != nil && order.Matters}
	return Recording(&activity.Recording{Activity: a, Set: set}, opts), nil
}

// apply returns an activity and its streams in the new order.
func (o *Order) apply(a activity.Activity, d streams.Data) (*activity.Activity, streams.Data) {
	for k, col := range d.Columns {
		d.Columns[k] = o.Column(col)
	}
	for i, field := range d.Fields {
		d.Fields[i].Values = o.Column(field.Values)
	}
	d.Longitudes, d.Timer = o.Column(d.Longitudes), o.Column(d.Timer)
	clock := o.Clock()
	late := o.shift[0]
	for i := range clock {
		clock[i] -= late
	}
	d.Columns[streams.Time] = clock

	// The source added up its distance in the old order.
	lat, distance := d.Columns[streams.LatLng], d.Columns[streams.Distance]
	whole := len(lat) == o.Len() && len(d.Longitudes) == o.Len() && !slices.ContainsFunc(lat, math.IsNaN)
	scrambled := !slices.IsSorted(o.rows) && !slices.IsSorted(distance)
	if scrambled && whole {
		for i := 1; i < len(distance); i++ {
			distance[i] = distance[i-1] + streams.Apart(lat[i-1], d.Longitudes[i-1], lat[i], d.Longitudes[i])
		}
	}

	later := func(t time.Time, seconds float64) time.Time {
		if t.IsZero() {
			return t
		}
		return t.Add(time.Duration(seconds * float64(time.Second)))
	}
	a.Laps = slices.Clone(a.Laps)
	for i := range a.Laps {
		lap := &a.Laps[i]
		lap.Start = later(lap.Start, o.Shift(lap.Start.Sub(a.Start).Seconds()))
		lap.Span = streams.Span{First: o.Row(lap.Span.First), Last: o.Row(lap.Span.Last)}
	}
	if a.Sampled == nil { // an activity that was cleaned before has its true start already
		a.Start = later(a.Start, late)
	}
	for _, note := range o.Notes {
		warn(&a, note)
	}
	return &a, d
}
