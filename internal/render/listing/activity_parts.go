package listing

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// previewRows is the most rows of a part that was not asked for.
const previewRows = 15

// previews returns the start of each part that came with the activity itself.
func (v Activity) previews() (parts []render.Part) {
	add := func(name string, present bool, part render.Part) {
		if present {
			part.Limit = previewRows
			parts = append(parts, v.Named(name, part))
		}
	}
	add("legs", v.a.Event != nil, v.Legs())
	add("laps", len(v.a.Laps) > 1, v.Laps())
	add("splits", len(v.a.Laps) <= 1 && len(v.recordedSplits()) > 1, v.Splits(nil))
	add("best_efforts", len(v.a.BestEfforts) > 0, v.BestEfforts())
	add("segments", len(v.a.Efforts) > 0, v.SegmentEfforts())
	return parts
}

// Named returns a part with the value of include that asks for it, and the call for its further rows.
func (v Activity) Named(name string, p render.Part) render.Part {
	p.Name = name
	p.Next = func(offset int) string {
		return toolkit.Cursor{Offset: offset, Args: []string{v.a.ID, name}}.Next("get_activity")
	}
	return p
}

// analyzeInstead returns the call that computes an aspect from the samples.
func (v Activity) analyzeInstead(aspect string) string {
	call := format.Call("analyze_activity", "id", v.a.ID, "aspects", []string{aspect})
	return render.TextIf(!v.a.Manual, "From the samples: "+call)
}

// Laps returns the recorded laps.
func (v Activity) Laps() render.Part {
	if len(v.a.Laps) == 0 {
		return render.Part{
			Title: "🔂 Laps: none came with this activity.",
			Note:  render.TextIf(!v.a.Manual, "Try: "+v.call([]string{"splits"})),
		}
	}
	motion := v.Motion()
	return render.Part{
		Title: "🔂 Laps", N: len(v.a.Laps),
		Header: append([]string{
			"lap", "name", v.Unit(units.Distance), "time", "with stops", v.Column(v.MotionName(), motion),
			v.Column("fastest", motion), "pace zone", v.Column("climb", units.Elevation),
		}, v.SensorColumns()...),
		Row: func(i int) []string {
			lap, number := v.a.Laps[i], strconv.Itoa(i+1)
			lap.Figures = figure.Lap(v.a, lap.Figures).Figures
			return append([]string{
				number,
				render.TextIf(lap.Name != "Lap "+number, render.QuotedIfAny(lap.Name)),
				v.Cell(units.Distance, lap.Distance.Positive()),
				v.Cell(units.Time, lap.Time()),
				v.ElapsedCell(lap.Figures),
				v.Cell(motion, lap.Speed()),
				v.Cell(motion, lap.MaxSpeed.Positive()),
				render.WholeNumber(lap.PaceZone.Positive()),
				v.Cell(units.Elevation, climbOf(v.a, lap.Figures)),
			}, v.SensorCells(lap.Figures, v.a.EstimatedPower)...)
		},
	}
}

func (v Activity) recordedSplits() []activity.Split {
	if v.System == units.Imperial {
		return v.a.MileSplits
	}
	return v.a.Splits
}

// Splits returns the source's splits, or else those of the recording.
func (v Activity) Splits(recording func() (*activity.Recording, error)) render.Part {
	title, length := "📐 Splits by kilometre", units.Kilometre
	if v.System == units.Imperial {
		title, length = "📐 Splits by mile", units.Mile
	}
	splits := v.recordedSplits()
	if len(splits) == 0 && recording != nil {
		rec, err := recording()
		if err == nil {
			splits, err = measureSplits(rec, length)
		}
		if err != nil {
			return render.FailedPart(title, err)
		}
		title += ", from the samples"
	}
	motion := v.Motion()
	return render.Part{
		Title: title, N: len(splits),
		Header: append([]string{
			"split", v.Unit(units.Distance), "time", "with stops", v.Column(v.MotionName(), motion),
			"grade-adjusted", "pace zone", v.Column("net rise", units.Elevation),
		}, v.SensorColumns()...),
		Row: func(i int) []string {
			s := splits[i]
			return append([]string{
				strconv.Itoa(i + 1),
				v.Cell(units.Distance, s.Distance),
				v.Cell(units.Time, s.Time()),
				v.ElapsedCell(s.Figures), v.Cell(motion, s.Speed()),
				v.Cell(motion, s.GradeAdjustedSpeed.Positive()),
				render.WholeNumber(s.PaceZone.Positive()),
				v.Cell(units.Elevation, s.Rise),
			}, v.SensorCells(s.Figures, v.a.EstimatedPower)...)
		},
	}
}

