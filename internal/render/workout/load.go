package workout

import (
	"fmt"
	"math"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// notableDifference is the share by which the source's own figure must differ from the samples' to be named.
const notableDifference = 0.01

func (a analyzer) load() aspectView {
	lines := format.Lines(a.powerLoad(), a.heartLoad(), a.paceLoad())
	if lines == "" {
		return fixedView("🏋️ Load", "Not given, as there is neither power nor heart rate.")
	}
	var counts string
	if load := render.Get(a.Subject, figure.Load); load.Known() && a.Span == a.Set.All() {
		counts = ": " + load.Number() + " " + render.LoadMethods[load.Method]
		counts += render.TextIf(load.Has(figure.Doubted), " (doubted)")
	}
	return fixedView("🏋️ Load"+counts, lines)
}

func (a analyzer) powerLoad() string {
	np, tss := render.Get(a.Subject, figure.NP), render.Get(a.Subject, figure.TSS)
	if !np.Known() {
		return render.TextIf(a.asked || np.Reason != analysis.NoPower,
			"No normalized power, IF or TSS, as "+render.Because(np.Reason)+".")
	}
	work := render.Get(a.Subject, figure.Work)
	lines := []string{format.Dots(
		"Normalized power "+np.Text()+" over "+units.Duration(np.Seconds),
		format.Labelled("variability", render.Get(a.Subject, figure.Variability).Text()),
		format.Labelled("work", work.Text()+work.AsRecorded()))}
	own := a.Activity.WeightedPower.Float()
	if a.Span == a.Set.All() && math.Abs(own/np.V-1) > notableDifference {
		lines = append(lines,
			"The activity's own weighted average, by its source's formula, is "+a.Style.Format(units.Power, own)+".")
	}
	if np.Has(figure.Brief) {
		lines = append(lines, "Under 20 min, normalized power says little.")
	}
	stress := "No IF or TSS, as " + tss.Why() + "."
	if tss.Known() {
		stress = "IF " + render.Get(a.Subject, figure.IF).Text() + " · TSS " + tss.Answer("")
	}
	return format.Lines(append(lines, stress)...)
}

func (a analyzer) heartLoad() string {
	trimp := render.Get(a.Subject, figure.TRIMP)
	if !trimp.Known() {
		return render.TextIf(a.asked || trimp.Reason != analysis.NoHeartRate, "No TRIMP, as "+trimp.Why()+".")
	}
	return fmt.Sprintf("TRIMP %s (hrTSS %s) over %s%s, at %s", trimp.Text(), render.Get(a.Subject, figure.HRTSS).Text(),
		units.Duration(trimp.Seconds), trimp.Doubts(), render.Thresholds(trimp.Basis, a.Style))
}

func (a analyzer) paceLoad() string {
	load := render.Get(a.Subject, figure.PaceTSS)
	if !load.Known() {
		wanted := profile.Paced(a.Activity.Sport) && (a.asked || !a.Set.Has(streams.HeartRate))
		return render.TextIf(wanted, "No load by pace, as "+load.Why()+".")
	}
	return "Load by pace " + load.Answer("")
}
