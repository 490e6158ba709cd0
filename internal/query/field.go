package query

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Field is a stream as a query names it: speed and pace are one stream, but
// two fields.
type Field struct {
	Key      streams.Key
	Quantity units.Quantity
	stored   bool // named as in rows of samples, so a bare number is in m/s
}

var (
	speed = Field{Key: streams.Speed, Quantity: units.Speed}
	pace  = Field{Key: streams.Speed, Quantity: units.Pace}
	// lengthOfTime stands for a duration, which unlike the time is no place on an axis.
	lengthOfTime = Field{Key: streams.Moving, Quantity: units.Time}
)

// String returns the field's name in the language.
func (f Field) String() string {
	switch {
	case f.Quantity == units.Pace:
		return "pace"
	case f.Key == streams.Speed:
		return "speed"
	}
	return strings.TrimSuffix(f.Key.String(), "_smooth")
}

// fieldNamed finds the field of a stream's name or alias.
func fieldNamed(name string) (Field, bool) {
	k, ok := streams.ParseKey(name)
	if name == "pace" {
		return pace, true
	}
	return Field{k, k.Quantity(units.Other), k == streams.Speed && name == k.String()}, ok
}

// fieldNames returns every name of a field, the usual ones first.
func fieldNames() []string {
	var names, aliases []string
	for _, k := range streams.Keys() {
		names = append(names, Field{Key: k}.String())
		aliases = append(append(aliases, k.String()), k.Info(units.Other).Aliases...)
	}
	return append(names, aliases...)
}

// recorded lists the fields that the recording has.
func (p *parser) recorded() string {
	var names []string
	for _, k := range p.Set.Keys() {
		if k == streams.Speed {
			names = append(names, pace.String())
		}
		if k != streams.LatLng {
			names = append(names, Field{Key: k}.String())
		}
	}
	return strings.Join(names, ", ")
}

// field reads the name of a stream. Others are the further words that are valid here.
func (p *parser) field(others ...string) Field {
	at := p.next()
	name := p.word()
	if name == "heart" && p.accept("rate", "-rate") {
		name = "heartrate"
	}
	f, ok := fieldNamed(name)
	if !ok {
		p.unknown(at, "stream", append(fieldNames(), others...), p.recorded())
	}
	if f.Key == streams.LatLng {
		p.fail(at, "positions cannot be queried: get_streams with keys=latlng lists them")
	}
	return f
}

// need fails unless the recording has the stream.
func (p *parser) need(at int, k streams.Key) {
	switch {
	case p.Set.Has(k):
	case k == streams.Speed && p.hasMotion():
		p.fail(at, "this recording has no speed stream, only time and distance: avg(pace) and best(pace, 1km) work from those")
	default:
		p.fail(at, "this recording has no %s; it has %s", Field{Key: k}, p.recorded())
	}
}

// hasMotion reports whether speeds can be had from time and distance.
func (s Subject) hasMotion() bool {
	return s.Set.Has(streams.Time) && s.Set.At(streams.Distance, s.Set.Len()-1) > s.Set.At(streams.Distance, 0)
}

// readings returns the values of a stream for conditions and bins, or nil.
func (s Subject) readings(k streams.Key) []float64 {
	if k == streams.Grade {
		return analysis.Grades(s.Set)
	}
	return s.Set.Values(k)
}

// A value is an amount in stored units, as it was read.
type value struct {
	stored   float64
	quantity units.Quantity // pace or speed as the unit says, whatever the field
	text     string
}

var thresholdNames = []string{"ftp", "max_hr", "maxhr", "hrmax", "hr_max", "threshold_hr", "lthr"}

// value reads an amount of a field, or a share of a threshold such as "90% of ftp".
func (p *parser) value(f Field, inList bool) value {
	at := p.next()
	if p.values++; p.values > maxValues {
		p.fail(at, "there are too many comparisons: the limit is %d", maxValues)
	}
	if p.peek(thresholdNames...) != "" {
		return p.threshold(f, 1)
	}
	if !p.atNumber() {
		p.fail(at, "expected a number; to compare with a figure such as an average, ask for that first")
	}
	number, unit := p.amount(inList)
	if p.accept("*", "x", "×", "of") || p.peek(thresholdNames...) != "" {
		share := p.plainNumber(at, number)
		if unit == "%" {
			share /= 100
		}
		return p.threshold(f, share)
	}
	q := f.Quantity
	if f.Key == streams.Speed {
		q, unit = motionUnit(f, number, unit)
	}
	if q == units.Plain { // the number of a lap or a zone
		return value{p.plainNumber(at, number+unit), q, number}
	}
	v, err := p.Style.Parse(q, number+unit)
	if err != nil {
		p.fail(at, "%v", err)
	}
	if q == units.Distance && unit == "" && v > p.Set.At(streams.Distance, p.Set.Len()-1) {
		p.fail(at, "a bare distance is in %[1]s, and %[2]s %[1]s is past the end: give the unit, as in %[2]sm", p.Style.Unit(q), number)
	}
	if f == lengthOfTime {
		return value{v, q, units.Duration(v)}
	}
	return value{v, q, exact(p.Style, q, v)}
}

