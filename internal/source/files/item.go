package files

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/clean"
	"github.com/mcp-strava/mcp-strava/internal/source/files/csvfile"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
)

// An item is one activity of the archive: a row, a leg of a file, or both.
type item struct {
	id      string
	row     *csvfile.Row // nil for a loose file
	job     *job         // nil without a file
	summary *summary     // nil until the file is read
	index   int          // of the leg

	activity *activity.Activity // as it is listed
	event    *activity.Event    // see [joinEvents]
}

// leg returns the item's part of its file, or nil if that is unread or unreadable.
func (it *item) leg() *leg {
	if it.summary == nil || it.index >= len(it.summary.Legs) {
		return nil
	}
	return &it.summary.Legs[it.index]
}

// problem says in a sentence why the item's file is of no use, if so.
func (it *item) problem() string {
	switch {
	case it.job == nil && lostFile(it.row):
		return "The export has no recording of it, only totals."
	case it.job == nil && it.row.File != "":
		return cannotRead(it.row.File, "it is not in the archive")
	case it.summary != nil && it.summary.Problem != "":
		return cannotRead(it.job.name, it.summary.Problem)
	}
	return ""
}

// lostFile reports whether a row has an error mark where its file's name belongs,
// as Strava writes "#error#" and a spreadsheet "#NAME?".
func lostFile(row *csvfile.Row) bool { return strings.HasPrefix(row.File, "#") }

// items returns the activities of a file, of which s, if not nil, is the summary.
func (j *job) items(s *summary, zone *time.Location) (items []*item) {
	var own []*activity.Activity
	for i := 0; s != nil && i < len(s.Legs); i++ {
		own = append(own, s.Legs[i].Activity)
	}
	claimed := make([]bool, len(own))
	for _, row := range j.rows {
		it := &item{id: row.ID, row: row, job: j, summary: s, index: legOf(row, own)}
		items = append(items, it)
		if own != nil {
			claimed[it.index] = true
		}
	}
	for i, a := range own {
		if !claimed[i] {
			items = append(items, &item{id: a.ID, job: j, summary: s, index: i})
		}
	}
	for _, it := range items {
		if it.leg() == nil {
			it.activity = it.describe(nil, zone)
		} else {
			it.activity = it.describe(own[it.index], zone)
		}
	}
	joinEvents(items, own)
	return items
}

// describe returns an item's activity: Strava's words and figures where there is
// a row, since those are what the athlete knows, and the file's for the rest.
// own is the activity as the file has it, or nil.
func (it *item) describe(own *activity.Activity, zone *time.Location) *activity.Activity {
	var a activity.Activity
	if own != nil {
		a = *own
		if it.leg().Zoned {
			zone = a.Start.Location()
		}
	}
	switch {
	case it.row == nil && a.Name == "":
		a.Name = it.defaultName()
	case it.row != nil && own == nil:
		a = it.row.Activity
		clean.Refute(&a)
	case it.row != nil:
		it.overlay(&a)
	}
	a.ID, a.Event = it.id, it.event
	a.Origin = cmp.Or(a.Origin, activity.FromFiles)
	if !a.Start.IsZero() {
		a.Start = a.Start.In(zone)
	}
	a.Laps = slices.Clone(a.Laps)
	for i := range a.Laps {
		if !own.Start.IsZero() {
			a.Laps[i].Start = a.Start.Add(a.Laps[i].Start.Sub(own.Start))
		}
	}
	if problem := it.problem(); problem != "" {
		a.Warnings = append(slices.Clip(a.Warnings), problem)
	}
	return &a
}

// defaultName names an activity after its file.
func (it *item) defaultName() string {
	name := path.Base(it.job.name)
	name = name[:len(name)-len(path.Ext(name))]
	if ext := path.Ext(name); len(ext) == len(".fit") && strings.HasSuffix(strings.ToLower(it.job.name), ".gz") {
		name = strings.TrimSuffix(name, ext)
	}
	if n := len(it.summary.Legs); n > 1 {
		name = fmt.Sprintf("%s (%d of %d)", name, it.index+1, n)
	}
	return name
}

// overlay puts the item's row over what its file says.
func (it *item) overlay(a *activity.Activity) {
	const (
		otherLength   = 0.1  // share of the time
		otherDistance = 0.05 // share of the distance
		leastMetres   = 200
	)
	row, own := it.row, *a
	a.Name = cmp.Or(row.Name, a.Name)
	a.Description = cmp.Or(row.Description, a.Description)
	a.Gear, a.Commute = row.Gear, row.Commute
	a.Trainer = a.Trainer || row.Trainer
	a.PerceivedExertion = cmp.Or(row.PerceivedExertion, a.PerceivedExertion)
	a.Setting = a.Or(row.Setting)
	track.Fill(&a.Thresholds.Weight, row.Thresholds.Weight)
	retimed := a.Sampled != nil && a.Sampled.Reordered // then Strava went by a false time too
	if !row.Start.IsZero() && (a.Start.IsZero() || !retimed && a.Start.Sub(row.Start).Abs() > row.Precision) {
		a.Start = row.Start
	}
	differs := func(x, y activity.Number, share float64) bool { return math.Abs(x.Float()/y.Float()-1) > share }
	if len(it.summary.Legs) > 1 && differs(row.ElapsedTime, own.ElapsedTime, otherLength) {
		return // the row sums up the whole event, whose other legs are listed too
	}
	a.Figures, a.RelativeEffort = row.Figures, row.RelativeEffort
	if row.Rough && own.Distance.Known() {
		a.Distance, a.AverageSpeed = own.Distance, track.Positive(own.Distance.Float()/a.MovingTime.Float())
	}
	a.WeightedPower, a.Work = row.WeightedPower, row.Work
	clean.Refute(a)
	track.FillFigures(&a.Figures, own.Figures)
	a.WeightedPower = cmp.Or(a.WeightedPower, own.WeightedPower)
	a.Work = cmp.Or(a.Work, own.Work)
	a.Calories = cmp.Or(row.Calories, a.Calories)
	a.EstimatedPower = row.AveragePower.Known() && !it.leg().Power
	metresOff := math.Abs(a.Distance.Float() - own.Distance.Float())
	if differs(a.Distance, own.Distance, otherDistance) && metresOff > leastMetres {
		a.Warnings = append(slices.Clip(a.Warnings),
			"Strava's totals differ from the recording's, as when corrected there: the samples are the file's.")
	}
}
