package clean

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Lengths of time, in seconds.
const (
	hour = 3600
	day  = 24 * hour
	// longestRest is the longest that an activity is resumed after. A longer gap is the clock's.
	longestRest = 7 * day
)

// An Order is the rows of a recording sorted by time, each once, on a clock that does not jump.
type Order struct {
	// Notes say what was wrong, in sentences.
	Notes []string
	// SetBack reports that the clock went back, so that a recorded time can mean two moments.
	SetBack bool
	// Matters reports that enough was wrong to falsify the totals that the source states.
	Matters bool

	recorded []float64 // the clock as it was
	shift    []float64 // the seconds added to the time of each old row
	jumps    []int     // the old rows at which shift changes
	rows     []int     // the new row of each old one
	clock    []float64 // of the new rows
}

// OrderOf returns the order of d's rows, or nil if they are in order already.
func OrderOf(d streams.Data) *Order {
	clock := d.Columns[streams.Time]
	if runsOn(clock) {
		return nil
	}
	s := sorter{data: d, clock: clock, usual: usualStep(clock)}
	s.findCopies()
	o := &Order{recorded: clock}
	o.closeJumps(&s)
	repeats, strays := o.sortRows()
	if len(o.jumps) == 0 && repeats+strays == 0 {
		return nil
	}
	const few = 200 // one row in so many
	o.Matters = o.Jumped() || few*(repeats+strays) > len(clock)
	if repeats > 0 {
		o.Notes = append(o.Notes, fmt.Sprintf("Set aside as repeats: %s.", counted(repeats, "sample", "samples")))
	}
	if strays > 0 {
		o.Notes = append(o.Notes, fmt.Sprintf("Put in order of time: %s.", counted(strays, "sample", "samples")))
	}
	return o
}

// runsOn reports whether a clock never goes back, and never forward by as much as an hour.
func runsOn(clock []float64) bool {
	last := math.NaN()
	for _, at := range clock {
		if at < last || at-last >= hour {
			return false
		}
		if known(at) {
			last = at
		}
	}
	return true
}

// Len returns the number of rows in the new order.
func (o *Order) Len() int { return len(o.clock) }

// Clock returns the time of each row in the new order.
func (o *Order) Clock() []float64 { return slices.Clone(o.clock) }

// Row returns the new row of an old one.
func (o *Order) Row(old int) int { return o.rows[max(0, min(old, len(o.rows)-1))] }

// Jumped reports whether the clock jumped.
func (o *Order) Jumped() bool { return len(o.jumps) > 0 }

// Column returns a column in the new order. A repeat adds only the readings that its first copy lacks.
func (o *Order) Column(col []float64) []float64 {
	if col == nil {
		return nil
	}
	sorted := blank(len(o.clock))
	end := 0 // a column that ends early still does
	for i, v := range col[:min(len(col), len(o.rows))] {
		end = max(end, o.rows[i]+1)
		if !known(sorted[o.rows[i]]) {
			sorted[o.rows[i]] = v
		}
	}
	return sorted[:end]
}

// Shift returns the seconds to add to a time on the recorded clock, such as a
// lap's start. It goes by the stretch between two jumps that lies nearest.
func (o *Order) Shift(at float64) float64 {
	const mostJumps = 100 // beyond which the clock is noise
	shift, nearest := 0.0, math.Inf(1)
	first := slices.IndexFunc(o.recorded, known)
	for _, end := range append(slices.Clone(o.jumps[:min(len(o.jumps), mostJumps)]), len(o.recorded)) {
		last := end - 1
		for !known(o.recorded[last]) {
			last--
		}
		off := max(0, o.recorded[first]-at, at-o.recorded[last])
		if off < nearest {
			shift, nearest = o.shift[first], off
		}
		first = end
	}
	return shift
}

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
			o.jumps, shift = append(o.jumps, i), o.shift[i]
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
	const few = 60 // s of samples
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
		stray := gap >= hour-slack && float64(shorterSide-1)*s.usual <= few && 10*shorterSide <= len(s.timed)
		wholeDays := gap >= day-slack && math.Abs(math.Remainder(gap, day)) <= slack
		switch {
		case undoes:
			jumps[i] = back[match]
		case stray || wholeDays || gap > longestRest:
			jumps[i] = gap
		}
	}
}

