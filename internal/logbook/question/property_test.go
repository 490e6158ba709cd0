package question_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

var firstDay = time.Date(2025, 1, 20, 9, 0, 0, 0, time.UTC)

// ride returns a file with uneven steps, a gap in the heart rate and coasting. Every fifth has no power.
func ride(tb testing.TB, n int) []byte {
	random := rand.New(rand.NewPCG(uint64(n), 7))
	metres, pulse := 0.0, 130.0
	edit := func(second int, r *mesgdef.Record) {
		speed := 7 + 2*math.Sin(float64(second+90*n)/70)
		metres, pulse = metres+speed, pulse+(140-pulse)/60+2*random.NormFloat64()
		r.SetDistanceScaled(metres).SetSpeedScaled(speed).SetAltitudeScaled(300 + 20*math.Sin(metres/400))
		r.SetHeartRate(uint8(pulse)).SetPower(uint16(30*speed) + uint16(random.IntN(60)))
		r.SetCadence(uint8(80 + random.IntN(9)))
		if second/40 == n {
			r.SetHeartRate(math.MaxUint8).SetCadence(0).SetPower(0)
		}
		if n%5 == 4 {
			r.SetPower(math.MaxUint16)
		}
	}
	messages := filetest.Sensed(firstDay.AddDate(0, 0, 5*n), 300+40*n, typedef.SportCycling, edit)
	return filetest.FIT(tb, slices.DeleteFunc(messages, func(m proto.Message) bool {
		return m.Num == typedef.MesgNumRecord && random.IntN(8) == 0
	})...)
}

// A world is some rides in an archive, with the real store.
type world struct {
	*source.Source
	history source.History
}

func newWorld(tb testing.TB) world {
	rides := filetest.Files{}
	for n := range 12 {
		rides[fmt.Sprint(n, ".fit")] = ride(tb, n)
	}
	st := store.New(tb.TempDir())
	archive := files.New(files.Options{
		Path: rides.Write(tb, tb.TempDir()), Store: st, Location: time.UTC,
		Digest: logbook.Encode, DigestVersion: logbook.DigestVersion,
	})
	tb.Cleanup(func() {
		archive.Close()
		_ = st.Close()
	})
	src := source.New(source.Options{Files: []source.Backend{archive}, Store: st})
	return world{src, src.History(st)}
}

// scope has an FTP that changes in February.
func (w world) scope(ctx context.Context) question.Scope {
	athlete := profile.Athlete{Entries: []profile.Entry{
		{Values: profile.Values{profile.FTP: 220, profile.MaxHR: 185}},
		{Since: time.Date(2025, 2, 10, 0, 0, 0, 0, time.UTC), Values: profile.Values{profile.FTP: 260}},
	}}
	book := logbook.Open(ctx, logbook.Options{Source: w, Digests: w.history, Recordings: w.history, Athlete: athlete})
	return question.Scope{Book: book, Period: logbook.Period{Now: firstDay.AddDate(1, 0, 0), OwnClocks: true}}
}

// A rule combines what query_streams gives for each activity: an item, and what it is weighted by.
type rule struct {
	item, across, weight string
	combine              func(values, weights []float64) float64
}

