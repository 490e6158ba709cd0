package comparison

import (
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/compare"
	"github.com/mcp-strava/mcp-strava/units"
)

// byDistance returns where time was won and lost, in at most about so many splits.
func (v view) byDistance(most float64) string {
	switch {
	case v.mixed:
		return "The sports differ, so times are not compared by distance."
	case !v.raced:
		return "Times are not compared by distance: that needs 100 m recorded in each."
	}
	splits := v.race.Splits(v.splitLength(most))
	title := "By distance, in " + v.basis()
	if v.race.Relative {
		title += ", from the start of each range"
	}
	title += " (A's time for each part, then the others' difference; + is slower):"
	header := []string{v.style.Unit(units.Distance), "A"}
	var verdicts []string
	for e := 1; e < len(v.entries); e++ {
		header = append(header, letterOf(e))
		verdicts = append(verdicts, v.verdict(splits, e))
	}
	rows := make([][]string, len(splits))
	for i, split := range splits {
		rows[i] = []string{v.bounds(split), units.Duration(split.Times[0])}
		for _, seconds := range split.Times[1:] {
			rows[i] = append(rows[i], gapText(seconds-split.Times[0]))
		}
	}
	return format.Lines(title, format.Table(header, rows), format.Lines(verdicts...))
}

// splitLength returns in metres the shortest of 0.1, 0.2, 0.5, 1, 2… units of distance
// that cuts the race into at most so many splits.
func (v view) splitLength(most float64) float64 {
	const shortest = 50 // metres
	length := v.style.Store(units.Distance, 1) / 10
	for i := 0; length < shortest || (v.race.To-v.race.From)/length > most; i++ {
		length *= [...]float64{2, 2.5, 2}[i%3]
	}
	return length
}

// bounds says where a split begins and ends, without the unit: "0.5–1".
func (v view) bounds(split compare.Split) string {
	number := func(metres float64) string {
		text := v.style.Number(units.Distance, metres)
		if strings.Contains(text, ".") {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return text
	}
	return number(split.From) + "–" + number(split.To)
}

var roadNotes = map[compare.Road]string{
	compare.SameRoad:  " Same route.",
	compare.OtherRoad: " ⚠️ Not the same road, only equal distances.",
}

// verdict says how an entry ended against A, and where it won and lost most.
func (v view) verdict(splits []compare.Split, entry int) string {
	gap := splits[len(splits)-1].Gaps[entry]
	result := "level with A"
	if gap >= 0.5 {
		result = units.Duration(gap) + " behind A"
	} else if gap <= -0.5 {
		result = units.Duration(-gap) + " ahead of A"
	}
	facts := []string{result + " at " + v.style.Format(units.Distance, v.race.To)}
	unit := v.style.Unit(units.Distance)
	won, lost := compare.Swings(splits, entry)
	if won >= 0 && len(splits) > 1 {
		facts = append(facts, "won most in "+v.bounds(splits[won])+" "+unit)
	}
	if lost >= 0 && len(splits) > 1 {
		facts = append(facts, "lost most in "+v.bounds(splits[lost])+" "+unit)
	}
	return letterOf(entry) + ": " + format.Commas(facts...) + "." + roadNotes[v.race.Road(entry)]
}
