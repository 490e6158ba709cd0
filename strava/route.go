package strava

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"

	"github.com/mcp-strava/mcp-strava/activity"
)

const maxRouteFileBytes = 64 << 20 // a TCX file takes about 8 kB a kilometre

type routeJSON struct {
	ID            idJSON          `json:"id"`
	Name          string          `json:"name"`
	Description   string          `json:"description"`
	Author        personJSON      `json:"athlete"`
	Type          activity.Number `json:"type"`
	SubType       activity.Number `json:"sub_type"`
	Distance      activity.Number `json:"distance"`
	Gain          activity.Number `json:"elevation_gain"`
	EstimatedTime activity.Number `json:"estimated_moving_time"`
	Starred       bool            `json:"starred"`
	Private       bool            `json:"private"`
	Created       string          `json:"created_at"`
	Updated       string          `json:"updated_at"`
	Waypoints     []waypointJSON  `json:"waypoints"`
	Segments      []segmentJSON   `json:"segments"`
}

type waypointJSON struct {
	Name        string          `json:"title"`
	Description string          `json:"description"`
	Distance    activity.Number `json:"distance_into_route"`
}

// routeSport returns the sport of a route's type, or nothing for one that is not documented.
func routeSport(kind activity.Number) activity.Sport {
	return map[float64]activity.Sport{1: activity.Ride, 2: activity.Run}[kind.Or(0)]
}

// terrains names the values of a route's sub_type.
var terrains = map[float64]string{1: "road", 2: "mountain bike", 3: "cyclocross", 4: "trail", 5: "mixed"}

func (j *routeJSON) route() activity.Route {
	return activity.Route{
		ID: string(j.ID), Name: j.Name, Description: j.Description,
		URL: site + "/routes/" + string(j.ID), Author: j.Author.name(),
		Sport:    routeSport(j.Type),
		Terrain:  terrains[j.SubType.Or(0)],
		Distance: j.Distance, ElevationGain: j.Gain, EstimatedTime: j.EstimatedTime.Positive(),
		Starred: j.Starred, Private: j.Private, Created: moment(j.Created), Updated: moment(j.Updated),
		Waypoints: each(j.Waypoints, func(w *waypointJSON) activity.Waypoint { return activity.Waypoint(*w) }),
		Segments:  each(j.Segments, (*segmentJSON).segment),
	}
}

// Routes returns the routes of the athlete who is signed in, given that athlete's id.
func (c *Client) Routes(ctx context.Context, athleteID string) (activity.List[activity.Route], error) {
	if err := checkID("athlete", athleteID); err != nil {
		return activity.List[activity.Route]{}, err
	}
	return paging[routeJSON, activity.Route]{
		request: request{what: "your routes", path: "/athletes/" + athleteID + "/routes"},
		id:      func(j *routeJSON) idJSON { return j.ID }, convert: (*routeJSON).route,
	}.read(ctx, c)
}

// Route returns a route with its segments.
func (c *Client) Route(ctx context.Context, id string) (*activity.Route, error) {
	reply := routeJSON{ID: idJSON(id)}
	r, err := locate(activity.KindRoute, id)
	if err == nil {
		err = c.do(ctx, r, into(&reply))
	}
	if err != nil {
		return nil, err
	}
	return new(reply.route()), nil
}

// RouteFile returns a route as Strava exports it, in the format "gpx" or "tcx".
// The file is checked to be a whole document of that format.
func (c *Client) RouteFile(ctx context.Context, id, format string) (file []byte, _ error) {
	root, ok := map[string]string{"gpx": "gpx", "tcx": "TrainingCenterDatabase"}[format]
	if !ok {
		return nil, fail(nil, "The format must be gpx or tcx.")
	}
	r, err := locate(activity.KindRoute, id)
	if err != nil {
		return nil, err
	}
	r.path += "/export_" + format
	r.limit = maxRouteFileBytes
	err = c.do(ctx, r, func(body io.Reader) (err error) {
		file, err = io.ReadAll(body)
		if err == nil && !isDocument(file, root) {
			return errMalformed
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// isDocument reports whether data is well-formed XML with the given root.
func isDocument(data []byte, root string) bool {
	var first string
	decoder := xml.NewDecoder(bytes.NewReader(data))
	for {
		token, err := decoder.Token()
		if err != nil {
			return errors.Is(err, io.EOF) && first == root
		}
		if start, ok := token.(xml.StartElement); ok && first == "" {
			first = start.Name.Local
		}
	}
}