func sum(values, _ []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func powerMean(power float64) func(values, weights []float64) float64 {
	return func(values, weights []float64) (mean float64) {
		for i, v := range values {
			mean += math.Pow(v, power) * weights[i] / sum(weights, nil)
		}
		return math.Pow(mean, 1/power)
	}
}

func highest(values, _ []float64) float64 { return slices.Max(values) }
func lowest(values, _ []float64) float64  { return slices.Min(values) }
func mean(values, _ []float64) float64    { return sum(values, nil) / float64(len(values)) }

var rules = []rule{
	{item: "duration", combine: sum}, {item: "distance", combine: sum}, {item: "gain", combine: sum},
	{item: "work", combine: sum}, {item: "tss", combine: sum}, {item: "trimp", combine: sum},
	{item: "time_in(watts > ftp)", combine: sum},
	{item: "time_in(smooth(watts, 10s) > 230 and hr < 150)", combine: sum},
	{item: "max(hr)", combine: highest}, {item: "min(cadence)", combine: lowest}, {item: "min(pace)", combine: highest},
	{item: "best(watts, 5s)", combine: highest},
	{item: "avg(hr)", weight: "time_in(hr is not missing)", combine: powerMean(1)},
	{item: "avg(cadence)", weight: "time_in(cadence > 0)", combine: powerMean(1)},
	{item: "avg(watts)", weight: "duration", combine: powerMean(1)},
	{item: "avg(speed)", weight: "distance", combine: powerMean(-1)},
	{item: "np", weight: "duration", combine: powerMean(4)}, {item: "if", weight: "duration", combine: powerMean(4)},
	{item: "avg(hr)", across: "max", combine: highest}, {item: "distance", across: "avg", combine: mean},
	{item: "change(altitude)", across: "min", combine: lowest},
}

type rowKey struct {
	month time.Month
	band  query.Band
}

// expected asks each activity by itself, from its own file.
func (w world) expected(t *testing.T, r rule, samples, band string) map[rowKey]float64 {
	book := w.scope(t.Context()).Book
	list, _ := w.List(t.Context(), activity.Filter{})
	values, weights := map[rowKey][]float64{}, map[rowKey][]float64{}
	for _, a := range list.Activities {
		rec, err := w.Recording(t.Context(), activity.KindActivity, a.ID)
		if err != nil {
			t.Fatal(err)
		}
		subject := query.Subject{Subject: book.Subject(rec, units.Style{Gait: units.Cycling}), Span: rec.Set.All()}
		q, err := query.Parse(query.Request{Select: []string{r.item, r.weight}, Where: samples, GroupBy: band}, subject)
		if err != nil {
			continue // it lacks a stream
		}
		result, _ := q.Run()
		for _, row := range result.Rows {
			k := rowKey{a.Start.Month(), query.Band{Number: row.Number}}
			if row.Number == 0 {
				k.band.Low, k.band.High = row.Low, row.High
			}
			if row.Cells[0].Known() && result.Match.Samples > 0 {
				values[k] = append(values[k], row.Cells[0].V)
				weights[k] = append(weights[k], row.Cells[min(1, len(row.Cells)-1)].V)
			}
		}
	}
	want := map[rowKey]float64{}
	for k := range values {
		want[k] = r.combine(values[k], weights[k])
	}
	return want
}

func TestAGroupedAnswerCombinesThoseOfItsActivities(t *testing.T) {
	w, random, compared := newWorld(t), rand.New(rand.NewPCG(1, 2)), 0
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	for round := range 12 * len(rules) {
		r := rules[round%len(rules)]
		samples := pick("", "", fmt.Sprint("hr > ", 125+random.IntN(25)), "watts < 90% of ftp", "kj > 40 or speed > 30",
			"time between 1:00 and 6:00", "grade > 0 and duration >= 20s", "distance < 3km")
		band := pick("", "", "zone(hr)", "zone(watts)", "bin(speed, 5)")
		if round < len(rules) {
			samples, band = "", ""
		}
		groupBy := strings.Trim("month,"+band, ",")
		request := question.Request{Select: []string{r.item}, Samples: samples, GroupBy: groupBy}
		if r.across != "" {
			request.Select[0] = r.across + "(" + r.item + ")"
		}
		answer, err := question.Ask(w.scope(t.Context()), request)
		if err != nil {
			t.Fatalf("%+v: %v", request, err)
		}
		want := w.expected(t, r, samples, band)
		for _, row := range answer.Rows {
			k := rowKey{row.Labels[0].First.Month(), row.Labels[len(row.Labels)-1].Band}
			expected, exists := want[k]
			if got := row.Cells[0]; exists != got.Known() || math.Abs(got.V-expected) > 1e-5*math.Abs(expected) {
				t.Errorf("%+v, %v: got %v, want %v", request, k, got.V, expected)
			}
			delete(want, k)
			compared++
		}
		if len(want) > 0 {
			t.Errorf("%+v: rows are missing: %v", request, want)
		}
	}
	if compared < 1000 {
		t.Errorf("only %d rows were compared", compared)
	}
}

func TestPooledFiguresAreThoseOfAllSamples(t *testing.T) {
	w := newWorld(t)
	list, _ := w.List(t.Context(), activity.Filter{})
	var pulses, speeds []float64 // one for each second
	for _, a := range list.Activities {
		rec, _ := w.Recording(t.Context(), activity.KindActivity, a.ID)
		for i, seconds := range rec.Set.Samples(streams.HeartRate, rec.Set.All()) {
			pulses = append(pulses, slices.Repeat([]float64{rec.Set.At(streams.HeartRate, i)}, int(seconds))...)
			speeds = append(speeds, slices.Repeat([]float64{rec.Set.At(streams.Speed, i)}, int(seconds))...)
		}
	}
	covariance := func(x, y []float64) (c float64) {
		meanX, meanY := mean(x, nil), mean(y, nil)
		for i := range x {
			c += (x[i] - meanX) * (y[i] - meanY) / float64(len(x))
		}
		return c
	}
	want := []float64{
		slices.Sorted(slices.Values(pulses))[int(math.Ceil(0.9*float64(len(pulses))))-1],
		math.Sqrt(covariance(pulses, pulses)),
		covariance(pulses, speeds) / math.Sqrt(covariance(pulses, pulses)*covariance(speeds, speeds)),
	}
	request := question.Request{Select: []string{"p90(hr), sd(hr), corr(hr, speed)"}}
	answer, err := question.Ask(w.scope(t.Context()), request)
	if err != nil {
		t.Fatal(err)
	}
	for i, cell := range answer.Rows[0].Cells {
		if !(math.Abs(cell.V-want[i]) < 1e-9) {
			t.Errorf("item %d is %v, want %v", i, cell.V, want[i])
		}
	}
}

// FuzzAsk holds that any request is answered, or is refused with requests that are.
func FuzzAsk(f *testing.F) {
	f.Add("pace, gain/distance", "distance > 2km and not indoor", "hr between 140 and 150",
		"month,zone(hr)", "pace asc")
	f.Add("max(avg(hr)), days", `name like '%1%' or weekday in (sat, sun)`, "", "streak", "days")
	f.Add("time_in(watts > ftp)/duration", "hr > 150 and (np+1)/weight < 3", "lap 1", "bin(distance, 1km)", "")
	f.Add("first(hr), sd(distance), share", "1km < distance <= 9", "kj > 5", "zone(watts),bin(pace,20s)", "date")
	f.Add("p95(rpe*duration), trend(hr)", `gear = "`, "hartrate > 1", "activity,wek", "-")
	w := newWorld(f)
	f.Fuzz(func(t *testing.T, items, where, samples, groupBy, sort string) {
		r := question.Request{Select: []string{items}, Where: where, Samples: samples, GroupBy: groupBy, Sort: sort}
		answer, err := question.Ask(w.scope(t.Context()), r)
		if err == nil {
			if answer.Unread > 0 {
				t.Fatal(answer.WhyUnread)
			}
			return
		}
		misread, ok := errors.AsType[*question.Misread](err)
		if !ok {
			t.Fatal(err)
		}
		for _, instead := range misread.Instead {
			if _, err := question.Ask(w.scope(t.Context()), instead); err != nil {
				t.Fatalf("%+v was offered, and fails: %v", instead, err)
			}
		}
	})
}
