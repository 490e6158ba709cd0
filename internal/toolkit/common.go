package toolkit

import (
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// RangeArgs are the arguments that select part of a recording.
type RangeArgs struct {
	From string `json:"from" help:"45:00, 12km, lap 3, last 5km"`
	To   string `json:"to"`
}

// KindArgument returns the kind as get_streams needs to be told it.
func KindArgument(kind activity.Kind) string {
	if kind == activity.KindActivity {
		return ""
	}
	return string(kind)
}

// FeaturesCall returns the call for the features of a whole recording.
func FeaturesCall(kind activity.Kind, id string) string {
	return format.Call("get_streams", "id", id, "kind", KindArgument(kind), "mode", "features")
}

// OpenCall returns the call that shows what an address names.
func OpenCall(r Ref) string {
	switch r.Kind {
	case activity.KindSegment, activity.KindRoute:
		return format.Call("get_"+string(r.Kind), "id", r.ID)
	case activity.KindEffort:
		return FeaturesCall(r.Kind, r.ID)
	}
	return format.Call("get_activity", "id", r.ID)
}

// WithoutRepeats returns the names in order, each once.
func WithoutRepeats(names []string) (distinct []string) {
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// ThresholdArgs are the arguments that give the athlete's thresholds.
type ThresholdArgs struct {
	FTP           float64 `json:"ftp"`
	MaxHR         float64 `json:"max_hr"`
	ThresholdHR   float64 `json:"threshold_hr"`
	RestHR        float64 `json:"rest_hr"`
	ThresholdPace string  `json:"threshold_pace"`
}

// Entries returns the thresholds that are given for a sport, which may be empty
// for the usual ones. It refuses figures that are no one's.
func (t ThresholdArgs) Entries(sport activity.Sport, system units.System) ([]profile.Entry, error) {
	e := profile.Entry{Sport: sport, Values: profile.Values{
		profile.FTP:         t.FTP,
		profile.MaxHR:       t.MaxHR,
		profile.ThresholdHR: t.ThresholdHR,
		profile.RestHR:      t.RestHR,
	}}
	if err := e.Values.Check(); err != nil {
		return nil, err
	}
	if strings.TrimSpace(t.ThresholdPace) == "" {
		return []profile.Entry{e}, nil
	}
	speed, paced, err := profile.ParsePace(t.ThresholdPace, sport, system)
	pace := profile.Entry{Sport: paced, Values: profile.Values{profile.ThresholdPace: speed}}
	return []profile.Entry{e, pace}, err
}

// Pairs returns the arguments for [format.Call], to be repeated in a next call.
func (t ThresholdArgs) Pairs() []any {
	return []any{
		"ftp", t.FTP, "max_hr", t.MaxHR, "threshold_hr", t.ThresholdHR, "rest_hr", t.RestHR,
		"threshold_pace", strings.Join(strings.Fields(t.ThresholdPace), ""),
	}
}

// HistoryArgs are the arguments of the tools that look at many activities.
type HistoryArgs struct {
	logbook.PeriodArgs
	ThresholdArgs
}

// Call returns the tool's call with these thresholds, for another period.
func (a HistoryArgs) Call(tool string, p logbook.PeriodArgs) string {
	return format.Call(tool, append([]any{"after", p.After, "before", p.Before, "sport", p.Sport}, a.Pairs()...)...)
}
