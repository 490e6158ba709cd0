package strava

import (
	"context"
	"errors"
	"io"
	"slices"
)

// Strava's own addresses of its API. It has announced the new one, and not how the old one will end.
const (
	oldAPIURL = "https://www.strava.com/api/v3"
	newAPIURL = "https://api-v3.strava.com"
)

// attemptAtBase is [Client.attempt] at the address that the settings name. Without
// one it is at Strava's old address, or at the new one once only that has answered.
func (c *Client) attemptAtBase(
	ctx context.Context, cfg Config, token string, r request, read func(io.Reader) error,
) error {
	if cfg.APIURL != "" {
		return c.attempt(ctx, cfg, token, r, read)
	}
	moved := c.moved.Load()
	first, second := c.oldURL, c.newURL
	if moved {
		first, second = second, first
	}
	cfg.APIURL = first
	err := c.attempt(ctx, cfg, token, r, read)
	failure, gone := noAPIThere(err)
	if !gone || ctx.Err() != nil {
		return err
	}
	cfg.APIURL = second
	err = c.attempt(ctx, cfg, token, r, read)
	if _, gone := noAPIThere(err); !gone {
		c.moved.Store(!moved)
		return err
	}
	both := *failure
	both.kinds = slices.Clip(both.kinds)
	both.text += " Both of Strava's addresses were tried, " + c.oldURL + " and the new " + c.newURL +
		"; if it has announced another, set STRAVA_API_URL."
	return &both
}

// noAPIThere reports whether err may mean that the API is not at the address. The
// request was then not carried out, so even a write can be sent again.
func noAPIThere(err error) (*Error, bool) {
	failure, ok := errors.AsType[*Error](err)
	return failure, ok && failure.misdirected
}
