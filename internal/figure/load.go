package figure

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Method is how a load was arrived at. All give about 100 for an hour at threshold.
type Method uint8

// The methods.
const (
	ByPower         Method = iota // from normalized power
	ByListedPower                 // from the listing's weighted power
	ByHeartRate                   // from TRIMP over all samples
	ByMeanHeartRate               // from TRIMP at the listing's mean, which reads low for an uneven effort
	ByPace                        // from normalized, grade-adjusted speed
	ByMeanPace                    // from the listing's mean speed
	ByDuration                    // hours, at the load per hour that is usual for the athlete
	Unmeasured                    // not even a duration: no load
	NumMethods
)

const (
	// EasyLoadPerHour stands in where no activity shows the athlete's own: an intensity of about 0.7.
	EasyLoadPerHour = 50
	longestGuess    = 24 * 3600 // s; longer is a watch that was left running
	scaledBelow     = 0.95      // the share of the time with a heart rate under which a load says so
	hardestMean     = 2         // times the threshold; a listed mean above that is a fault
)

// An Exertion is all that loads need of some samples. It depends on no
// threshold, so it can be stored, and gives the same loads as the samples do.
type Exertion struct {
	// NP is normalized power over PowerSeconds; 0 for the reason NoPower.
	NP, PowerSeconds float64
	NoPower          analysis.Reason
	// Heart is the time at each heart rate, of Seconds in all; empty for the reason NoHeart.
	Heart   analysis.Histogram
	NoHeart analysis.Reason
	// Speed is the normalized speed over Seconds, in a run or a swim; otherwise 0.
	Speed, Seconds float64
}

// Exertion returns that of the subject, which must have samples.
func (s Subject) Exertion() Exertion {
	if s.exertion != nil {
		return *s.exertion
	}
	if !s.Set.Has(streams.Time) {
		return Exertion{NoPower: analysis.NoTime, NoHeart: analysis.NoTime}
	}
	np := s.Get(NP)
	e := Exertion{
		NP:           activity.Some(np.V).Or(0),
		PowerSeconds: np.Seconds,
		NoPower:      np.Reason,
		NoHeart:      analysis.HeartRateReason(s.Set, s.Steps...),
		Seconds:      s.Set.Totals(s.Steps...).Counted,
	}
	if e.NoHeart == analysis.Supported {
		e.Heart = analysis.HeartHistogram(s.Set, s.Steps...)
	}
	if profile.Paced(s.Activity.Sport) {
		e.Speed = activity.Some(analysis.NormalizedSpeed(s.Set, s.Steps...)).Or(0)
	}
	return e
}

func fromExertion(figure func(Exertion, *profile.Profile) Value) func(Subject, Args) Value {
	return func(s Subject, _ Args) Value { return figure(s.Exertion(), s.Profile) }
}

func (e Exertion) intensity(p *profile.Profile) Value {
	if e.NP == 0 {
		return none(cmp.Or(e.NoPower, analysis.NoPower))
	}
	ftp, why := p.FTP()
	if why != analysis.Supported {
		return none(why, ftp)
	}
	v := number(e.NP / ftp.Value)
	v.Seconds, v.Basis = e.PowerSeconds, []profile.Threshold{ftp}
	return v
}

// byPower is 100 · hours · (NP / FTP)².
func (e Exertion) byPower(p *profile.Profile) Value {
	v := e.intensity(p)
	return v.times(v.V * 100 * e.PowerSeconds / 3600)
}

func (e Exertion) trimp(p *profile.Profile) Value {
	read := floats.Sum(e.Heart.Seconds)
	if read == 0 {
		return none(cmp.Or(e.NoHeart, analysis.NoHeartRate))
	}
	heart, why := p.Heart()
	if why != analysis.Supported {
		return none(why, heart.Max)
	}
	v := number(e.Heart.TRIMP(heart.Model) * e.Seconds / read)
	v.Seconds, v.Basis = e.Seconds, []profile.Threshold{heart.Max, heart.Threshold, heart.Rest}
	if read < scaledBelow*e.Seconds {
		v.warn(ScaledUp, read/e.Seconds)
	}
	return v
}

func (e Exertion) byHeartRate(p *profile.Profile) Value {
	v := e.trimp(p)
	if v.Known() {
		heart, _ := p.Heart()
		v = v.times(heart.Model.Stress(1))
	}
	v.Method = ByHeartRate
	return v
}