func measureSplits(rec *activity.Recording, length float64) ([]activity.Split, error) {
	if !(rec.Set.At(streams.Distance, rec.Set.Len()-1) > 0) {
		return nil, fmt.Errorf("this recording has no distance. For blocks of time: %s",
			toolkit.FeaturesCall(activity.KindActivity, rec.Activity.ID))
	}
	whole := figure.Whole(rec, nil, units.Style{})
	cut, err := laps.Cut(rec, rec.Set.All(), laps.Split{Method: laps.ByDistance, Length: length}, "")
	splits := make([]activity.Split, len(cut.Parts))
	for i, part := range cut.Parts {
		s := whole.Over(part.Span).AsSampled()
		get := func(d *figure.Def) activity.Number { return activity.Some(s.Get(d).V) }
		mean := func(k streams.Key) activity.Number { return activity.Some(s.Of(figure.Avg, k).V) }
		splits[i] = activity.Split{Rise: get(figure.Rise), Figures: activity.Figures{
			Distance:         get(figure.Distance),
			MovingTime:       get(figure.Duration),
			AverageSpeed:     mean(streams.Speed),
			AverageHeartRate: mean(streams.HeartRate),
			AveragePower:     mean(streams.Power),
			AverageCadence:   mean(streams.Cadence),
		}}
	}
	return splits, err
}

// effortRank returns the medals that an effort earned when it was uploaded.
func effortRank(e activity.Effort) string {
	own := map[float64]string{1: "PR", 2: "2nd best", 3: "3rd best"}[e.PersonalRank.Or(0)]
	return format.Commas(own, format.Labelled("overall", render.WholeNumber(e.OverallRank)))
}

// effortSpeed returns distance over elapsed time, by which efforts are ranked.
func effortSpeed(e activity.Effort) activity.Number {
	return activity.Figures{Distance: e.Distance, ElapsedTime: e.ElapsedTime}.Speed()
}

// startOf returns how far into the activity an effort began.
func (v Activity) startOf(e activity.Effort) string {
	offset := float64(e.Start.Unix() - v.a.Start.Unix())
	within := !e.Start.IsZero() && !v.a.Start.IsZero() && offset >= 0 && offset <= v.a.ElapsedTime.Or(0)
	return render.TextIf(within, units.Clock(offset))
}

// BestEfforts returns the source's best efforts.
func (v Activity) BestEfforts() render.Part {
	if len(v.a.BestEfforts) == 0 {
		return render.Part{
			Title: "🥇 Best efforts: none came with this activity.",
			Note:  v.analyzeInstead("best_efforts"),
		}
	}
	return render.Part{
		Title: "🥇 Best efforts", N: len(v.a.BestEfforts),
		Header: []string{"distance", "time", v.Column(v.MotionName(), v.Motion()), "starts at", "rank then"},
		Row: func(i int) []string {
			e := v.a.BestEfforts[i]
			return []string{
				cmp.Or(render.QuotedIfAny(e.Name), v.Fact("", units.Distance, e.Distance)),
				v.Cell(units.Time, e.ElapsedTime),
				v.Cell(v.Motion(), effortSpeed(e)),
				v.startOf(e), effortRank(e),
			}
		},
	}
}

// SegmentEfforts returns the segments that the activity passed.
func (v Activity) SegmentEfforts() render.Part {
	if len(v.a.Efforts) == 0 {
		why := render.TextIf(v.a.Origin != activity.FromStrava, " Only Strava matches segments, so they need its API.")
		return render.Part{Title: "🚩 Segments: none came with this activity." + why}
	}
	return render.Part{
		Title: "🚩 Segments", N: len(v.a.Efforts),
		Header: append([]string{
			"name", "segment id", "effort id", "starts at", v.Unit(units.Distance), "grade %", "time",
			v.Column(v.MotionName(), v.Motion()), "rank then",
		}, v.SensorColumns()...),
		Row: func(i int) []string {
			e := v.a.Efforts[i]
			return append([]string{
				render.QuotedIfAny(e.Name),
				e.SegmentID, e.ID, v.startOf(e),
				v.Cell(units.Distance, e.Distance),
				v.Cell(units.Grade, e.Grade),
				v.Cell(units.Time, e.ElapsedTime), v.Cell(v.Motion(), effortSpeed(e)), effortRank(e),
			}, v.SensorCells(e.Figures, e.EstimatedPower)...)
		},
	}
}
