package profile

import (
	"cmp"
	"math"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
)

// An Origin is where a threshold came from. A later one outranks an earlier one.
type Origin uint8

// The origins.
const (
	Unknown      Origin = iota // none is known; a value is then only assumed
	FromEfforts                // an estimate from the athlete's efforts around the date
	FromAthlete                // a source's undated profile
	FromNearby                 // saved with another activity of that time
	FromActivity               // saved with the activity itself
	FromSetting                // the server's settings
	FromEntry                  // the athlete's dated entry
	FromArgument               // this call
)

// A Method is how a threshold was estimated.
type Method uint8

// The methods.
const (
	ByTwentyMinutes Method = iota + 1 // 95% of the best 20 minutes
	ByHour                            // the best hour
	ByRamp                            // 75% of a ramp test's best minute
	ByHeldHeartRate                   // the highest heart rate that was held
	ByListedMaxima                    // the 95th percentile of the activities' maxima
	ByBestTime                        // the pace that the best time is worth
)

// A Threshold is a personal figure with its origin.
type Threshold struct {
	Kind   Kind
	Value  float64
	Origin Origin
	// Holder is the service that holds the value, if it is not a device's.
	Holder activity.Origin
	// Date is when an entry begins, or the day of the activity that gave the value.
	Date   time.Time
	Method Method // of an estimate
	// Provisional marks an estimate for which some recordings have not been read.
	Provisional bool
	// Passed is a value that ranks higher, but was passed over.
	Passed Passed
}

// Known reports whether the value is more than an assumption.
func (t Threshold) Known() bool { return t.Origin != Unknown }

// Told reports whether the athlete gave the value, rather than a source or their efforts.
func (t Threshold) Told() bool { return t.Origin >= FromSetting }

// Passed is a value that was not used. The zero Passed is none.
type Passed struct {
	Value  float64
	Origin Origin
	Why    Objection
	Holder activity.Origin
}

// An Objection is why a value was passed over.
type Objection uint8

// The objections.
const (
	Impossible   Objection = iota + 1 // no one has such a value
	Contradicted                      // the athlete has plainly done more
	OutOfOrder                        // the threshold heart rate would not be below the maximum
)

// Evidence is what the activities around a date show.
type Evidence interface {
	// Nearby returns the possible value that was saved closest to the day.
	Nearby(k Kind, day time.Time, sport activity.Sport) Threshold
	// Estimate returns what the efforts around the day show at the least, and
	// whether there are enough of them for that to serve as the threshold.
	Estimate(k Kind, day time.Time, sport activity.Sport) (t Threshold, enough bool)
}

// An Athlete is everything that thresholds are chosen from. The zero Athlete knows nothing.
type Athlete struct {
	Arguments []Entry // of this call; they hold on every date
	Entries   []Entry
	Settings  Values
	Undated   Values                // a source's profile
	Zones     func() activity.Zones // of that profile, which can cost a request; may be nil
	Evidence  Evidence              // may be nil
	Female    bool
}

// A Profile is an athlete's thresholds on one day in one sport. It looks each up
// when it is first needed, and is not safe for concurrent use.
type Profile struct {
	athlete  *Athlete
	day      time.Time
	activity *activity.Activity
	sport    activity.Sport
	found    [NumKinds]*Threshold
}

// On returns the thresholds for an activity on a calendar date. One that did not
// take place needs only its sport. An activity without a date has the zero day.
func (a *Athlete) On(day time.Time, of *activity.Activity) *Profile {
	return &Profile{athlete: a, day: day, activity: of, sport: Discipline(of.Sport)}
}

// Sport returns the profile's [Discipline].
func (p *Profile) Sport() activity.Sport { return p.sport }

// Get returns the threshold that applies. Of a threshold heart rate and a
// maximum that contradict each other, the one that ranks lower is passed over.
func (p *Profile) Get(k Kind) Threshold {
	t := p.chosen(k)
	if !t.Known() || k != MaxHR && k != ThresholdHR {
		return t
	}
	most, threshold := p.chosen(MaxHR), p.chosen(ThresholdHR)
	loser := ThresholdHR
	if threshold.Origin > most.Origin {
		loser = MaxHR
	}
	switch {
	case k != loser || !most.Known() || threshold.Value < most.Value:
		return t
	case t.Origin == FromEfforts: // it was only a lower bound
		return Threshold{Kind: k}
	}
	return Threshold{Kind: k, Passed: Passed{t.Value, t.Origin, OutOfOrder, t.Holder}}
}

