package query

import (
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Func is something to measure, under its name in the language.
type Func string

// The functions of a stream.
const (
	Avg        Func = "avg"
	Min        Func = "min"
	Max        Func = "max"
	Percentile Func = "percentile"
	SD         Func = "sd"
	First      Func = "first"
	Last       Func = "last"
	Change     Func = "change" // last minus first
	Best       Func = "best"
	Corr       Func = "corr"
	Trend      Func = "trend"
)

// The functions that need no argument.
const (
	NP       Func = "np"
	Work     Func = "work"
	Gain     Func = "gain"
	Loss     Func = "loss"
	VAM      Func = "vam"
	GAP      Func = "gap" // grade-adjusted pace
	Duration Func = "duration"
	Elapsed  Func = "elapsed"
	Moving   Func = "moving_time"
	Stopped  Func = "stopped"
	Distance Func = "distance"
	Share    Func = "share"
	Count    Func = "samples"
	Runs     Func = "stretches"
)

// A function is the grammar of a Func.
type function struct {
	Func
	aliases  string
	needs    []streams.Key // nil if it takes a stream as its argument
	quantity units.Quantity
}

var (
	timed   = []streams.Key{streams.Time}
	climbed = []streams.Key{streams.Altitude}
	powered = []streams.Key{streams.Power, streams.Time}

	functions = []function{
		{Func: Avg, aliases: "mean average"},
		{Func: Max, aliases: "maximum highest argmax slowest"},
		{Func: Min, aliases: "minimum lowest argmin"},
		{Func: Percentile, aliases: "median quantile"},
		{Func: SD, aliases: "std stdev stddev"},
		{Func: First, aliases: "start"},
		{Func: Last, aliases: "end final"},
		{Func: Change, aliases: "delta diff"},
		{Func: Best, aliases: "peak fastest best_effort"},
		{Func: Corr, aliases: "correlation cor"},
		{Func: Trend, aliases: "drift"},
		{NP, "normalized_power normalised_power", powered, units.Power},
		{Work, "energy kj kilojoules", powered, units.Energy},
		{Gain, "ascent climb climbing elevation_gain total_elevation_gain", climbed, units.Elevation},
		{Loss, "descent elevation_loss", climbed, units.Elevation},
		{VAM, "", []streams.Key{streams.Altitude, streams.Time}, units.Elevation},
		{GAP, "grade_adjusted_pace", []streams.Key{streams.Distance, streams.Time}, units.Pace},
		{Duration, "time seconds", timed, units.Time},
		{Elapsed, "elapsed_time", timed, units.Time},
		{Moving, "moving", timed, units.Time},
		{Stopped, "stopped_time paused", timed, units.Time},
		{Distance, "dist length", []streams.Key{streams.Distance}, units.Distance},
		{Share, "percent percentage pct fraction", []streams.Key{}, units.Grade},
		{Count, "count n", []streams.Key{}, units.Plain},
		{Runs, "times", []streams.Key{}, units.Plain},
	}
)

const usualFunctions = "avg, min, max, median, p95, sd, first, last, change, best, corr, trend, np, work, gain, loss, vam, gap, " +
	"duration, elapsed, stopped, distance, share or count; analyze_activity has load, decoupling and efficiency"

func (f function) names() []string {
	return append([]string{string(f.Func)}, strings.Fields(f.aliases)...)
}

func functionNamed(name string) (function, bool) {
	if digits, ok := strings.CutPrefix(name, "p"); ok && digits != "" && strings.Trim(digits, "0123456789.") == "" {
		name = string(Percentile)
	}
	i := slices.IndexFunc(functions, func(f function) bool { return slices.Contains(f.names(), name) })
	return functions[max(i, 0)], i >= 0
}

// A Measure is one item of select.
type Measure struct {
	Func Func
	// Field is the stream that is measured; its Quantity is that of the result.
	// For a function without an argument it is the stream that it rests on.
	Field
	Other   Field   // the second stream of Corr
	Percent float64 // of Percentile
	// Seconds or Metres is the window of Best.
	Seconds, Metres float64
}

// String returns the measure as it was read, such as "best(watts, 5 min)".
func (m Measure) String() string {
	switch f, _ := functionNamed(string(m.Func)); {
	case f.needs != nil:
		return string(m.Func)
	case m.Func == Percentile:
		return "p" + trimmed(m.Percent) + "(" + m.Field.String() + ")"
	case m.Func == Best:
		return "best(" + m.Field.String() + ", " + m.window() + ")"
	case m.Func == Corr:
		return "corr(" + m.Field.String() + ", " + m.Other.String() + ")"
	}
	return string(m.Func) + "(" + m.Field.String() + ")"
}

func (m Measure) window() string {
	switch {
	case m.Metres == units.Kilometre:
		return "1 km"
	case m.Metres == units.Mile:
		return "1 mi"
	case m.Metres > 0:
		return format.SplitName(laps.Split{Method: laps.ByDistance, Length: m.Metres})
	}
	return format.SplitName(laps.Split{Method: laps.ByTime, Length: m.Seconds})
}
