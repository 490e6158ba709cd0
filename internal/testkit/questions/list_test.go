package questions

import (
	"fmt"
	"math"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// Where an expected answer comes from.
const (
	strava = "Strava"
	device = "device"
	naive  = "naive"
)

// A question is answered by one call. The numbers that pattern captures in the
// reply, over all its matches, must each be within tolerance of those wanted.
type question struct {
	text, about string
	call        string // the tool and its arguments; %s stands for an id
	ids         []any
	pattern     string
	want        []float64
	oracle      string
	tolerance   float64
	unit        string
}

// rounding is the tolerance of a figure that is printed as a whole number.
const rounding = 0.5

func questions(d data) []question {
	var (
		sprints  = d.api("ride-power-complete")
		hilly    = d.api("ride-hilly-privacy-trimmed")
		workout  = d.api("ride-intervals-privacy-trimmed")
		repeats  = d.api("run-hill-repeats")
		sparse   = d.api("run-smart-recording-pauses")
		tempo    = d.file("ride-power-laps-edge810-vector").byTimer()
		strap    = readHeartRate(d.t, testenv.Shared(d.t, "data/files/ride-power-laps-edge810-vector.fit"))
		century  = d.file("ride-171km-pauses-edge1030")
		fiveBy3  = d.file("run-intervals-5x3min-power-fr965")
		longDay  = d.devices["ride-power-6h-pauses-wahoo-elemnt.fit"].Sessions[0]
		spiky    = d.devices["ride-power-spikes-osynce.fit"].Sessions[0]
		tempoFit = d.devices["ride-power-laps-edge810-vector.fit"].Sessions[0]
		inf      = math.Inf(1)
	)
	var lapPaces, splitPaces, recoveries, repeatPaces, zones, curve, window, lostTime []float64
	for _, lap := range repeats.Laps {
		lapPaces = append(lapPaces, 1000*lap.Moving/lap.Distance)
	}
	for _, split := range sparse.Splits {
		splitPaces = append(splitPaces, 1000*split.Moving/split.Distance)
	}
	for _, n := range []int{3, 5, 7, 9} {
		lap, hr := fiveBy3.Laps[n-1], fiveBy3.streams["heartrate"]
		recoveries = append(recoveries, hr[lap.Last]-hr[lap.First])
	}
	for _, lap := range d.devices["run-intervals-5x3min-power-fr965.fit"].Laps {
		if math.Abs(lap.Timer-180) < 10 && lap.Distance > 600 {
			repeatPaces = append(repeatPaces, 1000*lap.Timer/lap.Distance)
		}
	}
	for i, floors := 0, []float64{1, 114, 133, 152, 171, inf}; i < 5; i++ { // 60, 70, 80 and 90% of 190
		zones = append(zones, strap.seconds(strap.between("heartrate", floors[i]-1, floors[i+1]-1)))
	}
	for _, seconds := range []int{5, 60, 300, 1200, 3600} {
		watts, _ := tempo.bestPower(seconds)
		curve = append(curve, watts)
	}
	for _, r := range []*recorded{sprints, hilly, workout} {
		window = append(window, r.mean("watts", r.between("time", 600, 1200)))
	}
	for km := 10.0; km < 20; km++ {
		leg := func(r *recorded) float64 { return r.seconds(r.between("distance", 1000*km, 1000*km+1000)) }
		lostTime = append(lostTime, leg(hilly)-leg(workout))
	}
	var february, furthest float64
	for _, file := range d.devices {
		for _, s := range file.Sessions {
			if s.Sport == "running" && strings.HasPrefix(s.Start, "2020-02") {
				february += s.Distance / 1000
			}
			if s.Sport == "cycling" {
				furthest = max(furthest, s.Distance/1000)
			}
		}
	}
	best20, from20 := tempo.bestPower(1200)
	halfway := repeats.streams["distance"][len(repeats.streams["distance"])-1] / 2
	middle := tempo.seconds(always) / 2
	uphill := hilly.between("grade_smooth", 3, inf)
	intensity := tempoFit.Normalized / 280
	km30 := century.between("distance", 29_500, 30_500)
	coasting := func(i int) bool { return sprints.streams["watts"][i] == 0 && sprints.streams["cadence"][i] == 0 }
	noPulse := func(i int) bool { return math.IsNaN(strap.streams["heartrate"][i]) }
	query := func(args string) string { return `query_streams {"id":"%s",` + args + `}` }
	analyze := func(aspect string) string { return fmt.Sprintf(`analyze_activity {"id":"%%s","aspects":[%q]}`, aspect) }
	one := func(r *recorded) []any { return []any{r.id} }
	const n = `([-+]?[\d][\d,:.]*\d|[-+]?\d)` // a number or a clock

	return []question{
		{"What was my peak power, and when?", "ride, API", query(`"select":["max(watts)"]`), one(sprints),
			n + ` W at ` + n, []float64{sprints.MaxWatts, sprints.peakTime("watts")}, strava + ", " + naive, 0, ""},
		{"What were my average heart rate and power?", "ride, API", query(`"select":["avg(heartrate)","avg(watts)"]`), one(sprints),
			`\): ` + n, []float64{sprints.HeartRate, sprints.Watts}, strava, 1, "bpm, W"},
		{"How much work did I do?", "ride, API", query(`"select":["work"]`), one(sprints),
			`samples: ` + n, []float64{sprints.mean("watts", always) * sprints.seconds(always) / 1000}, naive, rounding, "kJ"},
		{"When did I sprint, and for how long?", "ride, API", query(`"select":["duration"],"where":"watts > 600 and duration >= 3s","group_by":"stretch"`), one(sprints),
			`(?m)^` + n + ` \(.*\|` + n + `$`, sprints.runs(sprints.between("watts", 600, inf), 3), naive, 0, ""},
		{"How long did I coast?", "ride, API", query(`"select":["duration"],"where":"watts = 0 and cadence = 0"`), one(sprints),
			`duration: ` + n, []float64{sprints.seconds(coasting)}, naive, 0, ""},
		{"What was my pace in each lap?", "run, 18 laps, API", query(`"select":["avg(pace)"],"group_by":"lap"`), one(repeats),
			`(?m)^\d+\|` + n, lapPaces, strava, rounding, "s/km"},
		{"What were my kilometre splits?", "run with pauses, API", query(`"select":["avg(pace)"],"group_by":"km"`), one(sparse),
			`(?m)^\d+\*?\|` + n, splitPaces, strava, 2.5, "s/km"},
		{"What was my fastest 5 km?", "run, API", query(`"select":["best(pace, 5km)"]`), one(repeats),
			n + ` elapsed`, []float64{repeats.effort("5k")}, strava, 2, "s"},
		{"What was my fastest mile?", "run, a sample every 3 s, API", query(`"select":["best(pace, 1mi)"]`), one(sparse),
			n + ` elapsed`, []float64{sparse.effort("1 mile")}, strava, 3, "s"},
		{"Was that a positive split, or just the hills?", "run, API", analyze("pacing"), one(repeats),
			`\(` + n + `, then ` + n, []float64{repeats.seconds(repeats.between("distance", -1, halfway)), repeats.seconds(repeats.between("distance", halfway, inf))},
			naive, 2, "s"},
		{"What is my cadence above 6%?", "hilly ride, API", query(`"select":["avg(cadence)"],"where":"grade > 6"`), one(hilly),
			n + ` rpm`, []float64{hilly.mean("cadence", hilly.between("grade_smooth", 6, inf))},
			naive, rounding, "rpm"},
		{"What did the climbs cost me?", "hilly ride, API", query(`"select":["duration","avg(watts)"],"where":"grade > 3"`), one(hilly),
			`(?m)^(?:duration|avg\(watts\)): ` + n, []float64{hilly.seconds(uphill), hilly.mean("watts", uphill)}, naive, rounding, "s, W"},
		{"How long was I in each heart-rate zone?", "ride, FIT", query(`"select":["duration"],"group_by":"zone(heartrate)"`), one(tempo),
			`(?m)^Z.*?\|` + n, zones, naive, 0, ""},
		{"What was my best 20 minutes, and where?", "ride, FIT", query(`"select":["best(watts, 20min)"]`), one(tempo),
			n + ` W at ` + n, []float64{best20, from20}, naive, rounding, "W, s"},
		{"What is my power curve?", "ride, FIT", analyze("best_efforts"), one(tempo),
			`(?m)^(?:5s|1min|5min|20min|60min)\|` + n, curve, naive, rounding, "W"},
		{"What was my normalized power?", "ride, FIT", query(`"select":["np"]`), one(tempo),
			n + ` W`, []float64{tempoFit.Normalized}, device, 1, "W"},
		{"Did my heart rate drift?", "ride, FIT", query(`"select":["avg(heartrate)","avg(watts)"],"group_by":"half(time)"`), one(tempo),
			`\)\|` + n + `\|` + n, []float64{
				strap.mean("heartrate", strap.between("time", -1, middle)),
				tempo.mean("watts", tempo.between("time", -1, middle)),
				strap.mean("heartrate", strap.between("time", middle, inf)),
				tempo.mean("watts", tempo.between("time", middle, inf)),
			}, naive, 1, "bpm, W"},
		{"Did I fade across the repeats?", "run, 5 × 3 min, FIT", analyze("intervals"), one(fiveBy3),
			`(?m)^\d\|[^|]*\|[^|]*\|[^|]*\|` + n, repeatPaces, device, 2, "s/km"},
		{"How well did I recover between them?", "run, 5 × 3 min, FIT", query(`"select":["change(heartrate)"],"where":"lap in (3, 5, 7, 9)","group_by":"lap"`), one(fiveBy3),
			`(?m)^\d\|` + n, recoveries, naive, 1, "bpm"},
		{"What happened around kilometre 30?", "171 km ride, FIT", query(`"select":["avg(speed)","avg(heartrate)"],"from":"29.5km","to":"30.5km"`), one(century),
			`(?m)^avg.*: ` + n, []float64{3600 / century.seconds(km30), century.mean("heartrate", km30)}, naive, 1, "km/h, bpm"},
		{"When did my heart-rate strap drop out?", "ride, FIT", query(`"select":["duration"],"where":"heartrate is missing","group_by":"stretch"`), one(tempo),
			`(?m)^` + n + ` \(.*\|` + n + `$`, strap.runs(noPulse, 1), naive, 0, ""},
		{"How long was I out, and how long did the timer run?", "6 h ride with pauses, FIT", query(`"select":["elapsed","duration"]`), []any{d.idOf("ride-power-6h-pauses-wahoo-elemnt")},
			`(?m)^\w+: ` + n, []float64{longDay.Elapsed, longDay.Timer}, device, 5, "s"},
		{"What were my real maxima, with a faulty power meter?", "ride with spikes, FIT", query(`"select":["max(watts)","max(heartrate)"]`), []any{d.idOf("ride-power-spikes-osynce")},
			`(?m)^max.*?: ` + n, []float64{spiky.MaxPower, spiky.MaxHR}, device, 0, ""},
		{"Compare minutes 10 to 20 of these rides.", "three rides, API", `compare_activities {"ids":["%s","%s","%s"],"from":"10:00","to":"20:00"}`, []any{sprints.id, hilly.id, workout.id},
			`avg power W\|` + n + `\|` + n + `.*\|` + n, window, naive, rounding, "W"},
		{"Where did I lose time against the other ride?", "two rides, API", `compare_activities {"ids":["%s","%s"],"from":"10km","to":"20km"}`, []any{workout.id, hilly.id},
			`(?m)^[\d.]+–[\d.]+\|.*\|` + n, lostTime, naive, 3, "s"},
		{"How far did I run that month?", "24 files", `list_activities {"sport":"run","after":"2020-02-01","before":"2020-03-01"}`, nil,
			`Total: ` + n, []float64{february}, device, 0.005, "km"},
		{"What is my longest ride ever?", "24 files", `list_activities {"sport":"ride","sort":"distance","limit":1}`, nil,
			`(?m)^\w+\|.*?\|` + n + `(?: km)?\|`, []float64{furthest}, device, 0.005, "km"},
		{"What was my training load that week?", "24 files", `get_training {"after":"2013-08-12","before":"2013-08-19","ftp":280}`, nil,
			`In all:.* load ` + n, []float64{100 * tempoFit.Timer / 3600 * intensity * intensity}, device, 1, "TSS"},
	}
}
