package query_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func subjectOf(rec *activity.Recording, system units.System) query.Subject {
	athlete := &profile.Athlete{Undated: profile.Values{profile.FTP: 260, profile.MaxHR: 188}}
	style := units.Style{System: system, Gait: rec.Set.Gait()}
	return query.Subject{Subject: figure.Whole(rec, athlete.On(time.Time{}, rec.Activity), style), Span: rec.Set.All()}
}

func names(measures []query.Measure) string {
	var all []string
	for _, m := range measures {
		all = append(all, render.ItemName(m.Def, m.Args))
	}
	return strings.Join(all, " ")
}

func ride() query.Subject { return subjectOf(demo.Ride(600), units.Metric) }

func trackRun(t testing.TB, system units.System) query.Subject {
	rec, err := demo.New(time.Unix(0, 0)).Recording(t.Context(), activity.KindActivity, demo.TrackSession)
	if err != nil {
		t.Fatal(err)
	}
	return subjectOf(rec, system)
}

func run(t testing.TB, s query.Subject, r query.Request) query.Result {
	t.Helper()
	q, err := query.Parse(r, s)
	if err != nil {
		t.Fatalf("%+v: %v", r, err)
	}
	result, err := q.Run()
	if err != nil {
		t.Fatalf("%+v: %v", r, err)
	}
	return result
}

func TestSelectSpellings(t *testing.T) {
	s := ride()
	for typed, want := range map[string]string{
		"mean(hr)": "avg(heartrate)", "AVERAGE( Heart Rate )": "avg(heartrate)", "avg_power": "avg(watts)",
		"avg watts": "avg(watts)", "watts": "avg(watts)",
		"avg(hr) as pulse; max_heartrate": "avg(heartrate) max(heartrate)", "lap, avg(pace)": "avg(pace)",
		"median(cadence)": "p50(cadence)", "p99.5(watts)": "p99.5(watts)",
		"percentile(watts, 95)": "p95(watts)", "quantile(watts, 0.9)": "p90(watts)", "stddev(pace)": "sd(pace)",
		"np(watts)": "np", "normalized_power": "np", "gain(altitude)": "gain", "elevation_gain": "gain",
		"best(watts,5min)": "best(watts, 5 min)", "best(power, 300)": "best(watts, 5 min)",
		"best(watts, 20m)": "best(watts, 20 min)", "max(watts, '0:30')": "best(watts, 30 s)",
		"best(5k)": "best(pace, 5 km)", "best(pace, 1,000 m)": "best(pace, 1 km)",
		"fastest(pace, mile)": "best(pace, 1 mi)", "best(pace)": "min(pace)", "peak(watts)": "max(watts)",
		"slowest(speed)": "min(speed)", "corr(pace, hr)": "corr(speed, heartrate)", "count(*)": "samples",
		"sum(distance)": "distance", "sum(watts)": "work", "time": "duration", "total_distance": "distance",
		"duration()": "duration", "min(time)": "min(time)", "drift(hr)": "trend(heartrate)",
		"avg(velocity_smooth)": "avg(speed)", "": "duration distance", "avg(hr), mean(heartrate)": "avg(heartrate)",
	} {
		q, err := query.Parse(query.Request{Select: []string{typed}}, s)
		if err != nil {
			t.Errorf("%q: %v", typed, err)
		} else if got := names(q.Measures); got != want {
			t.Errorf("%q was read as %q, want %q", typed, got, want)
		}
	}
}

func TestWhereSpellings(t *testing.T) {
	bike, onFoot, imperial := ride(), trackRun(t, units.Metric), trackRun(t, units.Imperial)
	for _, c := range []struct {
		subject     query.Subject
		typed, want string
	}{
		{bike, "grade>5&&cadence<70", "grade > 5% and cadence < 70 rpm"},
		{bike, "WHERE hr ≥ 150 bpm || !(watts = 0)", "heartrate >= 150 bpm or not (watts = 0 W)"},
		{bike, "grade < -3.5 % or hr > 150 and watts above 200W", "grade < -3.5% or (heartrate > 150 bpm and watts > 200 W)"},
		{bike, "speed > 30km/h", "speed > 30 km/h"},
		{bike, "speed &gt; 10 m/s", "speed > 36 km/h"},
		{bike, "velocity_smooth > 10", "speed > 36 km/h"},
		{bike, "time between 1:00 and 2:00 and temp > 68°F", "time from 0:01:00 to 0:02:00 and temp > 20 °C"},
		{bike, "140 < hr <= 160", "heartrate > 140 bpm and heartrate <= 160 bpm"},
		{bike, "hr not between 140-160", "heartrate not from 140 bpm to 160 bpm"},
		{bike, "hr in 140..160", "heartrate from 140 bpm to 160 bpm"},
		{bike, "altitude > 1,000 ft", "altitude > 304.8 m"},
		{bike, "watts > ftp for 30s", "watts > 260 W (ftp) and stretch duration >= 0:30"},
		{bike, "watts > 1.2*ftp", "watts > 312 W (120% of ftp 260)"},
		{bike, "hr > 90% of max_hr", "heartrate > 169.2 bpm (90% of max_hr 188)"},
		{bike, "heartrate is missing or watts is not null", "heartrate is missing or watts is not missing"},
		{bike, "hr in zone 2", "zone(heartrate) = 2"},
		{bike, "power_zone >= z4", "zone(watts) >= 4"},
		{bike, "lap in [2,4, 6] or lap 8-9", "lap in (2, 4, 6) or lap from 8 to 9"},
		{bike, "moving == false", "stopped"},
		{onFoot, "pace < 4:30", "pace < 4:30 /km (faster)"},
		{onFoot, `pace > "7:00 min/mi"`, "pace > 4:21 /km (slower)"},
		{onFoot, "pace faster than 4.5", "pace < 4:30 /km (faster)"},
		{onFoot, "speed < 4:30", "pace < 4:30 /km (faster)"},
		{onFoot, "pace > 15 km/h", "speed > 15 km/h"},
		{onFoot, "cadence < 170", "cadence < 170 steps/min"},
		{onFoot, "cadence < 85rpm", "cadence < 170 steps/min"},
		{imperial, "pace <= 7:00 and distance > 2", "pace <= 7:00 /mi (faster) and distance > 2 mi"},
	} {
		q, err := query.Parse(query.Request{Where: c.typed}, c.subject)
		if err != nil {
			t.Errorf("%q: %v", c.typed, err)
		} else if q.Where != c.want {
			t.Errorf("%q was read as %q, want %q", c.typed, q.Where, c.want)
		}
	}
}

