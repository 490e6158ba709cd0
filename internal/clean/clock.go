package clean

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A sorter tells rows that are out of place from a clock that jumped.
type sorter struct {
	data  streams.Data
	clock []float64
	usual float64

	timed  []int       // the rows that have a time, and are no copies
	copies map[int]int // by row, the earlier one that it is a copy of
}

// findCopies finds the rows that have the time and the place of an earlier one.
func (s *sorter) findCopies() {
	type sample [3]uint64
	first := map[sample]int{}
	s.copies = map[int]int{}
	for i, at := range s.clock {
		if !known(at) {
			continue
		}
		x, y := cell(s.data.Columns[streams.LatLng], i), cell(s.data.Longitudes, i)
		if !known(x) {
			x, y = cell(s.data.Columns[streams.Distance], i), cell(s.data.Columns[streams.HeartRate], i)
		}
		key := sample{math.Float64bits(at), math.Float64bits(x), math.Float64bits(y)}
		if original, seen := first[key]; seen {
			s.copies[i] = original
		} else {
			first[key] = i
			s.timed = append(s.timed, i)
		}
	}
}

// cell returns one reading of a column, which may be missing or end early.
func cell(col []float64, row int) float64 {
	if row >= len(col) {
		return math.NaN()
	}
	return col[row]
}

// closeJumps works out the shift of every row. A jump becomes one usual step.
func (o *Order) closeJumps(s *sorter) {
	jumps := s.backwardJumps()
	o.SetBack = len(jumps) > 0
	sequence := s.timed
	if !o.SetBack { // then the times tell the order, and a row that is out of place hides no jump
		sequence = slices.Clone(s.timed)
		slices.SortStableFunc(sequence, func(i, j int) int { return cmp.Compare(s.clock[i], s.clock[j]) })
	}
	s.addForwardJumps(sequence, jumps)
	o.shift = make([]float64, len(s.clock))
	if len(jumps) == 0 {
		return
	}
	shift, largest := -trustedShift(sequence, jumps), 0.0
	for _, i := range sequence {
		shift -= jumps[i]
		largest = max(largest, math.Abs(jumps[i]))
		o.shift[i] = shift
	}
	shift = o.shift[s.timed[0]]
	for i, at := range s.clock {
		original, copied := s.copies[i]
		switch {
		case copied:
			o.shift[i] = o.shift[original]
		case !known(at):
			o.shift[i] = shift
		case o.shift[i] != shift:
			o.jumps = append(o.jumps, i)
			shift = o.shift[i]
		}
	}
	size := units.Duration(largest)
	if largest >= 2*day {
		size = counted(int(math.Round(min(largest/day, math.MaxInt32))), "day", "days")
	}
	o.Notes = append(o.Notes, fmt.Sprintf("The clock jumped by %s; times are made to run on.", size))
}

// trustedShift returns what closing the jumps adds to the stretch of rows that has
// the true date. That is the first, unless a far longer one disagrees.
func trustedShift(sequence []int, jumps map[int]float64) (trusted float64) {
	const outweighs = 2
	var shift float64
	weight, rows, most := outweighs, 0, 0
	for _, i := range sequence {
		if by, jumped := jumps[i]; jumped {
			shift -= by
			weight, rows = 1, 0
		}
		rows += weight
		if rows > most {
			trusted, most = shift, rows
		}
	}
	return trusted
}

// backwardJumps returns by row the seconds, below zero, by which the clock was set back.
func (s *sorter) backwardJumps() map[int]float64 {
	jumps := map[int]float64{}
	var line []int      // the rows that took the time further
	var times []float64 // theirs, with the jumps closed
	var shift float64
	for n, i := range s.timed {
		at := s.clock[i] + shift
		if n > 0 && s.clock[i] < s.clock[s.timed[n-1]] {
			nearest := min(sort.SearchFloat64s(times, at), len(times)-1)
			if nearest > 0 && at-times[nearest-1] <= times[nearest]-at {
				nearest--
			}
			if s.wasSetBack(n, line[nearest], times[nearest]-at) {
				jumps[i] = s.clock[i] - s.clock[s.timed[n-1]] - s.usual
				shift -= jumps[i]
				at -= jumps[i]
			}
		}
		if n == 0 || at > times[len(times)-1] {
			line, times = append(line, i), append(times, at)
		}
	}
	return jumps
}

