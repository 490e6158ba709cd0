package tools_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

// withSession changes the session that ends some messages.
func withSession(messages []proto.Message, edit func(*mesgdef.Session)) []proto.Message {
	last := len(messages) - 1
	session := mesgdef.NewSession(&messages[last])
	edit(session)
	messages[last] = session.ToMesg(nil)
	return messages
}

func TestAFileSaysHowItFelt(t *testing.T) {
	ride := withSession(filetest.Leg(sensorsStart, 600, typedef.SportCycling, 0), func(s *mesgdef.Session) {
		s.SetWorkoutRpe(70).
			SetWorkoutFeel(0).
			SetTotalTrainingEffectScaled(3.4).
			SetTotalAnaerobicTrainingEffectScaled(1.5)
	})
	h := filesHost(t, 0, filetest.Files{"ride.fit": filetest.FIT(t, ride...)})
	hosttest.Contains(t, h.Text("get_activity", hosttest.Args{"id": "latest"}),
		"perceived exertion 7 of 10, felt very weak", "aerobic 3.4, anaerobic 1.5")
}

func TestTheExportSaysHowItFeltAndTheWeather(t *testing.T) {
	const table = `Activity ID,Activity Date,Activity Name,Activity Type,Elapsed Time,Filename,Perceived Exertion,` +
		`Weather Temperature,Apparent Temperature,Humidity,Wind Speed,Wind Gust,Wind Bearing,Precipitation Intensity
1,"Feb 2, 2026, 4:00:00 PM",a,Run,1800,,6.0,-4.2,-9.0,0.81,5.0,10.0,350.0,0.4
2,"Feb 3, 2026, 4:00:00 PM",b,Ride,600,activities/2.fit,8.0,12.0,,,,,,
3,"Feb 4, 2026, 4:00:00 PM",c,Run,1800,,66,900,,,,,,
`
	ride := withSession(filetest.Leg(sensorsStart, 600, typedef.SportCycling, 0), func(s *mesgdef.Session) {
		s.SetWorkoutRpe(50).SetWorkoutFeel(75)
	})
	h := filesHost(t, 0, filetest.Files{"activities.csv": []byte(table), "activities/2.fit": filetest.FIT(t, ride...)})
	hosttest.Contains(t, h.Text("get_activity", hosttest.Args{"id": "1"}),
		"perceived exertion 6 of 10",
		"Weather: -4 °C, feels like -9 °C, humidity 81%, "+
			"wind 18.0 km/h from N, gusts 36.0 km/h, precipitation 0.4 mm/h")
	hosttest.Contains(t, h.Text("get_activity", hosttest.Args{"id": "2"}),
		"exertion 8 of 10, felt strong",
		"Weather: 12 °C")
	cold := h.Text("query_activities", hosttest.Args{"select": "rpe, weather_temp, wind", "where": "weather_temp < 0"})
	hosttest.Contains(t, cold, "6.0", "-4 °C", "18.0 km/h")
	hosttest.Contains(t, h.Text("query_activities", hosttest.Args{"select": "feel", "sport": "ride"}), "4.0")
	omits(t, h.Text("get_activity", hosttest.Args{"id": "3"}), "exertion", "Weather")
}

func TestPoolLengthsHaveStrokeCountAndSWOLF(t *testing.T) {
	var messages []proto.Message
	at := sensorsStart
	swim := func(seconds uint32, kind typedef.LengthType, stroke typedef.SwimStroke, strokes uint16) {
		l := mesgdef.NewLength(nil).SetStartTime(at).SetTotalTimerTime(1000 * seconds).SetLengthType(kind)
		at = at.Add(time.Duration(seconds) * time.Second)
		messages = append(messages, l.SetTimestamp(at).SetSwimStroke(stroke).SetTotalStrokes(strokes).ToMesg(nil))
	}
	swim(20, typedef.LengthTypeActive, typedef.SwimStrokeFreestyle, 10)
	swim(24, typedef.LengthTypeActive, typedef.SwimStrokeFreestyle, 12)
	swim(30, typedef.LengthTypeIdle, typedef.SwimStrokeInvalid, 0)
	swim(30, typedef.LengthTypeActive, typedef.SwimStrokeBreaststroke, 9)
	swim(40, typedef.LengthTypeActive, typedef.SwimStrokeDrill, 0)
	session := mesgdef.NewSession(nil).SetTimestamp(at).SetStartTime(sensorsStart).SetSport(typedef.SportSwimming)
	session.SetTotalElapsedTime(144_000).SetTotalTimerTime(144_000).SetPoolLengthScaled(25)
	h := filesHost(t, 0, filetest.Files{"swim.fit": filetest.FIT(t, append(messages, session.ToMesg(nil))...)})

	text := h.Text("get_activity", hosttest.Args{"id": "latest"})
	hosttest.Contains(
		t, text, "4 lengths of 25 m",
		"freestyle: 2 lengths, avg 1:28 /100m, 11.0 strokes a length, SWOLF 33",
		"drill: 1 length, avg 2:40 /100m\n",
	)
	each := hosttest.Suggestions(text)[0]
	hosttest.Contains(t, h.Text(each.Tool, each.Args),
		"\n2|0:00:20|24.0|1:36|freestyle|12|36|0:30\n3|0:01:14|30.0|2:00|breaststroke|9|39|"+
			"\n4|0:01:44|40.0|2:40|drill|||")
}

func TestAMultisportFileIsOneEvent(t *testing.T) {
	var messages []proto.Message
	at := sensorsStart
	leg := func(seconds int, sport typedef.Sport) {
		messages = append(messages, filetest.Sensed(at, seconds, sport, func(second int, r *mesgdef.Record) {
			r.SetDistanceScaled(float64(second))
		})[1:]...)
		at = at.Add(time.Duration(seconds) * time.Second)
	}
	leg(300, typedef.SportSwimming)
	leg(70, typedef.SportTransition)
	leg(600, typedef.SportCycling)
	leg(45, typedef.SportTransition)
	leg(400, typedef.SportRunning)
	at = at.Add(3 * time.Hour)
	leg(200, typedef.SportWalking) // home, in the same file
	const table = "Activity ID,Activity Date,Activity Name,Activity Type,Elapsed Time,Filename\n" +
		`77,"Feb 3, 2026, 4:00:00 PM",Race,Swim,1415,activities/1.fit`
	h := filesHost(
		t, 0,
		filetest.Files{"activities.csv": []byte(table), "activities/1.fit": filetest.FIT(t, messages...)},
	)

	text := h.Text("get_activity", hosttest.Args{"id": "77"})
	hosttest.Contains(
		t, text,
		"Triathlon: finish 0:23:35",
		"\nSwim|77|0:00:00|5:00|", "|0:05:00|1:10|", "|0:16:10|0:45|",
	)
	_, legs, _ := strings.Cut(text, "\nleg|")
	var names []string
	for _, row := range strings.Split(legs, "\n")[1:] {
		cells := strings.Split(row, "|")
		names = append(names, cells[0])
		hosttest.Contains(t, h.Text("get_activity", hosttest.Args{"id": cells[1]}), "finish 0:23:35")
	}
	if !slices.Equal(names, []string{"Swim", "T1", "Ride", "T2", "Run"}) {
		t.Errorf("the legs are %q", names)
	}
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{}),
		"triathlon leg 5 of 5 (event finish 0:23:35)", "|Walk, indoor|")
}
