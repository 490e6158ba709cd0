package figure

import (
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// thresholds are that day's thresholds as figures, for arithmetic such as np / weight.
var thresholds = [profile.NumKinds]*Def{
	profile.FTP:           thresholdRow(profile.FTP, units.Power, analysis.NoFTP),
	profile.MaxHR:         thresholdRow(profile.MaxHR, units.HeartRate, analysis.NoMaxHR),
	profile.ThresholdHR:   thresholdRow(profile.ThresholdHR, units.HeartRate, analysis.NoMaxHR),
	profile.RestHR:        thresholdRow(profile.RestHR, units.HeartRate, analysis.NotTold),
	profile.ThresholdPace: thresholdRow(profile.ThresholdPace, units.Pace, analysis.NoPace),
	profile.Weight:        thresholdRow(profile.Weight, units.Mass, analysis.NotTold),
}

// Threshold returns the figure that is one of that day's thresholds.
func Threshold(k profile.Kind) *Def { return thresholds[k] }

func thresholdRow(k profile.Kind, q units.Quantity, unknown analysis.Reason) *Def {
	measure := func(s Subject, _ Args) Value {
		t := s.Profile.Get(k)
		if !t.Known() {
			return none(unknown, t)
		}
		v := number(t.Value)
		v.Basis = []profile.Threshold{t}
		return v
	}
	return &Def{Name: k.String(), Quantity: q, Combine: TimeWeighted, Rests: OnActivity, Measure: measure}
}
