package derive

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// The window of a smoothed stream, in seconds.
const (
	usualWindow   = 30
	longestWindow = 6 * 3600
)

var smoothNames = []string{"smooth", "rolling"}

// smoothed returns "smooth(stream, 30s)".
func smoothed(set *streams.Set, p *profile.Profile, arguments []string) (Stream, error) {
	const example = "as in smooth(watts,30s)"
	if len(arguments) == 0 || len(arguments) > 2 {
		return Stream{}, errors.New("smoothing takes a stream and a time, " + example)
	}
	seconds := float64(usualWindow)
	var err error
	if len(arguments) == 2 {
		seconds, err = units.ParseTime(arguments[1])
	}
	if err != nil || seconds < 1 || seconds > longestWindow {
		return Stream{}, errors.New("smoothing takes a time from 1s to 6h, " + example)
	}
	if head, _ := split(arguments[0]); slices.Contains(smoothNames, head) {
		return Stream{}, errors.New("a stream is smoothed only once: give a longer time")
	}
	found, err := Find(set, p, arguments[0])
	if err != nil {
		return Stream{}, err
	}
	set, source := found.Set, found.Key
	info := set.Info(source)
	switch {
	case !info.Measured:
		return Stream{}, fmt.Errorf("only a level can be smoothed, and %s is none", info.Name)
	case !set.Has(source):
		return found, nil
	case !set.Has(streams.Time):
		return Stream{}, errors.New("smoothing needs time, and this recording has none")
	}
	seconds = math.Round(seconds)
	window := fmt.Sprintf("%gs", seconds)
	if seconds >= 120 && math.Mod(seconds, 60) == 0 {
		window = fmt.Sprintf("%gmin", seconds/60)
	}
	name := strings.TrimSuffix(info.Name, "_smooth")
	if source == streams.Speed {
		name = "speed"
	}
	if strings.EqualFold(arguments[0], "pace") {
		name, found.Pace = "pace", true
	}
	info.Name = "smooth(" + name + "," + window + ")"
	info.Aliases = nil
	info.Label += ", " + window + " mean"
	info.From = append(slices.Clip(info.From), source)
	info.Decimals = max(info.Decimals, 1)
	info.Intermittent = true // the gaps are those of the source, which reports them
	return found.with(info, func() []float64 { return trailingMean(set, source, seconds) })
}

// trailingMean returns at each sample the mean over the seconds that end there,
// as a head unit shows it. Pauses are cut out, as in normalized power. There is
// no mean until a whole window has passed, nor in a dropout.
func trailingMean(set *streams.Set, k streams.Key, seconds float64) []float64 {
	const precision = 1e6 // of times and means, beyond which lies only rounding
	const slack = 1 / precision
	values := set.Values(k)
	recorded := set.Recorded()
	skipZero := set.Info(k).SkipZero
	counts := func(i int) bool { return !math.IsNaN(values[i]) && (values[i] != 0 || !skipZero) }
	means := slices.Repeat([]float64{math.NaN()}, set.Len())

	// The window holds the steps from oldest on, less the first cut seconds of that one.
	var length, sum, covered, cut float64
	oldest := 1
	for i := 1; i < len(means); i++ {
		length += recorded[i]
		if counts(i) {
			sum += values[i] * recorded[i]
			covered += recorded[i]
		}
		for length > seconds+slack && oldest <= i {
			left := recorded[oldest] - cut
			part := min(length-seconds, left)
			length -= part
			cut += part
			if counts(oldest) {
				sum -= values[oldest] * part
				covered -= part
			}
			if part == left {
				oldest, cut = oldest+1, 0
			}
		}
		if length >= seconds-slack && covered > slack {
			means[i] = math.Round(sum/covered*precision) / precision
		}
	}
	for _, fault := range set.Faults(k) {
		if fault.Kind == streams.Impossible {
			continue
		}
		for i := fault.Span.First; i <= fault.Span.Last; i++ {
			means[i] = math.NaN()
		}
	}
	return means
}
