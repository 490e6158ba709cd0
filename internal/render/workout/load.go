package workout

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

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
	if own := a.Activity.WeightedPower.Float(); a.Span == a.Set.All() && math.Abs(own/np.V-1) > 0.01 {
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

func (a analyzer) zones() aspectView {
	var heart, power, pace string
	if a.Set.Has(streams.HeartRate) {
		heart = a.zonesIn(streams.HeartRate, "❤️ Heart-rate zones", analysis.HeartRateReason(a.Set, a.Span))
	}
	_, noFTP := a.Profile.FTP()
	if a.Set.Has(streams.Power) && (a.asked || heart == "" || noFTP != analysis.NotCycling) {
		power = a.zonesIn(streams.Power, "⚡ Power zones", analysis.PowerReason(a.Recording, a.Span))
	}
	_, noPace := a.Profile.Pace()
	wanted := noPace == analysis.Supported || noPace == analysis.NoPace && (a.asked || heart == "")
	if a.Set.Has(streams.Speed) && wanted {
		pace = a.zonesIn(streams.Speed, "💨 Pace zones", analysis.Supported)
	}
	none := "🎯 Zones: not given, as no heart rate was recorded, and no power."
	return fixedView(cmp.Or(format.Lines(heart, power, pace), none))
}

// zonesIn returns the time in the zones of one stream, or why there is none.
func (a analyzer) zonesIn(k streams.Key, title string, sensor analysis.Reason) string {
	switch {
	case !a.Set.Has(streams.Time):
		return a.declined(title, analysis.NoTime)(0)
	case sensor != analysis.Supported && sensor != analysis.PatchyHeartRate: // time in zones needs no whole
		return a.declined(title, sensor)(0)
	}
	z, why := a.Profile.Zones(k)
	if why != analysis.Supported {
		return a.declined(title, why, z.Threshold)(0)
	}
	times := z.Times(a.Set, a.Span)
	total := floats.Sum(times)
	rows := make([][]string, len(times))
	for i, seconds := range times {
		share := render.Percent(100*seconds/total, 0)
		rows[i] = []string{"Z" + strconv.Itoa(i+1), render.ZoneBounds(z, i, a.Style), units.Duration(seconds), share}
	}
	header := []string{"zone", format.UnitName(a.Style, k.Quantity(a.Set.Gait())), a.Set.Basis(), "share"}
	title += render.TextIf(figure.Doubts(a.Activity, k), " (doubted)")
	return format.Lines(title+", from "+render.ZonesOrigin(z, a.Style), format.Table(header, rows))
}
