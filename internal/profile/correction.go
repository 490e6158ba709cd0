package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Exclusion is what an activity is left out of. It is empty if the athlete has not said.
type Exclusion string

// The exclusions.
const (
	FromRecords Exclusion = "records"
	FromAll     Exclusion = "all"
	// FromNone makes a recording count by itself, though it overlaps another.
	FromNone Exclusion = "none"
)

// A Correction is what the athlete told us of one activity. What they left unsaid is zero.
type Correction struct {
	Exclude Exclusion
	Race    *bool
	// Distance (m) and Time (s) are the official ones.
	Distance, Time float64
	// From and To crop the recording. They are seconds on its own time axis.
	From, To float64
}

// Corrections are by the activity's id.
type Corrections map[string]Correction

// Crops reports whether the correction cuts the recording.
func (c Correction) Crops() bool { return c.From > 0 || c.To > 0 }

// CorrectionKeys are the parts of a correction, as the file and the tool name them.
var CorrectionKeys = []string{"exclude", "race", "distance", "time", "from", "to"}

// The most that an official result can be.
const (
	longestDistance = 10_000 * units.Kilometre
	longestTime     = 60 * 24 * 3600 // s
)

// namedDistances are the race distances that people give by name, in metres.
var namedDistances = map[string]float64{
	"mile": units.Mile, "marathon": analysis.Marathon,
	"half": analysis.HalfMarathon, "halfmarathon": analysis.HalfMarathon,
}

// ParseDistance reads a distance with its unit, or by its name: 5k, 13.1mi, half marathon.
func ParseDistance(text string) (float64, error) {
	squashed := strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(text))
	if metres, named := namedDistances[squashed]; named {
		return metres, nil
	}
	return units.ParseLength(text)
}

// Read sets one of the [CorrectionKeys] from its text.
func (c *Correction) Read(name, text string) (err error) {
	switch name {
	case "exclude":
		c.Exclude = Exclusion(strings.ToLower(text))
		if !slices.Contains([]Exclusion{FromRecords, FromAll, FromNone}, c.Exclude) {
			return fmt.Errorf(`exclude is "records", "all" or "none", and not %.40q`, text)
		}
	case "race":
		race, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("race is true or false, and not %.40q", text)
		}
		c.Race = &race
	case "distance":
		c.Distance, err = ParseDistance(text)
		if err == nil && (c.Distance < 1 || c.Distance > longestDistance) {
			return errors.New("distance must be from 1 m to 10,000 km")
		}
	case "time":
		c.Time, err = units.ParseTime(text)
		if err == nil && (c.Time < 1 || c.Time > longestTime) {
			return errors.New("time must be from 1 second to 60 days")
		}
	case "from":
		c.From, err = units.ParseTime(text)
	case "to":
		c.To, err = units.ParseTime(text)
	default:
		return fmt.Errorf("there is no %.40q: write id, %s", name, strings.Join(CorrectionKeys, ", "))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// written returns one of the [CorrectionKeys] as the file has it, or "" if it is not set.
func (c Correction) written(name string) string {
	seconds := map[string]float64{"time": c.Time, "from": c.From, "to": c.To}[name]
	switch {
	case name == "exclude" && c.Exclude != "":
		return strconv.Quote(string(c.Exclude))
	case name == "race" && c.Race != nil:
		return strconv.FormatBool(*c.Race)
	case name == "distance" && c.Distance > 0:
		return strconv.Quote(strconv.FormatFloat(c.Distance, 'f', -1, 64) + "m")
	case seconds > 0:
		return strconv.Quote(exactClock(seconds))
	}
	return ""
}

// exactClock writes a time as h:mm:ss, with any milliseconds.
func exactClock(seconds float64) string {
	ms := int(math.Round(1000 * seconds))
	fraction := strings.TrimRight(fmt.Sprintf(".%03d", ms%1000), ".0")
	return units.Clock(float64(ms/1000)) + fraction
}

// Keys returns the names of the parts that are set.
func (c Correction) Keys() (names []string) {
	for _, name := range CorrectionKeys {
		if c.written(name) != "" {
			names = append(names, name)
		}
	}
	return names
}

// Or returns the correction with the parts that it leaves unsaid taken from another.
func (c Correction) Or(other Correction) Correction {
	return Correction{
		Exclude:  cmp.Or(c.Exclude, other.Exclude),
		Race:     cmp.Or(c.Race, other.Race),
		Distance: cmp.Or(c.Distance, other.Distance),
		Time:     cmp.Or(c.Time, other.Time),
		From:     cmp.Or(c.From, other.From),
		To:       cmp.Or(c.To, other.To),
	}
}
