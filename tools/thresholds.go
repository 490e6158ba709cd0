package tools

import (
	"context"
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/training"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// thresholdArgs are the arguments that override the athlete's thresholds.
type thresholdArgs struct {
	FTP         float64 `json:"ftp"`
	MaxHR       float64 `json:"max_hr"`
	ThresholdHR float64 `json:"threshold_hr"`
	RestHR      float64 `json:"rest_hr"`
}

// check refuses figures that are no one's. Zero stands for absent.
func (t thresholdArgs) check() error {
	for _, arg := range []struct {
		name, unit       string
		value, low, high float64
	}{
		{"ftp", "W", t.FTP, 30, 700}, {"max_hr", "bpm", t.MaxHR, 100, 230},
		{"threshold_hr", "bpm", t.ThresholdHR, 80, 220}, {"rest_hr", "bpm", t.RestHR, 25, 120},
	} {
		if arg.value != 0 && (arg.value < arg.low || arg.value > arg.high) {
			return fmt.Errorf("the argument %s is %g, and must be from %g to %g %s", arg.name, arg.value, arg.low, arg.high, arg.unit)
		}
	}
	if t.MaxHR != 0 && t.ThresholdHR >= t.MaxHR {
		return fmt.Errorf("threshold_hr (%g) must be below max_hr (%g)", t.ThresholdHR, t.MaxHR)
	}
	return nil
}

// pairs returns the arguments for [format.Call], to be repeated in a next call.
func (t thresholdArgs) pairs() []any {
	return []any{"ftp", t.FTP, "max_hr", t.MaxHR, "threshold_hr", t.ThresholdHR, "rest_hr", t.RestHR}
}

// profile returns each threshold from the first place that has it: the call's
// arguments, the settings, the athlete, and the file of a, which may be nil. It
// leaves out the athlete's own zones, which can cost a request; see [call.zones].
func (c *call) profile(ctx context.Context, a *activity.Activity, args thresholdArgs) analysis.Profile {
	athlete := c.athlete(ctx)
	p := analysis.Profile{Female: athlete.Sex == "F"}.
		With(activity.Thresholds{
			FTP: activity.Some(args.FTP), MaxHR: activity.Some(args.MaxHR),
			ThresholdHR: activity.Some(args.ThresholdHR), RestHR: activity.Some(args.RestHR),
		}, analysis.FromArgument).
		With(c.Thresholds, analysis.FromSetting).
		With(athlete.Thresholds, analysis.FromAthlete)
	if a != nil {
		p = p.With(training.DeviceThresholds(a), analysis.FromDevice)
	}
	return p
}

// zones returns the zones of heart rate or power that apply to an activity, and
// false if nothing is known to build them on.
func (c *call) zones(ctx context.Context, a *activity.Activity, k streams.Key, args thresholdArgs) (analysis.Zones, bool) {
	p := c.profile(ctx, a, args)
	if own, err := c.Source.Zones(ctx); err == nil { // thresholds serve without them
		p.Own = own
	}
	return p.Zones(k, a.Sport.Gait())
}

// thresholdText names a threshold with its origin: "FTP 260 W (athlete profile)".
func thresholdText(name string, t analysis.Threshold, unit string) string {
	origin := map[analysis.Origin]string{
		analysis.Unknown: "assumed", analysis.FromHistory: "highest seen", analysis.FromDevice: "device file",
		analysis.FromAthlete: "athlete profile", analysis.FromSetting: "setting", analysis.FromArgument: "argument",
	}[t.Origin]
	return fmt.Sprintf("%s %s %s (%s)", name, units.Fixed(t.Value, 0), unit, origin)
}

// zonesOrigin says what zones are built on, to follow the word "from".
func zonesOrigin(z analysis.Zones) string {
	switch z.Basis {
	case analysis.OfFTP:
		return thresholdText("FTP", z.Threshold, "W")
	case analysis.OfThresholdHR:
		return thresholdText("threshold HR", z.Threshold, "bpm")
	case analysis.OfMaxHR:
		return thresholdText("max HR", z.Threshold, "bpm")
	}
	return "the athlete's own zones"
}

// zoneBounds returns the readings of zone i, counted from 0: "144–195", "391+".
func zoneBounds(z analysis.Zones, i int) string {
	if i == len(z.Floors)-1 {
		return units.Fixed(z.Floors[i], 0) + "+"
	}
	return units.Fixed(z.Floors[i], 0) + "–" + units.Fixed(z.Floors[i+1]-1, 0)
}

// heartText names the heart rates behind a TRIMP.
func heartText(h analysis.Heart) string {
	if h.Max.Origin == h.Threshold.Origin && h.Threshold.Origin == h.Rest.Origin {
		return format.Commas("max HR "+units.Fixed(h.Max.Value, 0), "threshold "+units.Fixed(h.Threshold.Value, 0), thresholdText("rest", h.Rest, "bpm"))
	}
	return format.Commas(thresholdText("max HR", h.Max, "bpm"), thresholdText("threshold", h.Threshold, "bpm"), thresholdText("rest", h.Rest, "bpm"))
}
