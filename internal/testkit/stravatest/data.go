package stravatest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"strconv"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

var folders = map[activity.Kind]string{
	activity.KindActivity: "/activities/",
	activity.KindSegment:  "/segments/",
	activity.KindEffort:   "/segment_efforts/",
	activity.KindRoute:    "/routes/",
}

// AddJSON serves a thing from its two replies, and returns the id in the
// detail. With nil streams it has none.
func (s *Server) AddJSON(kind activity.Kind, detail, streams []byte) (id string) {
	s.tb.Helper()
	t := &thing{streams: streams}
	decoder := json.NewDecoder(bytes.NewReader(detail))
	decoder.UseNumber()
	if err := decoder.Decode(&t.detail); err != nil {
		s.tb.Fatal(err)
	}
	id = fmt.Sprint(t.detail["id"])
	s.mu.Lock()
	defer s.mu.Unlock()
	s.things[folders[kind]+id] = t
	return id
}

// AddFolder serves the activity in a folder that holds activity.json and
// streams.json, and returns its id.
func (s *Server) AddFolder(dir string) (id string) {
	s.tb.Helper()
	detail := s.read(filepath.Join(dir, "activity.json"))
	return s.AddJSON(activity.KindActivity, detail, s.read(filepath.Join(dir, "streams.json")))
}

// AddActivity serves an activity without streams, and returns its id; see AddRecording.
func (s *Server) AddActivity(a *activity.Activity) (id string) {
	s.tb.Helper()
	return s.AddRecording(&activity.Recording{Activity: a})
}

// AddRecording serves an activity with its laps and streams, and returns its
// id: its own if that is a number, and otherwise a new one.
func (s *Server) AddRecording(rec *activity.Recording) (id string) {
	s.tb.Helper()
	detail := activityJSON(rec.Activity)
	detail["id"] = json.Number(rec.Activity.ID)
	if !isNumber(rec.Activity.ID) {
		s.mu.Lock()
		detail["id"] = 8_000_000_001 + len(s.things)
		s.mu.Unlock()
	}
	data, err := json.Marshal(detail)
	if err != nil {
		s.tb.Fatal(err)
	}
	var samples []byte
	if rec.Set != nil {
		samples = StreamsJSON(rec.Set)
	}
	return s.AddJSON(activity.KindActivity, data, samples)
}

// Remove deletes an activity, as its athlete can on strava.com.
func (s *Server) Remove(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.things, "/activities/"+id)
}

func isNumber(id string) bool {
	n, err := strconv.ParseUint(id, 10, 64)
	return err == nil && strconv.FormatUint(n, 10) == id
}

func activityJSON(a *activity.Activity) object {
	detail := figuresJSON(a.Start, a.Figures)
	maps.Copy(detail, object{
		"name": a.Name, "description": a.Description, "sport_type": a.Sport, "device_name": a.Device,
		"weighted_average_watts": a.WeightedPower, "kilojoules": a.Work,
		"calories": a.Calories, "suffer_score": a.RelativeEffort,
		"device_watts": a.AveragePower.Known() && !a.EstimatedPower,
		"manual":       a.Manual, "trainer": a.Trainer, "commute": a.Commute,
	})
	if a.Race {
		detail["workout_type"] = 11
		if a.Sport.Family() == activity.Run {
			detail["workout_type"] = 1
		}
	}
	if a.GearID != "" || a.Gear != "" {
		detail["gear_id"], detail["gear"] = a.GearID, object{"id": a.GearID, "name": a.Gear}
	}
	var laps []object
	for i, lap := range a.Laps {
		laps = append(laps, figuresJSON(lap.Start, lap.Figures))
		maps.Copy(laps[i], object{
			"name": lap.Name, "lap_index": i + 1, "start_index": lap.Span.First, "end_index": lap.Span.Last,
		})
	}
	detail["laps"] = laps
	return detail
}

func figuresJSON(start time.Time, f activity.Figures) object {
	out := object{
		"distance": f.Distance, "elapsed_time": f.ElapsedTime, "moving_time": f.MovingTime,
		"total_elevation_gain": f.ElevationGain,
		"average_speed":        f.AverageSpeed, "max_speed": f.MaxSpeed,
		"average_heartrate": f.AverageHeartRate, "max_heartrate": f.MaxHeartRate,
		"average_cadence": f.AverageCadence, "average_watts": f.AveragePower, "max_watts": f.MaxPower,
	}
	maps.DeleteFunc(out, func(_ string, v any) bool { return !v.(activity.Number).Known() })
	if !start.IsZero() {
		_, out["utc_offset"] = start.Zone()
		out["start_date"] = start.UTC().Format(time.RFC3339)
		out["start_date_local"] = start.Format("2006-01-02T15:04:05") + "Z"
	}
	return out
}

// StreamsJSON returns the streams reply for a set, in the form keyed by type.
func StreamsJSON(set *streams.Set) []byte {
	number := func(b []byte, v float64) []byte {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return append(b, "null"...)
		}
		return strconv.AppendFloat(b, v, 'f', -1, 64)
	}
	b := []byte{'{'}
	for _, k := range set.Keys() {
		b = fmt.Appendf(b, `%q:{"data":[`, k)
		for i, v := range set.Raw(k) {
			switch {
			case k == streams.Moving && !math.IsNaN(v):
				b = strconv.AppendBool(b, v != 0)
			case k == streams.LatLng && !math.IsNaN(v):
				b = number(append(b, '['), v)
				b = number(append(b, ','), set.Longitudes()[i])
				b = append(b, ']')
			default:
				b = number(b, v)
			}
			b = append(b, ',')
		}
		b = fmt.Appendf(b[:len(b)-1], `],"series_type":"distance","original_size":%d,"resolution":"high"},`, set.Len())
	}
	b[len(b)-1] = '}'
	return b
}
