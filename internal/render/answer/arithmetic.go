package answer

import (
	"math"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// itemName returns a measure as it is written in a query.
func itemName(m query.Measure) string {
	if m.When != "" {
		return expr.TimeIn + "(" + m.When + ")"
	}
	return render.ItemName(m.Def, m.Args)
}

// amountCell prints the result of arithmetic without its unit, to about four digits.
func amountCell(a query.Amount) string {
	const mostDecimals = 8
	v, _ := a.Shown()
	switch size := math.Abs(v); {
	case a.Clocked() && v <= -0.5:
		return "-" + units.Duration(size)
	case a.Clocked():
		return units.Duration(size)
	case size >= 1000 || size == 0:
		return units.Fixed(v, 0)
	case size >= 100:
		return units.Fixed(v, 1)
	case size >= 1:
		return units.Fixed(v, 2)
	default:
		return units.Fixed(v, min(2-int(math.Floor(math.Log10(size))), mostDecimals))
	}
}

// amountText prints an amount with its unit.
func amountText(a query.Amount) string {
	_, unit := a.Shown()
	return strings.TrimSpace(amountCell(a) + " " + unit)
}

func (v queryView) name(column *query.Formula) string {
	return column.Text(func(i int) string { return itemName(v.Measures[i]) })
}

func (v queryView) amount(column *query.Formula, r query.Row) query.Amount {
	return column.Eval(v.Style, func(i int) query.Amount { return v.Measures[i].Amount(v.Style, r.Cells[i].V) })
}

// worked returns the line of some arithmetic: its result, and the figures that it is from.
func (v queryView) worked(column *query.Formula, r query.Row) string {
	var operands []string
	for _, i := range column.Items() {
		operands = append(operands, v.answer(v.Measures[i], r.Cells[i]))
	}
	result := "none"
	if a := v.amount(column, r); !math.IsNaN(a.V) {
		result = amountText(a)
	}
	return format.Dots(v.name(column)+": "+result, "from "+strings.Join(operands, "; "))
}
