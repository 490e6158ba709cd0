package outing

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/clean"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Revision returns the outing's [activity.Standing.Revision].
func (o Outing) Revision() string {
	if o.Carrier.ID == o.Lead().ID && o.Lenders == nil && !o.Correction.Crops() {
		return ""
	}
	made := sha256.New()
	fmt.Fprintln(made, o.Correction.From, o.Correction.To)
	for _, m := range append([]Member{o.Lead(), o.Carrier}, o.Lenders...) {
		fmt.Fprintln(made, m.ID, m.Sport, m.Start.Unix(), m.Distance.Or(0), m.ElapsedTime.Or(0))
		if m.Facts != nil {
			fmt.Fprintln(made, m.Facts.Version)
		}
	}
	const length = 8 // bytes
	return fmt.Sprintf("%x", made.Sum(nil)[:length])
}

// Borrowed reports whether the outing's samples are those of the carrier, unchanged.
func (o Outing) Borrowed() bool {
	return o.Lenders == nil && !o.Correction.Crops() && !o.Overhangs()
}

// Merge returns the lead, as listed or in detail, with what only the other members know.
func (o Outing) Merge(lead *activity.Activity) *activity.Activity {
	a := *lead
	a.Warnings = slices.Clip(a.Warnings)
	var others []string
	for _, m := range o.Members[1:] {
		others = append(others, m.ID)
		a.Race = a.Race || m.Race
		a.Sport, a.Event = cmp.Or(a.Sport, m.Sport), cmp.Or(a.Event, m.Event)
		a.Setting = a.Or(m.Setting)
	}
	a.Standing.Repeats = others
	var lent []string
	if o.Carrier.ID != a.ID {
		a.Damaged, a.Doubted = o.Carrier.Damaged, o.Carrier.Doubted
		a.Thresholds = o.Carrier.Thresholds
		lent = append(lent, "its samples are those of "+o.Carrier.ID)
		if !o.Overhangs() {
			a.Sampled = o.Carrier.Sampled
			clean.Refute(&a)
		}
		borrow(&a, o.Carrier.Activity)
	}
	for _, m := range o.Lenders {
		sensors := cmp.Or(strings.Join(borrow(&a, m.Activity), " and "), "further streams")
		lent = append(lent, "it has "+sensors+" from "+m.ID)
	}
	// That Strava's activity has a file on this computer too is no news.
	twice := slices.ContainsFunc(o.Members[1:], func(m Member) bool {
		return m.ID != o.Carrier.ID || a.Origin != activity.FromStrava
	})
	if twice {
		said := append([]string{"This outing was also recorded as " + Some(others) + ", and counts once"}, lent...)
		a.Warnings = append(a.Warnings, strings.Join(said, "; ")+".")
	}
	return &a
}

// Some names the first few of some ids.
func Some(ids []string) string {
	const named = 3
	if len(ids) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:named], ", "), len(ids)-named)
	}
	return strings.Join(ids, ", ")
}

// borrow gives an activity the totals of the sensors that only another has, and returns their names.
func borrow(a, from *activity.Activity) (sensors []string) {
	before := *a
	own, offered := listedSensors(a), listedSensors(from)
	takes := func(k streams.Key, name string) bool {
		lacks := !slices.Contains(own, k.String()) && slices.Contains(offered, k.String())
		if lacks && lendable(k.String(), &before, from) {
			sensors = append(sensors, name)
			return true
		}
		return false
	}
	if takes(streams.Power, "power") {
		a.AveragePower, a.MaxPower, a.WeightedPower = from.AveragePower, from.MaxPower, from.WeightedPower
		a.Work, a.EstimatedPower = from.Work, false
		a.Thresholds.FTP = cmp.Or(a.Thresholds.FTP, from.Thresholds.FTP)
	}
	if takes(streams.HeartRate, "heart rate") {
		a.AverageHeartRate, a.MaxHeartRate = from.AverageHeartRate, from.MaxHeartRate
		a.Doubted.HeartRate = from.Doubted.HeartRate
	}
	if takes(streams.Cadence, "cadence") {
		a.AverageCadence = from.AverageCadence
	}
	if takes(streams.Distance, "distance") {
		a.Distance, a.Trainer = from.Distance, from.Trainer
		a.ElevationGain, a.ElevationLoss = from.ElevationGain, from.ElevationLoss
		a.AverageSpeed, a.MaxSpeed = from.AverageSpeed, from.MaxSpeed
		a.Doubted.Distance, a.Doubted.Gain = from.Doubted.Distance, from.Doubted.Gain
	}
	return sensors
}

