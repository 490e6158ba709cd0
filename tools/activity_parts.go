package tools

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// previewRows is the most rows of a part that was not asked for.
const previewRows = 15

// previews returns the start of each part that came with the activity itself.
func (v activityView) previews(ctx context.Context) (parts []listPart) {
	add := func(name string, present bool) {
		if present {
			p := v.part(ctx, name)
			p.limit = previewRows
			parts = append(parts, p)
		}
	}
	add("laps", len(v.a.Laps) > 1)
	add("splits", len(v.a.Laps) <= 1 && len(v.recordedSplits()) > 1)
	add("best_efforts", len(v.a.BestEfforts) > 0)
	add("segments", len(v.a.Efforts) > 0)
	return parts
}

// part returns what one value of include asks for. One that cannot be had says
// why, and does not fail the others.
func (v activityView) part(ctx context.Context, name string) listPart {
	var p listPart
	switch name {
	case "laps":
		p = v.laps()
	case "splits":
		p = v.splits(ctx)
	case "best_efforts":
		p = v.bestEfforts()
	case "segments":
		p = v.segmentEfforts()
	case "zones":
		p = v.zones(ctx)
	case "comments":
		p = v.comments(ctx)
	case "kudos":
		p = v.kudos(ctx)
	case "photos":
		p = v.photos(ctx)
	}
	p.name = name
	p.next = func(offset int) string {
		return listCursor{offset: offset, args: []string{v.a.ID, name}}.next("get_activity")
	}
	return p
}

// analyzeInstead returns the call that computes an aspect from the samples.
func (v activityView) analyzeInstead(aspect string) string {
	return textIf(!v.a.Manual, "From the samples: "+format.Call("analyze_activity", "id", v.a.ID, "aspects", []string{aspect}))
}

// sensorColumns are the headings of [figureStyle.sensorCells].
func (s figureStyle) sensorColumns() []string {
	return []string{"avg bpm", "max bpm", "avg W", "max W", s.Unit(units.Cadence)}
}

func (s figureStyle) sensorCells(f activity.Figures, estimatedPower bool) []string {
	return []string{
		s.cell(units.HeartRate, f.AverageHeartRate.Positive()), s.cell(units.HeartRate, f.MaxHeartRate.Positive()),
		powerCell(f.AveragePower, estimatedPower), s.cell(units.Power, f.MaxPower.Positive()), s.cell(units.Cadence, f.AverageCadence.Positive()),
	}
}

// elapsedCell returns the elapsed time where it is not the moving time.
func (s figureStyle) elapsedCell(f activity.Figures) string {
	elapsed := s.cell(units.Time, f.ElapsedTime)
	return textIf(elapsed != s.cell(units.Time, f.Time()), elapsed)
}

func (v activityView) laps() listPart {
	if len(v.a.Laps) == 0 {
		return listPart{title: "🔂 Laps: none came with this activity.", note: textIf(!v.a.Manual, "Try: "+v.call([]string{"splits"}))}
	}
	motion := v.Motion()
	return listPart{
		title: "🔂 Laps", n: len(v.a.Laps),
		header: append([]string{"lap", "name", v.Unit(units.Distance), "time", "with stops", v.column(v.motion(), motion), v.column("fastest", motion), "pace zone", v.column("climb", units.Elevation)}, v.sensorColumns()...),
		row: func(i int) []string {
			lap, number := v.a.Laps[i], strconv.Itoa(i+1)
			return append([]string{
				number, textIf(lap.Name != "Lap "+number, quotedIfAny(lap.Name)), v.cell(units.Distance, lap.Distance.Positive()), v.cell(units.Time, lap.Time()), v.elapsedCell(lap.Figures),
				v.cell(motion, lap.Speed()), v.cell(motion, lap.MaxSpeed.Positive()), wholeNumber(lap.PaceZone.Positive()), v.cell(units.Elevation, climbOf(v.a, lap.Figures)),
			}, v.sensorCells(lap.Figures, v.a.EstimatedPower)...)
		},
	}
}

func (v activityView) recordedSplits() []activity.Split {
	if v.System == units.Imperial {
		return v.a.MileSplits
	}
	return v.a.Splits
}

