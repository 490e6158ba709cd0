package strava

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/mcp-strava/mcp-strava/activity"
)

// Update changes the fields of an activity that the edit names, and returns it
// as it is afterwards. It needs the activity:write scope.
func (c *Client) Update(ctx context.Context, id string, edit activity.Edit) (*activity.Activity, error) {
	r, err := locate(activity.KindActivity, id)
	if err != nil {
		return nil, err
	}
	if edit.GearID != nil && *edit.GearID == "" {
		edit.GearID = new("none")
	}
	r.method = http.MethodPut
	r.json = struct {
		Name        *string         `json:"name,omitempty"`
		Description *string         `json:"description,omitempty"`
		Sport       *activity.Sport `json:"sport_type,omitempty"`
		GearID      *string         `json:"gear_id,omitempty"`
		Commute     *bool           `json:"commute,omitempty"`
		Trainer     *bool           `json:"trainer,omitempty"`
		Muted       *bool           `json:"hide_from_home,omitempty"`
	}{edit.Name, edit.Description, edit.Sport, edit.GearID, edit.Commute, edit.Trainer, edit.Muted}
	return c.activity(ctx, r)
}

// Create enters an activity by hand. It needs the activity:write scope. Strava
// cannot tell a second try from a second activity, so after
// [ErrUnknownOutcome], look for it with [Client.List] before trying again.
func (c *Client) Create(ctx context.Context, d activity.Draft) (*activity.Activity, error) {
	form := url.Values{
		"name": {d.Name}, "sport_type": {string(d.Sport)},
		"start_date_local": {d.Start.Format("2006-01-02T15:04:05") + "Z"}, "elapsed_time": {strconv.Itoa(d.Seconds)},
	}
	if d.Description != "" {
		form.Set("description", d.Description)
	}
	if d.Distance.Known() {
		form.Set("distance", strconv.FormatFloat(d.Distance.Float(), 'f', 1, 64))
	}
	if d.Commute {
		form.Set("commute", "1")
	}
	if d.Trainer {
		form.Set("trainer", "1")
	}
	return c.activity(ctx, request{what: "the new activity", method: http.MethodPost, path: "/activities", form: form})
}

// Star stars or unstars a segment, and returns its name. It needs the profile:write scope.
func (c *Client) Star(ctx context.Context, id string, starred bool) (name string, err error) {
	r, err := locate(activity.KindSegment, id)
	if err != nil {
		return "", err
	}
	r.method = http.MethodPut
	r.path += "/starred"
	r.form = url.Values{"starred": {strconv.FormatBool(starred)}}
	var reply struct {
		Name    string `json:"name"`
		Starred *bool  `json:"starred"`
	}
	switch err := c.do(ctx, r, into(&reply)); {
	case err != nil:
		return "", err
	case reply.Starred == nil:
		return "", r.broken(errMalformed, true)
	case *reply.Starred != starred:
		return "", fail(nil, "Strava accepted the request, but left the star of %s as it was.", r.what)
	}
	return reply.Name, nil
}
