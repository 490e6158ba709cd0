package listing

import (
	"cmp"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
)

// An Order ranks activities by a figure, the highest first.
type Order struct {
	Title string
	Key   key // nil to leave them newest first
}

// A key gives the figure that an activity is ranked by.
type key func(*activity.Activity) activity.Number

// unless returns a key that is absent where it is doubted, or the athlete struck the activity from records.
func unless(doubted func(*activity.Activity) bool, figure key) key {
	return func(a *activity.Activity) activity.Number {
		if doubted(a) || a.Standing.NoRecords {
			return activity.Number{}
		}
		return figure(a)
	}
}

// OrderNamed returns the order that a value of sort names.
func OrderNamed(name string) Order {
	switch name {
	case "oldest":
		return Order{"Oldest first", func(a *activity.Activity) activity.Number {
			if a.Start.IsZero() {
				return activity.Number{}
			}
			return activity.Some(-float64(a.Start.Unix()))
		}}
	case "distance":
		return Order{"Longest distance first", unless(func(a *activity.Activity) bool { return a.Doubted.Distance },
			func(a *activity.Activity) activity.Number { return a.Distance })}
	case "time":
		return Order{"Longest time first", (*activity.Activity).Time}
	case "elevation":
		return Order{"Most climbing first", unless(func(a *activity.Activity) bool { return a.Doubted.Gain },
			func(a *activity.Activity) activity.Number { return a.ElevationGain })}
	case "speed":
		return Order{"Fastest average first", unless(logbook.DoubtedDistance, (*activity.Activity).Speed)}
	case "effort":
		effort := func(a *activity.Activity) activity.Number { return a.RelativeEffort }
		return Order{"Highest Relative Effort first", effort}
	}
	return Order{Title: "Newest first"}
}

// Apply sorts the activities, and returns how many lack the figure and so come last.
func (o Order) Apply(activities []*activity.Activity) (unranked int) {
	if o.Key == nil {
		return 0
	}
	// NaN compares as less than any number.
	slices.SortStableFunc(activities, func(a, b *activity.Activity) int {
		return cmp.Compare(o.Key(b).Float(), o.Key(a).Float())
	})
	for _, a := range activities {
		if !o.Key(a).Known() {
			unranked++
		}
	}
	return unranked
}

// ByLoad ranks entries by their load.
func ByLoad(book *logbook.Book, entries []logbook.Entry) Order {
	loads := make(map[*activity.Activity]activity.Number, len(entries))
	for i, e := range entries {
		loads[e.Activity] = activity.Some(book.Load(&entries[i]).V)
	}
	return Order{"Highest load first", func(a *activity.Activity) activity.Number { return loads[a] }}
}

// WithLoad returns a table of activities with a column for the load that they are ranked by.
func WithLoad(table render.Part, activities []*activity.Activity, byLoad Order) render.Part {
	row := table.Row
	table.Header = append(table.Header, "load")
	table.Row = func(i int) []string { return append(row(i), render.WholeNumber(byLoad.Key(activities[i]))) }
	return table
}
