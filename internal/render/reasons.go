package render

import (
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

var reasons = map[analysis.Reason]string{
	analysis.NoTime:          "the recording has no time stream",
	analysis.NoDistance:      "no distance was recorded",
	analysis.NoAltitude:      "no altitude was recorded",
	analysis.NoPower:         "no power was recorded",
	analysis.EstimatedPower:  "the power is Strava's estimate, not a meter's",
	analysis.PatchyPower:     "power has readings for under 70% of the time",
	analysis.NoHeartRate:     "no heart rate was recorded",
	analysis.PatchyHeartRate: "heart rate has readings for under 70% of the time",
	analysis.TooShort:        "this is too short",
	analysis.Unsteady:        "the effort was too uneven",
	analysis.Repeats:         "these were intervals",
	analysis.NoFTP:           "no FTP is known (pass ftp, or keep it with set_profile)",
	analysis.NotCycling:      "FTP is for cycling, unless set_profile gives one for this sport",
	analysis.NotTold:         "it is not known (keep it with set_profile)",
	analysis.Unmeasurable:    "what it takes is not recorded or not known",
	analysis.Unrecorded:      "there is no recording",
	analysis.NoPace:          "no threshold pace is known (pass threshold_pace, or keep it with set_profile)",
	analysis.NotPaced:        "only runs and swims have a threshold pace",
	analysis.NotOnFoot:       "it is for runs, walks and hikes",
	analysis.NoZones:         "only heart rate, power and pace have zones",
	analysis.NoReadings:      "too few readings count here",
	analysis.NoWindow:        "no unbroken stretch with readings is that long",
	analysis.NoVariation:     "it needs readings of both that vary",
	analysis.NoTrend:         "it needs one unbroken stretch of 15 readings or more",
	analysis.Broken:          "it needs one unbroken stretch",
	analysis.TooFast:         "the pace is faster than the world record, so the distance is faulty",
	analysis.NoMaxHR: "no heart-rate threshold is known " +
		"(pass max_hr or threshold_hr, or keep one with set_profile)",
	analysis.OddHeartRates: "resting, threshold and max heart rate do not rise in that order " +
		"(pass rest_hr, threshold_hr and max_hr)",
}

// Because puts a reason in words that follow "as". lacking are the thresholds
// that it is about, if any.
func Because(why analysis.Reason, lacking ...profile.Threshold) string {
	text := reasons[why]
	for _, t := range lacking {
		if passed := Passed(t, units.Style{}); passed != "" {
			text += "; " + passed
		}
	}
	return text
}

// LoadMethods say how a load was arrived at.
var LoadMethods = [figure.NumMethods]string{
	figure.ByPower:         "by power",
	figure.ByListedPower:   "by the listed weighted power",
	figure.ByHeartRate:     "by heart rate",
	figure.ByMeanHeartRate: "by mean heart rate (reads low)",
	figure.ByPace:          "by pace",
	figure.ByMeanPace:      "by mean pace",
	figure.ByDuration:      "guessed from duration",
	figure.Unmeasured:      "unknown",
}
