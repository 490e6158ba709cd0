package tools

import (
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

// A figureStyle prints figures that may be absent, as nothing if they are.
type figureStyle struct{ units.Style }

// cell returns a figure without its unit.
func (s figureStyle) cell(q units.Quantity, n activity.Number) string {
	return format.Labelled("", s.Number(q, n.Float()))
}

// fact returns a label, which may be empty, and a figure with its unit.
func (s figureStyle) fact(label string, q units.Quantity, n activity.Number) string {
	return format.Labelled(label, s.Format(q, n.Float()))
}

// column returns a table's heading for a quantity.
func (s figureStyle) column(label string, q units.Quantity) string { return label + " " + s.Unit(q) }

// motion returns "pace" or "speed".
func (s figureStyle) motion() string {
	if s.Motion() == units.Pace {
		return "pace"
	}
	return "speed"
}

// of returns the style for another sport.
func (s figureStyle) of(sport activity.Sport) figureStyle {
	s.Gait = sport.Gait()
	return s
}

// wholeNumber prints a count, or nothing if it is absent.
func wholeNumber(n activity.Number) string { return format.Labelled("", units.Fixed(n.Float(), 0)) }

// counted returns "3 comments", or nothing if the count is absent.
func counted(n activity.Number, one, many string) string {
	if wholeNumber(n) == "" {
		return ""
	}
	return format.Plural(int(n.Float()), one, many)
}

// textIf returns text if the condition holds, and otherwise nothing.
func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// quotedIfAny is [format.Name], but nothing for no text.
func quotedIfAny(text string) string { return textIf(strings.TrimSpace(text) != "", format.Name(text)) }

// labelledBlock is [format.Block] under a label, but nothing for no text.
func labelledBlock(label, text string, maxTokens int) string {
	block := format.Block(text, maxTokens)
	return textIf(block != "", label+"\n"+block)
}

// percentText prints a percentage, or nothing if it is absent.
func percentText(percent float64, decimals int) string {
	if text := units.Fixed(percent, decimals); text != units.Absent {
		return text + "%"
	}
	return ""
}

func hoursCell(seconds activity.Number) string {
	return format.Labelled("", units.Clock(seconds.Positive().Float()))
}

func powerCell(watts activity.Number, estimated bool) string {
	cell := wholeNumber(watts.Positive())
	return cell + textIf(cell != "" && estimated, " (estimate)")
}
