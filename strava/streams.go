package strava

import (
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
	r.what = "the streams of " + r.what
	r.path += "/streams"
	r.limit = maxStreamBytes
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
	a := &activity.Activity{ID: id, Kind: kind}
	switch kind {
	case activity.KindActivity:
		return c.Activity(ctx, id)
	case activity.KindSegment:
		s, err := c.Segment(ctx, id)
		if err != nil {
			return nil, err
		}
		a.Name, a.Sport, a.Distance, a.ElevationGain = s.Name, s.Sport, s.Distance, s.ElevationGain
	case activity.KindRoute:
		r, err := c.Route(ctx, id)
		if err != nil {
			return nil, err
		}
		a.Name, a.Sport, a.Distance, a.ElevationGain = r.Name, r.Sport, r.Distance, r.ElevationGain
	default:
		var reply effortJSON
		r, err := locate(kind, id)
		if err == nil {
			err = c.do(ctx, r, into(&reply))
		}
		if err != nil {
			return nil, err
		}
		e := reply.effort()
		a.Name, a.Start, a.Figures, a.EstimatedPower = e.Name, e.Start, e.Figures, e.EstimatedPower
		a.Sport = activity.Sport(reply.Segment.Sport)
	}
	return a, nil
}
