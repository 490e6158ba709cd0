package question

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

// sortRows puts the rows in the order of sort, those without a figure last. Rows
// that are divided by sport are ranked within it, the first of each coming first.
func (a *Answer) sortRows() {
	if a.Sort < 0 {
		if a.Reversed {
			slices.Reverse(a.Rows)
		}
		return
	}
	type ranked struct {
		*Row
		merit float64
		place int
	}
	rows := make([]ranked, len(a.Rows))
	unsorted := slices.Clone(a.Rows)
	for i, r := range unsorted {
		rows[i] = ranked{Row: &unsorted[i], merit: a.merit(r)}
	}
	slices.SortStableFunc(rows, func(x, y ranked) int { return cmp.Compare(y.merit, x.merit) }) // NaN is the least
	if a.BySport {
		places := map[activity.Sport]int{}
		for i := range rows {
			rows[i].place = places[rows[i].Sport]
			places[rows[i].Sport]++
		}
		slices.SortStableFunc(rows, func(x, y ranked) int { return x.place - y.place })
	}
	for i := range rows {
		a.Rows[i] = *rows[i].Row
	}
}

// Tied returns how many rows after the n-th have the same value as it in the column of sort.
func (a *Answer) Tied(n int) (tied int) {
	if a.Sort < 0 || a.BySport {
		return 0
	}
	for _, r := range a.Rows[n+1:] {
		if a.merit(r) != a.merit(a.Rows[n]) {
			break
		}
		tied++
	}
	return tied
}

// merit is higher for a row that comes earlier.
func (a *Answer) merit(r Row) float64 {
	value := r.Values[a.Sort]
	merit := value.V
	if value.Quantity == units.Pace {
		merit = -merit
	}
	// Rows can differ in their units, but stored values do not. That of a pace is a speed.
	i, single := a.Columns[a.Sort].Item()
	if single && a.Items[i].Def != nil && !math.IsNaN(merit) {
		merit = r.Cells[i].V
	}
	if a.Reversed {
		return -merit
	}
	return merit
}
