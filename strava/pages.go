package strava

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"strconv"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

// maxOtherPages bounds every list but that of activities, at 2,000 items.
const maxOtherPages = 10

// A paging says how to read one kind of list, whose items arrive as J.
type paging[J, T any] struct {
	request
	convert func(*J) T
	// id tells items apart. Without it, a short page is taken to be the last.
	id func(*J) idJSON
	// cursor, if set, returns what the page after an item is asked for by.
	cursor func(*J) string
}

// read returns the whole list. If a later page fails, it says so and holds what was read.
func (p paging[J, T]) read(ctx context.Context, c *Client) (activity.List[T], error) {
	var list activity.List[T]
	seen := map[idJSON]bool{}
	query := url.Values{}
	maps.Copy(query, p.query)
	stop := func(why string) {
		list.Incomplete = fmt.Sprintf("Only the first %s were read. %s", units.Count(len(list.Items)), why)
	}
	for page := 1; ; page++ {
		if p.cursor != nil {
			query.Set("page_size", strconv.Itoa(maxPerPage))
		} else {
			query.Set("per_page", strconv.Itoa(maxPerPage))
			if page > 1 {
				query.Set("page", strconv.Itoa(page))
			}
		}
		var items []J
		err := c.mayReadPage(page)
		if err == nil {
			err = c.get(ctx, p.what, p.path, query, &items)
		}
		if err != nil && (page == 1 || ctx.Err() != nil) {
			return activity.List[T]{}, err
		}
		if err != nil {
			stop(err.Error())
			break
		}
		before := len(list.Items)
		for i := range items {
			if p.id != nil {
				id := p.id(&items[i])
				if id == "" || seen[id] {
					continue
				}
				seen[id] = true
			}
			list.Items = append(list.Items, p.convert(&items[i]))
		}
		switch full := len(items) >= maxPerPage; {
		case len(list.Items) == before && full:
			stop("Strava sends no more at once.")
		case len(list.Items) == before, p.id == nil && !full: // the list has ended
		case page == maxOtherPages:
			stop("That is the limit of one list.")
		case p.cursor == nil:
			continue
		case p.cursor(&items[len(items)-1]) != "":
			query.Set("after_cursor", p.cursor(&items[len(items)-1]))
			continue
		}
		break
	}
	return list, nil
}
