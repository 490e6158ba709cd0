package toolkit

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
)

// A Ref is an argument that names an activity, a segment, an effort or a route:
// an id as a string or a number, a Strava URL, or "latest".
type Ref struct {
	ID   string        // only letters, digits and hyphens, so safe in a path or a reply
	Kind activity.Kind // what a URL said that it is; otherwise empty
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Ref) UnmarshalText(data []byte) error {
	text := strings.TrimSpace(string(data))
	*r = Ref{ID: strings.ToLower(strings.TrimPrefix(text, "#"))}
	if strings.Contains(text, "strava.com/") {
		*r = refFromURL(text)
	}
	const longest, safe = 40, "abcdefghijklmnopqrstuvwxyz0123456789-"
	if len(r.ID) > longest || strings.Trim(r.ID, safe) != "" || r.ID == "" && text != "" {
		return fmt.Errorf(`%.60q is not an id: give an id from list_activities, a strava.com address, or "latest"; `+
			`or a date, with a sport and longest or latest if need be`, text)
	}
	if r.ID == "last" {
		r.ID = activity.Latest
	}
	return nil
}

// refFromURL reads the last thing that a Strava address names.
func refFromURL(text string) (r Ref) {
	u, err := url.Parse(text)
	if err != nil {
		return r
	}
	kinds := map[string]activity.Kind{
		"activities": activity.KindActivity, "segments": activity.KindSegment,
		"segment_efforts": activity.KindEffort, "routes": activity.KindRoute,
	}
	parts := strings.Split(u.Path, "/")
	for i := 1; i < len(parts); i++ {
		if kind, ok := kinds[parts[i-1]]; ok && parts[i] != "" {
			if kind == activity.KindSegment && r.Kind == activity.KindActivity {
				kind = activity.KindEffort // as in /activities/1/segments/2
			}
			r = Ref{parts[i], kind}
		}
	}
	return r
}

// As returns the id, unless the ref is known to name another kind of thing.
func (r Ref) As(kind activity.Kind) (string, error) {
	if r.Kind != "" && r.Kind != kind {
		return "", fmt.Errorf("that address is of the %s %s, and this call needs the id of the %s", r.Kind, r.ID, kind)
	}
	return r.ID, nil
}
