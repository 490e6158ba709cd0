package strava

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// maxExplored is the most segments that Strava finds in an area.
const maxExplored = 10

// segmentJSON is a segment in any of the shapes that Strava sends.
type segmentJSON struct {
	ID    idJSON `json:"id"`
	Name  string `json:"name"`
	Sport string `json:"activity_type"`
	placeJSON
	Start pointJSON `json:"start_latlng"`
	End   pointJSON `json:"end_latlng"`

	Distance      activity.Number `json:"distance"`
	Grade         activity.Number `json:"average_grade"`
	ExploredGrade activity.Number `json:"avg_grade"`
	MaxGrade      activity.Number `json:"maximum_grade"`
	Low           activity.Number `json:"elevation_low"`
	High          activity.Number `json:"elevation_high"`
	Gain          activity.Number `json:"total_elevation_gain"`
	Rise          activity.Number `json:"elev_difference"`
	Category      activity.Number `json:"climb_category"`

	Starred   bool   `json:"starred"`
	Private   bool   `json:"private"`
	Hazardous bool   `json:"hazardous"`
	Created   string `json:"created_at"`

	Efforts  activity.Number `json:"effort_count"`
	Athletes activity.Number `json:"athlete_count"`
	Stars    activity.Number `json:"star_count"`
	Records  struct {
		KOM string `json:"kom"`
		QOM string `json:"qom"`
	} `json:"xoms"`
	Legend struct {
		Name    string          `json:"title"`
		Efforts activity.Number `json:"effort_count"`
	} `json:"local_legend"`

	BestTime activity.Number `json:"pr_time"`
	Best     struct {
		effortJSON
		Holder bool `json:"is_kom"`
	} `json:"athlete_pr_effort"`
	Own struct {
		Time       activity.Number `json:"pr_elapsed_time"`
		Date       string          `json:"pr_date"`
		ActivityID idJSON          `json:"pr_activity_id"`
		Efforts    activity.Number `json:"effort_count"`
	} `json:"athlete_segment_stats"`
}

type pointJSON []activity.Number

func (j pointJSON) point() *activity.Point {
	if len(j) != 2 || !j[0].Known() || !j[1].Known() {
		return nil
	}
	return &activity.Point{Lat: j[0].Float(), Lng: j[1].Float()}
}

// recordTime returns a course record if it reads as one, such as "1:09" or "45s".
func recordTime(text string) string {
	if len(text) > 10 || strings.Trim(text, "0123456789:s") != "" {
		return ""
	}
	return text
}

// gain returns the elevation gain, unless it is more than the segment's own
// heights and grades allow: Strava has given 40 m for a descent of 3 m.
func (j *segmentJSON) gain() activity.Number {
	const slack = 10 // m
	steepest := j.Distance.Float() * max(j.MaxGrade.Float(), 0) / 100
	if j.Gain.Float() > j.High.Float()-j.Low.Float()+steepest+slack {
		return activity.Number{}
	}
	return j.Gain
}

func (j *segmentJSON) segment() activity.Segment {
	best := j.Best.effort()
	best.ElapsedTime = cmp.Or(best.ElapsedTime, j.Own.Time, j.BestTime).Positive()
	best.ActivityID = cmp.Or(best.ActivityID, string(j.Own.ActivityID))
	best.Distance = cmp.Or(best.Distance, j.Distance)
	if day, err := time.Parse(time.DateOnly, j.Own.Date); err == nil && best.Start.IsZero() {
		best.Start = day
	}
	if j.Best.Holder {
		best.OverallRank = activity.Some(1)
	}
	return activity.Segment{
		ID: string(j.ID), Name: j.Name, URL: site + "/segments/" + string(j.ID), Sport: activity.Sport(j.Sport),
		Place: j.place(), Start: j.Start.point(), End: j.End.point(),
		Distance: j.Distance, Grade: cmp.Or(j.Grade, j.ExploredGrade), MaxGrade: j.MaxGrade,
		ElevationLow: j.Low, ElevationHigh: j.High, ElevationGain: j.gain(),
		Rise: cmp.Or(j.Rise, activity.Some(j.High.Float()-j.Low.Float())), Category: j.Category,
		Starred: j.Starred, Private: j.Private, Hazardous: j.Hazardous, Created: moment(j.Created),
		Efforts: j.Efforts, Athletes: j.Athletes, Stars: j.Stars,
		KOM: recordTime(j.Records.KOM), QOM: recordTime(j.Records.QOM),
		LocalLegend: j.Legend.Name, LocalLegendEfforts: j.Legend.Efforts, Best: best, OwnEfforts: j.Own.Efforts,
	}
}

