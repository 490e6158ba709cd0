package activity

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

// Figures are the totals of an activity, a lap, a split or an effort.
type Figures struct {
	Distance         Number `json:",omitzero"`
	ElapsedTime      Number `json:",omitzero"`
	MovingTime       Number `json:",omitzero"`
	ElevationGain    Number `json:",omitzero"`
	AverageSpeed     Number `json:",omitzero"`
	MaxSpeed         Number `json:",omitzero"`
	AverageHeartRate Number `json:",omitzero"`
	MaxHeartRate     Number `json:",omitzero"`
	AverageCadence   Number `json:",omitzero"`
	AveragePower     Number `json:",omitzero"`
	MaxPower         Number `json:",omitzero"`
	// ElevationLoss is the device's, and is dropped wherever its ElevationGain is replaced.
	ElevationLoss Number `json:",omitzero"`
}

// Time returns the moving time, or the elapsed time if that is all there is.
func (f Figures) Time() Number {
	if f.MovingTime.Or(0) > 0 || !f.ElapsedTime.Known() {
		return f.MovingTime
	}
	return f.ElapsedTime
}

// Speed returns the source's average speed, or else distance over [Figures.Time].
// It is absent for what did not move.
func (f Figures) Speed() Number {
	if f.AverageSpeed.Or(0) > 0 {
		return f.AverageSpeed
	}
	if f.Distance.Or(0) > 0 {
		return Some(f.Distance.Float() / f.Time().Float())
	}
	return Number{}
}

// Mean returns the source's own average of a stream, or NaN if it gives none.
func (f Figures) Mean(k streams.Key) float64 {
	switch k {
	case streams.Speed:
		return f.AverageSpeed.Float()
	case streams.HeartRate:
		return f.AverageHeartRate.Float()
	case streams.Cadence:
		return f.AverageCadence.Float()
	case streams.Power:
		return f.AveragePower.Float()
	}
	return math.NaN()
}

// Peak returns the source's own maximum of a stream, or NaN if it gives none. A
// device may take it from readings that it did not save.
func (f Figures) Peak(k streams.Key) float64 {
	switch k {
	case streams.Speed:
		return f.MaxSpeed.Float()
	case streams.HeartRate:
		return f.MaxHeartRate.Float()
	case streams.Power:
		return f.MaxPower.Float()
	}
	return math.NaN()
}
