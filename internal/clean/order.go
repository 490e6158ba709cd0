package clean

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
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
	latest := -1 // the highest old row so far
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
		o.rows[i] = len(o.clock)
		kept = i
		o.clock = append(o.clock, o.recorded[i]+o.shift[i])
	}
	return repeats, strays
}