// byPace is 100 · hours · (speed / threshold)², or to the third power in the
// water, whose drag makes speed dearer.
func (e Exertion) byPace(p *profile.Profile) Value {
	switch {
	case !profile.Paced(p.Sport()):
		return none(analysis.NotPaced)
	case e.Speed == 0:
		return none(analysis.NoDistance)
	}
	threshold, why := p.Pace()
	if why != analysis.Supported {
		return none(why, threshold)
	}
	if !analysis.Humanly(p.Sport().Gait(), e.Speed*e.Seconds, e.Speed) {
		return none(analysis.TooFast)
	}
	exponent := 2.0
	if p.Sport() == activity.Swim {
		exponent = 3
	}
	v := number(100 * e.Seconds / 3600 * math.Pow(e.Speed/threshold.Value, exponent))
	v.Seconds, v.Basis, v.Method = e.Seconds, []profile.Threshold{threshold}, ByPace
	return v
}

func load(s Subject, _ Args) Value { return s.LoadFrom(new(s.Exertion())) }

// LoadFrom is [Load] for a subject whose exertion is at hand. That is nil if
// the samples have not been read, and the source's totals must do.
func (s Subject) LoadFrom(e *Exertion) Value {
	if v := s.MeasuredLoad(e); v.Known() {
		return v
	}
	var seconds float64
	if s.stated != nil {
		seconds = s.stated.Time().Or(0)
	}
	if seconds <= 0 && e != nil {
		seconds = e.Seconds
	}
	if seconds <= 0 {
		v := none(analysis.NoTime)
		v.Method = Unmeasured
		return v
	}
	perHour := float64(EasyLoadPerHour)
	if s.UsualLoad != nil {
		perHour = s.UsualLoad()
	}
	v := number(perHour * min(seconds, longestGuess) / 3600)
	v.Method = ByDuration
	return v
}

// MeasuredLoad is [Subject.LoadFrom] without the guess from duration. Power comes
// first, then heart rate, then pace; but a threshold pace that the athlete gave
// puts pace before heart rate, and so does a heart rate that is doubted.
func (s Subject) MeasuredLoad(e *Exertion) Value {
	var sampled Exertion
	if e != nil {
		sampled = *e
	}
	listed := s.listedExertion()
	if e != nil {
		listed.NP = 0 // the samples show that there is none worth having
	}
	type way struct {
		measure           func(Exertion, *profile.Profile) Value
		sampled, asListed Method
		rests             []streams.Key // whose doubts it takes on
	}
	ways := []way{
		{Exertion.byPower, ByPower, ByListedPower, nil},
		{Exertion.byHeartRate, ByHeartRate, ByMeanHeartRate, []streams.Key{streams.HeartRate}},
		{Exertion.byPace, ByPace, ByMeanPace, []streams.Key{streams.Distance, streams.Altitude}},
	}
	doubted := s.Activity.Doubted
	told := profile.Paced(s.Activity.Sport) && s.Profile.Get(profile.ThresholdPace).Told()
	if doubted.HeartRate || told && !doubted.Distance && !doubted.Gain {
		ways[1], ways[2] = ways[2], ways[1]
	}
	for _, w := range ways {
		if v := w.measure(sampled, s.Profile); v.Known() {
			v.Method = w.sampled
			s.doubt(&v, w.rests...)
			return v
		}
		v := w.measure(listed, s.Profile)
		highest := hardestMean * hardestMean * 100 * v.Seconds / 3600
		if v.Known() && v.V < highest {
			v.Method = w.asListed
			s.doubt(&v, w.rests...)
			return v
		}
	}
	return none(analysis.NoReadings)
}

// listedExertion returns the exertion of an even effort at the source's own averages.
func (s Subject) listedExertion() (e Exertion) {
	if s.stated == nil || s.stated.Time().Or(0) <= 0 {
		return e
	}
	e.Seconds = s.stated.Time().Float()
	e.Speed = s.stated.Speed().Or(0)
	if !s.Activity.EstimatedPower {
		e.NP = s.stated.WeightedPower.Positive().Or(0)
		e.PowerSeconds = e.Seconds
	}
	if bpm := statedMean(s.stated, Args{Stream: streams.HeartRate}); bpm.Known() {
		e.Heart = analysis.Histogram{Lowest: int(math.Round(bpm.Float())), Seconds: []float64{e.Seconds}}
	}
	return e
}
