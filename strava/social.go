package strava

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// below returns the request for something that belongs to an activity.
func below(id, thing string) (request, error) {
	r, err := locate(activity.KindActivity, id)
	r.what = "the " + thing + " of " + r.what
	r.path += "/" + thing
	return r, err
}

// ZoneTimes returns how long an activity spent in each zone. Strava gives this
// only to subscribers.
func (c *Client) ZoneTimes(ctx context.Context, id string) (times activity.ZoneTimes, _ error) {
	var reply []struct {
		Type    string     `json:"type"`
		Buckets []zoneJSON `json:"distribution_buckets"`
	}
	r, err := below(id, "zones")
	if err == nil {
		err = c.do(ctx, r, into(&reply))
	}
	for _, z := range reply {
		switch z.Type {
		case "heartrate":
			times.HeartRate = zonesOf(z.Buckets)
		case "power":
			times.Power = zonesOf(z.Buckets)
		case "pace":
			times.Speed = zonesOf(z.Buckets)
		}
	}
	return times, err
}

type personJSON struct {
	FirstName string `json:"firstname"`
	LastName  string `json:"lastname"`
}

func (j *personJSON) name() string { return strings.TrimSpace(j.FirstName + " " + j.LastName) }

// moment reads a time in UTC, or returns the zero time.
func moment(text string) time.Time { return startJSON{UTC: text}.start() }

// Comments returns the comments on an activity, oldest first.
func (c *Client) Comments(ctx context.Context, id string) (activity.List[activity.Comment], error) {
	type commentJSON struct {
		ID      idJSON          `json:"id"`
		Text    string          `json:"text"`
		Created string          `json:"created_at"`
		Author  personJSON      `json:"athlete"`
		Likes   activity.Number `json:"reaction_count"`
		Cursor  string          `json:"cursor"`
	}
	r, err := below(id, "comments")
	if err != nil {
		return activity.List[activity.Comment]{}, err
	}
	return paging[commentJSON, activity.Comment]{
		request: r,
		id:      func(j *commentJSON) idJSON { return j.ID },
		cursor:  func(j *commentJSON) string { return j.Cursor },
		convert: func(j *commentJSON) activity.Comment {
			return activity.Comment{Author: j.Author.name(), Text: j.Text, At: moment(j.Created), Likes: j.Likes}
		},
	}.read(ctx, c)
}

// Kudos returns the names of those who gave an activity kudos.
func (c *Client) Kudos(ctx context.Context, id string) (activity.List[string], error) {
	r, err := below(id, "kudos")
	if err != nil {
		return activity.List[string]{}, err
	}
	return paging[personJSON, string]{request: r, convert: (*personJSON).name}.read(ctx, c)
}

type photoJSON struct {
	Caption string            `json:"caption"`
	UTC     string            `json:"created_at"`
	Local   string            `json:"created_at_local"`
	URLs    map[string]string `json:"urls"` // by size
	Video   string            `json:"video_url"`
	Cover   bool              `json:"default_photo"`
}

func (j *photoJSON) photo() activity.Photo {
	address := j.Video
	largestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(b, a)) }
	sizes := slices.SortedFunc(maps.Keys(j.URLs), largestFirst)
	if address == "" && len(sizes) > 0 {
		address = j.URLs[sizes[0]]
	}
	return activity.Photo{
		Caption: j.Caption, URL: plainURL(address), Taken: startJSON{UTC: j.UTC, Local: j.Local}.start(),
		Video: j.Video != "", Cover: j.Cover,
	}
}

// plainURL returns a web address if it is safe to show unquoted, and otherwise nothing.
func plainURL(address string) string {
	odd := strings.ContainsFunc(address, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"<>[]{}|\`, r)
	})
	if odd || len(address) > 400 || !strings.HasPrefix(address, "https://") {
		return ""
	}
	return address
}

// Photos returns the photos and videos of an activity.
func (c *Client) Photos(ctx context.Context, id string) (activity.List[activity.Photo], error) {
	r, err := below(id, "photos")
	if err != nil {
		return activity.List[activity.Photo]{}, err
	}
	r.query = url.Values{"size": {"2048"}, "photo_sources": {"true"}} // without a size, Strava sends placeholders
	return paging[photoJSON, activity.Photo]{request: r, convert: (*photoJSON).photo}.read(ctx, c)
}