// Segment returns a segment in detail.
func (c *Client) Segment(ctx context.Context, id string) (*activity.Segment, error) {
	reply := segmentJSON{ID: idJSON(id)}
	r, err := locate(activity.KindSegment, id)
	if err == nil {
		err = c.do(ctx, r, into(&reply))
	}
	if err != nil {
		return nil, err
	}
	return new(reply.segment()), nil
}

// StarredSegments returns the segments that the athlete has starred.
func (c *Client) StarredSegments(ctx context.Context) (activity.List[activity.Segment], error) {
	return paging[segmentJSON, activity.Segment]{
		request: request{what: "your starred segments", path: "/segments/starred"},
		id:      func(j *segmentJSON) idJSON { return j.ID }, convert: (*segmentJSON).segment,
	}.read(ctx, c)
}

// ExploreSegments returns the ten most popular segments in an area, for runs or
// else for rides, whose [activity.Segment.Category] is at least minCategory.
// Strava offers this only to applications with Extended Access.
func (c *Client) ExploreSegments(
	ctx context.Context, area activity.Area, sport activity.Sport, minCategory int,
) (list activity.List[activity.Segment], _ error) {
	sw, ne := area.SouthWest, area.NorthEast
	query := url.Values{
		"bounds":        {fmt.Sprintf("%.6f,%.6f,%.6f,%.6f", sw.Lat, sw.Lng, ne.Lat, ne.Lng)},
		"activity_type": {"running"},
	}
	if sport != activity.Run {
		sport = activity.Ride
		query.Set("activity_type", "riding")
	}
	if minCategory > 0 {
		query.Set("min_cat", strconv.Itoa(minCategory))
		query.Set("max_cat", "5")
	}
	var reply struct{ Segments []segmentJSON }
	err := c.get(ctx, "the search for segments", "/segments/explore", query, &reply)
	if closedToApplication(err) {
		err = fail(activity.ErrUnavailable, "Since September 2026, "+
			"Strava lets only applications with Extended Access search for segments. "+
			"Signing in again will not help. Starred segments, and those in your activities, still work.")
	}
	if err != nil {
		return list, err
	}
	list.Items = each(reply.Segments, (*segmentJSON).segment)
	for i := range list.Items {
		list.Items[i].Sport = sport
	}
	if len(list.Items) >= maxExplored {
		list.Incomplete = "Strava gives only the ten most popular. A smaller area shows others."
	}
	return list, nil
}

// closedToApplication reports whether err may mean that this application is not given an endpoint.
func closedToApplication(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok || errors.Is(err, ErrSubscription) {
		return false
	}
	return errors.Is(err, activity.ErrUnavailable) ||
		e.status == http.StatusForbidden || e.status == http.StatusNotFound
}

// SegmentEfforts returns the athlete's efforts on a segment, in no order, that
// began between two readings of the local clock, either of which may be zero.
// Strava gives them only to subscribers.
func (c *Client) SegmentEfforts(
	ctx context.Context, id string, after, before time.Time,
) (activity.List[activity.Effort], error) {
	if err := checkID("segment", id); err != nil {
		return activity.List[activity.Effort]{}, err
	}
	query := url.Values{"segment_id": {id}}
	if !after.IsZero() || !before.IsZero() { // Strava wants both or neither
		const layout = "2006-01-02T15:04:05Z"
		query.Set("start_date_local", cmp.Or(after, time.Unix(0, 0).UTC()).Format(layout))
		query.Set("end_date_local", cmp.Or(before, time.Now().AddDate(0, 0, 2)).Format(layout))
	}
	return paging[effortJSON, activity.Effort]{
		request: request{what: "your efforts on segment " + id, path: "/segment_efforts", query: query},
		id:      func(j *effortJSON) idJSON { return j.ID }, convert: (*effortJSON).effort,
	}.read(ctx, c)
}
