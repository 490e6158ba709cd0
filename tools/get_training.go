package tools

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/training"
)

func getTrainingTool() definition {
	return define(spec{
		name:        "get_training",
		description: "Weekly volume and mileage by sport, training load, fitness, fatigue and form (CTL, ATL, TSB), ramp rate, freshness for a race. Default: last 8 weeks.",
		effect:      reads,
		example:     format.Call("get_training", "after", "12 weeks ago", "sport", "run"),
	}, getTraining)
}

// trainingWeeks is how many calendar weeks a period without a start has.
const trainingWeeks = 8

// A trainingReport is the training of a period with what it was made from.
type trainingReport struct {
	training.Report // it has no Days if the source knows nothing of the period
	period          period
	history         history
}

// trainingReport works out the training of a period. It ends today at the latest,
// or on the last day that the source knows. Without args.After it has so many
// calendar weeks.
func (c *call) trainingReport(ctx context.Context, args historyArgs, weeks int) (trainingReport, error) {
	p, err := c.period(ctx, args.periodArgs)
	if err == nil {
		err = args.check()
	}
	if err != nil {
		return trainingReport{}, withCalls(err, format.Call("get_training", "after", "12 weeks ago"))
	}
	newest, err := c.Source.List(ctx, activity.Filter{Limit: 1})
	if err != nil {
		return trainingReport{}, err
	}
	last := p.now
	for _, end := range []time.Time{p.before.Add(-time.Second), p.local(newest.KnownUntil)} {
		if end.Year() > 1 && end.Before(last) {
			last = end
		}
	}
	first := calendar.Day(p.after)
	if args.After == "" {
		first = calendar.Day(last).AddDate(0, 0, -int(last.Weekday()+6)%7-7*(weeks-1))
	}
	r := trainingReport{period: p, history: history{Listing: newest}}
	if first.After(calendar.Day(last)) {
		return r, nil
	}
	read := p
	if !first.IsZero() {
		read.after = calendar.OnClock(first.AddDate(0, 0, -training.WarmUpDays), p.now.Location())
	}
	r.history, err = c.history(ctx, read, func(listed []*activity.Activity) []*activity.Activity { return training.ForLoad(listed, last) })
	dated := slices.DeleteFunc(r.history.entries, func(e training.Entry) bool { return e.Start.IsZero() || e.Date.After(calendar.Day(last)) })
	if r.history.entries = dated; err != nil || len(dated) == 0 {
		if args.After == "" { // not "all dates": nothing older was read
			r.period.after = read.after
		}
		return r, err
	}
	if first.IsZero() {
		first = dated[len(dated)-1].Date
	}
	r.Report = training.NewReport(dated, c.profile(ctx, nil, args.thresholdArgs), first, last)
	return r, nil
}

func getTraining(ctx context.Context, c *call, args historyArgs) (reply, error) {
	r, err := c.trainingReport(ctx, args, trainingWeeks)
	if err != nil {
		return reply{}, err
	}
	notes := r.period.notes(r.history.Listing, c.Budget/6)
	if len(r.Days) == 0 {
		return reply{text: format.Lines(format.Dots("📈 No training is known for this period", r.period.label()), notes, "Try: "+format.Call("list_activities"))}, nil
	}
	v := trainingView{r, args, c.style(ctx, "").System}
	unread := format.Shorten(format.Warnings(r.history.unread), c.Budget/8)
	blocks, grain := v.blocks()
	render := func(rows, sports int) string {
		return format.Sections(format.Lines(v.title(), notes), v.state(), v.totals(sports), v.table(blocks, grain, rows), format.Lines(v.basis(), unread))
	}
	_, sports := format.FitCount(c.Budget, 12, func(sports int) string { return render(min(4, len(blocks)), sports) })
	text, _ := format.FitCount(c.Budget, len(blocks), func(rows int) string { return render(rows, sports) })
	if !format.Fits(text, c.Budget) { // many warnings in a small budget
		text = format.Lines(v.title(), notes, v.state(), unread, "The volume and the basis of the loads do not fit the token limit.")
	}
	return reply{text: text}, nil
}
