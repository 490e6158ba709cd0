package analysis

import "github.com/mcp-strava/mcp-strava/activity"

// An Origin is where a threshold came from. A later one overrides an earlier one.
type Origin uint8

// The origins.
const (
	Unknown      Origin = iota // there is no such threshold
	FromHistory                // the highest seen in the activities
	FromDevice                 // saved in the activity's file
	FromAthlete                // the athlete's profile
	FromSetting                // the server's settings
	FromArgument               // this call
)

// A Threshold is a personal figure with its origin.
type Threshold struct {
	Value  float64
	Origin Origin
}

// Known reports whether there is such a figure.
func (t Threshold) Known() bool { return t.Origin != Unknown }

// A Profile is everything personal that intensity is measured against.
// The zero Profile knows nothing.
type Profile struct {
	FTP                        Threshold // for cycling only
	MaxHR, ThresholdHR, RestHR Threshold
	Weight                     Threshold
	Female                     bool
	Own                        activity.Zones // the zones that the athlete set
}

// With returns p with those of t that are positive and outrank what it has.
func (p Profile) With(t activity.Thresholds, origin Origin) Profile {
	take := func(have *Threshold, offer activity.Number) {
		if offer.Or(0) > 0 && origin > have.Origin {
			*have = Threshold{offer.Float(), origin}
		}
	}
	take(&p.FTP, t.FTP)
	take(&p.MaxHR, t.MaxHR)
	take(&p.ThresholdHR, t.ThresholdHR)
	take(&p.RestHR, t.RestHR)
	take(&p.Weight, t.Weight)
	return p
}
