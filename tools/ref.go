package tools

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
)

// A ref is an argument that names an activity, a segment, an effort or a route:
// an id as a string or a number, a Strava URL, or "latest".
type ref struct {
	id   string        // only letters, digits and hyphens, so safe in a path or a reply
	kind activity.Kind // what a URL said that it is; otherwise empty
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *ref) UnmarshalText(data []byte) error {
	text := strings.TrimSpace(string(data))
	*r = ref{id: strings.ToLower(strings.TrimPrefix(text, "#"))}
	if strings.Contains(text, "strava.com/") {
		*r = refFromURL(text)
	}
	const safe = "abcdefghijklmnopqrstuvwxyz0123456789-"
	if len(r.id) > 40 || strings.Trim(r.id, safe) != "" || r.id == "" && text != "" {
		return fmt.Errorf(`%.60q is not an id: give an id from list_activities, a strava.com address, or "latest"`, text)
	}
	if r.id == "last" {
		r.id = activity.Latest
	}
	return nil
}

// refFromURL reads the last thing that a Strava address names.
func refFromURL(text string) (r ref) {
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
			if kind == activity.KindSegment && r.kind == activity.KindActivity {
				kind = activity.KindEffort // as in /activities/1/segments/2
			}
			r = ref{parts[i], kind}
		}
	}
	return r
}

// as returns the id, unless the ref is known to name another kind of thing.
func (r ref) as(kind activity.Kind) (string, error) {
	if r.kind != "" && r.kind != kind {
		return "", fmt.Errorf("that address is of the %s %s, and this call needs the id of the %s", r.kind, r.id, kind)
	}
	return r.id, nil
}
