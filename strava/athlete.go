package strava

import (
	"context"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

type athleteJSON struct {
	ID        idJSON          `json:"id"`
	FirstName string          `json:"firstname"`
	LastName  string          `json:"lastname"`
	Sex       string          `json:"sex"`
	Units     string          `json:"measurement_preference"`
	FTP       activity.Number `json:"ftp"`
	Weight    activity.Number `json:"weight"`
	profileJSON
}

func (j *athleteJSON) athlete() *activity.Athlete {
	a := &activity.Athlete{
		ID: string(j.ID), Name: strings.TrimSpace(j.FirstName + " " + j.LastName),
		Thresholds: activity.Thresholds{FTP: j.FTP.Positive(), Weight: j.Weight.Positive()},
	}
	a.Profile = j.profile(a.ID)
	a.Units, _ = units.ParseSystem(j.Units) // anything else is no preference
	if j.Sex == "F" || j.Sex == "M" {
		a.Sex = j.Sex
	}
	return a
}

// Athlete returns who is signed in. Without the profile:read_all scope it lacks
// the units and the FTP.
func (c *Client) Athlete(ctx context.Context) (*activity.Athlete, error) {
	var reply athleteJSON
	r := request{what: "your profile", path: "/athlete"}
	if err := c.do(ctx, r, into(&reply)); err != nil {
		return nil, err
	}
	if reply.ID == "" {
		return nil, r.broken(errMalformed, true)
	}
	return reply.athlete(), nil
}

type zoneJSON struct {
	Min  activity.Number `json:"min"`
	Max  activity.Number `json:"max"`
	Time activity.Number `json:"time"`
}

func zonesOf(bands []zoneJSON) (zones []activity.Zone) {
	for _, z := range bands {
		if z.Max.Or(0) < 0 { // the top zone's is -1
			z.Max = activity.Number{}
		}
		zones = append(zones, activity.Zone{Min: z.Min.Or(0), Max: z.Max, Time: z.Time})
	}
	return zones
}

// maxZones is the most zones of one kind; Strava has five and seven.
const maxZones = 10

// Zones returns the athlete's heart rate and power zones. A kind with more than
// ten is taken to be unset.
func (c *Client) Zones(ctx context.Context) (activity.Zones, error) {
	var reply struct {
		HeartRate struct{ Zones []zoneJSON } `json:"heart_rate"`
		Power     struct{ Zones []zoneJSON } `json:"power"`
	}
	if err := c.get(ctx, "your zones", "/athlete/zones", nil, &reply); err != nil {
		return activity.Zones{}, err
	}
	zones := func(bands []zoneJSON) []activity.Zone {
		if len(bands) > maxZones {
			return nil
		}
		return zonesOf(bands)
	}
	return activity.Zones{HeartRate: zones(reply.HeartRate.Zones), Power: zones(reply.Power.Zones)}, nil
}
