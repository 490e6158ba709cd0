package intervals

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/streams"
)

// describeVersion changes whenever the same record and file would give another activity.
const describeVersion = "1"

// An entry is a record with what is here of it.
type entry struct {
	record
	began time.Time
	file  string // the name of its original; empty until that is fetched
	miss  miss
}

// awaited reports whether the entry's file has yet to arrive.
func (e entry) awaited() bool { return e.hasOriginal() && e.file == "" && !e.miss.Absent }

// describe puts the service's words on the tracks of the entry's file. The figures stay the file's.
func (e entry) describe(tracks []*track.Track, unreadable error) []*track.Track {
	tracks = e.ownLegs(tracks)
	if len(tracks) == 0 {
		t := &track.Track{Activity: e.totals()}
		if why := e.whyNoSamples(unreadable); why != "" {
			t.Warn("These are the totals that intervals.icu lists: " + why + ".")
		}
		tracks = []*track.Track{t}
	}
	if len(tracks) == 1 {
		a := &tracks[0].Activity
		a.Sport = cmp.Or(e.sport(), a.Sport)
		e.date(tracks[0])
	}
	for _, t := range tracks {
		e.label(&t.Activity)
		e.setThresholds(&t.Activity)
		e.disown(t)
	}
	return tracks
}

func (e entry) whyNoSamples(unreadable error) string {
	switch {
	case e.manual():
		return ""
	case unreadable != nil:
		return "its file cannot be read, as " + unreadable.Error()
	case e.awaited():
		return "its file has not arrived yet"
	case e.file != "":
		return "no part of its multisport file matches it"
	}
	return "it has no file of this activity"
}

// totals returns the activity as the listing alone has it.
func (e entry) totals() activity.Activity {
	a := activity.Activity{
		ID: e.ownID(), Name: e.Name, Description: e.Description,
		Sport: e.sport(), Start: e.began, Manual: e.manual(),
		WeightedPower: e.WeightedPower.Positive(),
	}
	a.Figures = activity.Figures{
		Distance:         e.Distance.Positive(),
		ElapsedTime:      cmp.Or(e.ElapsedTime.Positive(), e.MovingTime.Positive()),
		MovingTime:       e.MovingTime.Positive(),
		ElevationGain:    e.ElevationGain.Positive(),
		AverageHeartRate: e.AverageHeartRate.Positive(),
		MaxHeartRate:     e.MaxHeartRate.Positive(),
		AveragePower:     e.AveragePower.Positive(),
	}
	return a
}

// ownLegs returns the legs of a file that the entry is about. The service lists
// each leg of a multisport event as an activity, and gives the whole file for each.
func (e entry) ownLegs(legs []*track.Track) []*track.Track {
	const wholeShare = 0.98
	seconds := cmp.Or(e.ElapsedTime.Positive(), e.MovingTime.Positive()).Or(0)
	if len(legs) < 2 || seconds == 0 {
		return legs
	}
	var whole float64
	for _, t := range legs {
		whole += t.Activity.ElapsedTime.Or(0)
	}
	if seconds >= wholeShare*whole {
		return legs
	}
	mismatch := func(t *track.Track) float64 {
		return t.Activity.Start.Sub(e.began).Abs().Seconds() + math.Abs(t.Activity.ElapsedTime.Or(0)-seconds)
	}
	if sport := e.sport(); sport != "" {
		otherSport := func(t *track.Track) bool { return t.Activity.Sport.Gait() != sport.Gait() }
		legs = slices.DeleteFunc(legs, otherSport)
	}
	if len(legs) == 0 {
		return nil
	}
	nearest := slices.MinFunc(legs, func(a, b *track.Track) int { return cmp.Compare(mismatch(a), mismatch(b)) })
	return []*track.Track{nearest}
}

