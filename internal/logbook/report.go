package logbook

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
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
	Reading // without entries
	// Days has every date of the period, in order. There are none if nothing is known of it.
	Days []Day
	// Methods counts the period's activities by how their load was arrived at,
	// and ScaledUp those whose heart rate had gaps.
	Methods  [figure.NumMethods]int
	ScaledUp int
	// Doubted are the activities whose load rests on a doubted reading.
	Doubted []*activity.Activity
	// Basis is the thresholds behind the period's loads, oldest first, each value once.
	Basis []Use
	// Lacking is why some of its loads are worse than their data would allow.
	Lacking []analysis.Reason
	// Provisional says that some recordings that bear on these days are still to be read.
	Provisional bool
	// Guessed is the share of the last day's fitness that rests on duration alone.
	Guessed float64
	// History is the days from the first activity that still counts to the period's end.
	// Under [WarmUpDays], fitness reads low if the athlete trained before that.
	History int
	// Began is the date of the first activity that bears on any of the days.
	Began time.Time
	// Ramp is the change of fitness over the period's last seven days.
	Ramp float64

	byDay [][]loaded // beside Days
}

// A Use is a threshold with the sport and the first day of the loads that rest on it.
type Use struct {
	profile.Threshold
	Sport activity.Sport
	From  time.Time
}

type loaded struct {
	*activity.Activity
	load float64
}

// rampDays is the time over which the ramp rate is taken.
const rampDays = 7

// Report works out the training in a sport, or with the empty one in all, from
// one calendar date to another, both included. A zero first is that of the first activity.
func (b *Book) Report(first, last time.Time, sport string) (Report, error) {
	const lead = memoryDays + rampDays
	b.expect(first.AddDate(0, 0, -lead), last, usualDays+heartDays)
	reading, err := b.hold(func(all []*activity.Activity) []*activity.Activity { return forLoad(all, last) })
	reading.Entries = nil
	r := Report{Reading: reading, Provisional: b.incomplete || slices.ContainsFunc(b.entries, b.unread)}
	entries := slices.DeleteFunc(slices.Clone(b.between(first.AddDate(0, 0, -lead), last)),
		func(e *Entry) bool { return !e.Sport.Matches(sport) })
	if err != nil || len(entries) == 0 {
		return r, err
	}
	r.Began = entries[0].Date
	origin := cmp.Or(first, r.Began).AddDate(0, 0, -lead)
	index := func(date time.Time) int { return daysBetween(origin, date) }
	daily := make([]float64, index(last)+1)
	var guessed float64
	r.byDay = make([][]loaded, len(daily)-lead)
	for _, e := range entries {
		day := index(e.Date)
		v := b.Load(e)
		load := activity.Some(v.V).Or(0)
		age := len(daily) - 1 - day
		daily[day] += load
		if age < memoryDays {
			r.History = max(r.History, age+1)
		}
		if v.Method == figure.ByDuration && age < memoryDays {
			guessed += inFitness(load, age)
		}
		if day >= lead {
			r.byDay[day-lead] = append(r.byDay[day-lead], loaded{e.Activity, load})
			r.note(e, v, b.lacking(e, v.Method))
		}
	}
	days := fitnessOf(origin, daily)
	end := days[len(days)-1]
	r.Days = days[lead:]
	r.Ramp = end.Fitness - days[len(days)-1-rampDays].Fitness
	if guessed > 0 {
		r.Guessed = guessed / end.Fitness
	}
	return r, nil
}

// note counts how one load of the period was arrived at.
func (r *Report) note(e *Entry, load figure.Value, lacking analysis.Reason) {
	r.Methods[load.Method]++
	if load.Has(figure.ScaledUp) {
		r.ScaledUp++
	}
	if load.Has(figure.Doubted) {
		r.Doubted = append(r.Doubted, e.Activity)
	}
	if lacking != analysis.Supported && !slices.Contains(r.Lacking, lacking) {
		r.Lacking = append(r.Lacking, lacking)
	}
	for _, t := range load.Basis {
		same := func(old Use) bool {
			return old.Kind == t.Kind && sameThreshold(old.Threshold, t) && old.Passed == t.Passed
		}
		if !slices.ContainsFunc(r.Basis, same) {
			r.Basis = append(r.Basis, Use{t, profile.Discipline(e.Sport), e.Date})
		}
	}
}

// lacking returns which threshold would have given an entry a better load, if any.
func (b *Book) lacking(e *Entry, method figure.Method) (why analysis.Reason) {
	switch {
	case method <= figure.ByListedPower:
	case metered(e.Activity) && e.Sport.Gait() == units.Cycling:
		_, why = b.Profile(e.Activity).FTP()
	case method != figure.ByDuration:
	case e.AverageHeartRate.Or(0) > 0:
		_, why = b.Profile(e.Activity).Heart()
	case profile.Paced(e.Sport) && e.Distance.Or(0) > 0:
		_, why = b.Profile(e.Activity).Pace()
	}
	return why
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
		b.Last = day
		b.Days++
		b.Partial = !g.starts(b.First) || !g.starts(day.Date.AddDate(0, 0, 1))
		for _, a := range r.byDay[i] {
			family := a.Sport.Family()
			j := slices.IndexFunc(b.Sports, func(v Volume) bool { return v.Sport == family })
			if j < 0 {
				j = len(b.Sports)
				b.Sports = append(b.Sports, Volume{Sport: family})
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
	out := make([]Day, days)
	day := r.Days[len(r.Days)-1]
	for i := range out {
		day = day.next(0)
		out[i] = day
	}
	return out
}

// Covered returns the listing with only the activities of the report's own days.
func (r Report) Covered() activity.Listing {
	list := r.Listing
	list.Activities = nil
	for _, day := range slices.Backward(r.byDay) {
		for _, a := range day {
			list.Activities = append(list.Activities, a.Activity)
		}
	}
	return list
}
