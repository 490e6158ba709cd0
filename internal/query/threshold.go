package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
)

// thresholdNamed returns the kind of threshold that one of [expr.ThresholdNames] means, and its stream.
func thresholdNamed(name string) (profile.Kind, streams.Key) {
	switch name {
	case "ftp":
		return profile.FTP, streams.Power
	case "threshold_pace":
		return profile.ThresholdPace, streams.Speed
	case "threshold_hr", "lthr":
		return profile.ThresholdHR, streams.HeartRate
	}
	return profile.MaxHR, streams.HeartRate
}

// threshold reads a share of one of that day's thresholds. A share of a pace is one of its speed.
func (b *binder) threshold(f Field, a expr.Amount) value {
	share := plainNumber(a.Place, cmp.Or(a.Number, "1")) * plainNumber(a.Place, cmp.Or(a.Factor, "1"))
	if a.Unit == "%" {
		share /= 100
	}
	kind, key := thresholdNamed(a.Threshold.Text)
	if f.Level() != key {
		a.Threshold.Fail("%s is a threshold of %s", kind, Field{Key: key})
	}
	t := b.Profile.Get(kind)
	name := kind.String()
	switch {
	case t.Known():
	case kind == profile.FTP && b.Profile.Sport() != activity.Ride:
		a.Threshold.Fail("ftp is for cycling only: write the watts")
	default:
		a.Threshold.Fail("the athlete's %[1]s is not known: "+
			"write the number, pass %[1]s, or save it with set_profile", name)
	}
	if !slices.Contains(b.Thresholds, t) {
		b.Thresholds = append(b.Thresholds, t)
	}
	if b.many { // its value differs from day to day
		percent := strings.TrimPrefix(trimmed(100*share)+"% of ", "100% of ")
		return value{share * t.Value, f.Quantity, percent + name}
	}
	if share != 1 {
		own, _, _ := strings.Cut(exact(b.Style, f.Quantity, t.Value), " ")
		name = trimmed(100*share) + "% of " + name + " " + own
	}
	return value{share * t.Value, f.Quantity, exact(b.Style, f.Quantity, share*t.Value) + " (" + name + ")"}
}

// zones returns that day's zones of the named stream, or without a name of heart rate.
func (b *binder) zones(at expr.Place, name expr.Word) profile.Zones {
	key := streams.HeartRate
	if name.Text != "" {
		key = b.field(name).Key
	}
	b.need(at, key)
	z, why := b.Profile.Zones(key)
	switch why {
	case analysis.Supported:
	case analysis.NoMaxHR:
		at.Fail("no heart-rate zones are known: pass max_hr, or use bin(heartrate, 10) or bounds in bpm")
	case analysis.NoFTP:
		at.Fail("no power zones are known: pass ftp, or use bin(watts, 50) or bounds in watts")
	case analysis.NoPace:
		at.Fail("no pace zones are known: pass threshold_pace, or use bin(pace, 30s)")
	default:
		at.Fail("there are zones of heartrate, of watts in cycling and of pace in runs and swims; "+
			"for anything else group by bin(%s)", Field{Key: key, Own: figure.OwnOf(b.Set, key)})
	}
	if !slices.ContainsFunc(b.Zones, func(other profile.Zones) bool { return other.Key == key }) {
		b.Zones = append(b.Zones, z)
	}
	return z
}

// zoned returns the field that zones divide.
func (b *binder) zoned(z profile.Zones) Field {
	return Field{Key: z.Key, Quantity: z.Key.Quantity(b.Set.Gait())}
}
