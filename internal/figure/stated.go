package figure

import (
	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// possible returns a source's figure of a stream, unless no sensor can have given it.
func possible(a *activity.Activity, k streams.Key, own float64) activity.Number {
	if own > k.Info(a.Sport.Gait()).Max {
		return activity.Number{}
	}
	return activity.Some(own).Positive()
}

func statedMean(a *activity.Activity, args Args) activity.Number {
	if args.Stream == streams.Speed {
		return a.Speed()
	}
	return possible(a, args.Stream, a.Mean(args.Stream))
}

func statedHighest(a *activity.Activity, args Args) activity.Number {
	if args.Pace {
		return activity.Number{}
	}
	return possible(a, args.Stream, a.Peak(args.Stream))
}

func statedLowest(a *activity.Activity, args Args) activity.Number {
	if !args.Pace {
		return activity.Number{}
	}
	return possible(a, args.Stream, a.Peak(args.Stream))
}

func statedMovingTime(a *activity.Activity, _ Args) activity.Number { return a.MovingTime.Positive() }
func statedDistance(a *activity.Activity, _ Args) activity.Number   { return a.Distance.Positive() }
func statedElapsed(a *activity.Activity, _ Args) activity.Number    { return a.ElapsedTime.Positive() }
func statedLoss(a *activity.Activity, _ Args) activity.Number       { return a.ElevationLoss.Positive() }
func statedWork(a *activity.Activity, _ Args) activity.Number       { return a.Work.Positive() }

// statedGain leaves out a zero that nothing measured.
func statedGain(a *activity.Activity, _ Args) activity.Number {
	outdoors := !a.Manual && !a.Trainer && a.Sport.Gait() != units.Swimming
	if outdoors && a.Distance.Or(0) > 0 {
		return a.ElevationGain
	}
	return a.ElevationGain.Positive()
}