// chosen remembers what [Profile.choose] returns.
func (p *Profile) chosen(k Kind) Threshold {
	if p.found[k] == nil {
		t := p.choose(k)
		t.Kind = k
		p.found[k] = &t
	}
	return *p.found[k]
}

// choose is the one rule of precedence: what the athlete told us; then what a
// source says, unless it cannot be so; then an estimate.
func (p *Profile) choose(k Kind) Threshold {
	if t := p.athlete.told(k, p.day, p.sport); t.Known() {
		return t
	}
	ofAnotherSport := k == FTP && p.sport != activity.Ride || k == ThresholdPace && !Paced(p.sport)
	if ofAnotherSport {
		return Threshold{}
	}
	var nearby, estimate Threshold
	var enough bool
	if evidence := p.athlete.Evidence; evidence != nil && !p.day.IsZero() {
		nearby = evidence.Nearby(k, p.day, p.sport)
		estimate, enough = evidence.Estimate(k, p.day, p.sport)
	}
	var passed Passed
	saved := p.activity.Thresholds
	for _, t := range []Threshold{
		{Value: ValuesOf(saved)[k], Origin: FromActivity, Holder: Holder(saved, k), Date: p.day},
		nearby,
		{Value: p.athlete.Undated[k], Origin: FromAthlete},
	} {
		switch {
		case t.Value <= 0:
		case !k.Possible(t.Value, p.sport):
			passed = cmp.Or(passed, Passed{t.Value, t.Origin, Impossible, t.Holder})
		case contradicts(k, estimate.Value, t.Value):
			passed = cmp.Or(passed, Passed{t.Value, t.Origin, Contradicted, t.Holder})
			enough = true
		default:
			t.Passed = passed
			return t
		}
	}
	if !enough {
		estimate = Threshold{}
	}
	estimate.Passed = passed
	return estimate
}

// How far an estimate must be above a source's value to contradict it. Less than
// that may be a season's gain, or one sensor against another.
const (
	plainlyMorePower = 1.25
	plainlyMoreBeats = 5
)

func contradicts(k Kind, estimate, stated float64) bool {
	if k == MaxHR {
		return estimate > stated+plainlyMoreBeats
	}
	return estimate > stated*plainlyMorePower
}

// told returns the argument, else the dated entry, else the setting.
func (a *Athlete) told(k Kind, day time.Time, sport activity.Sport) Threshold {
	if e := inForce(a.Arguments, k, day, sport); e != nil {
		return Threshold{Value: e.Values[k], Origin: FromArgument}
	}
	if e := inForce(a.Entries, k, day, sport); e != nil {
		return Threshold{Value: e.Values[k], Origin: FromEntry, Date: e.Since}
	}
	if e := inForce([]Entry{{Values: a.Settings}}, k, day, sport); e != nil {
		return Threshold{Value: e.Values[k], Origin: FromSetting}
	}
	return Threshold{}
}

// What is assumed of a heart of which only the maximum or the threshold is known.
const (
	usualRestHR    = 60
	thresholdOfMax = 0.9
)

// A Heart is the three heart rates that a load by heart rate rests on. Those of
// Unknown origin are assumed.
type Heart struct {
	Max, Threshold, Rest Threshold
	Model                analysis.Heart
}

// Heart completes the profile's heart rates, or says why it cannot.
func (p *Profile) Heart() (Heart, analysis.Reason) {
	h := Heart{Max: p.Get(MaxHR), Threshold: p.Get(ThresholdHR), Rest: p.Get(RestHR)}
	usualMax := math.Round(h.Threshold.Value / thresholdOfMax)
	switch {
	case !h.Max.Known() && !h.Threshold.Known():
		return h, analysis.NoMaxHR
	case !h.Threshold.Known():
		h.Threshold.Value = math.Round(h.Max.Value * thresholdOfMax)
	case h.Max.Origin <= FromEfforts && h.Max.Value < usualMax: // an estimate is only a lower bound
		h.Max = Threshold{Kind: MaxHR, Value: usualMax, Passed: h.Max.Passed}
	}
	if !h.Rest.Known() {
		h.Rest.Value = usualRestHR
	}
	if h.Rest.Value >= h.Threshold.Value {
		return h, analysis.OddHeartRates
	}
	h.Model = analysis.Heart{
		Rest:      h.Rest.Value,
		Threshold: h.Threshold.Value,
		Max:       h.Max.Value,
		Female:    p.athlete.Female,
	}
	return h, analysis.Supported
}
