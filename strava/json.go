package strava

import (
	"bytes"
	"strings"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// An idJSON is an id, sent as a number or a string. It is kept as text, since
// ids pass 2^53, and is empty unless it is at most 40 letters and digits.
type idJSON string

func (id *idJSON) UnmarshalJSON(data []byte) error {
	*id = ""
	text := string(bytes.Trim(data, `"`))
	if text != "null" && len(text) <= 40 && strings.Trim(text, "0123456789abcdefghijklmnopqrstuvwxyz") == "" {
		*id = idJSON(text)
	}
	return nil
}

// figuresJSON is the totals of an activity, a lap, a split or an effort.
type figuresJSON struct {
	Distance         activity.Number `json:"distance"`
	ElapsedTime      activity.Number `json:"elapsed_time"`
	MovingTime       activity.Number `json:"moving_time"`
	ElevationGain    activity.Number `json:"total_elevation_gain"`
	AverageSpeed     activity.Number `json:"average_speed"`
	MaxSpeed         activity.Number `json:"max_speed"`
	AverageHeartRate activity.Number `json:"average_heartrate"`
	MaxHeartRate     activity.Number `json:"max_heartrate"`
	AverageCadence   activity.Number `json:"average_cadence"`
	AveragePower     activity.Number `json:"average_watts"`
	MaxPower         activity.Number `json:"max_watts"`
	ElevationLoss    activity.Number `json:"-"` // Strava has none
}

func (f figuresJSON) figures() activity.Figures { return activity.Figures(f) }

// estimatesPower reports whether the power is Strava's guess, given the device_watts beside it.
func (f figuresJSON) estimatesPower(deviceWatts *bool) bool {
	return f.AveragePower.Known() && deviceWatts != nil && !*deviceWatts
}

// maxOffset is more than any zone is from UTC.
const maxOffset = 18 * time.Hour

// startJSON is when something began.
type startJSON struct {
	UTC    string          `json:"start_date"`
	Local  string          `json:"start_date_local"` // wall-clock time, though it ends in Z
	Zone   string          `json:"timezone"`         // "(GMT-05:00) America/New_York", in summer too
	Offset activity.Number `json:"utc_offset"`
}

// hidden reports whether the athlete hides the time of day.
func (s startJSON) hidden() bool { return s.UTC == s.Local && strings.HasSuffix(s.UTC, "T00:00:01Z") }

// start returns the moment in its own zone, or the zero time.
func (s startJSON) start() time.Time {
	utc, utcErr := time.Parse(time.RFC3339, s.UTC)
	local, localErr := time.Parse(time.RFC3339, s.Local)
	offset := time.Duration(s.Offset.Or(0)) * time.Second
	switch {
	case utcErr != nil && localErr != nil:
		return time.Time{}
	case utcErr != nil || s.hidden():
		utc = local.Add(-offset)
	case localErr == nil:
		offset = local.Sub(utc)
	}
	if offset.Abs() > maxOffset {
		return utc
	}
	_, name, _ := strings.Cut(s.Zone, ") ")
	if zone := zoneNamed(name); zone != nil {
		if _, seconds := utc.In(zone).Zone(); seconds == int(offset.Seconds()) {
			return utc.In(zone)
		}
	}
	return utc.In(time.FixedZone("", int(offset.Seconds())))
}

var zones sync.Map // name → *time.Location

// zoneNamed returns a zone of the system's database, or nil.
func zoneNamed(name string) *time.Location {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" {
		return nil
	}
	zones.Store(name, zone)
	return zone
}