// wasSetBack reports whether the n-th timed row, which is earlier than the one
// before, carries on from that one. Otherwise it belongs beside its twin, the
// row nearest in time, which is later by lead seconds.
func (s *sorter) wasSetBack(n, twin int, lead float64) bool {
	const (
		swap = 3   // usual steps within which neighbours change places
		join = 600 // s within which a stretch that is written too late ends before the first
	)
	i, previous := s.timed[n], s.timed[n-1]
	if s.clock[previous]-s.clock[i] <= swap*s.usual {
		return false
	}
	if twin == s.timed[0] && lead > s.usual {
		// It is before all the others. If it belongs there, its stretch leads up to them.
		for n+1 < len(s.timed) && s.clock[s.timed[n+1]] >= s.clock[s.timed[n]] {
			if s.clock[s.timed[n+1]] >= s.clock[twin] {
				break
			}
			n++
		}
		end := s.timed[n]
		leadsUp := s.apart(end, twin) <= 2*s.apart(i, previous)
		return !leadsUp || s.clock[twin]-s.clock[end] > join && s.apart(end, twin) >= s.apart(i, previous)/2
	}
	return s.apart(i, previous) < s.apart(i, twin)
}

// apart returns how unlike two rows are: in position, else in distance, else in
// their other readings. It is NaN if they have no reading in common.
func (s *sorter) apart(i, j int) float64 {
	lat, lng := s.data.Columns[streams.LatLng], s.data.Longitudes
	if metres := streams.Apart(cell(lat, i), cell(lng, i), cell(lat, j), cell(lng, j)); known(metres) {
		return metres
	}
	sum := math.NaN()
	for _, k := range []streams.Key{streams.Distance, streams.HeartRate, streams.Power, streams.Cadence} {
		difference := math.Abs(cell(s.data.Columns[k], i) - cell(s.data.Columns[k], j))
		switch {
		case !known(difference):
		case k == streams.Distance:
			return difference
		default:
			sum = activity.Some(sum).Or(0) + difference
		}
	}
	return sum
}

// addForwardJumps adds the gaps that are no pause: one that undoes a backward
// jump, one of whole days or of over a week, and one that parts a few samples
// at either end from the rest.
func (s *sorter) addForwardJumps(sequence []int, jumps map[int]float64) {
	const (
		few         = 60 // s of samples
		outnumbered = 10 // times that the whole must exceed them
	)
	var back []float64
	for _, by := range jumps {
		back = append(back, -by)
	}
	slices.Sort(back)
	slack := 2 * s.usual
	latest, shift := math.Inf(-1), 0.0
	for n, i := range sequence {
		shift -= jumps[i]
		gap := s.clock[i] + shift - latest - s.usual
		latest = max(latest, s.clock[i]+shift)
		if n == 0 || gap <= slack {
			continue
		}
		match := sort.SearchFloat64s(back, gap-slack)
		undoes := match < len(back) && back[match] <= gap+slack
		shorterSide := min(n, len(s.timed)-n)
		lonely := float64(shorterSide-1)*s.usual <= few && outnumbered*shorterSide <= len(s.timed)
		stray := lonely && gap >= hour-slack
		wholeDays := gap >= day-slack && math.Abs(math.Remainder(gap, day)) <= slack
		switch {
		case undoes:
			jumps[i] = back[match]
		case stray || wholeDays || gap > longestRest:
			jumps[i] = gap
		}
	}
}
