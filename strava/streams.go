package strava

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// locate returns the request for the thing of this kind and id.
func locate(kind activity.Kind, id string) (request, error) {
	folder, ok := map[activity.Kind]string{
		activity.KindActivity: "/activities/",
		activity.KindSegment:  "/segments/",
		activity.KindEffort:   "/segment_efforts/",
		activity.KindRoute:    "/routes/",
	}[kind]
	if !ok {
		return request{}, fail(nil, "The kind must be activity, segment, effort or route.")
	}
	return request{what: string(kind) + " " + id, path: folder + id}, checkID(string(kind), id)
}

// Streams returns every recorded stream of an activity, a segment, an effort or
// a route, at full resolution. Strava gives the same [activity.ErrNotFound] for
// a thing without streams as for one that does not exist.
func (c *Client) Streams(ctx context.Context, kind activity.Kind, id string) (Samples, error) {
	r, err := locate(kind, id)
	if err != nil {
		return Samples{}, err
	}
	r.what, r.path, r.limit = "the streams of "+r.what, r.path+"/streams", maxStreamBytes
	if kind != activity.KindRoute {
		var keys []string
		for _, k := range streams.Keys() {
			if kind != activity.KindSegment || k == streams.Distance || k == streams.LatLng || k == streams.Altitude {
				keys = append(keys, k.String())
			}
		}
		r.query = url.Values{"keys": {strings.Join(keys, ",")}, "key_by_type": {"true"}}
	}
	var samples Samples
	err = c.do(ctx, r, func(body io.Reader) (err error) {
		samples, err = decodeStreams(body)
		return err
	})
	if err != nil {
		return Samples{}, err
	}
	return samples, nil
}

// Describe returns the name, sport and figures of anything that has streams.
// For an activity it is [Client.Activity].
func (c *Client) Describe(ctx context.Context, kind activity.Kind, id string) (*activity.Activity, error) {
	if kind == activity.KindActivity {
		return c.Activity(ctx, id)
	}
	r, err := locate(kind, id)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Name string `json:"name"`
		figuresJSON
		startJSON
		ActivityType string          `json:"activity_type"`  // of a segment
		Type         activity.Number `json:"type"`           // of a route
		Gain         activity.Number `json:"elevation_gain"` // of a route
		Segment      struct {
			ActivityType string `json:"activity_type"`
		} `json:"segment"` // of an effort
	}
	if err := c.do(ctx, r, into(&reply)); err != nil {
		return nil, err
	}
	a := &activity.Activity{
		ID: id, Name: reply.Name, Start: reply.start(), Figures: reply.figures(),
		Sport: activity.Sport(cmp.Or(reply.ActivityType, reply.Segment.ActivityType, string(routeSport(reply.Type)))),
	}
	a.ElevationGain = cmp.Or(a.ElevationGain, reply.Gain)
	return a, nil
}