// Repeat returns a member other than the lead, as it is shown when it is asked for by its own id.
func (o Outing) Repeat(member *activity.Activity) *activity.Activity {
	a := *member
	a.Standing = activity.Standing{CountedAs: o.Lead().ID, Uncounted: true, NoRecords: true}
	a.Warnings = append(slices.Clip(a.Warnings),
		"This is another recording of activity "+o.Lead().ID+", which counts in its place.")
	return &a
}

// Cropped returns an activity with the start, the totals and the laps of its cropped recording.
func Cropped(whole, cropped *activity.Activity) *activity.Activity {
	a := *cropped
	a.Name, a.Description, a.Gear, a.GearID = whole.Name, whole.Description, whole.Gear, whole.GearID
	a.Origin, a.Social, a.Race, a.Commute = whole.Origin, whole.Social, whole.Race, whole.Commute
	if whole.Laps == nil {
		a.Laps, a.Efforts = nil, nil // as in a listing
	}
	return &a
}

// resultShare is the share of an activity's time from which an official result is of all of it,
// and not of a race that was recorded together with its warm-up.
const resultShare = 0.9

// measureError is the share by which a sound GPS can be off an official distance.
const measureError = 0.05

// Correct returns the outing's activity, merged and cropped, with the rest of its correction applied and named.
func (o Outing) Correct(merged *activity.Activity) *activity.Activity {
	a, c := *merged, o.Correction
	a.Standing.Revision = o.Revision()
	if c == (profile.Correction{}) {
		return &a
	}
	a.Standing.Correction = Words(c)
	a.Standing.Uncounted = c.Exclude == profile.FromAll
	a.Standing.NoRecords = c.Exclude == profile.FromAll || c.Exclude == profile.FromRecords
	if c.Race != nil {
		a.Race = *c.Race
	}
	distance, seconds := activity.Some(c.Distance).Positive(), activity.Some(c.Time).Positive()
	a.Standing.OfficialDistance, a.Standing.OfficialTime = distance, seconds
	part := c.Distance > 0 && c.Time > 0 &&
		c.Time < resultShare*a.Time().Or(0) && c.Distance < resultShare*a.Distance.Or(0)
	if !part && (distance.Known() || seconds.Known()) {
		a.Standing.Mismeasured = math.Abs(distance.Float()/a.Distance.Float()-1) > measureError
		a.Distance = cmp.Or(distance, a.Distance)
		a.MovingTime, a.ElapsedTime = cmp.Or(seconds, a.MovingTime), cmp.Or(seconds, a.ElapsedTime)
		a.AverageSpeed = activity.Some(a.Distance.Float() / a.Time().Float()).Positive()
	}
	said := "The athlete's correction applies: " + a.Standing.Correction
	if part {
		said += ", which is taken for a part of the activity"
	}
	if c.From > 0 {
		said += "; positions count from the crop's start"
	}
	a.Warnings = slices.Insert(slices.Clone(a.Warnings), 0, said+".")
	return &a
}

// Words says what a correction does.
func Words(c profile.Correction) string {
	var said []string
	switch c.Exclude {
	case profile.FromAll:
		said = append(said, "left out of everything")
	case profile.FromRecords:
		said = append(said, "left out of records")
	case profile.FromNone:
		said = append(said, "counted by itself")
	}
	switch {
	case c.Race != nil && *c.Race:
		said = append(said, "a race")
	case c.Race != nil:
		said = append(said, "not a race")
	}
	if c.Crops() {
		until := "the end"
		if c.To > 0 {
			until = units.Clock(c.To)
		}
		said = append(said, "cropped from "+units.Clock(c.From)+" to "+until)
	}
	if c.Distance > 0 {
		said = append(said, "official distance "+units.Count(int(c.Distance+0.5))+" m")
	}
	if c.Time > 0 {
		said = append(said, "official time "+units.Duration(c.Time))
	}
	return strings.Join(said, ", ")
}
