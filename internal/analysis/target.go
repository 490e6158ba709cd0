package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// The limits of a target.
const (
	maxTargetText = 200 // bytes
	maxPlanned    = 200 // reps
	minPlanMetres = 25
)

// A PlannedSet is so many reps of one step. The Key of a target in percent, or of a
// zone, is left unset: it is of whatever the session is judged by.
type PlannedSet struct {
	Count int
	Step  activity.Step
}

var (
	setPattern   = regexp.MustCompile(`^(?:(\d+)x)?([^@]+)(?:@(.+))?$`)
	levelPattern = regexp.MustCompile(`^([\d.:]+)(?:%|w)?(?:-([\d.:]+))?(.*)$`)
	zonePattern  = regexp.MustCompile(`^z(?:one)?([1-9])$`)
	plainTarget  = strings.NewReplacer(
		"×", "x", "*", "x", "–", "-", "—", "-", " at ", "@", " to ", "-", " ", "", ",", "+",
	)
)

// ParseTarget reads a workout as a coach writes it: "3x12min@95-100%", "6x1km@3:50",
// "20min@250W + 4x30s". A pace without a unit is in that of the style.
func ParseTarget(text string, style units.Style) (sets []PlannedSet, err error) {
	if len(text) > maxTargetText {
		return nil, fmt.Errorf("it is longer than the limit of %d characters", maxTargetText)
	}
	planned := 0
	for part := range strings.SplitSeq(plainTarget.Replace(strings.ToLower(text)), "+") {
		set, err := parseSet(part, style)
		if err != nil {
			return nil, err
		}
		planned += min(set.Count, maxPlanned+1)
		if set.Count < 1 || planned > maxPlanned {
			return nil, fmt.Errorf("it must have from 1 to %d reps", maxPlanned)
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func parseSet(text string, style units.Style) (set PlannedSet, err error) {
	match := setPattern.FindStringSubmatch(text)
	if match == nil {
		return set, errors.New("each set needs a length, and after an @ how hard it was to be")
	}
	set.Count, _ = strconv.Atoi(cmp.Or(match[1], "1")) // too many digits give the largest int
	length := match[2]
	metres, notLength := units.ParseLength(length)
	seconds, notTime := units.ParseTime(length)
	_, notBare := strconv.ParseFloat(length, 64)
	switch {
	case notBare == nil:
		return set, fmt.Errorf("the length %s needs a unit, such as min, s, m or km", length)
	case notLength == nil && metres >= minPlanMetres:
		set.Step.Metres = activity.Some(metres)
	case notLength != nil && notTime == nil && seconds > 0:
		set.Step.Seconds = activity.Some(seconds)
	default:
		return set, fmt.Errorf("%.20q is no length of a rep, such as 12min, 30s, 400m or 1km", length)
	}
	if match[3] != "" {
		set.Step.Target, err = parseLevel(match[3], style)
	}
	return set, err
}

func parseLevel(text string, style units.Style) (t activity.Target, _ error) {
	unknown := fmt.Errorf("%.20q is no intensity, such as 95-100%%, 250W, 3:50, 150-160bpm or Z4", text)
	if zone := zonePattern.FindStringSubmatch(text); zone != nil {
		t.Zone, _ = strconv.Atoi(zone[1])
		return t, nil
	}
	match := levelPattern.FindStringSubmatch(text)
	if match == nil {
		return t, unknown
	}
	unit := match[3]
	if match[2] == "" {
		unit = text[len(match[1]):]
	}
	read := func(number string) (float64, error) { return strconv.ParseFloat(number, 64) }
	switch {
	case strings.Contains(match[1], ":"):
		t.Key = streams.Speed
		read = func(pace string) (float64, error) { return style.Parse(units.Pace, pace+unit) }
	case unit == "%" || unit == "%ftp":
		t.Percent = true
	case unit == "w" || unit == "watts":
		t.Key = streams.Power
	case unit == "bpm":
		t.Key = streams.HeartRate
	case unit == "km/h" || unit == "mph":
		t.Key = streams.Speed
		read = func(speed string) (float64, error) { return style.Parse(units.Speed, speed+unit) }
	default:
		return t, unknown
	}
	one, errOne := read(match[1])
	other, errOther := read(cmp.Or(match[2], match[1]))
	if errOne != nil || errOther != nil || !(min(one, other) > 0) || math.IsInf(one+other, 0) {
		return t, unknown
	}
	t.Low, t.High = activity.Some(min(one, other)), activity.Some(max(one, other))
	return t, nil
}

// A Match sets what was done against a planned set.
type Match struct {
	PlannedSet
	Done []streams.Span // at most Count, in order
	// Extra counts further efforts of that length. Guessed says that no effort of it
	// stood out, so that Done is merely the hardest spans of that length.
	Extra   int
	Guessed bool
}

// Match finds the reps that answer each planned set, in order.
func (s Session) Match(set *streams.Set, sp streams.Span, plan []PlannedSet) (matches []Match) {
	const cutShort = 0.6 // how far a rep may be from its length, where too few are close to it
	reps := s.Reps()
	for i, planned := range plan {
		seconds, metres := planned.Step.Seconds.Float(), planned.Step.Metres.Float()
		within := func(share float64) (found []Rep) {
			for _, r := range reps {
				if like(r.Moving, seconds, share) || like(r.Distance, metres, share) {
					found = append(found, r)
				}
			}
			return found
		}
		found := within(likeLength)
		if len(found) < planned.Count && (len(found) > 0 || len(plan) == 1) {
			found = within(cutShort)
		}
		m := Match{PlannedSet: planned}
		for _, r := range found[:min(len(found), planned.Count)] {
			m.Done = append(m.Done, r.Span)
			reps = slices.DeleteFunc(reps, func(other Rep) bool { return other.Span.First <= r.Span.First })
		}
		if i == len(plan)-1 {
			m.Extra = len(found) - len(m.Done)
		}
		if len(s.Groups) == 0 && len(plan) == 1 {
			m.Done = s.hardest(set, sp, planned)
			m.Guessed = true
		}
		matches = append(matches, m)
	}
	return matches
}

// hardest returns the hardest spans of a planned length that do not overlap, in order.
func (s Session) hardest(set *streams.Set, sp streams.Span, planned PlannedSet) (taken []streams.Span) {
	for range planned.Count {
		var best Effort
		for _, free := range between(sp, taken) {
			e, ok := BestMean(set, s.Output.Key, free, planned.Step.Seconds.Float())
			if planned.Step.Metres.Known() {
				e, ok = BestTime(set, free, planned.Step.Metres.Float())
			}
			if ok && e.Value > best.Value {
				best = e
			}
		}
		if best.Value == 0 {
			break
		}
		taken = append(taken, best.Span)
		slices.SortFunc(taken, func(a, b streams.Span) int { return a.First - b.First })
	}
	return taken
}