// staircase is a run of four minutes, each at its own steady pace, with a pause
// of five minutes before the last.
func staircase(t testing.TB) query.Subject {
	columns := map[streams.Key][]float64{}
	add := func(k streams.Key, v float64) { columns[k] = append(columns[k], v) }
	a := &activity.Activity{Sport: activity.Run}
	var seconds, metres float64
	for minute, speed := range []float64{2.5, 4, 5, 4} { // 6:40, 4:10, 3:20 and 4:10 per km
		first := max(0, len(columns[streams.Time])-1)
		for s := range 61 {
			switch {
			case s > 0:
				seconds, metres = seconds+1, metres+speed
			case minute == 3:
				seconds += 300
			case minute > 0:
				continue
			}
			add(streams.Time, seconds)
			add(streams.Distance, metres)
			add(streams.Speed, speed)
			add(streams.Cadence, 80+5*float64(minute))
			add(streams.HeartRate, 120+metres/20)
			add(streams.Altitude, 100+metres/10)
		}
		a.Laps = append(a.Laps, activity.Lap{Span: streams.Span{First: first, Last: len(columns[streams.Time]) - 1}})
	}
	a.Laps[1].MovingTime, a.Laps[1].Distance = activity.Some(62), activity.Some(250)
	set, err := streams.New(streams.Data{Columns: columns, Gait: units.OnFoot})
	if err != nil {
		t.Fatal(err)
	}
	return subjectOf(&activity.Recording{Activity: a, Set: set}, units.Metric)
}

func TestMeanings(t *testing.T) {
	s := staircase(t)
	for _, c := range []struct {
		selected, where, groupBy string
		want                     []float64
	}{
		{"duration, elapsed, stopped, distance", "", "", []float64{240, 540, 300, 930}},
		{"min(pace), max(pace), max(speed), p90(pace)", "", "", []float64{5, 2.5, 5, 2.5}},
		{"duration, stretches, elapsed", "pace < 4:30", "", []float64{180, 2, 180}},
		{"duration", "pace > 4:10", "", []float64{60}},
		{"duration", "pace = 4:10", "", []float64{120}},
		{"duration", "pace in (3:20, 6:40)", "", []float64{120}},
		{"duration", "pace between 3:00 and 4:10", "", []float64{180}},
		{"duration", "pace slower than 5:00", "", []float64{60}},
		{"duration", "cadence < 170", "", []float64{60}},
		{"duration, samples", "time between 1:00 and 2:00", "", []float64{60, 61}},
		{"duration, avg(speed)", "distance = 301m", "", []float64{1, 4}},
		{"duration, distance", "not moving", "", []float64{300, 0}},
		{"duration, share", "moving", "", []float64{240, 100}},
		{"duration", "pace < 4:30 and duration > 1min", "stretch", []float64{120}},
		{"duration", "pace < 4:30 and duration >= 30s and duration < 90s", "", []float64{60}},
		{"first(hr), last(hr), change(hr)", "lap = 3", "", []float64{139.5, 154.5, 15}},
		{"duration, distance, avg(pace)", "lap = 2", "", []float64{62, 250, 250.0 / 62}},
		{"duration", "lap != 3", "lap", []float64{60, 62, 60}},
		{"duration", "zone(hr) >= 3", "", []float64{240 - 82}}, // 132 bpm is reached at 240 m, in the 83rd second
		{"duration", "", "half(time)", []float64{120, 120}},
		{"distance", "", "bin(pace, 1:00)", []float64{300, 480, 150}},
		{"distance", "", "cadence", []float64{150, 240, 300, 240}},
		{"best(pace, 300m), best(speed, 2min)", "", "", []float64{5, 4.5}},
		{"best(pace, 500m)", "pace = 4:10", "", []float64{math.NaN()}},
	} {
		var got []float64
		request := query.Request{Select: []string{c.selected}, Where: c.where, GroupBy: c.groupBy}
		for _, row := range run(t, s, request).Rows {
			for _, cell := range row.Cells {
				got = append(got, cell.V)
			}
		}
		if fmt.Sprintf("%.4f", got) != fmt.Sprintf("%.4f", c.want) {
			t.Errorf("%s where %q by %q = %v, want %v", c.selected, c.where, c.groupBy, got, c.want)
		}
	}
}

