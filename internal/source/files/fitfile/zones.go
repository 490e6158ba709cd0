package fitfile

import (
	"cmp"
	"math"
	"strings"

	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/units"
)

// maxZones is more zones than any device has.
const maxZones = 12

// zoneSettings are what a device was set to: the upper bound of each zone, and the thresholds behind them.
type zoneSettings struct {
	heart, power []float64
	thresholds   activity.Thresholds
}

// timeInZone keeps the settings that a Garmin device saves for each session.
func (f *file) timeInZone(m proto.Message) {
	z := mesgdef.NewTimeInZone(&m)
	if z.ReferenceMesg != typedef.MesgNumSession || len(f.sessionZones) >= maxSessions {
		return
	}
	settings := zoneSettings{thresholds: activity.Thresholds{
		FTP:         positive(&m, fieldnum.TimeInZoneFunctionalThresholdPower),
		MaxHR:       positive(&m, fieldnum.TimeInZoneMaxHeartRate),
		ThresholdHR: positive(&m, fieldnum.TimeInZoneThresholdHeartRate),
		RestHR:      positive(&m, fieldnum.TimeInZoneRestingHeartRate),
	}}
	for _, bpm := range z.HrZoneHighBoundary {
		if bpm != basetype.Uint8Invalid {
			settings.heart = append(settings.heart, float64(bpm))
		}
	}
	for _, watts := range z.PowerZoneHighBoundary {
		if watts != basetype.Uint16Invalid {
			settings.power = append(settings.power, float64(watts))
		}
	}
	index := int(z.ReferenceIndex & typedef.MessageIndexMask)
	if z.ReferenceIndex == typedef.MessageIndexInvalid {
		index = len(f.sessionZones)
	}
	if f.sessionZones == nil {
		f.sessionZones = map[int]zoneSettings{}
	}
	f.sessionZones[index] = settings
}

// addBound notes a zone that has a message of its own. A second set of them,
// which begins low again, replaces the first.
func addBound(bounds []float64, high float64) []float64 {
	if n := len(bounds); n > 0 && high <= bounds[n-1] {
		bounds = nil
	}
	if math.IsNaN(high) || len(bounds) == maxZones {
		return bounds
	}
	return append(bounds, high)
}

// zonesOf returns the zones with the given upper bounds. Garmin's begin with one
// below zone 1, which is counted into it so that the numbers are the watch's.
func zonesOf(bounds []float64, garmin bool) (zones []activity.Zone) {
	if garmin && len(bounds) > 0 {
		bounds = bounds[1:]
	}
	if len(bounds) < 2 || len(bounds) > maxZones {
		return nil
	}
	zones = []activity.Zone{{}}
	for _, floor := range bounds[:len(bounds)-1] {
		if !garmin { // the bound is the last reading of the zone below
			floor++
		}
		zones = append(zones, activity.Zone{Min: floor})
	}
	return zones
}

// describeZones gives an activity the zones and thresholds of its session.
func (f *file) describeZones(a *activity.Activity, s summary) {
	garmin := strings.HasPrefix(f.device, "Garmin")
	a.Thresholds = f.thresholds
	a.Zones = activity.Zones{HeartRate: zonesOf(f.zones.heart, garmin)}
	if a.Sport.Gait() == units.Cycling {
		a.Zones.Power = zonesOf(f.zones.power, garmin)
	}
	track.Fill(&a.Thresholds.FTP, s.Thresholds.FTP)
	if own, ok := f.sessionZones[s.index]; ok {
		a.Zones = activity.Zones{HeartRate: zonesOf(own.heart, true), Power: zonesOf(own.power, true)}
		a.Thresholds.FTP = cmp.Or(own.thresholds.FTP, a.Thresholds.FTP)
		a.Thresholds.MaxHR = cmp.Or(own.thresholds.MaxHR, a.Thresholds.MaxHR)
		a.Thresholds.ThresholdHR = cmp.Or(own.thresholds.ThresholdHR, a.Thresholds.ThresholdHR)
		a.Thresholds.RestHR = cmp.Or(own.thresholds.RestHR, a.Thresholds.RestHR)
	}
	// A watch keeps a threshold power for running in the same place as FTP.
	if a.Sport.Gait() != units.Cycling {
		a.Thresholds.FTP = activity.Number{}
	}
}
