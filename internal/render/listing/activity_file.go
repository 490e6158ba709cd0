package listing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// feel returns the word that the athlete chose on the device, given its number from 1 to 5.
func feel(n activity.Number) string {
	words := []string{"very weak", "weak", "normal", "strong", "very strong"}
	if !n.Known() {
		return ""
	}
	return words[max(0, min(int(math.Round(n.Float()))-1, len(words)-1))]
}

// trainingEffect returns the device's own ratings.
func (v Activity) trainingEffect() string {
	rating := func(label string, n activity.Number) string {
		return render.TextIf(n.Known(), label+" "+units.Fixed(n.Float(), 1))
	}
	return format.Labelled("📈 Training effect (the device's, 0 to 5):",
		format.Commas(rating("aerobic", v.a.AerobicEffect), rating("anaerobic", v.a.AnaerobicEffect)))
}

// weather returns what the export says of the weather.
func (v Activity) weather() string {
	w := v.a.Weather
	wind := v.Fact("wind", units.Speed, w.Wind)
	if w.Wind.Or(0) > 0 && w.WindFrom.Known() {
		points := []string{"N", "NE", "E", "SE", "S", "SW", "W", "NW"}
		wind += " from " + points[int(math.Round(w.WindFrom.Float()/45))%len(points)]
	}
	return format.Labelled("🌦️ Weather:", format.Commas(
		v.Fact("", units.Temperature, w.Temperature),
		v.Fact("feels like", units.Temperature, w.FeelsLike),
		render.TextIf(w.Humidity.Known(), "humidity "+render.WholeNumber(w.Humidity)+"%"),
		wind,
		v.Fact("gusts", units.Speed, w.Gust.Positive()),
		render.TextIf(w.Precipitation.Or(0) > 0, "precipitation "+units.Fixed(w.Precipitation.Float(), 1)+" mm/h"),
	))
}

// legOf returns which leg of its event an activity is, counting from 1, or 0.
func legOf(a *activity.Activity) int {
	if a.Event == nil {
		return 0
	}
	return 1 + slices.IndexFunc(a.Event.Legs, func(leg activity.Leg) bool { return leg.ID == a.ID })
}

// eventTag places an activity in its event, for a list. The last leg gives the finish time.
func eventTag(a *activity.Activity) string {
	if a.Event == nil {
		return ""
	}
	tag := strings.ToLower(a.Event.Name()) + " leg"
	if leg := legOf(a); leg > 0 {
		tag += fmt.Sprintf(" %d of %d", leg, len(a.Event.Legs))
	}
	if legOf(a) == len(a.Event.Legs) {
		tag += " (event finish " + units.Clock(a.Event.Finish()) + ")"
	}
	return tag
}

// event returns the finish time of the multisport event that the activity is a leg of.
func (v Activity) event() string {
	e := v.a.Event
	if e == nil {
		return ""
	}
	return fmt.Sprintf("🏁 %s: finish %s, from the start of the first leg to the end of the last. "+
		"The figures below are of this leg.", e.Name(), units.Clock(e.Finish()))
}

// Legs returns the legs and transitions of the activity's event.
func (v Activity) Legs() render.Part {
	if v.a.Event == nil {
		return render.Part{Title: "🏁 Legs: this is no multisport event, or its device's file is not at hand."}
	}
	legs := v.a.Event.Legs
	return render.Part{
		Title: "🏁 Legs, in elapsed time", N: len(legs),
		Header: []string{"leg", "id", "starts at", "time", "distance", "moving pace or speed", "avg bpm", "avg W"},
		Row: func(i int) []string {
			leg, s := legs[i], v.Of(legs[i].Sport)
			name := leg.Sport.Label()
			distance := s.Fact("", units.Distance, leg.Distance.Positive())
			speed := s.Fact("", s.Motion(), leg.Speed())
			if leg.Sport == activity.Transition {
				name, distance, speed = fmt.Sprint("T", transitions(legs[:i+1])), "", ""
			}
			return []string{
				name, leg.ID, units.Clock(leg.At), s.Cell(units.Time, leg.ElapsedTime), distance, speed,
				s.Cell(units.HeartRate, leg.AverageHeartRate.Positive()),
				s.Cell(units.Power, leg.AveragePower.Positive()),
			}
		},
	}
}

func transitions(legs []activity.Leg) (n int) {
	for _, leg := range legs {
		if leg.Sport == activity.Transition {
			n++
		}
	}
	return n
}

// pool sums up a pool swim by stroke.
func (v Activity) pool() string {
	p := v.a.Pool
	if p == nil {
		return ""
	}
	lines := []string{fmt.Sprintf("🏊 Pool: %s of %s (SWOLF is seconds plus strokes). Each: %s",
		format.Plural(len(p.Lengths), "length", "lengths"), poolSize(p.Metres), v.call([]string{"lengths"}))}
	for _, s := range p.ByStroke() {
		lines = append(lines, "  "+cmp.Or(s.Stroke, "stroke unknown")+": "+format.Commas(
			format.Plural(s.Lengths, "length", "lengths"),
			v.Fact("avg", units.Pace, activity.Some(p.Metres/s.Seconds)),
			render.TextIf(s.Strokes.Known(), units.Fixed(s.Strokes.Float(), 1)+" strokes a length"),
			format.Labelled("SWOLF", render.WholeNumber(s.SWOLF))))
	}
	return format.Lines(lines...)
}

// poolSize names a pool in the unit that it was built in.
func poolSize(metres float64) string {
	const slack = 0.01
	whole := func(v float64) bool { return math.Abs(v-math.Round(v)) < slack }
	if yards := metres / units.Yard; whole(yards) && !whole(metres) {
		return units.Fixed(yards, 0) + " yd"
	}
	return strconv.FormatFloat(math.Round(metres*100)/100, 'f', -1, 64) + " m"
}

// Lengths returns each length of a pool swim.
func (v Activity) Lengths() render.Part {
	p := v.a.Pool
	if p == nil {
		return render.Part{Title: "🏊 Lengths: none came with this activity. Only the FIT file of a pool swim has them."}
	}
	return render.Part{
		Title: "🏊 Lengths of " + poolSize(p.Metres), N: len(p.Lengths),
		Header: []string{
			"length", "starts at", "seconds", v.Column("pace", units.Pace), "stroke", "strokes", "SWOLF", "rest after",
		},
		Row: func(i int) []string {
			l := p.Lengths[i]
			return []string{
				strconv.Itoa(i + 1), units.Clock(l.At), units.Fixed(l.Seconds, 1),
				v.Cell(units.Pace, activity.Some(p.Metres/l.Seconds)), l.Stroke,
				render.WholeNumber(l.Strokes),
				render.WholeNumber(l.SWOLF()),
				v.Cell(units.Time, activity.Some(l.Rest).Positive()),
			}
		},
	}
}
