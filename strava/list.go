package strava

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	maxPerPage   = 200
	maxListPages = 25
	// spareReads are left by a long search, so that what it finds can be opened.
	spareReads = 5
)

// List returns the athlete's activities that f selects, newest first. Strava
// filters by date only, so other filters read page after page, up to 5,000
// activities. If a later page fails or [Config.ListTime] is up, the listing says
// so and holds what was read.
func (c *Client) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	var list activity.Listing
	if f.After.After(time.Now()) || !f.Before.IsZero() && (f.Before.Unix() <= 0 || !f.Before.After(f.After)) {
		return list, nil // nothing can match, and Strava would call it an error
	}
	if f.Search != "" {
		list.Warnings = []string{"Strava's list holds no descriptions, so only names were searched."}
	}
	session, _ := c.Session(ctx) // without a session, the request says why
	if session.Lacks("activity:read_all") {
		list.Warnings = append(list.Warnings, "Private activities are left out, of totals too: "+
			"this sign-in lacks the activity:read_all permission. To grant it, "+howToSignIn+".")
	}
	query := listQuery(f)
	seen := map[idJSON]bool{}
	var oldest time.Time
	inTime, cancel := c.listContext(ctx)
	defer cancel()
	for page := 1; f.Limit <= 0 || len(list.Activities) <= f.Limit; page++ {
		var items []activityJSON
		query.Set("page", strconv.Itoa(page))
		err := c.mayReadPage(page)
		within := ctx
		if page > 1 {
			within = inTime
			progress.Report(ctx, len(seen), 0, "Listing activities from Strava")
		}
		if err == nil {
			err = c.get(within, "your activities", "/athlete/activities", query, &items)
		}
		if err != nil && page > 1 && inTime.Err() != nil && ctx.Err() == nil {
			err = fail(nil, "Strava was too slow to list more in one call: use before to go further back.")
		}
		if err != nil && (page == 1 || ctx.Err() != nil) {
			return activity.Listing{}, err
		}
		if err != nil {
			list.Incomplete = fmt.Sprintf("Only the newest %s activities were searched, back to %s. %v",
				units.Count(len(seen)), oldest.Format(time.DateOnly), err)
			break
		}
		before := len(seen)
		for i := range items {
			// An upload between two pages shifts an activity from one onto the next.
			if j := &items[i]; j.ID != "" && !seen[j.ID] {
				a := j.activity()
				seen[j.ID] = true
				oldest = a.Start
				if f.Matches(a) {
					list.Activities = append(list.Activities, a)
				}
			}
		}
		if len(seen) == before { // only an empty page is surely the last
			break
		}
	}
	slices.SortStableFunc(list.Activities, func(a, b *activity.Activity) int { return b.Start.Compare(a.Start) })
	if f.Limit > 0 && len(list.Activities) > f.Limit {
		list.Activities, list.More = list.Activities[:f.Limit], true
	}
	return list, nil
}

// listContext returns a context that ends when a listing's time is up.
func (c *Client) listContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if limit := c.config().ListTime; limit > 0 {
		return context.WithTimeout(ctx, limit)
	}
	return context.WithCancel(ctx)
}

func listQuery(f activity.Filter) url.Values {
	perPage := maxPerPage
	if f.Limit > 0 && f.Limit < maxPerPage && f.Sport == "" && f.Search == "" {
		perPage = min(f.Limit+3, maxPerPage) // one shows whether there are more; two may lie just outside the period
	}
	query := url.Values{"per_page": {strconv.Itoa(perPage)}}
	before := f.Before
	if f.After.Unix() > 1 {
		query.Set("after", strconv.FormatInt(f.After.Unix()-1, 10))
		if before.IsZero() { // with after alone, Strava sends the oldest first
			before = time.Now().AddDate(1, 0, 0)
		}
	}
	if !before.IsZero() {
		query.Set("before", strconv.FormatInt(before.Add(time.Second-1).Unix(), 10))
	}
	return query
}

// mayReadPage says why a search should end before this page, if it should.
func (c *Client) mayReadPage(page int) error {
	if page > maxListPages {
		return fail(nil, "That is the limit of one search: use before to go further back.")
	}
	if left, reset, known := c.Limits().Remaining(); page > 2 && known && left <= spareReads {
		return fail(ErrRateLimited, "Strava's rate limit is nearly used up until %s UTC.", reset.UTC().Format("15:04"))
	}
	return nil
}