// motionUnit decides whether an amount is a speed or a pace. Its form outranks
// the field's name: "speed < 4:30" can only be about a pace.
func motionUnit(f Field, number, unit string) (units.Quantity, string) {
	switch {
	case unit == "min" || unit == "" && strings.Contains(number, ":"):
		return units.Pace, ""
	case strings.HasPrefix(strings.TrimPrefix(unit, "min"), "/"):
		return units.Pace, unit
	case unit != "":
		return units.Speed, unit
	case f.stored:
		return units.Speed, "m/s"
	}
	return f.Quantity, ""
}

func (p *parser) plainNumber(at int, text string) float64 {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(v) > 1e9 {
		p.fail(at, "%.24q is not a plain number", text)
	}
	return v
}

// threshold reads the name of a threshold, and returns a share of it.
func (p *parser) threshold(f Field, share float64) value {
	at := p.next()
	name := p.word()
	if !slices.Contains(thresholdNames, name) {
		p.unknown(at, "threshold", thresholdNames, "ftp, max_hr or threshold_hr")
	}
	if p.accept("*") {
		number, _ := p.amount(true)
		share *= p.plainNumber(at, number)
	}
	profile, key := p.Profile(), streams.HeartRate
	var t analysis.Threshold
	switch name {
	case "ftp":
		t, key = profile.FTP, streams.Power
	case "threshold_hr", "lthr":
		t, name = profile.ThresholdHR, "threshold_hr"
	default:
		t, name = profile.MaxHR, "max_hr"
	}
	switch {
	case f.Key != key:
		p.fail(at, "%s is a threshold of %s", name, key)
	case key == streams.Power && p.Set.Gait() != units.Cycling:
		p.fail(at, "ftp is for cycling only: write the watts")
	case !t.Known():
		p.fail(at, "the athlete's %s is not known: write the number, or set MCP_STRAVA_%s", name, strings.ToUpper(name))
	case share != 1:
		name = trimmed(100*share) + "% of " + name + " " + trimmed(t.Value)
	}
	return value{share * t.Value, f.Quantity, exact(p.Style, f.Quantity, share*t.Value) + " (" + name + ")"}
}

// zones reads the "(heartrate)" after the word zone, unless the word itself names
// the stream, and returns its zones. It reports false if no such word comes next.
func (p *parser) zones() (analysis.Zones, bool) {
	at, key := p.next(), streams.HeartRate
	name, isZone := strings.CutSuffix(strings.TrimSuffix(p.word(), "s"), "zone")
	f, named := fieldNamed(strings.TrimSuffix(name, "_"))
	switch {
	case isZone && named:
		key = f.Key
	case !isZone || name != "":
		p.pos = at
		return analysis.Zones{}, false
	case p.accept("("):
		key = p.field().Key
		p.expect(")")
	}
	return p.zonesOf(at, key), true
}

func (p *parser) zonesOf(at int, key streams.Key) analysis.Zones {
	p.need(at, key)
	z, ok := p.ZonesOf(key)
	switch {
	case ok:
	case key == streams.HeartRate:
		p.fail(at, "no heart-rate zones are known: use bin(heartrate, 10) or bounds in bpm, or give analyze_activity a max_hr")
	case key == streams.Power && p.Set.Gait() == units.Cycling:
		p.fail(at, "no power zones are known: use bin(watts, 50) or bounds in watts, or give analyze_activity an ftp")
	default:
		p.fail(at, "there are zones of heartrate, and of watts in cycling; for anything else group by bin(%s)", Field{Key: key})
	}
	if !slices.ContainsFunc(p.Zones, func(other analysis.Zones) bool { return other.Key == key }) {
		p.Zones = append(p.Zones, z)
	}
	return z
}

// exact prints a stored value with its unit and the decimals that it needs, so
// that a bound of 169.2 is not shown as 169.
func exact(style units.Style, q units.Quantity, v float64) string {
	switch q {
	case units.Time:
		return units.Clock(v)
	case units.Pace:
		return style.Format(q, v)
	case units.Grade:
		return trimmed(v) + style.Unit(q)
	}
	return trimmed(style.Convert(q, v)) + " " + style.Unit(q)
}

// trimmed prints a number with up to three decimals.
func trimmed(v float64) string {
	return strings.TrimSuffix(strings.TrimRight(units.Fixed(v, 3), "0"), ".")
}
