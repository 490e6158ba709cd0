package outing

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// overhang is the seconds by which a stand-in's samples may outlast the activity before they are cut to it.
const overhang = 120

// Overhangs reports whether the carrier recorded more than the lead has, as when that was cropped on Strava.
func (o Outing) Overhangs() bool {
	lead := o.Lead()
	return !vague(lead.Activity) && elapsed(o.Carrier.Activity)-elapsed(lead.Activity) > overhang
}

// StandIn returns the lead, as described in detail, with the samples of the carrier.
func (o Outing) StandIn(lead *activity.Activity, carrier *activity.Recording) *activity.Recording {
	if o.Overhangs() {
		from := lead.Start.Sub(carrier.Activity.Start).Seconds()
		if cropped, err := Crop(carrier, max(0, from), from+elapsed(lead)); err == nil {
			carrier = cropped
		}
	}
	a, file := *lead, carrier.Activity
	a.Start, a.Laps = file.Start.In(lead.Start.Location()), file.Laps
	a.Thresholds, a.Zones, a.Pool = file.Thresholds, file.Zones, file.Pool
	a.Warnings = slices.Concat(a.Warnings, file.Warnings)
	return &activity.Recording{Activity: &a, Set: carrier.Set}
}

// Lend returns a recording with the streams that only another of the same outing has, matched by the clock.
func Lend(to, from *activity.Recording) (*activity.Recording, error) {
	if !to.Set.Has(streams.Time) || !from.Set.Has(streams.Time) {
		return to, nil
	}
	ahead := from.Activity.Start.Sub(to.Activity.Start).Seconds()
	a := *to.Activity
	d, mending := takeApart(to.Set)
	offered, _ := from.Set.Data()
	for k := range offered.Columns {
		if sensed(to, k) || !sensed(from, k) || !lendable(k.String(), to.Activity, from.Activity) {
			continue
		}
		d.Columns[k] = resample(from.Set, from.Set.Values(k), k, to.Set, ahead)
		delete(mending.Columns, k)
		switch k {
		case streams.LatLng:
			d.Longitudes = resample(from.Set, from.Set.Longitudes(), k, to.Set, ahead)
		case streams.Power:
			a.EstimatedPower = false
		}
	}
	for _, field := range offered.Fields {
		k, _ := from.Set.Find(field.Name)
		if _, has := to.Set.Find(field.Name); !has && lendable(field.Name, to.Activity, from.Activity) {
			field.Values = resample(from.Set, field.Values, k, to.Set, ahead)
			d.Fields = append(d.Fields, field)
		}
	}
	set, err := putTogether(d, mending)
	return &activity.Recording{Activity: &a, Set: set, DetailErr: to.DetailErr}, err
}

// resample returns a stream of one set at the samples of another, whose time axis
// starts so many seconds earlier. A level is averaged over each step, and anything
// else is read at the step's end. It is NaN where the first set did not record.
func resample(from *streams.Set, values []float64, k streams.Key, onto *streams.Set, ahead float64) []float64 {
	source, spanned := from.Values(streams.Time), from.Recorded()
	clock, recorded := onto.Values(streams.Time), onto.Recorded()
	info := from.Info(k)
	level := info.Measured && k != streams.Altitude
	scale := math.Pow10(info.Decimals)
	out := make([]float64, len(clock))
	next := 0 // the first source sample at or after the end of the step
	for i := range out {
		to := clock[i] - ahead
		for next < len(source) && source[next] < to {
			next++
		}
		out[i] = math.NaN()
		if next < len(source) && source[next]-to <= max(spanned[next], 1) {
			out[i] = values[next]
		}
		if k == streams.Distance && next > 0 && next < len(source) {
			out[i] = values[next] - (values[next]-values[next-1])*(source[next]-to)/(source[next]-source[next-1])
		}
		if !level || recorded[i] == 0 {
			continue
		}
		var sum, seconds float64
		for j := min(next, len(source)-1); j > 0 && source[j] > to-recorded[i]; j-- {
			part := min(source[j], to) - max(source[j]-spanned[j], to-recorded[i])
			if part > 0 && !math.IsNaN(values[j]) {
				sum += part * values[j]
				seconds += part
			}
		}
		out[i] = math.NaN()
		if seconds >= recorded[i]/2 {
			out[i] = math.Round(sum/seconds*scale) / scale
		}
	}
	return out
}

