package tools_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-strava/mcp-strava/internal/server"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

// fieldsNotShown are the fields of Strava's replies that no reply shows, by the
// reason. An entry is a run of the names in a field's path, which starts with
// the kind of reply.
var fieldsNotShown = map[string]string{
	"bookkeeping of Strava's": `
		resource_state id_str upload_id upload_id_str external_id embed_token unique_id post_id cursor timestamp
		type_id badge_type_id athlete.id athlete_id activity_id activity.id laps.id best_efforts.id
		athlete_pr_effort.id gear.id comment.id source status photo.type sizes mentions_metadata start_index
		end_index lap_index split updated_at uploaded_at starred_date sensor_based points custom_zones
		available_zones has_heartrate dimensions url destination`,
	"for Strava's own screens": `
		display_hide_heartrate_option heartrate_opt_out stats_visibility leaderboard_opt_out
		segment_leaderboard_opt_out prefer_perceived_exertion from_accepted_tag partner_brand_tag
		highlighted_kudosers frequency_milestone trend hidden featured verified date_preference athlete_type
		notification_distance local_legend_enabled postable_clubs_count`,
	"about how the athlete stands to themselves": `
		has_kudoed has_reacted friend follower blocked can_follow mutual_friend_count`,
	"pictures and lines that a model cannot read": `
		map map_urls profile profile_medium cover_photo cover_photo_small elevation_profile elevation_profiles
		activity_types_icon placeholder_image`,
	"positions are sent only when asked for": `
		start_latlng end_latlng start_latitude start_longitude photo.location`,
	"says again what another field shows": `
		activity.type timezone utc_offset start_date_local created_at_local location_state location_country
		converted_distance achievements photo_count laps.start_date laps.average_speed device_watts activity_name
		activity_types club.sport_type climb_category_desc summit premium pr_time xoms.overall effort_description
		effort_counts recent_run_totals.achievement_count mid_average_speed zones.score athlete_pr_effort.distance
		effort.name effort.pr_rank effort.kom_rank`,
	"efforts are ranked by elapsed time, and seen by their owner": `
		best_efforts.moving_time segment_efforts.moving_time effort.moving_time laps.activity
		best_efforts.activity segment_efforts.activity effort.activity.visibility segment_efforts.visibility
		effort.visibility pr_visibility pr_activity_visibility`,
	"a copy of what another call shows": `
		segment_efforts.segment effort.segment route.athlete activity.photos activity.gear.nickname
		activity.gear.primary me.clubs`,
	"zero in the recorded reply, and read as the totals of runs are": `
		recent_ride_totals recent_swim_totals ytd_ride_totals ytd_swim_totals`,
}

func fieldSkipped(path string) (entry string) {
	for _, entries := range fieldsNotShown {
		for entry := range strings.FieldsSeq(entries) {
			if strings.Contains("."+path+".", "."+entry+".") {
				return entry
			}
		}
	}
	return ""
}

// rewriteFields returns a copy of a JSON value, with at most three items of each
// list, in which change has replaced every leaf.
func rewriteFields(path string, value any, change func(path string, leaf any) any) any {
	switch v := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for key, item := range v {
			object[key] = rewriteFields(path+"."+key, item, change)
		}
		return object
	case []any:
		list := []any{}
		for _, item := range v[:min(len(v), 3)] {
			list = append(list, rewriteFields(path, item, change))
		}
		return list
	}
	return change(path, value)
}

// otherValues returns values that a field could have instead.
func otherValues(leaf any) []any {
	switch v := leaf.(type) {
	case bool:
		return []any{!v}
	case string:
		for _, layout := range []string{time.RFC3339, time.DateOnly} {
			if t, err := time.Parse(layout, v); err == nil {
				return []any{t.Add(time.Minute).Format(layout), t.AddDate(0, 0, -3).Format(layout)}
			}
		}
		return []any{v + "7", "other", "pending"}
	}
	return []any{77777, 2, 1, "other"}
}

