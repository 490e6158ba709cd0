package outing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

const (
	// mostShare is the share of an outing's moving time that a recording needs for its sensors to make it the lead.
	mostShare = 0.7
	// wholeShare is the share from which it has all of the outing.
	wholeShare = 0.98
	// standInShare is the share of the lead's time that a recording needs for its samples to stand in.
	standInShare = 0.9
)

// published reports whether the athlete has the activity on Strava, where they named and perhaps cropped it.
func published(m Member) bool { return strings.Trim(m.ID, "0123456789") == "" }

// best returns the member that describes an outing best. Of equals, it is the first.
func best(members []Member) Member {
	left := slices.Clone(members)
	prefer := func(good func(Member) bool) {
		if slices.ContainsFunc(left, good) {
			left = slices.DeleteFunc(left, func(m Member) bool { return !good(m) })
		}
	}
	// near prefers the members that come within a share of the most of something.
	near := func(share float64, amount func(Member) float64) {
		most := amount(slices.MaxFunc(left, func(a, b Member) int { return cmp.Compare(amount(a), amount(b)) }))
		prefer(func(m Member) bool { return amount(m) >= share*most })
	}
	seconds := func(m Member) float64 { return moving(m.Activity) }
	prefer(published)
	prefer(func(m Member) bool { return !m.Manual })
	near(mostShare, seconds)
	prefer(func(m Member) bool { return m.Distance.Or(0) > 0 })
	prefer(func(m Member) bool { return metered(m.Activity) })
	// Devices differ on what is moving, so one that spans as long has as much.
	longest := slices.MaxFunc(left, func(a, b Member) int { return cmp.Compare(seconds(a), seconds(b)) })
	prefer(func(m Member) bool {
		return seconds(m) >= wholeShare*seconds(longest) || elapsed(m.Activity) >= wholeShare*elapsed(longest.Activity)
	})
	prefer(func(m Member) bool { return !m.Damaged })
	near(1, func(m Member) float64 { return -float64(m.Backend) })
	near(1, richness)
	near(1, func(m Member) float64 { return -float64(len(m.Warnings)) })
	near(1, seconds)
	return left[0]
}

// ranked returns the members with the best few first.
func ranked(members []Member) (order []Member) {
	const few = 3
	for len(members) > 0 && len(order) < few {
		next := best(members)
		order = append(order, next)
		members = slices.DeleteFunc(members, func(m Member) bool { return m.Activity == next.Activity })
	}
	return append(order, members...)
}

// richness counts what a member knows, so that a device's own file comes before a conversion of it.
func richness(m Member) float64 {
	n := len(listedSensors(m.Activity))
	if m.Facts != nil {
		n += len(m.Facts.Streams)
	}
	for _, stated := range []activity.Number{m.Calories, m.WeightedPower, m.Thresholds.FTP, m.Thresholds.MaxHR} {
		if stated.Known() {
			n++
		}
	}
	return float64(n)
}

func metered(a *activity.Activity) bool { return !a.EstimatedPower && a.AveragePower.Or(0) > 0 }

// listedSensors returns the names of the streams that an activity's totals show it to have.
func listedSensors(a *activity.Activity) (names []string) {
	has := func(k streams.Key, shown bool) {
		if shown {
			names = append(names, k.String())
		}
	}
	has(streams.Distance, a.Distance.Or(0) > 0)
	has(streams.HeartRate, a.AverageHeartRate.Or(0) > 0)
	has(streams.Cadence, a.AverageCadence.Or(0) > 0)
	has(streams.Power, metered(a))
	return names
}

// sampled reports whether a member has samples, as far as is known.
func sampled(m Member) bool {
	if m.Facts != nil {
		return m.Facts.Streams != nil
	}
	return !m.Manual
}

// atHand reports whether a member's samples cost no request to Strava.
func atHand(m Member) bool { return sampled(m) && (m.Facts != nil || m.Origin != activity.FromStrava) }

// carrier returns the member whose samples an outing has. That is the lead, unless
// its samples are lacking, damaged or far away and another has all of its time at hand.
func carrier(members []Member) Member {
	lead := members[0]
	if atHand(lead) && !lead.Damaged {
		return lead
	}
	for _, m := range members[1:] {
		whole := shared(lead.Activity, m.Activity) >= standInShare*elapsed(lead.Activity)
		if atHand(m) && !m.Damaged && whole && m.Sport.Gait() == lead.Sport.Gait() {
			return m
		}
	}
	return lead
}

// lenders returns the members that have a sensor which the carrier and the lenders before them lack.
func lenders(carrier Member, members []Member) (found []Member) {
	if !sampled(carrier) {
		return nil
	}
	has := listedSensors(carrier.Activity)
	if carrier.Facts != nil {
		has = slices.Clone(carrier.Facts.Streams)
	}
	for _, m := range members {
		if m.ID == carrier.ID || !sampled(m) {
			continue
		}
		offered := listedSensors(m.Activity)
		if carrier.Facts != nil && m.Facts != nil {
			offered = m.Facts.Streams
		}
		before := len(has)
		for _, name := range offered {
			if !slices.Contains(has, name) && lendable(name, carrier.Activity, m.Activity) {
				has = append(has, name)
			}
		}
		if len(has) > before {
			found = append(found, m)
		}
	}
	return found
}

// lendable reports whether a stream of one recording holds for another of the same outing.
func lendable(name string, to, from *activity.Activity) bool {
	k, known := streams.ParseKey(name)
	switch {
	case known && (k == streams.HeartRate || k == streams.Temperature):
		return true
	case otherSports(to, from), known && (k == streams.Time || k == streams.Moving):
		return false
	case known && (k == streams.Distance || k == streams.Speed):
		return !(to.Distance.Or(0) > 0)
	case known && (k == streams.LatLng || k == streams.Altitude || k == streams.Grade):
		// A trainer's distance and a watch's positions are not of the same ground.
		return !(to.Distance.Or(0) > 0) || !to.Trainer && !from.Trainer
	}
	return true
}

// sensed reports whether a recording has a stream with readings that were measured.
func sensed(rec *activity.Recording, k streams.Key) bool {
	if k == streams.Power && rec.Activity.EstimatedPower {
		return false
	}
	// Devices write zeros for a sensor that they do not have.
	isReading := func(v float64) bool { return v > 0 || v < 0 }
	return k == streams.Time && rec.Set.Has(k) || slices.ContainsFunc(rec.Set.Raw(k), isReading)
}

// AtHand reports whether the outing's samples cost no request to Strava.
func (o Outing) AtHand() bool {
	return atHand(o.Carrier) && !slices.ContainsFunc(o.Lenders, func(m Member) bool { return !atHand(m) })
}