// errEmptyCrop is returned for a crop that leaves nothing.
var errEmptyCrop = errors.New("it leaves less than two samples")

// Crop returns the part of a recording between two times, with totals and laps
// measured anew. A to of 0 is the end.
func Crop(rec *activity.Recording, from, to float64) (*activity.Recording, error) {
	set := rec.Set
	if !set.Has(streams.Time) {
		return nil, errors.New("the recording has no times")
	}
	span := streams.Span{First: set.Search(streams.Time, from), Last: set.Len() - 1}
	if to > 0 {
		span.Last = set.Search(streams.Time, math.Nextafter(to, math.Inf(1))) - 1
	}
	if span.Len() < 2 {
		return nil, errEmptyCrop
	}
	left, err := cut(set, span)
	if err != nil {
		return nil, err
	}
	a := *rec.Activity
	cropped := &activity.Recording{Activity: &a, Set: left, DetailErr: rec.DetailErr}
	if !a.Start.IsZero() {
		a.Start = a.Start.Add(time.Duration(set.At(streams.Time, span.First) * float64(time.Second)))
	}
	a.Laps = nil
	// The lengths of a pool serve only to measure the totals, and are dropped below.
	a.Pool = a.Pool.Between(set.At(streams.Time, span.First), set.At(streams.Time, span.Last))
	whole := figure.Whole(cropped, nil, units.Style{}).AsSampled()
	a.Figures = measured(whole)
	a.WeightedPower, a.Work = activity.Some(whole.Get(figure.NP).V), activity.Some(whole.Get(figure.Work).V)
	a.Calories, a.RelativeEffort = activity.Number{}, activity.Number{} // of the whole, and not to be measured again
	a.AerobicEffect, a.AnaerobicEffect, a.Pool = activity.Number{}, activity.Number{}, nil
	a.ElevationLow, a.ElevationHigh = activity.Number{}, activity.Number{}
	a.Splits, a.MileSplits, a.BestEfforts, a.Similar = nil, nil, nil, activity.Similar{}
	a.Efforts = slices.DeleteFunc(slices.Clone(a.Efforts), func(e activity.Effort) bool {
		return e.Start.Before(a.Start) || e.Start.After(end(&a))
	})
	a.Laps = lapsWithin(rec, span, whole)
	return cropped, nil
}

// lapsWithin returns the laps of a recording that a span touches, as laps of its cropped copy.
func lapsWithin(rec *activity.Recording, span streams.Span, cropped figure.Subject) (kept []activity.Lap) {
	const sliver = 5 // s: what is left of a lap when the crop was meant to be at its end
	parts, _ := laps.Recorded(rec)
	for _, part := range parts {
		left := part.Span.Intersect(span)
		seconds := rec.Set.At(streams.Time, max(left.First, left.Last)) - rec.Set.At(streams.Time, left.First)
		if left.Len() < 2 || left != part.Span && seconds < sliver {
			continue
		}
		lap := rec.Activity.Laps[part.Number-1]
		lap.Span = within(left, span)
		if left != part.Span {
			lap.Figures = measured(cropped.Over(lap.Span).AsSampled())
		}
		if left.First != part.Span.First {
			lap.Start = cropped.Activity.Start
		}
		kept = append(kept, lap)
	}
	return kept
}

// measured returns the totals of some samples.
func measured(s figure.Subject) activity.Figures {
	of := func(d *figure.Def, k streams.Key) activity.Number { return activity.Some(s.Of(d, k).V).Positive() }
	return activity.Figures{
		Distance:         activity.Some(s.Get(figure.Distance).V),
		ElapsedTime:      activity.Some(s.Get(figure.Elapsed).V),
		MovingTime:       activity.Some(s.Get(figure.MovingTime).V),
		ElevationGain:    activity.Some(s.Get(figure.Gain).V),
		AverageSpeed:     activity.Some(s.Get(figure.Distance).V / s.Get(figure.MovingTime).V).Positive(),
		MaxSpeed:         of(figure.Max, streams.Speed),
		AverageHeartRate: of(figure.Avg, streams.HeartRate),
		MaxHeartRate:     of(figure.Max, streams.HeartRate),
		AverageCadence:   of(figure.Avg, streams.Cadence),
		AveragePower:     of(figure.Avg, streams.Power),
		MaxPower:         of(figure.Max, streams.Power),
	}
}