// TestEveryRecordedFieldIsShownOrSkipped changes each field of each recorded
// reply in turn. If no reply changes with it, the field is not shown.
func TestEveryRecordedFieldIsShownOrSkipped(t *testing.T) {
	data := testenv.Shared(t, "data")
	var env tools.Env
	mcpServer := server.New(server.Options{Env: func() tools.Env { return env }})
	parts := func(names string) hosttest.Args { return hosttest.Args{"id": 501, "include": names} }
	for _, c := range []struct {
		kind, files, route, tool string
		args                     hosttest.Args
	}{
		{"activity", "replies/activity_run.json replies/activity_ride_no_distance.json replies/activity_create_manual.json api/*/activity.json", "/activities/501", "get_activity", parts("laps,splits,best_efforts,segments")},
		{"zones", "replies/activity_zones*.json", "/activities/501/zones", "get_activity", parts("zones")},
		{"comment", "replies/activity_comments.json", "/activities/501/comments", "get_activity", parts("comments")},
		{"kudos", "replies/activity_kudos.json", "/activities/501/kudos", "get_activity", parts("kudos")},
		{"photo", "replies/activity_photos.json", "/activities/501/photos", "get_activity", parts("photos")},
		{"stats", "replies/athlete_stats.json", "/athletes/1001/stats", "get_athlete", nil},
		{"zones", "replies/athlete_zones_*.json", "/athlete/zones", "get_athlete", nil},
		{"gear", "replies/gear_*.json", "/gear/b11", "get_athlete", hosttest.Args{"include": "gear"}},
		{"club", "replies/athlete_clubs.json", "/athlete/clubs", "get_athlete", hosttest.Args{"include": "clubs"}},
		{"me", "replies/athlete.json", "/athlete", "get_athlete", hosttest.Args{"include": "gear,clubs"}},
		{"effort", "replies/segment_all_efforts.json", "/segment_efforts", "get_segment", hosttest.Args{"id": 301}},
		{"segment", "replies/segment.json", "/segments/301", "get_segment", hosttest.Args{"id": 301}},
		{"starred", "replies/segments_starred.json", "/segments/starred", "list_segments", nil},
		{"explored", "replies/segments_explore.json", "/segments/explore", "list_segments", hosttest.Args{"near": "1,1"}},
		{"route", "replies/route.json replies/route_2023.json", "/routes/1", "get_route", hosttest.Args{"id": 1}},
	} {
		s := readingStrava(t)
		client := s.Client()
		reply := func(body any, system units.System) string {
			text, _ := json.Marshal(body)
			s.Reply("GET "+c.route, http.StatusOK, string(text))
			src := source.New(source.Options{Strava: client})
			env = tools.Env{
				Source: src, Catalog: src, Budget: 8000, Units: system, Location: time.UTC, Now: hosttest.Now,
			}
			result, err := mcpServer.Call(t.Context(), c.tool, c.args)
			if err != nil {
				t.Fatal(err)
			}
			return result.Content[0].(mcp.TextContent).Text
		}
		shown := map[string]bool{}
		for _, body := range recordedBodies(t, data, c.files) {
			leaves := map[string]any{}
			body = rewriteFields(c.kind, body, func(path string, leaf any) any { leaves[path] = leaf; return leaf })
			before := map[units.System]string{
				"": reply(body, ""), units.Metric: reply(body, units.Metric),
				units.Imperial: reply(body, units.Imperial),
			}
			for path, leaf := range leaves {
				if shown[path] || fieldSkipped(path) != "" {
					continue
				}
				systems := map[string]units.System{"splits_metric": units.Metric, "splits_standard": units.Imperial}
				system := systems[strings.Split(path, ".")[1]]
				shown[path] = slices.ContainsFunc(otherValues(leaf), func(other any) bool {
					return before[system] != reply(rewriteFields(c.kind, body, func(at string, leaf any) any {
						if at == path {
							return other
						}
						return leaf
					}), system)
				})
			}
		}
		maps.DeleteFunc(shown, func(_ string, is bool) bool { return is })
		if len(shown) > 0 {
			t.Errorf("neither shown nor skipped: %v", slices.Sorted(maps.Keys(shown)))
		}
	}
}

func recordedBodies(t *testing.T, dir, patterns string) (bodies []any) {
	t.Helper()
	for pattern := range strings.FieldsSeq(patterns) {
		files, _ := filepath.Glob(filepath.Join(dir, pattern))
		if len(files) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var body any
			decoder := json.NewDecoder(bytes.NewReader(data))
			decoder.UseNumber()
			if decoder.Decode(&body) != nil {
				t.Fatalf("%s is not JSON", file)
			}
			bodies = append(bodies, body)
		}
	}
	return bodies
}
