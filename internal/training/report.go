package training

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Volume is how much of one sport was done.
type Volume struct {
	Sport    activity.Sport // a family, or empty for all sports
	Count    int
	Seconds  float64
	Distance float64
	Climb    float64
	Load     float64
}

func (v *Volume) add(a *activity.Activity, load float64) {
	v.Count++
	v.Seconds += 3600 * Hours(a)
	v.Distance += a.Distance.Or(0)
	v.Climb += a.ElevationGain.Or(0)
	v.Load += load
}

// A Block is some days in a row: a week, a month or the whole period.
type Block struct {
	First   time.Time // its first date
	Last    Day       // the state on its last
	Days    int
	Partial bool // the period cuts it short
	Total   Volume
	Sports  []Volume // the most time first
}

// Of returns the block's volume in a family of sports.
func (b Block) Of(sport activity.Sport) Volume {
	if i := slices.IndexFunc(b.Sports, func(v Volume) bool { return v.Sport == sport }); i >= 0 {
		return b.Sports[i]
	}
	return Volume{Sport: sport}
}

// A Report is the training of a period.
type Report struct {
	Scale Scale
	// Days has every date of the period, in order.
	Days []Day
	// Methods counts the period's activities by how their load was arrived at.
	Methods [NumMethods]int
	// Whether any load, the warm-up's included, used a threshold or would have with one.
	UsesFTP, UsesHeart, WantsFTP, WantsHeart bool
	// Guessed is the share of the last day's fitness that rests on duration alone.
	Guessed float64
	// History is the days from the first known activity to the period's end.
	// Under [WarmUpDays], fitness reads low if the athlete trained before that.
	History int
	// Ramp is the change of fitness over the period's last seven days.
	Ramp float64

	byDay [][]loaded // beside Days
}

type loaded struct {
	*activity.Activity
	load float64
}

// NewReport works out the training from one calendar date to another, both
// included. The entries are newest first, and should reach [WarmUpDays] further
// back.
func NewReport(entries []Entry, p analysis.Profile, first, last time.Time) Report {
	first, last = calendar.Day(first), calendar.Day(last)
	origin := first.AddDate(0, 0, -WarmUpDays)
	index := func(date time.Time) int { return int((date.Unix() - origin.Unix()) / 86400) }
	r := Report{Scale: scaleOf(entries, p), byDay: make([][]loaded, index(last)-WarmUpDays+1)}
	daily, guessed := make([]float64, index(last)+1), 0.0
	loads, methods := r.Scale.loads(entries)
	for i, e := range entries {
		day := index(e.Date)
		if day < 0 || day >= len(daily) {
			continue
		}
		daily[day] += loads[i]
		r.History = max(r.History, len(daily)-day)
		r.UsesFTP = r.UsesFTP || methods[i] <= ByListedPower
		r.UsesHeart = r.UsesHeart || methods[i] == ByHeartRate || methods[i] == ByMeanHeartRate
		r.WantsFTP = r.WantsFTP || !r.Scale.FTP.Known() && e.Sport.Gait() == units.Cycling && metered(e.Activity)
		r.WantsHeart = r.WantsHeart || methods[i] == ByDuration && e.AverageHeartRate.Or(0) > 0
		if methods[i] == ByDuration {
			guessed -= loads[i] * math.Expm1(-1.0/fitnessDays) * math.Exp(-float64(len(daily)-1-day)/fitnessDays)
		}
		if day >= WarmUpDays {
			r.Methods[methods[i]]++
			r.byDay[day-WarmUpDays] = append(r.byDay[day-WarmUpDays], loaded{e.Activity, loads[i]})
		}
	}
	days := fitnessOf(origin, daily)
	end := days[len(days)-1]
	r.Days, r.Ramp = days[WarmUpDays:], end.Fitness-days[len(days)-8].Fitness
	if end.Fitness > 0 {
		r.Guessed = guessed / end.Fitness
	}
	return r
}

// A Grain is the length of a block.
type Grain uint8

// The grains. A week starts on Monday.
const (
	Daily Grain = iota
	Weekly
	Monthly
	Yearly
	Whole
)

func (g Grain) starts(date time.Time) bool {
	return g == Daily || g == Weekly && date.Weekday() == time.Monday ||
		g == Monthly && date.Day() == 1 || g == Yearly && date.YearDay() == 1
}

// Blocks cuts the period by the calendar. The first and the last may be partial.
func (r Report) Blocks(g Grain) (blocks []Block) {
	for i, day := range r.Days {
		if i == 0 || g.starts(day.Date) {
			blocks = append(blocks, Block{First: day.Date})
		}
		b := &blocks[len(blocks)-1]
		b.Last, b.Days = day, b.Days+1
		b.Partial = !g.starts(b.First) || !g.starts(day.Date.AddDate(0, 0, 1))
		for _, a := range r.byDay[i] {
			family := a.Sport.Family()
			j := slices.IndexFunc(b.Sports, func(v Volume) bool { return v.Sport == family })
			if j < 0 {
				j, b.Sports = len(b.Sports), append(b.Sports, Volume{Sport: family})
			}
			b.Sports[j].add(a.Activity, a.load)
			b.Total.add(a.Activity, a.load)
		}
	}
	for _, b := range blocks {
		slices.SortStableFunc(b.Sports, func(x, y Volume) int { return cmp.Compare(y.Seconds, x.Seconds) })
	}
	return blocks
}

// Rested returns the days that follow the period if there is no training in them.
func (r Report) Rested(days int) []Day {
	out, day := make([]Day, days), r.Days[len(r.Days)-1]
	for i := range out {
		day = day.next(0)
		out[i] = day
	}
	return out
}
