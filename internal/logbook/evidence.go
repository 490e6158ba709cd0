package logbook

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/profile"
)

// How many days to either side of a date the activities speak for it.
const (
	abilityDays = 90  // of power and pace
	heartDays   = 180 // of heart rates and weight, which change more slowly
)

const (
	// enoughActivities is how many it takes for one to have been hard, as far as can be told.
	enoughActivities = 5
	// Below lowestMaxHR the highest heart rate is no maximum; from surelyMaxHR on, one activity shows it.
	lowestMaxHR, surelyMaxHR = 150, 180
	highestMaxHR             = 220
)

// tellingDurations are the seconds of the best powers that an FTP is estimated from.
var tellingDurations = []float64{60, 1200, 3600}

func reach(k profile.Kind) int {
	if k == profile.FTP || k == profile.ThresholdPace {
		return abilityDays
	}
	return heartDays
}

// A showing is what one activity shows of each threshold.
type showing struct {
	sport  activity.Sport // its discipline
	saved  profile.Values // as its source has them, where they are possible
	least  profile.Values // what its efforts show at the least
	method [profile.NumKinds]profile.Method
}

func (e *Entry) showing() *showing {
	if e.shows != nil {
		return e.shows
	}
	s := &showing{sport: profile.Discipline(e.Sport), saved: profile.ValuesOf(e.Thresholds)}
	offer := func(k profile.Kind, value float64, method profile.Method) {
		if value > s.least[k] && k.Possible(value, s.sport) {
			s.least[k], s.method[k] = value, method
		}
	}
	for k, value := range s.saved {
		if value != 0 && !profile.Kind(k).Possible(value, s.sport) {
			s.saved[k] = 0
		}
	}
	e.shows = s
	if e.Standing.NoRecords {
		return s
	}
	d := e.Digest
	if d != nil && s.sport == activity.Ride && !d.Spiky && !e.EstimatedPower {
		offer(profile.FTP, math.Round(0.95*d.bestPower(1200)), profile.ByTwentyMinutes)
		offer(profile.FTP, math.Round(d.bestPower(3600)), profile.ByHour)
		if d.Ramp {
			offer(profile.FTP, math.Round(0.75*d.bestPower(60)), profile.ByRamp)
		}
	}
	if d != nil && d.HeldHR <= highestMaxHR && !e.Doubted.HeartRate {
		offer(profile.MaxHR, d.HeldHR, profile.ByHeldHeartRate)
	}
	if listed := e.MaxHeartRate.Or(0); d == nil && listed <= highestMaxHR {
		offer(profile.MaxHR, math.Round(listed), profile.ByListedMaxima)
	}
	if profile.Paced(e.Sport) && timed(e.Activity) && !e.Manual && !e.Doubted.Distance && !e.Standing.Mismeasured {
		for _, effort := range e.efforts() {
			offer(profile.ThresholdPace, thresholdSpeed(s.sport, effort), profile.ByBestTime)
		}
	}
	return s
}

// efforts returns the entry's best times or, until its recording is read, all of it as one.
func (e *Entry) efforts() (efforts []Record) {
	if e.Digest == nil {
		metres, seconds := e.Distance.Or(0), e.ElapsedTime.Or(0)
		if seconds > 0 && analysis.Humanly(e.Sport.Gait(), metres, metres/seconds) {
			return []Record{{Distance: metres, Seconds: seconds}}
		}
		return nil
	}
	for i, best := range e.Digest.Times {
		if best.Value > 0 {
			efforts = append(efforts, Record{Distance: Distances[i], Seconds: best.Value})
		}
	}
	return efforts
}

// thresholdSpeed returns the speed that an effort is worth, by Riegel's formula,
// over an hour's run or half an hour's swim. It is 0 for one too short to tell.
func thresholdSpeed(sport activity.Sport, effort Record) float64 {
	seconds, shortest := 3600.0, 3000.0
	if sport == activity.Swim {
		seconds, shortest = 1800, 400
	}
	if effort.Distance < shortest {
		return 0
	}
	return effort.Distance * math.Pow(seconds/effort.Seconds, 1/riegel) / seconds
}

