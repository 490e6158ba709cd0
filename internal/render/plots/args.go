package plots

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/answer"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/internal/view"
)

// Args are the arguments of plot.
type Args struct {
	ID    toolkit.Ref `json:"id"`
	Chart string      `json:"chart" enum:"streams,laps,zones,curve,route,fitness,compare,trend"`
	Keys  []string    `json:"keys"`
	toolkit.RangeArgs
	Over    string `json:"over" enum:"time,distance"`
	Against string `json:"against" help:"Id to overlay; for curve also a period: 2025, previous"`
	After   string `json:"after" help:"Date, for fitness, curve or trend"`
	Before  string `json:"before"`
	Sport   string `json:"sport"`
	QuestionArgs
	toolkit.ThresholdArgs
}

// QuestionArgs are the arguments of query_activities that only the trend chart takes.
type QuestionArgs struct {
	Select  []string `json:"select" help:"For trend, as in query_activities"`
	Where   string   `json:"where"`
	Samples string   `json:"samples"`
	GroupBy string   `json:"group_by"`
	Sort    string   `json:"sort"`
	Limit   int      `json:"limit"`
}

func (a QuestionArgs) given() bool {
	return a.Select != nil || a.Where+a.Samples+a.GroupBy+a.Sort != "" || a.Limit != 0
}

// History returns the period, the sport and the thresholds.
func (a Args) History() toolkit.HistoryArgs {
	period := logbook.PeriodArgs{After: a.After, Before: a.Before, Sport: a.Sport}
	return toolkit.HistoryArgs{PeriodArgs: period, ThresholdArgs: a.ThresholdArgs}
}

// question returns what the trend chart asks: by month, unless told.
func (a Args) question() answer.Args {
	return answer.Args{
		Select: a.Select, Where: a.Where, Samples: a.Samples, GroupBy: cmp.Or(strings.TrimSpace(a.GroupBy), "month"),
		Sort: a.Sort, Limit: a.Limit, HistoryArgs: a.History(),
	}
}

// Dated reports whether the arguments name a period or a sport.
func (a Args) Dated() bool { return a.After+a.Before+a.Sport != "" }

// Kind returns the chart that was named, or that the other arguments imply.
func (a Args) Kind() string {
	switch {
	case a.Chart == "" && a.given():
		return "trend"
	case a.Against != "" && a.Chart == "" && a.Dated():
		return "curve"
	case a.Against != "" && (a.Chart == "" || a.Chart == "streams"):
		return "compare"
	case a.Chart == "" && a.ID.ID == "" && a.Dated():
		return "fitness"
	}
	return cmp.Or(a.Chart, "streams")
}

// Check refuses an argument that the chart would ignore.
func (a Args) Check() error {
	fitness, compare, curve := a.Chart == "fitness", a.Chart == "compare", a.Chart == "curve"
	ofMany := fitness || a.Dated() && a.ID.ID == ""
	var problem string
	switch {
	case a.Chart == "trend" && (a.ID.ID+a.From+a.To+a.Over+a.Against != "" || a.Keys != nil):
		err := errors.New("the trend chart takes the arguments of query_activities, " +
			"and not id, keys, from, to, over or against")
		example := format.Call("plot", "chart", "trend", "select", []string{"distance"}, "group_by", "week")
		return toolkit.WithCalls(err, example)
	case a.Chart == "trend":
		return nil
	case a.given():
		problem = "select, where, samples, group_by, sort and limit are for the trend chart"
	case a.Dated() && !fitness && !curve:
		problem = "after, before and sport are for the fitness chart, a curve and a trend: " +
			"choose part of an activity with from and to"
	case ofMany && a.From+a.To != "", fitness && a.Keys != nil:
		problem = "this chart covers many activities: it takes the dates after and before, " +
			"and from and to (or keys, for fitness) do not apply"
	case compare && a.Against == "":
		return toolkit.WithCalls(errors.New("name the second activity's id in against"), format.Call("list_activities"))
	case !compare && !curve && a.Against != "":
		problem = "against overlays streams or curves, so it does not go with the " + a.Chart + " chart"
	case a.Over != "" && !compare && a.Chart != "streams":
		problem = "over is for the streams and compare charts"
	default:
		return nil
	}
	against, _ := a.AgainstID()
	next := format.Call("plot", "id", a.ID.ID, "chart", a.Chart, "against", render.TextIf(compare, against.ID))
	return toolkit.WithCalls(errors.New(problem), next)
}

// AgainstID reads against as an activity.
func (a Args) AgainstID() (toolkit.Ref, error) {
	var ref toolkit.Ref
	if err := ref.UnmarshalText([]byte(a.Against)); err != nil {
		return toolkit.Ref{}, err
	}
	return ref, nil
}

// request returns what the view is to ask for to get the same chart of the activity with this id.
func (a Args) request(id string) view.Request {
	text, _ := json.Marshal(struct { // only strings and finite numbers: it cannot fail
		Args
		ID string `json:"id"`
	}{a, id})
	return view.Request{Plot: string(text)}
}

// ArgsOf returns the arguments of the chart that the view asks for.
func ArgsOf(r view.Request) (args Args, err error) {
	var given toolkit.Arguments
	if err := json.Unmarshal([]byte(cmp.Or(r.Plot, "{}")), &given); err != nil {
		return args, errors.New("the argument plot must be a JSON object with the arguments of the plot tool")
	}
	delete(given, "max_tokens") // it was for the image
	if err := given.Decode(&args); err != nil {
		return args, fmt.Errorf("plot: %w", err)
	}
	if r.Keys != nil {
		args.Keys = r.Keys
	}
	args.Over = cmp.Or(r.Over, args.Over)
	if r.ID != "" {
		err = args.ID.UnmarshalText([]byte(r.ID))
	}
	return args, err
}