func (v activityView) splits(ctx context.Context) listPart {
	title, length := "📐 Splits by kilometre", units.Kilometre
	if v.System == units.Imperial {
		title, length = "📐 Splits by mile", units.Mile
	}
	splits := v.recordedSplits()
	if len(splits) == 0 {
		rec, err := v.c.Source.Recording(ctx, activity.KindActivity, v.a.ID)
		if err == nil {
			splits, err = measureSplits(rec, length)
		}
		if err != nil {
			return failedPart(title, err)
		}
		title += ", from the samples"
	}
	motion := v.Motion()
	return listPart{
		title: title, n: len(splits),
		header: append([]string{"split", v.Unit(units.Distance), "time", "with stops", v.column(v.motion(), motion), "grade-adjusted", "pace zone", v.column("net rise", units.Elevation)}, v.sensorColumns()...),
		row: func(i int) []string {
			s := splits[i]
			return append([]string{
				strconv.Itoa(i + 1), v.cell(units.Distance, s.Distance), v.cell(units.Time, s.Time()), v.elapsedCell(s.Figures), v.cell(motion, s.Speed()),
				v.cell(motion, s.GradeAdjustedSpeed.Positive()), wholeNumber(s.PaceZone.Positive()), v.cell(units.Elevation, s.Rise),
			}, v.sensorCells(s.Figures, v.a.EstimatedPower)...)
		},
	}
}

func measureSplits(rec *activity.Recording, length float64) ([]activity.Split, error) {
	if !(rec.Set.At(streams.Distance, rec.Set.Len()-1) > 0) {
		return nil, fmt.Errorf("this recording has no distance. For blocks of time: %s", format.Call("get_streams", "id", rec.Activity.ID, "mode", "features"))
	}
	return analysis.Splits(rec, length)
}

// effortRank returns the medals that an effort earned when it was uploaded.
func effortRank(e activity.Effort) string {
	own := map[float64]string{1: "PR", 2: "2nd best", 3: "3rd best"}[e.PersonalRank.Or(0)]
	return format.Commas(own, format.Labelled("overall", wholeNumber(e.OverallRank)))
}

// effortSpeed returns distance over elapsed time, by which efforts are ranked.
func effortSpeed(e activity.Effort) activity.Number {
	return activity.Figures{Distance: e.Distance, ElapsedTime: e.ElapsedTime}.Speed()
}

// startOf returns how far into the activity an effort began.
func (v activityView) startOf(e activity.Effort) string {
	offset := float64(e.Start.Unix() - v.a.Start.Unix())
	return textIf(!e.Start.IsZero() && !v.a.Start.IsZero() && offset >= 0 && offset <= v.a.ElapsedTime.Or(0), units.Clock(offset))
}

func (v activityView) bestEfforts() listPart {
	if len(v.a.BestEfforts) == 0 {
		return listPart{title: "🥇 Best efforts: none came with this activity.", note: v.analyzeInstead("best_efforts")}
	}
	return listPart{
		title: "🥇 Best efforts", n: len(v.a.BestEfforts),
		header: []string{"distance", "time", v.column(v.motion(), v.Motion()), "starts at", "rank then"},
		row: func(i int) []string {
			e := v.a.BestEfforts[i]
			return []string{cmp.Or(quotedIfAny(e.Name), v.fact("", units.Distance, e.Distance)), v.cell(units.Time, e.ElapsedTime), v.cell(v.Motion(), effortSpeed(e)), v.startOf(e), effortRank(e)}
		},
	}
}

func (v activityView) segmentEfforts() listPart {
	if len(v.a.Efforts) == 0 {
		return listPart{title: "🚩 Segments: none came with this activity." + textIf(v.a.Origin != activity.FromStrava, " Only Strava matches segments, so they need its API.")}
	}
	return listPart{
		title: "🚩 Segments", n: len(v.a.Efforts),
		header: append([]string{"name", "segment id", "effort id", "starts at", v.Unit(units.Distance), "grade %", "time", v.column(v.motion(), v.Motion()), "rank then"}, v.sensorColumns()...),
		row: func(i int) []string {
			e := v.a.Efforts[i]
			return append([]string{
				quotedIfAny(e.Name), e.SegmentID, e.ID, v.startOf(e), v.cell(units.Distance, e.Distance), v.cell(units.Grade, e.Grade),
				v.cell(units.Time, e.ElapsedTime), v.cell(v.Motion(), effortSpeed(e)), effortRank(e),
			}, v.sensorCells(e.Figures, e.EstimatedPower)...)
		},
	}
}
