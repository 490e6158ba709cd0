// Package profile knows the athlete's thresholds by date and sport. It holds the
// only rule for which value applies, and the file of what the athlete told us.
package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Kind is one of the personal figures that effort is measured against.
type Kind uint8

// The kinds.
const (
	FTP Kind = iota
	MaxHR
	ThresholdHR
	RestHR
	ThresholdPace // held as a speed
	Weight
	NumKinds
)

// Info describes a kind.
type Info struct {
	Name     string // of the argument, and of the key in the file
	Label    string
	Quantity units.Quantity
	Min, Max float64 // no one's value lies outside these
}

var kinds = [NumKinds]Info{
	FTP:           {"ftp", "FTP", units.Power, 30, 700},
	MaxHR:         {"max_hr", "max HR", units.HeartRate, 100, 230},
	ThresholdHR:   {"threshold_hr", "threshold HR", units.HeartRate, 80, 220},
	RestHR:        {"rest_hr", "resting HR", units.HeartRate, 25, 120},
	ThresholdPace: {"threshold_pace", "threshold pace", units.Pace, 1000.0 / 720, 1000.0 / 150}, // 12:00 to 2:30 /km
	Weight:        {"weight", "weight", units.Mass, 20, 300},
}

// Info describes the kind as it is in a sport.
func (k Kind) Info(sport activity.Sport) Info {
	info := kinds[k]
	if k == ThresholdPace && sport.Family() == activity.Swim {
		info.Min, info.Max = 100.0/240, 100.0/50 // 4:00 to 0:50 /100m
	}
	return info
}

func (k Kind) String() string { return kinds[k].Name }

// KindNamed finds a kind by its name.
func KindNamed(name string) (Kind, bool) {
	i := slices.IndexFunc(kinds[:], func(info Info) bool { return info.Name == name })
	return Kind(i), i >= 0
}

// Possible reports whether anyone can have the value.
func (k Kind) Possible(v float64, sport activity.Sport) bool {
	info := k.Info(sport)
	return v >= info.Min && v <= info.Max
}

// Range returns the possible values in words: "from 30 to 700 W".
func (k Kind) Range(sport activity.Sport) string {
	info := k.Info(sport)
	style := units.Style{Gait: sport.Gait()}
	if k == ThresholdPace {
		return "from " + style.Number(units.Pace, info.Max) + " to " + style.Format(units.Pace, info.Min)
	}
	return fmt.Sprintf("from %g to %g %s", info.Min, info.Max, style.Unit(info.Quantity))
}

// usualSport returns the sport that a kind is about unless another is named, or
// the empty sport for a kind that holds in all of them.
func (k Kind) usualSport() activity.Sport {
	switch k {
	case FTP:
		return activity.Ride
	case ThresholdPace:
		return activity.Run
	}
	return ""
}

// Discipline returns the sport whose thresholds apply in a sport: its family,
// and Ride for whatever is pedalled.
func Discipline(sport activity.Sport) activity.Sport {
	if sport.Gait() == units.Cycling {
		return activity.Ride
	}
	return sport.Family()
}

// Paced reports whether a sport has a threshold pace.
func Paced(sport activity.Sport) bool {
	return sport.Family() == activity.Run || sport.Family() == activity.Swim
}

// ParsePace reads a threshold pace, and returns it with its sport. If no sport is
// given, a pace per 100 m or yd is a swimmer's and any other a runner's.
func ParsePace(text string, sport activity.Sport, system units.System) (float64, activity.Sport, error) {
	if sport == "" {
		sport = activity.Run
		if strings.Contains(strings.ReplaceAll(text, " ", ""), "/100") {
			sport = activity.Swim
		}
	}
	if !Paced(sport) {
		return 0, sport, errors.New("threshold_pace is for the sports run and swim")
	}
	speed, err := units.Style{System: system, Gait: sport.Gait()}.Parse(units.Pace, text)
	if err != nil {
		return 0, sport, fmt.Errorf("threshold_pace: %w", err)
	}
	if !ThresholdPace.Possible(speed, sport) {
		return 0, sport, fmt.Errorf("threshold_pace is %.20q, and must be %s in a run, or %s in a swim",
			text, ThresholdPace.Range(activity.Run), ThresholdPace.Range(activity.Swim))
	}
	return speed, sport, nil
}

// Values hold a figure of each kind, in stored units. Zero stands for none.
type Values [NumKinds]float64

// ValuesOf returns the thresholds that a source or the settings give.
func ValuesOf(t activity.Thresholds) Values {
	return Values{
		FTP:           t.FTP.Or(0),
		MaxHR:         t.MaxHR.Or(0),
		ThresholdHR:   t.ThresholdHR.Or(0),
		RestHR:        t.RestHR.Or(0),
		Weight:        t.Weight.Or(0),
		ThresholdPace: t.ThresholdPace.Or(0),
	}
}

// Holder returns the service that a source's threshold is from, or nothing if it is the device's.
func Holder(t activity.Thresholds, k Kind) activity.Origin {
	return [NumKinds]activity.Origin{
		FTP:           t.HeldBy.FTP,
		MaxHR:         t.HeldBy.MaxHR,
		ThresholdHR:   t.HeldBy.ThresholdHR,
		RestHR:        t.HeldBy.RestHR,
		Weight:        t.HeldBy.Weight,
		ThresholdPace: t.HeldBy.ThresholdPace,
	}[k]
}

// Check refuses a value that is no one's, and heart rates that are out of order.
// The pace is left to [ParsePace].
func (v Values) Check() error {
	for k := range NumKinds {
		if v[k] != 0 && k != ThresholdPace && !k.Possible(v[k], "") {
			return fmt.Errorf("%s is %g, and must be %s", k, v[k], k.Range(""))
		}
	}
	for _, pair := range [][2]Kind{{ThresholdHR, MaxHR}, {RestHR, ThresholdHR}, {RestHR, MaxHR}} {
		low, high := pair[0], pair[1]
		if v[high] != 0 && v[low] >= v[high] {
			return fmt.Errorf("%s (%g) must be below %s (%g)", low, v[low], high, v[high])
		}
	}
	return nil
}
