package activity

import (
	"cmp"
	"slices"
)

// Totals add up some activities. A figure is absent if none of them has it.
type Totals struct {
	Sport         Sport // what they have in common; may be empty
	Count         int
	Distance      Number
	MovingTime    Number
	ElapsedTime   Number
	ElevationGain Number
	AverageSpeed  Number
	Unmeasured    int // how many have no distance, or one of zero
}

// Sum adds up activities. MovingTime is the sum of [Figures.Time], and
// AverageSpeed is Σ distance / Σ time over those that have both.
func Sum(activities []*Activity) Totals {
	t := Totals{Count: len(activities)}
	add := func(sum *Number, n Number) {
		if n.Known() {
			*sum = Some(sum.Or(0) + n.Float())
		}
	}
	var metres, seconds float64
	for _, a := range activities {
		add(&t.Distance, a.Distance)
		add(&t.MovingTime, a.Time())
		add(&t.ElapsedTime, a.ElapsedTime)
		add(&t.ElevationGain, a.ElevationGain)
		if a.Distance.Or(0) <= 0 {
			t.Unmeasured++
		} else if a.Time().Or(0) > 0 {
			metres += a.Distance.Float()
			seconds += a.Time().Float()
		}
	}
	t.AverageSpeed = Some(metres / seconds)
	return t
}

// SumBy returns the [Sum] of each group of sports, the most time first. group
// names a sport's group, as [Sport.Family] does.
func SumBy(activities []*Activity, group func(Sport) Sport) []Totals {
	groups := map[Sport][]*Activity{}
	for _, a := range activities {
		sport := group(a.Sport)
		groups[sport] = append(groups[sport], a)
	}
	var all []Totals
	for sport, members := range groups {
		t := Sum(members)
		t.Sport = sport
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b Totals) int {
		return cmp.Or(cmp.Compare(b.MovingTime.Or(0), a.MovingTime.Or(0)), cmp.Compare(a.Sport, b.Sport))
	})
	return all
}