// date gives a track the service's zone if it names none, and the service's start
// if the athlete has moved it. A start within the recording is only a crop.
func (e entry) date(t *track.Track) {
	const leastMove = 10 * time.Minute
	a := &t.Activity
	moved := e.began.Sub(a.Start)
	length := time.Duration(a.ElapsedTime.Or(e.ElapsedTime.Or(0))) * time.Second
	switch {
	case a.Start.IsZero():
		a.Start = e.began
	case parseTime(e.UTC).IsZero(): // the service's time is not sure
	case moved < -leastMove || moved > length+leastMove:
		a.Start = e.began
		t.Shift += moved.Seconds()
		for i, lap := range a.Laps {
			if !lap.Start.IsZero() {
				a.Laps[i].Start = lap.Start.Add(moved)
			}
		}
	case a.Start.Location() == time.UTC:
		a.Start = a.Start.In(e.began.Location())
	}
}

func (e entry) label(a *activity.Activity) {
	a.Origin = activity.FromIntervals
	a.Name = cmp.Or(e.Name, a.Name, a.Sport.Label())
	a.Description = cmp.Or(e.Description, a.Description)
	a.Device = cmp.Or(a.Device, e.Device)
	a.Gear = cmp.Or(e.Gear.Name, a.Gear)
	a.Race = a.Race || e.Race || e.SubType == "RACE"
	a.Commute = a.Commute || e.Commute || e.SubType == "COMMUTE"
	a.Trainer = a.Trainer || e.Trainer
	a.PerceivedExertion = cmp.Or(e.Exertion.Positive(), a.PerceivedExertion)
	const weakest, perStep = 5, 25
	if feel := e.Feel.Or(0); 1 <= feel && feel <= weakest {
		a.Feel = activity.Some((weakest - feel) * perStep)
	}
}

// setThresholds puts the service's thresholds over the device's: the athlete keeps
// them up there, while a device often has its defaults.
func (e entry) setThresholds(a *activity.Activity) {
	t, device := &a.Thresholds, a.Thresholds
	hold := func(value *activity.Number, holder *activity.Origin, held activity.Number) {
		if held.Or(0) > 0 {
			*value, *holder = held, activity.FromIntervals
		}
	}
	hold(&t.RestHR, &t.HeldBy.RestHR, e.RestHR)
	hold(&t.Weight, &t.HeldBy.Weight, e.Weight)
	if sport := e.sport(); sport != "" && sport.Family() != a.Sport.Family() {
		return // the others are for one sport, and this is another leg of its event
	}
	hold(&t.MaxHR, &t.HeldBy.MaxHR, e.MaxHR)
	hold(&t.ThresholdHR, &t.HeldBy.ThresholdHR, e.ThresholdHR)
	switch a.Sport.Family() {
	case activity.Ride:
		hold(&t.FTP, &t.HeldBy.FTP, e.FTP)
	case activity.Run, activity.Swim:
		hold(&t.ThresholdPace, &t.HeldBy.ThresholdPace, e.ThresholdPace)
	}
	// The device's zones fall with the thresholds that they were made from.
	if t.FTP != device.FTP {
		a.Zones.Power = nil
	}
	if t.MaxHR != device.MaxHR || t.ThresholdHR != device.ThresholdHR {
		a.Zones.HeartRate = nil
	}
}

// disown removes what the athlete has told the service to ignore.
func (e entry) disown(t *track.Track) {
	a := &t.Activity
	figures := []*activity.Figures{&a.Figures}
	for i := range a.Laps {
		figures = append(figures, &a.Laps[i].Figures)
	}
	var none activity.Number
	if e.IgnorePower {
		t.Drop(streams.Power)
		a.WeightedPower, a.Work = none, none
		for _, f := range figures {
			f.AveragePower, f.MaxPower = none, none
		}
		t.Warn("Its power is left out, as you set it to be ignored on intervals.icu.")
	}
	if e.IgnoreHeartRate {
		t.Drop(streams.HeartRate)
		for _, f := range figures {
			f.AverageHeartRate, f.MaxHeartRate = none, none
		}
		t.Warn("Its heart rate is left out, as you set it to be ignored on intervals.icu.")
	}
	if e.IgnorePace {
		a.Doubted.Distance = true
		t.Warn("Its pace sets no record, as you set it to be ignored on intervals.icu.")
	}
}
