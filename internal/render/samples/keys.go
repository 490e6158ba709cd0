package samples

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/derive"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// moreTokens is the most that is spent on saying which further streams there are.
const moreTokens = 200

// chooseKeys settles which streams are meant: those that are named, or else
// Strava's. Rows mean little without their time, so it is always among them.
func (r *Request) chooseKeys(names []string) error {
	var wanted []streams.Key
	r.named, r.lacks = nil, nil
	for _, name := range names {
		found, err := r.find(name)
		if err != nil {
			return err
		}
		if slices.Contains(wanted, found.Key) {
			continue
		}
		wanted = append(wanted, found.Key)
		r.named = append(r.named, found.Name)
		if !r.Set.Has(found.Key) {
			r.lacks = append(r.lacks, found.Name)
		}
	}
	// Each call that a reply prints repeats the names.
	if len(r.named) > 1 && !format.Fits(strings.Join(r.named, `","`), r.Budget/7) {
		return fmt.Errorf("these are too many keys for the limit of %s tokens: name fewer", units.Count(r.Total))
	}
	if wanted != nil && len(r.lacks) == len(wanted) {
		return fmt.Errorf("no %s was recorded; %s", strings.Join(r.lacks, " or "), r.recorded())
	}
	r.keys = slices.DeleteFunc(r.Set.AllKeys(), func(k streams.Key) bool {
		isAxis := k == streams.Time || k == streams.Distance && !r.Set.Has(streams.Time)
		if wanted == nil {
			return k > streams.Moving || k == streams.LatLng && len(r.Set.Keys()) > 1
		}
		return !isAxis && !slices.Contains(wanted, k)
	})
	return nil
}

// find looks up a stream, and adds it to the request's set if it is a derived one.
func (r *Request) find(name string) (derive.Stream, error) {
	found, err := derive.Find(r.Set, r.Profile, name)
	switch {
	case errors.As(err, new(derive.UnknownError)):
		return found, fmt.Errorf("%w; %s", err, r.recorded())
	case err != nil:
		return found, err
	case !found.Computed || !found.Set.Has(found.Key) || slices.Contains(r.derivedNames(), found.Name):
		return found, nil
	case len(r.derived) == pager.MaxDerived:
		return found, fmt.Errorf("there are too many derived streams: the limit is %d", pager.MaxDerived)
	}
	r.Subject = r.WithSet(found.Set)
	r.derived = append(r.derived, found)
	return found, nil
}

// derivedNames returns what finds the request's derived streams again.
func (r Request) derivedNames() (names []string) {
	for _, s := range r.derived {
		names = append(names, s.Name)
	}
	return names
}

// recorded lists the streams that there are, for an error.
func (r Request) recorded() string {
	further, derived := derive.Offered(r.Set)
	names := slices.Concat(render.KeyNames(r.Set.Keys()), further, derived)
	return "this recording has " + format.Shorten(strings.Join(names, ", "), r.Budget/3)
}

// moreStreams says which further streams there are, unless the caller chose some.
func (r Request) moreStreams() string {
	if r.named != nil {
		return ""
	}
	return render.MoreStreams(r.Set, r.keys, min(moreTokens, r.Budget/12))
}
