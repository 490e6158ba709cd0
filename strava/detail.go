package strava

import (
	"cmp"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
)

// site is where Strava's pages are, wherever its API is.
const site = "https://www.strava.com"

// detailJSON is what an activity holds besides its totals and laps.
type detailJSON struct {
	City              string          `json:"location_city"`
	State             string          `json:"location_state"`
	Country           string          `json:"location_country"`
	ElevationLow      activity.Number `json:"elev_low"`
	ElevationHigh     activity.Number `json:"elev_high"`
	Temperature       activity.Number `json:"average_temp"`
	PerceivedExertion activity.Number `json:"perceived_exertion"`
	PrivateNote       string          `json:"private_note"`

	Visibility   activity.Visibility `json:"visibility"`
	Private      bool                `json:"private"`
	Muted        bool                `json:"hide_from_home"`
	Flagged      bool                `json:"flagged"`
	Kudos        activity.Number     `json:"kudos_count"`
	Comments     activity.Number     `json:"comment_count"`
	Photos       activity.Number     `json:"total_photo_count"`
	Athletes     activity.Number     `json:"athlete_count"`
	Achievements activity.Number     `json:"achievement_count"`
	Records      activity.Number     `json:"pr_count"`

	Splits      []splitJSON  `json:"splits_metric"`
	MileSplits  []splitJSON  `json:"splits_standard"`
	BestEfforts []effortJSON `json:"best_efforts"`
	Efforts     []effortJSON `json:"segment_efforts"`
	Similar     struct {
		Count        activity.Number `json:"effort_count"`
		Rank         activity.Number `json:"pr_rank"`
		AverageSpeed activity.Number `json:"average_speed"`
		BestSpeed    activity.Number `json:"max_average_speed"`
		WorstSpeed   activity.Number `json:"min_average_speed"`
	} `json:"similar_activities"`
}

// The values of workout_type besides those of a race.
const longRun, runWorkout, rideWorkout = 2, 3, 12

func (j *activityJSON) addDetail(a *activity.Activity) {
	tag := j.WorkoutType.Or(0)
	a.Setting = activity.Setting{
		Place:        placeName(j.City, j.State, j.Country),
		ElevationLow: j.ElevationLow, ElevationHigh: j.ElevationHigh, Temperature: j.Temperature,
		LongRun: tag == longRun, Workout: tag == runWorkout || tag == rideWorkout,
		PerceivedExertion: j.PerceivedExertion.Positive(), PrivateNote: j.PrivateNote,
		GearDistance: j.Gear.Distance, GearRetired: j.Gear.Retired,
	}
	if j.City == "" {
		a.Place = "" // a country alone is the athlete's own, wherever the activity was
	}
	if j.ElevationLow.Or(0) == 0 && j.ElevationHigh.Or(0) == 0 {
		a.ElevationLow, a.ElevationHigh = activity.Number{}, activity.Number{}
	}
	a.Social = activity.Social{
		URL: site + "/activities/" + a.ID, Visibility: j.Visibility, Muted: j.Muted, Flagged: j.Flagged,
		Kudos: j.Kudos, Comments: j.Comments, Photos: j.Photos, Athletes: j.Athletes,
		Achievements: j.Achievements, Records: j.Records,
	}
	if j.Private {
		a.Visibility = activity.OnlyMe
	}
	a.Splits = each(j.Splits, (*splitJSON).split)
	a.MileSplits = each(j.MileSplits, (*splitJSON).split)
	a.BestEfforts = each(j.BestEfforts, (*effortJSON).effort)
	a.Efforts = each(j.Efforts, (*effortJSON).effort)
	a.Similar = activity.Similar(j.Similar)
}

// each converts the items of a reply.
func each[J, T any](items []J, convert func(*J) T) (converted []T) {
	for i := range items {
		converted = append(converted, convert(&items[i]))
	}
	return converted
}

// placeName joins the parts of an address that are there.
func placeName(parts ...string) string {
	var known []string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part != "" {
			known = append(known, part)
		}
	}
	return strings.Join(known, ", ")
}

type splitJSON struct {
	figuresJSON
	Rise          activity.Number `json:"elevation_difference"`
	GradeAdjusted activity.Number `json:"average_grade_adjusted_speed"`
	PaceZone      activity.Number `json:"pace_zone"`
}

func (j *splitJSON) split() activity.Split {
	return activity.Split{Figures: j.figures(), Rise: j.Rise, GradeAdjustedSpeed: j.GradeAdjusted, PaceZone: j.PaceZone}
}

// effortJSON is an effort on a segment, or a best effort.
type effortJSON struct {
	ID         idJSON `json:"id"`
	Name       string `json:"name"`
	ActivityID idJSON `json:"activity_id"`
	Activity   struct {
		ID idJSON `json:"id"`
	} `json:"activity"`
	Segment struct {
		ID    idJSON          `json:"id"`
		Name  string          `json:"name"`
		Sport string          `json:"activity_type"`
		Grade activity.Number `json:"average_grade"`
	} `json:"segment"`
	startJSON
	figuresJSON
	DeviceWatts  *bool           `json:"device_watts"`
	PersonalRank activity.Number `json:"pr_rank"`
	OverallRank  activity.Number `json:"kom_rank"`
	Achievements []struct {
		Type string          `json:"type"`
		Rank activity.Number `json:"rank"`
	} `json:"achievements"`
}

func (j *effortJSON) effort() activity.Effort {
	e := activity.Effort{
		ID: string(j.ID), ActivityID: string(cmp.Or(j.Activity.ID, j.ActivityID)), SegmentID: string(j.Segment.ID),
		Name: cmp.Or(j.Name, j.Segment.Name), Start: j.start(), Figures: j.figures(), Grade: j.Segment.Grade,
		EstimatedPower: j.estimatesPower(j.DeviceWatts),
		PersonalRank:   j.PersonalRank, OverallRank: j.OverallRank,
	}
	for _, medal := range j.Achievements {
		switch medal.Type {
		case "pr":
			e.PersonalRank = cmp.Or(e.PersonalRank, medal.Rank)
		case "overall":
			e.OverallRank = cmp.Or(e.OverallRank, medal.Rank)
		}
	}
	return e
}
