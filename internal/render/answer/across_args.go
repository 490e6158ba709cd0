package answer

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

// AcrossTool is the name of the tool that asks many activities.
const AcrossTool = "query_activities"

// Args are its arguments.
type Args struct {
	Select  []string `json:"select" help:"As in query_streams, and activities, days, calories, max(distance), share(distance), cumulative(distance)"`
	Where   string   `json:"where" help:"Of whole activities: distance > 20km and not indoor; hour < 7; name contains tempo"`
	Samples string   `json:"samples" help:"heartrate between 140 and 150"`
	GroupBy string   `json:"group_by" help:"One or two: activity day week month year sport gear weekday weekend route indoor streak (and breaks) bin(distance,5km) zone(heartrate)"`
	Sort    string   `json:"sort" help:"An item, highest or fastest first; asc reverses"`
	Limit   int      `json:"limit"`
	toolkit.HistoryArgs
	Cursor string `json:"cursor"`
}

// Request returns the question that the arguments ask.
func (a Args) Request() question.Request {
	return question.Request{Select: a.Select, Where: a.Where, Samples: a.Samples, GroupBy: a.GroupBy, Sort: a.Sort}
}

// With returns the arguments for another question about the same activities.
func (a Args) With(r question.Request) Args {
	a.Select, a.Where, a.Samples, a.GroupBy, a.Sort = r.Select, r.Where, r.Samples, r.GroupBy, r.Sort
	return a
}

// Pairs returns the arguments for [format.Call].
func (a Args) Pairs() []any {
	return append([]any{
		"select", a.Select, "where", a.Where, "samples", a.Samples, "group_by", a.GroupBy, "sort", a.Sort,
		"limit", a.Limit, "after", a.After, "before", a.Before, "sport", a.Sport, "cursor", a.Cursor,
	}, a.ThresholdArgs.Pairs()...)
}

// Call returns the call with these arguments.
func (a Args) Call() string { return format.Call(AcrossTool, a.Pairs()...) }

// texts returns the arguments that a cursor carries as they are.
func (a *Args) texts() []*string {
	return []*string{&a.Where, &a.Samples, &a.GroupBy, &a.Sort, &a.After, &a.Before, &a.Sport}
}

// mostCarried is the most bytes of arguments that a cursor carries.
const mostCarried = 330

// from returns the call that goes on from a row. Its cursor holds the question, unless that is too long.
func (a Args) from(offset int) string {
	var thresholds []byte
	if a.ThresholdArgs != (toolkit.ThresholdArgs{}) {
		thresholds, _ = json.Marshal(a.ThresholdArgs) // they are finite numbers and a text
	}
	carried := []string{strings.Join(a.Select, ","), strconv.Itoa(a.Limit), string(thresholds)}
	for _, text := range a.texts() {
		carried = append(carried, *text)
	}
	if len(strings.Join(carried, " ")) <= mostCarried {
		return toolkit.Cursor{Offset: offset, Args: carried}.Next(AcrossTool)
	}
	a.Cursor = bareCursor(offset)
	return a.Call()
}

// bareCursorStart starts a cursor that holds only its place.
const bareCursorStart = "row"

func bareCursor(offset int) string { return bareCursorStart + strconv.Itoa(offset+1) }

// Resume reads the cursor, if there is one. It puts the question that the cursor
// holds into the arguments, and returns the row to go on from.
func (a *Args) Resume() (offset int, err error) {
	text := strings.TrimSpace(a.Cursor)
	a.Cursor = ""
	if a.Limit < 0 {
		a.Limit = 0
		return 0, toolkit.WithCalls(errors.New("limit must be 1 or more"), a.Call())
	}
	if text == "" {
		return 0, nil
	}
	row, err := strconv.Atoi(strings.TrimPrefix(text, bareCursorStart))
	if err == nil && row > 0 && text == bareCursor(row-1) {
		return row - 1, nil
	}
	var selected, limit, thresholds string
	carried := append([]*string{&selected, &limit, &thresholds}, a.texts()...)
	cursor, err := toolkit.ReadCursor(AcrossTool, text, carried...)
	if err != nil {
		return 0, err
	}
	a.Select = []string{selected}
	earlier, _ := strconv.Atoi(limit) // 0 if it is none
	a.Limit = cmp.Or(a.Limit, max(earlier, 0))
	_ = json.Unmarshal([]byte(thresholds), &a.ThresholdArgs) // it is empty if there are none
	return cursor.Offset, nil
}

// Explain adds to a mistake the calls that work, as far as they fit.
func (a Args) Explain(err error, maxTokens int) error {
	misread, ok := errors.AsType[*question.Misread](err)
	if !ok {
		return err
	}
	var calls []string
	for _, r := range misread.Instead {
		if call := a.With(r).Call(); format.Fits(call, maxTokens/5) {
			calls = append(calls, call)
		}
	}
	return toolkit.WithCalls(err, calls...)
}
