package intervals

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/units"
)

// localTime is how the service writes the athlete's wall clock.
const localTime = "2006-01-02T15:04:05"

// A record is what the service lists of one activity, under the service's names.
// The catalog keeps it in the same shape.
type record struct {
	ID          string `json:"id"`
	Source      string `json:"source,omitzero"`
	Local       string `json:"start_date_local,omitzero"`
	UTC         string `json:"start_date,omitzero"`
	Type        string `json:"type,omitzero"`
	SubType     string `json:"sub_type,omitzero"`
	Name        string `json:"name,omitzero"`
	Description string `json:"description,omitzero"`
	Device      string `json:"device_name,omitzero"`
	Gear        gear   `json:"gear,omitzero"`

	Race     bool            `json:"race,omitzero"`
	Commute  bool            `json:"commute,omitzero"`
	Trainer  bool            `json:"trainer,omitzero"`
	Exertion activity.Number `json:"icu_rpe,omitzero"`
	Feel     activity.Number `json:"feel,omitzero"` // from 1, strong, to 5, weak

	// What the athlete has disowned.
	IgnorePower     bool `json:"icu_ignore_power,omitzero"`
	IgnoreHeartRate bool `json:"icu_ignore_hr,omitzero"`
	IgnorePace      bool `json:"ignore_pace,omitzero"`

	// The thresholds of its day.
	FTP           activity.Number `json:"icu_ftp,omitzero"`
	ThresholdHR   activity.Number `json:"lthr,omitzero"`
	MaxHR         activity.Number `json:"athlete_max_hr,omitzero"`
	RestHR        activity.Number `json:"icu_resting_hr,omitzero"`
	Weight        activity.Number `json:"icu_weight,omitzero"`
	ThresholdPace activity.Number `json:"threshold_pace,omitzero"`

	// Its totals, which serve where there is no file.
	Distance         activity.Number `json:"distance,omitzero"`
	ElapsedTime      activity.Number `json:"elapsed_time,omitzero"`
	MovingTime       activity.Number `json:"moving_time,omitzero"`
	ElevationGain    activity.Number `json:"total_elevation_gain,omitzero"`
	AverageHeartRate activity.Number `json:"average_heartrate,omitzero"`
	MaxHeartRate     activity.Number `json:"max_heartrate,omitzero"`
	AveragePower     activity.Number `json:"icu_average_watts,omitzero"`
	WeightedPower    activity.Number `json:"icu_weighted_avg_watts,omitzero"`
}

type gear struct {
	ID   string `json:"id,omitzero"`
	Name string `json:"name,omitzero"`
}

// recordFields names the fields of a record, so that a listing holds no others.
func recordFields() string {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[record]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return strings.Join(names, ",")
}

// plainID matches an id that is safe in an address and in a file's name.
var plainID = regexp.MustCompile(`^[A-Za-z0-9-]{1,39}$`)

// stub reports whether the service withholds the activity, as it does those that came from Strava.
func (r record) stub() bool { return r.Source == "STRAVA" }

func (r record) manual() bool { return r.Source == "MANUAL" }

// hasOriginal reports whether there is a file to ask for.
func (r record) hasOriginal() bool { return !r.stub() && !r.manual() && plainID.MatchString(r.ID) }

// ownID is the activity's id until its file gives it one. It stays good afterwards.
func (r record) ownID() string {
	if !plainID.MatchString(r.ID) {
		return track.HashID(r.ID)
	}
	return track.ServicePrefix + strings.TrimPrefix(r.ID, track.ServicePrefix)
}

// wallClock returns the local start as if it were in UTC, or zero.
func (r record) wallClock() time.Time { return parseTime(r.Local) }

// start returns when the activity began, in its own zone if the record tells that.
func (r record) start(zone *time.Location) time.Time {
	const zoneStep, farthestZone = 15 * time.Minute, 14 * time.Hour
	wall, utc := r.wallClock(), parseTime(r.UTC)
	offset := wall.Sub(utc).Round(zoneStep)
	switch {
	case wall.IsZero() && utc.IsZero():
		return time.Time{}
	case utc.IsZero():
		return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone)
	case offset.Abs() > farthestZone:
		return utc.In(zone)
	}
	return utc.In(time.FixedZone("", int(offset.Seconds())))
}

// parseTime reads a time with or without a zone, or returns zero.
func parseTime(text string) time.Time {
	for _, layout := range []string{localTime, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return time.Time{}
}

// sport returns the sport under Strava's name, or nothing if the service does not know it either.
func (r record) sport() activity.Sport {
	if sport, known := sportname.Parse[activity.Sport](r.Type); known || r.Type == "Other" {
		return sport
	}
	return activity.Sport(r.Type)
}

// An athlete is the part of the service's profile that is kept. The rest holds the key itself.
type athlete struct {
	ID       string          `json:"id"`
	Name     string          `json:"name,omitzero"`
	Sex      string          `json:"sex,omitzero"`
	Zone     string          `json:"timezone,omitzero"`
	Measures string          `json:"measurement_preference,omitzero"`
	Weight   activity.Number `json:"icu_weight,omitzero"`
	RestHR   activity.Number `json:"icu_resting_hr,omitzero"`
	Sports   []sportSettings `json:"sportSettings,omitzero"`
}

type sportSettings struct {
	Types []string        `json:"types,omitzero"`
	FTP   activity.Number `json:"ftp,omitzero"`
	MaxHR activity.Number `json:"max_hr,omitzero"`
}

// location returns the athlete's zone, or nil.
func (a athlete) location() *time.Location {
	zone, err := time.LoadLocation(a.Zone)
	if a.Zone == "" || err != nil {
		return nil
	}
	return zone
}

// profile returns the athlete. It has no threshold heart rate or pace, which differ
// by sport: each activity brings its own.
func (a athlete) profile() *activity.Athlete {
	p := &activity.Athlete{ID: a.ID, Name: a.Name, Location: a.location()}
	if a.Sex == "F" || a.Sex == "M" {
		p.Sex = a.Sex
	}
	p.Units = map[string]units.System{"meters": units.Metric, "feet": units.Imperial}[a.Measures]
	p.Weight, p.RestHR = a.Weight.Positive(), a.RestHR.Positive()
	for _, s := range a.Sports {
		if slices.Contains(s.Types, string(activity.Ride)) {
			p.FTP = cmp.Or(p.FTP, s.FTP.Positive())
		}
		if s.MaxHR.Or(0) > p.MaxHR.Or(0) {
			p.MaxHR = s.MaxHR
		}
	}
	return p
}
