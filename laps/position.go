package laps

import (
	"cmp"
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Range returns the samples between two positions; an empty one is the start or
// the end. A position is an elapsed time ("1:20:00", "45:00", "45min", a bare
// number of seconds), a distance ("12.5km", "8mi"), work so far ("2000kJ") or
// a lap ("lap 3"), which to includes. "last 10km" and "last 20min" count back
// from the end. A to beyond the end means the end.
func Range(rec *activity.Recording, from, to string) (streams.Span, error) {
	span := rec.Set.All()
	var err error
	if strings.TrimSpace(from) != "" {
		span.First, err = Locate(rec, from)
		if err != nil {
			return span, fmt.Errorf("from: %w", err)
		}
	}
	if strings.TrimSpace(to) != "" {
		span.Last, err = resolve(rec, to, true)
		if err != nil {
			return span, fmt.Errorf("to: %w", err)
		}
		span.Last = min(span.Last, rec.Set.Len()-1)
	}
	if span.Len() < 1 {
		return span, fmt.Errorf("there are no samples from %.40q to %.40q: "+
			"to must come after from, and not in the same pause; %s", from, to, extent(rec.Set))
	}
	return span, nil
}

// Locate returns the first sample at or after a position.
func Locate(rec *activity.Recording, position string) (int, error) {
	i, err := resolve(rec, position, false)
	if err == nil && i >= rec.Set.Len() {
		return 0, fmt.Errorf("%.40q is past the end: %s%s", position, extent(rec.Set), workDone(rec.Set, position))
	}
	return i, err
}

// resolve returns the sample at which a range starts or, if closing, ends. It
// can be -1 or Len for a position outside the recording.
func resolve(rec *activity.Recording, position string, closing bool) (int, error) {
	set := rec.Set
	text := strings.ToLower(strings.TrimSpace(position))
	switch text {
	case "start":
		return 0, nil
	case "end", "finish":
		return set.Len() - 1, nil
	}
	if number, ok := strings.CutPrefix(text, "lap"); ok {
		span, err := lapSpan(rec, strings.TrimLeft(number, " #_-"))
		if closing {
			return span.Last, err
		}
		return span.First, err
	}
	if length, ok := strings.CutPrefix(text, "last "); ok {
		text = cmp.Or(beforeTheEnd(set, length), text)
	}
	for _, unit := range []string{"km", "mile", "mi"} { // "km 30", as replies print it
		if number, ok := strings.CutPrefix(text, unit); ok {
			text = number + unit
			break
		}
	}
	if metres, err := units.ParseLength(text); err == nil {
		if !set.Has(streams.Distance) {
			return 0, fmt.Errorf("%.40q is a distance, and this recording has none; %s", position, extent(set))
		}
		return set.Search(streams.Distance, metres), nil
	}
	if kilojoules, err := (units.Style{}).Parse(units.Energy, text); err == nil && strings.HasSuffix(text, "kj") {
		if set.WorkSoFar() == nil {
			return 0, fmt.Errorf("%.40q is work, and this recording has no power; %s", position, extent(set))
		}
		return sort.SearchFloat64s(set.WorkSoFar(), kilojoules), nil
	}
	seconds, err := units.ParseTime(text)
	switch {
	case err != nil:
		return 0, fmt.Errorf("cannot read %.40q as a position: "+
			"write 1:20:00, 45:00, 45min, 12.5km, 8mi, 2000kJ or lap 3", position)
	case !set.Has(streams.Time):
		return 0, fmt.Errorf("%.40q is a time, and this recording has none; %s", position, extent(set))
	case closing:
		return set.Search(streams.Time, math.Nextafter(seconds, math.Inf(1))) - 1, nil
	}
	return set.Search(streams.Time, seconds), nil
}

// beforeTheEnd returns the position that is a distance or a time before the end, or "" for any other length.
func beforeTheEnd(set *streams.Set, length string) string {
	before := func(k streams.Key, by float64) string {
		return strconv.FormatFloat(max(0, set.At(k, set.Len()-1)-by), 'f', 3, 64)
	}
	if metres, err := units.ParseLength(length); err == nil && set.Has(streams.Distance) {
		return before(streams.Distance, metres) + "m"
	}
	if seconds, err := units.ParseTime(length); err == nil && set.Has(streams.Time) {
		return before(streams.Time, seconds)
	}
	return ""
}

func lapSpan(rec *activity.Recording, number string) (streams.Span, error) {
	n, err := strconv.Atoi(number)
	if err != nil {
		return streams.Span{}, fmt.Errorf("cannot read %.40q as a lap's number: write lap 3", number)
	}
	parts, reason := Recorded(rec)
	for _, p := range parts {
		if p.Number == n {
			return p.Span, nil
		}
	}
	switch {
	case reason == DetailFailed:
		err = fmt.Errorf("the laps could not be fetched (%w); use a time or a distance", rec.DetailErr)
	case parts == nil:
		err = fmt.Errorf("this recording has no usable laps; %s", extent(rec.Set))
	default:
		first, last := parts[0].Number, parts[len(parts)-1].Number
		err = fmt.Errorf("there is no lap %d with samples: the laps are %d to %d", n, first, last)
	}
	return streams.Span{}, err
}

// workDone returns a clause with all the work of a recording, if the position is one of work.
func workDone(set *streams.Set, position string) string {
	work := set.WorkSoFar()
	if work == nil || !strings.Contains(strings.ToLower(position), "kj") {
		return ""
	}
	return fmt.Sprintf(", and from 0kJ to %.0fkJ", math.Floor(work[len(work)-1]))
}

// extent says which positions a recording has.
func extent(set *streams.Set) string {
	var axes []string
	last := set.Len() - 1
	if set.Has(streams.Time) {
		axes = append(axes, units.Clock(set.At(streams.Time, 0))+" to "+units.Clock(set.At(streams.Time, last)))
	}
	if set.Has(streams.Distance) {
		km := func(i int) float64 { return set.At(streams.Distance, i) / units.Kilometre }
		axes = append(axes, fmt.Sprintf("%.2fkm to %.2fkm", km(0), km(last)))
	}
	if axes == nil {
		return "it has neither time nor distance, so leave the position out"
	}
	return "it runs from " + strings.Join(axes, ", and from ")
}
