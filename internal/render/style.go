package render

import (
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Style prints figures that may be absent, as nothing if they are.
type Style struct{ units.Style }

// Cell returns a figure without its unit.
func (s Style) Cell(q units.Quantity, n activity.Number) string {
	return format.Labelled("", s.Number(q, n.Float()))
}

// Fact returns a label, which may be empty, and a figure with its unit.
func (s Style) Fact(label string, q units.Quantity, n activity.Number) string {
	return format.Labelled(label, s.Format(q, n.Float()))
}

// Column returns a table's heading for a quantity.
func (s Style) Column(label string, q units.Quantity) string { return label + " " + s.Unit(q) }

// MotionName returns "pace" or "speed".
func (s Style) MotionName() string {
	if s.Motion() == units.Pace {
		return "pace"
	}
	return "speed"
}

// Of returns the style for another sport.
func (s Style) Of(sport activity.Sport) Style {
	s.Gait = sport.Gait()
	return s
}

// WholeNumber prints a count, or nothing if it is absent.
func WholeNumber(n activity.Number) string { return format.Labelled("", units.Fixed(n.Float(), 0)) }

// Counted returns "3 comments", or nothing if the count is absent.
func Counted(n activity.Number, one, many string) string {
	if WholeNumber(n) == "" {
		return ""
	}
	return format.Plural(int(n.Float()), one, many)
}

// TextIf returns text if the condition holds, and otherwise nothing.
func TextIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// QuotedIfAny is [format.Name], but nothing for no text.
func QuotedIfAny(text string) string { return TextIf(strings.TrimSpace(text) != "", format.Name(text)) }

// LabelledBlock is [format.Block] under a label, but nothing for no text.
func LabelledBlock(label, text string, maxTokens int) string {
	block := format.Block(text, maxTokens)
	return TextIf(block != "", label+"\n"+block)
}

// Percent prints a percentage, or nothing if it is absent.
func Percent(percent float64, decimals int) string {
	if text := units.Fixed(percent, decimals); text != units.Absent {
		return text + "%"
	}
	return ""
}

// HoursCell prints a time as h:mm:ss, or nothing if there is none.
func HoursCell(seconds activity.Number) string {
	return format.Labelled("", units.Clock(seconds.Positive().Float()))
}

// PowerCell prints watts, and says if they are a guess.
func PowerCell(watts activity.Number, estimated bool) string {
	cell := WholeNumber(watts.Positive())
	return cell + TextIf(cell != "" && estimated, " (estimate)")
}

// SensorColumns are the headings of [Style.SensorCells].
func (s Style) SensorColumns() []string {
	return []string{"avg bpm", "max bpm", "avg W", "max W", s.Unit(units.Cadence)}
}

// SensorCells returns what a source says of the sensors in a lap or an effort.
func (s Style) SensorCells(f activity.Figures, estimatedPower bool) []string {
	return []string{
		s.Cell(units.HeartRate, f.AverageHeartRate.Positive()), s.Cell(units.HeartRate, f.MaxHeartRate.Positive()),
		PowerCell(f.AveragePower, estimatedPower), s.Cell(units.Power, f.MaxPower.Positive()),
		s.Cell(units.Cadence, f.AverageCadence.Positive()),
	}
}

// ElapsedCell returns the elapsed time where it is not the moving time.
func (s Style) ElapsedCell(f activity.Figures) string {
	elapsed := s.Cell(units.Time, f.ElapsedTime)
	return TextIf(elapsed != s.Cell(units.Time, f.Time()), elapsed)
}

// Change puts a change in percent in words: "4.0% slower", "level".
func Change(percent float64, up, down string) string {
	switch {
	case percent >= 0.05:
		return Percent(percent, 1) + " " + up
	case percent <= -0.05:
		return Percent(-percent, 1) + " " + down
	}
	return "level"
}
