package logbook

import (
	"math"
	"slices"
	"time"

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

// Nearby implements [profile.Evidence]. A value from the same sport comes before
// one from another, and the last one saved up to the day before the first one after it.
func (b *Book) Nearby(k profile.Kind, day time.Time, sport activity.Sport) (t profile.Threshold) {
	best := 0
	for _, e := range b.around(day, reach(k)) {
		s := e.showing()
		if s.saved[k] == 0 || (k == profile.FTP || k == profile.ThresholdPace) && s.sport != sport {
			continue
		}
		rank, past := 1, !e.Date.After(day)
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
	entries := b.around(day, reach(k))
	provisional, count := b.incomplete, 0
	var listed []float64 // maxima that may be spikes
	for _, e := range entries {
		s := e.showing()
		if k != profile.MaxHR && s.sport != sport {
			continue
		}
		provisional = provisional || b.unread(e)
		if s.least[k] == 0 {
			continue
		}
		count++
		if s.method[k] == profile.ByListedMaxima {
			listed = append(listed, s.least[k])
		} else if s.least[k] > t.Value {
			t.Value, t.Method, t.Date = s.least[k], s.method[k], e.Date
			enough = s.method[k] == profile.ByRamp || e.Race
		}
	}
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