// A topic is a threshold in a sport.
type topic struct {
	kind  profile.Kind
	sport activity.Sport
}

// speakers are the entries that say something on a topic, oldest first. Every
// activity asks of those around it, so they are sorted out once.
type speakers struct {
	saved  []*Entry  // their source has a value
	shown  []*Entry  // their efforts show one
	least  []float64 // what each of shown does
	listed []*Entry  // they have only a maximum that may be a spike
	unread []*Entry
}

func (b *Book) speakersOf(k profile.Kind, sport activity.Sport) *speakers {
	ofSport := k == profile.FTP || k == profile.ThresholdPace
	if !ofSport {
		sport = "" // any
	}
	all := b.speakers[topic{k, sport}]
	if all != nil {
		return all
	}
	all = &speakers{}
	for _, e := range b.entries {
		s := e.showing()
		if ofSport && s.sport != sport {
			continue
		}
		if s.saved[k] != 0 {
			all.saved = append(all.saved, e)
		}
		if b.unread(e) {
			all.unread = append(all.unread, e)
		}
		switch {
		case s.least[k] == 0:
		case s.method[k] == profile.ByListedMaxima:
			all.listed = append(all.listed, e)
		default:
			all.shown = append(all.shown, e)
			all.least = append(all.least, s.least[k])
		}
	}
	if b.speakers == nil {
		b.speakers = map[topic]*speakers{}
	}
	b.speakers[topic{k, sport}] = all
	return all
}

// Nearby implements [profile.Evidence]. A value from the same sport comes before
// one from another, and the last one saved up to the day before the first one after it.
func (b *Book) Nearby(k profile.Kind, day time.Time, sport activity.Sport) (t profile.Threshold) {
	best := 0
	near := b.holdAround(day, reach(k))
	for _, e := range near.of(b.speakersOf(k, sport).saved) {
		s := e.showing()
		rank := 1
		past := !e.Date.After(day)
		if past {
			rank++
		}
		if s.sport == sport && k != profile.Weight {
			rank += 2
		}
		if rank > best || rank == best && past {
			best, t = rank, profile.Threshold{Kind: k, Value: s.saved[k], Origin: profile.FromNearby, Date: e.Date}
			t.Holder = profile.Holder(e.Thresholds, k)
		}
	}
	return t
}

// Estimate implements [profile.Evidence].
func (b *Book) Estimate(k profile.Kind, day time.Time, sport activity.Sport) (t profile.Threshold, enough bool) {
	if k != profile.FTP && k != profile.MaxHR && k != profile.ThresholdPace {
		return t, false
	}
	near := b.holdAround(day, reach(k))
	all := b.speakersOf(k, sport)
	from, to := near.bounds(all.shown)
	if from < to {
		e := all.shown[from+floats.MaxIdx(all.least[from:to])]
		t.Value = e.showing().least[k]
		t.Method = e.showing().method[k]
		t.Date = e.Date
		enough = t.Method == profile.ByRamp || e.Race
	}
	var listed []float64 // maxima that may be spikes
	for _, e := range near.of(all.listed) {
		listed = append(listed, e.showing().least[k])
	}
	count := to - from + len(listed)
	provisional := b.incomplete || len(near.of(all.unread)) > 0
	if len(listed) >= enoughActivities {
		slices.Sort(listed)
		if usual := listed[(len(listed)-1)*95/100]; usual > t.Value {
			t.Value, t.Method, t.Date = usual, profile.ByListedMaxima, time.Time{}
		}
	}
	if t.Value == 0 {
		return profile.Threshold{}, false
	}
	enough = enough || count >= enoughActivities
	if k == profile.MaxHR {
		enough = enough && t.Value >= lowestMaxHR || t.Value >= surelyMaxHR
	}
	t.Kind, t.Origin, t.Provisional = k, profile.FromEfforts, provisional
	return t, enough
}
