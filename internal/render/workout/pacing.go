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
	first, second := a.moving(p.Halves[0]), a.moving(p.Halves[1])
	if a.reading().Session.IsWorkout() {
		speed := render.Change(change(first, second, streams.Speed), "faster", "slower")
		return fixedView(title+": these were intervals, so the halves set work against rest; compare the reps instead.",
			"The second half was "+speed+" ("+a.halfTimes(first, second)+").",
			a.effortOfHalves(first, second), a.stops(), a.quarters(p.Quarters))
	}
	return fixedView(title+": "+a.split(p.Halves), a.effortOfHalves(first, second),
		"Halves: "+means(first)+"; then "+means(second)+".", a.stops(), a.quarters(p.Quarters))
}

// moving returns the subject for a half or a quarter, without standing still.
func (a analyzer) moving(share streams.Share) figure.Subject {
	return a.OverShare(share).WithoutStanding()
}

// change returns by how many percent a stream's mean is higher in the second subject.
func change(first, second figure.Subject, k streams.Key) float64 {
	return figure.PercentMore(first.Of(figure.Avg, k), second.Of(figure.Avg, k))
}

// split compares two halves: "positive split, second half 3.9% slower (20:00, then 20:49 of moving time)".
func (a analyzer) split(halves []streams.Share) string {
	first, second := a.moving(halves[0]), a.moving(halves[1])
	speed := change(first, second, streams.Speed)
	text := fmt.Sprintf("second half %s (%s)", render.Change(speed, "faster", "slower"), a.halfTimes(first, second))
	const farApart = 10 // percent, from which the change in time is plainly not that in speed
	if math.Abs(speed) >= farApart {
		longer := figure.PercentMore(first.Get(figure.Duration), second.Get(figure.Duration))
		text += ", so it took " + render.Change(longer, "more", "less") + " time"
	}
	slopes := a.slopes(halves, speed)
	switch {
	case math.Abs(speed) < format.EvenSplit:
		return "even split, " + text
	case slopes != "":
		return text + ", " + slopes
	case speed < 0:
		return "positive split, " + text
	}
	return "negative split, " + text
}

// slopes words the rise of a ride's halves if the faster one was clearly the more
// downhill, as then its speed says nothing of pacing. On foot, grade-adjusted pace tells.
func (a analyzer) slopes(halves []streams.Share, faster float64) string {
	const telling = 0.005 // the difference in mean grade that changes a cyclist's speed by about a tenth
	first, second := a.OverShare(halves[0]).Get(figure.Rise).V, a.OverShare(halves[1]).Get(figure.Rise).V
	help := (first - second) / halves[0].Metres
	if a.Set.Gait() != units.Cycling || !(math.Abs(help) >= telling) || help*faster < 0 {
		return ""
	}
	signed := func(metres float64) string { return units.Signed(a.Style.Convert(units.Elevation, metres), 0) }
	return fmt.Sprintf("on unlike ground (net rise %s, then %s %s)",
		signed(first), signed(second), a.Style.Unit(units.Elevation))
}

func (a analyzer) halfTimes(first, second figure.Subject) string {
	basis := a.Set.Basis()
	if a.Set.Has(streams.Moving) && basis == "timer time" {
		basis = "moving time"
	}
	return fmt.Sprintf("%s, then %s of %s",
		render.Get(first, figure.Duration).Text(), render.Get(second, figure.Duration).Text(), basis)
}

// effortOfHalves says whether the effort changed as the speed did.
func (a analyzer) effortOfHalves(first, second figure.Subject) string {
	speed, power := change(first, second, streams.Speed), change(first, second, streams.Power)
	adjusted := figure.PercentMore(first.Get(figure.GAP), second.Get(figure.GAP))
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

// means returns the speed or pace, the power and the heart rate of a subject, as far as it has them.
func means(s figure.Subject) string {
	return format.Commas(
		measuredMean(s, streams.Speed), measuredMean(s, streams.Power), measuredMean(s, streams.HeartRate))
}

// stops says what of the time the halves leave out.
func (a analyzer) stops() string {
	var left, own string
	stopped := render.Get(a.AsSampled(), figure.Stopped)
	if stopped.V >= analysis.MinPause {
		left = "Stops of " + stopped.Text() + " in all are left out" +
			format.Labelled(":", a.pauseList(a.reading().Pauses, namedStops)) + "."
	}
	mean := render.Of(a.Subject, figure.Avg, streams.Speed)
	moving := a.AsSampled().WithoutStanding().Of(figure.Avg, streams.Speed)
	if math.Abs(mean.V/moving.V-1) > notableDifference {
		own = "The activity's own average, over its own time and distance, is " + mean.Text() + "."
	}
	return format.Lines(left, own)
}

func (a analyzer) quarters(shares []streams.Share) string {
	var rows [][]string
	for i, share := range shares {
		q := a.moving(share)
		rise := units.Signed(a.Style.Convert(units.Elevation, a.OverShare(share).Get(figure.Rise).V), 0)
		row := []string{strconv.Itoa(i + 1), render.Get(q, figure.Duration).Number(), rise}
		rows = append(rows, append(row, a.meanCells(q)...))
	}
	length := a.Style.Format(units.Distance, shares[0].Metres)
	header := []string{"quarter (" + length + ")", "time", "rise " + a.Style.Unit(units.Elevation)}
	return format.Table(append(header, a.meanHeader()...), rows)
}
