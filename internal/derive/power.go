package derive

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// W′ in kJ: what is assumed of a trained adult, and what anyone can have.
const (
	usualReserve              = 20
	leastReserve, mostReserve = 1, 100
)

// A Model is what a W′ balance rests on.
type Model struct {
	CriticalPower float64 // W
	Reserve       float64 // W′ in kJ
	Assumed       bool    // the reserve was not given
}

// torque returns power over the cranks' angular speed.
func torque(set *streams.Set) []float64 {
	const radiansASecond = 2 * math.Pi / 60 // at 1 rpm
	power, cadence := set.Values(streams.Power), set.Values(streams.Cadence)
	values := slices.Repeat([]float64{math.NaN()}, set.Len())
	for i := range values {
		if cadence[i] > 0 {
			values[i] = power[i] / (cadence[i] * radiansASecond)
		}
	}
	return values
}

func perKilogram(set *streams.Set, kilograms float64) []float64 {
	values := slices.Clone(analysis.BridgedPower(set))
	for i := range values {
		values[i] /= kilograms
	}
	return values
}

// wPrimeBalance returns "wbal", or with arguments "wbal(280W, 18kJ)".
func wPrimeBalance(set *streams.Set, p *profile.Profile, arguments []string) (Stream, error) {
	const k = streams.WPrimeBalance
	found := Stream{Set: set, Key: k, Name: k.String(), Level: k, Computed: true}
	if !Possible(set, k) {
		return found, nil
	}
	values := func() []float64 {
		balance := analysis.WPrimeBalance(set, found.Model.CriticalPower, 1000*found.Model.Reserve)
		for i := range balance {
			balance[i] /= 1000
		}
		return balance
	}
	if len(arguments) == 0 {
		ftp := threshold(p, profile.FTP)
		if !ftp.Known() {
			return Stream{}, errors.New("no FTP is known to stand for the critical power in wbal: " +
				"write that with W′, as in wbal(250W,20kJ)")
		}
		found.Basis = []profile.Threshold{ftp}
		found.Model = Model{CriticalPower: ftp.Value, Reserve: usualReserve, Assumed: true}
		found.Set = set.With(k, values())
		return found, nil
	}
	var err error
	found.Model, err = readModel(arguments)
	if err != nil {
		return Stream{}, err
	}
	info := set.Info(k)
	info.Name = fmt.Sprintf("wbal(%gW,%gkJ)", found.Model.CriticalPower, found.Model.Reserve)
	info.Label += fmt.Sprintf(" at %g W and %g kJ", found.Model.CriticalPower, found.Model.Reserve)
	return found.with(info, values)
}

// readModel reads a critical power and perhaps a W′. A bare W′ in the thousands is in joules.
func readModel(arguments []string) (Model, error) {
	var style units.Style
	watts, notPower := style.Parse(units.Power, arguments[0])
	m := Model{CriticalPower: math.Round(watts), Reserve: usualReserve, Assumed: len(arguments) == 1}
	var notReserve error
	if !m.Assumed {
		m.Reserve, notReserve = style.Parse(units.Reserve, arguments[1])
	}
	if m.Reserve >= 1000*leastReserve {
		m.Reserve /= 1000
	}
	m.Reserve = math.Round(m.Reserve*1000) / 1000
	possible := profile.FTP.Possible(watts, "") && m.Reserve >= leastReserve && m.Reserve <= mostReserve
	if notPower != nil || notReserve != nil || !possible || len(arguments) > 2 {
		return m, fmt.Errorf("the stream wbal takes a critical power %s and a W′ from %d to %d kJ, "+
			"as in wbal(250W,20kJ)", profile.FTP.Range(""), leastReserve, mostReserve)
	}
	return m, nil
}
