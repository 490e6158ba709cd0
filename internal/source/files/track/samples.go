package track

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Longitude names the column beside the latitudes of [streams.LatLng].
const Longitude streams.Key = math.MaxUint8

// Samples is a table that grows by rows. A column costs nothing until it is
// first set, and a cell that was never set is NaN. The zero value is empty.
type Samples struct {
	n       int
	columns [int(Longitude) + 1][]float64 // by key; see also [Samples.Declare]
	fields  []streams.Field               // without values, by [streams.FieldKey]
	unread  []string
}

// Len returns the number of samples.
func (s *Samples) Len() int { return s.n }

// Add appends an empty sample, or fails at [streams.MaxSamples].
func (s *Samples) Add() error {
	if s.n >= streams.MaxSamples {
		return fmt.Errorf("it has more than the limit of %s samples", units.Count(streams.MaxSamples))
	}
	s.n++
	return nil
}

// Set gives the last sample a reading. NaN and infinities are no readings.
func (s *Samples) Set(k streams.Key, v float64) {
	if math.IsNaN(v) || math.IsInf(v, 0) || s.n == 0 {
		return
	}
	s.Make(k)[s.n-1] = v
}

// Column returns a column, which may be written to, or nil if it was never set.
func (s *Samples) Column(k streams.Key) []float64 {
	if s.columns[k] == nil {
		return nil
	}
	return s.Make(k)
}

// Make returns a column, which may be written to, and creates it if need be.
func (s *Samples) Make(k streams.Key) []float64 {
	col := &s.columns[k]
	if cap(*col) < s.n {
		*col = slices.Grow(*col, max(s.n, 256)) // append alone grows too slowly for long columns
	}
	for len(*col) < s.n {
		*col = append(*col, math.NaN())
	}
	return *col
}

// Drop removes columns.
func (s *Samples) Drop(keys ...streams.Key) {
	for _, k := range keys {
		s.columns[k] = nil
	}
}

// Slice returns a copy of the samples from first up to but not including end.
func (s *Samples) Slice(first, end int) Samples {
	out := Samples{n: end - first, fields: slices.Clip(s.fields), unread: slices.Clip(s.unread)}
	for k := range s.columns {
		if col := s.Column(streams.Key(k)); col != nil && slices.ContainsFunc(col[first:end], known) {
			out.columns[k] = slices.Clone(col[first:end])
		}
	}
	return out
}

// Append adds the samples of other, which must have declared no fields.
func (s *Samples) Append(other *Samples) {
	for k := range s.columns {
		if col := other.Column(streams.Key(k)); col != nil {
			s.columns[k] = append(s.Make(streams.Key(k)), col...)
		}
	}
	s.n += other.n
	for _, name := range other.unread {
		s.Skip(name)
	}
}

// regroup moves sample i to row rows[i] of a table of n rows. Of several
// readings for one cell the last is kept.
func (s *Samples) regroup(rows []int, n int) {
	for k := range s.columns {
		if col := s.Column(streams.Key(k)); col != nil {
			s.columns[k] = slices.Repeat([]float64{math.NaN()}, n)
			for i, v := range col {
				if known(v) {
					s.columns[k][rows[i]] = v
				}
			}
		}
	}
	s.n = n
}

// mergeRepeats makes one sample of neighbours with the same time, which some
// devices write sensor by sensor.
func (s *Samples) mergeRepeats() {
	clock := s.Column(streams.Time)
	rows, row := make([]int, len(clock)), 0
	for i := 1; i < len(clock); i++ {
		if clock[i] != clock[i-1] {
			row++
		}
		rows[i] = row
	}
	if row+1 < len(clock) {
		s.regroup(rows, row+1)
	}
}

// data hands the columns over.
func (s *Samples) data(gait units.Gait, timer []float64) streams.Data {
	d := streams.Data{Columns: map[streams.Key][]float64{}, Longitudes: s.Column(Longitude), Gait: gait, Timer: timer}
	for _, k := range streams.Keys() {
		if col := s.Column(k); col != nil {
			d.Columns[k] = col
		}
	}
	s.addFurther(&d)
	return d
}

// hasReadings reports whether a column holds anything but gaps and zeros.
func (s *Samples) hasReadings(k streams.Key) bool {
	return slices.ContainsFunc(s.Column(k), func(v float64) bool { return known(v) && v != 0 })
}

// tidy removes what writers put in place of "no reading", and brings a cadence
// on foot to Strava's count of one leg.
func (s *Samples) tidy(gait units.Gait) {
	for _, k := range []streams.Key{
		streams.Distance, streams.Altitude, streams.Speed, streams.HeartRate,
		streams.Cadence, streams.Power, streams.Temperature, streams.Grade,
	} {
		if !s.hasReadings(k) {
			s.Drop(k)
		}
	}
	s.tidyPositions()

	// Route planners stamp every point with one time, which is no clock.
	clock := s.Column(streams.Time)
	first := slices.IndexFunc(clock, known)
	differs := func(at float64) bool { return known(at) && at != clock[first] }
	if first < 0 || s.n > 2 && !slices.ContainsFunc(clock, differs) {
		s.Drop(streams.Time)
	}

	const fastestLeg = 130 // per minute; nobody keeps up more with one leg
	if gait == units.OnFoot {
		cadence := s.Column(streams.Cadence)
		vote := 0
		for _, v := range cadence {
			if v > fastestLeg {
				vote++
			} else if v > 0 {
				vote--
			}
		}
		for i := 0; vote > 0 && i < len(cadence); i++ {
			cadence[i] /= 2
		}
	}
}

// tidyPositions removes half positions, impossible ones, and the 0°, 0° that
// stands for "no fix".
func (s *Samples) tidyPositions() {
	lat, lng := s.Column(streams.LatLng), s.Column(Longitude)
	fixes := 0
	for i := 0; lng != nil && i < len(lat); i++ {
		if math.Abs(lat[i]) <= 90 && math.Abs(lng[i]) <= 180 && (lat[i] != 0 || lng[i] != 0) {
			fixes++
		} else {
			lat[i], lng[i] = math.NaN(), math.NaN()
		}
	}
	if fixes == 0 {
		s.Drop(streams.LatLng, Longitude)
	}
}
