package strava

import (
	"cmp"
	"context"
	"net/url"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// activityJSON is an activity, as listed or in detail.
type activityJSON struct {
	ID          idJSON `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Sport       string `json:"sport_type"`
	OldSport    string `json:"type"`
	Device      string `json:"device_name"`
	GearID      idJSON `json:"gear_id"`
	Gear        struct {
		Name     string          `json:"name"`
		Distance activity.Number `json:"distance"`
		Retired  bool            `json:"retired"`
	} `json:"gear"`
	startJSON
	figuresJSON
	WeightedPower  activity.Number `json:"weighted_average_watts"`
	Work           activity.Number `json:"kilojoules"`
	Calories       activity.Number `json:"calories"`
	RelativeEffort activity.Number `json:"suffer_score"`
	WorkoutType    activity.Number `json:"workout_type"`
	DeviceWatts    *bool           `json:"device_watts"`
	Manual         bool            `json:"manual"`
	Trainer        bool            `json:"trainer"`
	Commute        bool            `json:"commute"`
	Laps           []lapJSON       `json:"laps"`
	detailJSON
}

type lapJSON struct {
	Name     string          `json:"name"`
	First    activity.Number `json:"start_index"`
	Last     activity.Number `json:"end_index"`
	PaceZone activity.Number `json:"pace_zone"`
	startJSON
	figuresJSON
}

// The values of workout_type that mark a race.
const runRace, rideRace = 1, 11

func (j *activityJSON) activity() *activity.Activity {
	a := &activity.Activity{
		Origin: activity.FromStrava,
		ID:     string(j.ID), Name: j.Name, Description: j.Description,
		Sport: activity.Sport(cmp.Or(j.Sport, j.OldSport)), Start: j.start(),
		Device: j.Device, Gear: j.Gear.Name, GearID: string(j.GearID),
		Figures: j.figures(), WeightedPower: j.WeightedPower, Work: j.Work,
		Calories: j.Calories, RelativeEffort: j.RelativeEffort,
		EstimatedPower: j.estimatesPower(j.DeviceWatts),
		Manual:         j.Manual, Trainer: j.Trainer, Commute: j.Commute,
		Race: j.WorkoutType.Or(0) == runRace || j.WorkoutType.Or(0) == rideRace,
	}
	for _, lap := range j.Laps {
		a.Laps = append(a.Laps, activity.Lap{
			Name: lap.Name, Start: lap.start(), Figures: lap.figures(), PaceZone: lap.PaceZone,
			Span: streams.Span{First: index(lap.First), Last: index(lap.Last)},
		})
	}
	j.addDetail(a)
	if j.hidden() {
		a.Warnings = append(a.Warnings, "The start time is hidden on Strava: only the date is real.")
	}
	return a
}

// index returns the number of a sample, or 0 if it is absent.
func index(n activity.Number) int { return int(max(0, min(n.Or(0), streams.MaxSamples))) }

// Activity returns an activity in detail, with its laps.
func (c *Client) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	r, err := locate(activity.KindActivity, id)
	if err != nil {
		return nil, err
	}
	r.query = url.Values{"include_all_efforts": {"true"}}
	return c.activity(ctx, r)
}

// activity makes a request whose reply is an activity.
func (c *Client) activity(ctx context.Context, r request) (*activity.Activity, error) {
	var reply activityJSON
	if err := c.do(ctx, r, into(&reply)); err != nil {
		return nil, err
	}
	if reply.ID == "" {
		return nil, r.broken(errMalformed, true)
	}
	return reply.activity(), nil
}
