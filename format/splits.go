package format

import (
	"fmt"
	"math"
	"strconv"

	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/units"
)

// SplitName returns what the parts of a split are: "lap", "km", "5 km", "10 min".
func SplitName(split laps.Split) string {
	switch {
	case split.Method == laps.ByLap:
		return "lap"
	case split.Method != laps.ByTime && split.Method != laps.ByDistance:
		return "whole"
	case split.Method == laps.ByDistance && split.Length == units.Kilometre:
		return "km"
	case split.Method == laps.ByDistance && split.Length == units.Mile:
		return "mile"
	}
	length, unit := splitLength(split)
	return thousandths(length) + " " + unit
}

// Numbered reports whether a split's parts go by their numbers, as laps,
// kilometres and miles do, rather than by where they start and end.
func Numbered(split laps.Split) bool {
	oneUnit := split.Length == units.Kilometre || split.Length == units.Mile
	return split.Method == laps.ByLap || split.Method == laps.ByDistance && oneUnit
}

// splitLength returns a split's length in the unit that it was likely given in.
func splitLength(split laps.Split) (length float64, unit string) {
	multiple := func(of float64) bool { return math.Abs(split.Length/of-math.Round(split.Length/of)) < 1e-6 }
	size, unit := 1.0, "m"
	switch {
	case split.Method == laps.ByTime && multiple(60):
		size, unit = 60, "min"
	case split.Method == laps.ByTime:
		unit = "s"
	case multiple(units.Mile / 4):
		size, unit = units.Mile, "mi"
	case split.Length >= units.Kilometre && multiple(1):
		size, unit = units.Kilometre, "km"
	case !multiple(1) && multiple(units.Yard):
		size, unit = units.Yard, "yd"
	}
	return math.Round(split.Length/size*1000) / 1000, unit
}

func thousandths(v float64) string { return strconv.FormatFloat(math.Round(v*1000)/1000, 'f', -1, 64) }

// PartName returns a part as one would point to it: "lap 3", "laps 4–6", "km 12",
// "20–25 km", "10:00–20:00".
func PartName(split laps.Split, p laps.Part) string {
	switch label := PartLabel(split, p); {
	case split.Method == laps.ByLap && p.Number != p.Through:
		return "laps " + label
	case Numbered(split):
		return SplitName(split) + " " + label
	default:
		return label
	}
}

// PartLabel is [PartName] under a header that names the split.
func PartLabel(split laps.Split, p laps.Part) string {
	before, through := float64(p.Number-1), float64(p.Through)
	switch {
	case split.Method == laps.ByTime:
		return units.Duration(before*split.Length) + "–" + units.Duration(through*split.Length)
	case split.Method == laps.ByDistance && !Numbered(split):
		length, unit := splitLength(split)
		return thousandths(before*length) + "–" + thousandths(through*length) + " " + unit
	case p.Number != p.Through:
		return fmt.Sprintf("%d–%d", p.Number, p.Through)
	}
	return strconv.Itoa(p.Number)
}

// DivisionTitle says how a range was cut, and why not by its laps.
func DivisionTitle(d laps.Division) string {
	why := map[laps.Reason]string{
		laps.ByStartTime:  "placed by their start times, as their sample indices are unusable",
		laps.NoLaps:       "no laps were recorded",
		laps.OneLap:       "there is only one lap",
		laps.BadIndices:   "the laps' sample indices are unusable",
		laps.DetailFailed: "the laps could not be fetched",
	}[d.Reason]
	title := "Splits per " + SplitName(d.Split)
	switch {
	case d.Split.Method == laps.ByLap:
		title = Plural(len(d.Parts), "recorded lap", "recorded laps")
	case d.Split.Method == laps.ByTime && why != "":
		why += ", and no distance"
	}
	if why != "" {
		title += " (" + why + ")"
	}
	return title
}