func TestGainOfShortStretchesAddsUp(t *testing.T) {
	var laps []string
	for second := 62; second < 110; second += 4 { // twelve stretches of 2 s, each rising 0.8 m
		laps = append(laps, fmt.Sprintf("time between %d and %d", second, second+2))
	}
	request := query.Request{Select: []string{"gain"}, Where: strings.Join(laps, " or ")}
	gain := run(t, staircase(t), request).Rows[0].Cells[0].V
	if math.Abs(gain-9.6) > 1e-6 {
		t.Errorf("gain = %v, want 9.6", gain)
	}
}

func TestMistakes(t *testing.T) {
	s := trackRun(t, units.Metric)
	selecting := func(text string) query.Request { return query.Request{Select: []string{text}} }
	for _, c := range []struct {
		request query.Request
		column  int
		want    string
	}{
		{selecting("avrg(hr)"), 1, "did you mean avg?"},
		{selecting("max(hr), avg(hartrate)"), 14, "did you mean heartrate?"},
		{selecting("tss"), 1, "has no watts"},
		{selecting("avg(watts)"), 5, "has no watts; it has time, distance"},
		{selecting("avg(hr"), 7, `expected ")"`},
		{selecting("avg(pace)+avg(hr)"), 10, "one side is a pace and the other in bpm"},
		{selecting("max(avg(hr))"), 5, "query_activities"},
		{selecting("time_in(hartrate > 5)"), 9, "did you mean heartrate?"},
		{selecting("2*3"), 1, "no item"},
		{selecting(strings.Repeat("(", 9) + "np"), 9, "limit is 8"},
		{selecting("avg(hr) where grade > 5"), 9, "arguments of their own"},
		{selecting("best(pace, 1000)"), 12, "give the unit"},
		{selecting("best(pace, 5m)"), 12, "write 5min"},
		{selecting("best(hr, 1km)"), 10, "give a time"},
		{selecting("p101(hr)"), 1, "from 0 to 100"},
		{selecting("avg(distance)"), 5, "has no avg"},
		{selecting("duration(hr > 150)"), 10, "put any condition in where"},
		{selecting("max(latlng)"), 5, "get_streams"},
		{selecting("p1 hr,p2 hr,p3 hr,p4 hr,p5 hr,p6 hr,p7 hr,p8 hr,p9 hr,p10 hr,p11 hr,p12 hr,p13 hr"), 76, "limit is 12"},
		{query.Request{Where: "grde > 5"}, 1, "did you mean grade?"},
		{query.Request{Where: "hr > avg(hr)"}, 6, "ask for that first"},
		{query.Request{Where: "hr > 150 km"}, 6, "150bpm"},
		{query.Request{Where: "hr > 150 cadence < 3"}, 18, `expected "and" or "or"`},
		{query.Request{Where: "hr 150"}, 4, "expected >"},
		{query.Request{Where: "distance > 5000"}, 12, "5000m"},
		{query.Request{Where: "hr > lthr"}, 6, "threshold_hr"},
		{query.Request{Where: "zone = 9"}, 1, "1 to 5"},
		{query.Request{Where: "duration > 30s"}, 1, "needs a condition"},
		{query.Request{Where: "hr > 170 or pace < 4:00 and duration > 30s"}, 29, "in brackets"},
		{query.Request{Where: strings.Repeat("(", 9) + "hr > 1"}, 9, "limit is 8"},
		{query.Request{Where: strings.Repeat("hr>1 or ", 30)}, 196, "limit is 24"},
		{query.Request{Where: strings.Repeat("(", 60_000)}, 1, "limit is 1000"},
		{query.Request{GroupBy: "strech"}, 1, "did you mean stretch?"},
		{query.Request{GroupBy: "stretch"}, 1, "needs where"},
		{query.Request{GroupBy: "lap, km"}, 4, "one thing"},
		{query.Request{GroupBy: "10m"}, 1, "write 10min"},
		{query.Request{GroupBy: "1s"}, 1, "limit is 2,000"},
		{query.Request{GroupBy: "zone(cadence)"}, 1, "bin("},
		{query.Request{GroupBy: "bin(hr, 0)"}, 9, "width"},
	} {
		_, err := query.Parse(c.request, s)
		m, ok := errors.AsType[*expr.Mistake](err)
		if !ok || m.Column != c.column || !strings.Contains(m.Error(), c.want) {
			t.Errorf("%.80v: got %v, want %q at character %d", c.request, err, c.want, c.column)
		}
	}
}
