package workout

import (
	"fmt"
	"math"
	"strconv"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func (a analyzer) pacing() aspectView {
	const title = "⏱️ Pacing"
	p := analysis.PacingOf(a.Set, a.Span)
	if p.Reason != analysis.Supported {
		return a.declined(title, p.Reason)
	}
	first, second := a.OverShare(p.Halves[0]), a.OverShare(p.Halves[1])
	speed := percentMore(first.Of(figure.Avg, streams.Speed).V, second.Of(figure.Avg, streams.Speed).V)
	split := "even split"
	if speed <= -format.EvenSplit {
		split = "positive split"
	} else if speed >= format.EvenSplit {
		split = "negative split"
	}
	headline := fmt.Sprintf("%s: %s, second half %s (%s, then %s of %s)",
		title, split, render.Change(speed, "faster", "slower"),
		render.Get(first, figure.Duration).Text(), render.Get(second, figure.Duration).Text(), a.Set.Basis())
	return fixedView(headline, a.effortOfHalves(first, second, speed), a.stops(first, second), a.quarters(p.Quarters))
}

// effortOfHalves says whether the effort changed as the speed did, which is given in percent.
func (a analyzer) effortOfHalves(first, second figure.Subject, speed float64) string {
	adjusted := percentMore(first.Get(figure.GAP).V, second.Get(figure.GAP).V)
	power := percentMore(first.Of(figure.Avg, streams.Power).V, second.Of(figure.Avg, streams.Power).V)
	switch {
	case !math.IsNaN(adjusted):
		line := "Grade-adjusted, it was " + render.Change(adjusted, "faster", "slower")
		if math.Abs(speed) >= format.EvenSplit && (math.Abs(adjusted) < format.EvenSplit || adjusted*speed < 0) {
			line += ", so the hills explain the split"
		}
		pace, flat := render.Of(a.Subject, figure.Avg, streams.Speed), render.Get(a.Subject, figure.GAP)
		return line + ". Whole: " + pace.Text() + ", grade-adjusted " + flat.Text() + "."
	case !math.IsNaN(power) && !math.IsInf(power, 0) && !a.Activity.EstimatedPower:
		return "Its power was " + render.Change(power, "higher", "lower") + "."
	case a.Set.Gait() == units.Cycling:
		return "Without power throughout, hills and wind cannot be told from effort."
	}
	return ""
}

// stops says what of the time the halves leave out, and what standing they hold.
func (a analyzer) stops(first, second figure.Subject) string {
	const notable = 30 // s
	var lines []string
	whole := a.Set.Totals(a.Span)
	if stopped := whole.Elapsed - whole.Counted; stopped >= notable {
		lines = append(lines, "Stops of "+units.Duration(stopped)+" in all are left out.")
	}
	standing := func(half figure.Subject) string {
		return units.Duration(half.Get(figure.Duration).V - half.Get(figure.MovingTime).V)
	}
	if whole.Counted-whole.Moving >= max(notable, 0.02*whole.Counted) {
		lines = append(lines, fmt.Sprintf("These times include standing still with the timer running: %s, then %s.",
			standing(first), standing(second)))
	}
	if mean := render.Of(a.Subject, figure.Avg, streams.Speed); math.Abs(mean.V/mean.Sampled-1) > 0.01 {
		lines = append(lines, "The activity's own average, over its own time and distance, is "+mean.Text()+".")
	}
	return format.Lines(lines...)
}

func (a analyzer) quarters(shares []streams.Share) string {
	var rows [][]string
	for i, share := range shares {
		q := a.OverShare(share)
		rise := units.Signed(a.Style.Convert(units.Elevation, q.Get(figure.Rise).V), 0)
		row := []string{strconv.Itoa(i + 1), render.Get(q, figure.Duration).Number(), rise}
		rows = append(rows, append(row, a.stretchCells(q)...))
	}
	header := []string{
		"quarter (" + a.Style.Format(units.Distance, shares[0].Metres) + ")", "time", "rise " + a.Style.Unit(units.Elevation),
	}
	return format.Table(append(header, a.stretchHeader()...), rows)
}