// sortRows works out the new rows, and counts those that repeat another or were out of place.
func (o *Order) sortRows() (repeats, strays int) {
	// A row without a time stays behind the one before it.
	at := make([]float64, len(o.recorded))
	old := make([]int, len(at))
	last := math.Inf(-1)
	for i, recorded := range o.recorded {
		if known(recorded) {
			last = recorded + o.shift[i]
		}
		at[i], old[i] = last, i
	}
	slices.SortStableFunc(old, func(i, j int) int { return cmp.Compare(at[i], at[j]) })

	o.rows = make([]int, len(at))
	kept := -1   // the last old row that was given a row of its own
	latest := -1 // the highest
	for _, i := range old {
		timed := known(o.recorded[i])
		// Neighbours with one time are no repeats: some devices write sensor by sensor.
		if timed && kept >= 0 && at[i] == at[kept] && i != kept+1 {
			o.rows[i] = o.rows[kept]
			repeats++
			continue
		}
		if i < latest {
			strays++
		}
		latest = max(latest, i)
		o.rows[i], kept = len(o.clock), i
		o.clock = append(o.clock, o.recorded[i]+o.shift[i])
	}
	return repeats, strays
}

// Streams returns the cleaned recording of streams whose times count from the
// activity's start and whose laps name their rows, as Strava's API has them. It
// takes d over, and leaves a as it is.
func Streams(a *activity.Activity, d streams.Data) (*activity.Recording, error) {
	order := OrderOf(d)
	if order != nil {
		a, d = order.apply(*a, d)
	}
	set, err := streams.New(d)
	if err != nil {
		return nil, err
	}
	return Recording(&activity.Recording{Activity: a, Set: set}, Options{Reordered: order != nil && order.Matters}), nil
}

// apply returns an activity and its streams in the new order.
func (o *Order) apply(a activity.Activity, d streams.Data) (*activity.Activity, streams.Data) {
	for k, col := range d.Columns {
		d.Columns[k] = o.Column(col)
	}
	for i, field := range d.Fields {
		d.Fields[i].Values = o.Column(field.Values)
	}
	d.Longitudes, d.Timer = o.Column(d.Longitudes), o.Column(d.Timer)
	clock, late := o.Clock(), o.shift[0]
	for i := range clock {
		clock[i] -= late
	}
	d.Columns[streams.Time] = clock

	// The source added up its distance in the old order.
	lat, distance := d.Columns[streams.LatLng], d.Columns[streams.Distance]
	whole := len(lat) == o.Len() && len(d.Longitudes) == o.Len() && !slices.ContainsFunc(lat, math.IsNaN)
	scrambled := !slices.IsSorted(o.rows) && !slices.IsSorted(distance)
	if scrambled && whole {
		for i := 1; i < len(distance); i++ {
			distance[i] = distance[i-1] + streams.Apart(lat[i-1], d.Longitudes[i-1], lat[i], d.Longitudes[i])
		}
	}

	later := func(t time.Time, seconds float64) time.Time {
		if t.IsZero() {
			return t
		}
		return t.Add(time.Duration(seconds * float64(time.Second)))
	}
	a.Laps = slices.Clone(a.Laps)
	for i := range a.Laps {
		lap := &a.Laps[i]
		lap.Start = later(lap.Start, o.Shift(lap.Start.Sub(a.Start).Seconds()))
		lap.Span = streams.Span{First: o.Row(lap.Span.First), Last: o.Row(lap.Span.Last)}
	}
	if a.Sampled == nil { // or else it has been put right before
		a.Start = later(a.Start, late)
	}
	for _, note := range o.Notes {
		warn(&a, note)
	}
	return &a, d
}
