package fitfile

import (
	"strings"
	"unicode"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
)

// A summary is a lap or a session: the device's own figures for a period.
type summary struct {
	index   int // of a session, in the file
	start   float64
	timer   activity.Number
	pool    float64 // m, the length of the pool
	purpose purpose // of a lap
	activity.Activity
}

func (s *summary) end() float64 { return s.start + s.ElapsedTime.Or(s.timer.Or(0)) }

// unswap puts right the timer time and the elapsed time, which some writers confuse.
func (s *summary) unswap() {
	const rounding = 2 // s
	if s.timer.Float() > s.ElapsedTime.Float()+rounding {
		s.timer, s.ElapsedTime = s.ElapsedTime, s.timer
	}
}

func positive(m *proto.Message, nums ...byte) activity.Number {
	return track.Positive(number(m, nums...))
}

// begin returns when a period started, which a few writers leave to be worked out.
func begin(m *proto.Message, start byte, elapsed activity.Number) float64 {
	return activity.Some(moment(m, start)).Or(moment(m, proto.FieldNumTimestamp) - elapsed.Or(0))
}

func readLap(m proto.Message) summary {
	s := summary{timer: positive(&m, fieldnum.LapTotalTimerTime), purpose: lapPurpose(&m)}
	s.Figures = activity.Figures{
		Distance:         positive(&m, fieldnum.LapTotalDistance),
		ElapsedTime:      positive(&m, fieldnum.LapTotalElapsedTime),
		ElevationGain:    activity.Some(number(&m, fieldnum.LapTotalAscent)),
		ElevationLoss:    positive(&m, fieldnum.LapTotalDescent),
		AverageSpeed:     positive(&m, fieldnum.LapEnhancedAvgSpeed, fieldnum.LapAvgSpeed),
		MaxSpeed:         positive(&m, fieldnum.LapEnhancedMaxSpeed, fieldnum.LapMaxSpeed),
		AverageHeartRate: positive(&m, fieldnum.LapAvgHeartRate),
		MaxHeartRate:     positive(&m, fieldnum.LapMaxHeartRate),
		AverageCadence:   track.Positive(number(&m, fieldnum.LapAvgCadence) + positive(&m, fieldnum.LapAvgFractionalCadence).Or(0)),
		AveragePower:     positive(&m, fieldnum.LapAvgPower),
		MaxPower:         positive(&m, fieldnum.LapMaxPower),
	}
	s.start = begin(&m, fieldnum.LapStartTime, s.ElapsedTime)
	s.unswap()
	s.MovingTime = s.timer
	s.Sport, _ = sportOf(typedef.Sport(m.FieldValueByNum(fieldnum.LapSport).Uint8()), typedef.SubSportGeneric)
	return s
}

func readSession(m proto.Message) summary {
	s := summary{timer: positive(&m, fieldnum.SessionTotalTimerTime), pool: number(&m, fieldnum.SessionPoolLength)}
	s.Figures = activity.Figures{
		Distance:         positive(&m, fieldnum.SessionTotalDistance),
		ElapsedTime:      positive(&m, fieldnum.SessionTotalElapsedTime),
		ElevationGain:    activity.Some(number(&m, fieldnum.SessionTotalAscent)),
		ElevationLoss:    positive(&m, fieldnum.SessionTotalDescent),
		AverageSpeed:     positive(&m, fieldnum.SessionEnhancedAvgSpeed, fieldnum.SessionAvgSpeed),
		MaxSpeed:         positive(&m, fieldnum.SessionEnhancedMaxSpeed, fieldnum.SessionMaxSpeed),
		AverageHeartRate: positive(&m, fieldnum.SessionAvgHeartRate),
		MaxHeartRate:     positive(&m, fieldnum.SessionMaxHeartRate),
		AverageCadence:   track.Positive(number(&m, fieldnum.SessionAvgCadence) + positive(&m, fieldnum.SessionAvgFractionalCadence).Or(0)),
		AveragePower:     positive(&m, fieldnum.SessionAvgPower),
		MaxPower:         positive(&m, fieldnum.SessionMaxPower),
	}
	s.start = begin(&m, fieldnum.SessionStartTime, s.ElapsedTime)
	s.unswap()
	s.WeightedPower = positive(&m, fieldnum.SessionNormalizedPower)
	s.Work = track.Positive(number(&m, fieldnum.SessionTotalWork) / 1000)
	s.Calories = positive(&m, fieldnum.SessionTotalCalories)
	s.Thresholds.FTP = positive(&m, fieldnum.SessionThresholdPower)
	sub := typedef.SubSport(m.FieldValueByNum(fieldnum.SessionSubSport).Uint8())
	s.Sport, s.Trainer = sportOf(typedef.Sport(m.FieldValueByNum(fieldnum.SessionSport).Uint8()), sub)
	readVerdicts(&m, &s.Setting)
	s.Commute = sub == typedef.SubSportCommuting
	return s
}

// Sub-sports that are newer than the decoder's profile.
const (
	subSportEnduro      typedef.SubSport = 123
	subSportEBikeEnduro typedef.SubSport = 127
)

// sportOf returns Strava's name for a sport, and whether it is done on a machine.
func sportOf(sport typedef.Sport, sub typedef.SubSport) (name activity.Sport, indoors bool) {
	if text := sport.String(); !strings.Contains(text, "Invalid") && sport != typedef.SportInvalid {
		name, _ = sportname.Parse[activity.Sport](text)
	}
	switch sub {
	case typedef.SubSportTreadmill, typedef.SubSportIndoorRunning:
		if name == "Walk" {
			return name, true
		}
		return activity.Run, true
	case typedef.SubSportSpin, typedef.SubSportIndoorCycling:
		return activity.Ride, true
	case typedef.SubSportIndoorRowing:
		return "Rowing", true
	case typedef.SubSportIndoorWalking:
		return "Walk", true
	case typedef.SubSportIndoorHandCycling:
		return "Handcycle", true
	case typedef.SubSportIndoorWheelchairWalk, typedef.SubSportIndoorWheelchairRun:
		return "Wheelchair", true
	case typedef.SubSportIndoorSkiing:
		return "NordicSki", true
	case subSportEBikeEnduro:
		return "EMountainBikeRide", false
	}
	variant := map[activity.Sport]map[typedef.SubSport]activity.Sport{
		activity.Run: {typedef.SubSportTrail: "TrailRun", typedef.SubSportVirtualActivity: "VirtualRun"},
		activity.Ride: {
			typedef.SubSportMountain: "MountainBikeRide", typedef.SubSportDownhill: "MountainBikeRide",
			typedef.SubSportGravelCycling: "GravelRide", typedef.SubSportVirtualActivity: "VirtualRide",
			typedef.SubSportEBikeFitness: "EBikeRide", typedef.SubSportEBikeMountain: "EMountainBikeRide",
			typedef.SubSportHandCycling: "Handcycle", subSportEnduro: "MountainBikeRide",
		},
		"Rowing":    {typedef.SubSportVirtualActivity: "VirtualRow"},
		"EBikeRide": {typedef.SubSportEBikeMountain: "EMountainBikeRide"},
		"AlpineSki": {typedef.SubSportBackcountry: "BackcountrySki"},
	}[name][sub]
	if variant != "" {
		return variant, strings.HasPrefix(string(variant), "Virtual")
	}
	if exact, known := sportname.Parse[activity.Sport](sub.String()); known && (name == "Workout" || name == "Racket") {
		name = exact
	}
	return name, sub == typedef.SubSportVirtualActivity
}

// deviceName returns a name such as "Garmin Edge 810".
func deviceName(id *mesgdef.FileId) string {
	maker, product := id.Manufacturer.String(), strings.TrimSpace(id.ProductName)
	if strings.Contains(maker, "Invalid") || id.Manufacturer == typedef.ManufacturerInvalid || id.Manufacturer == typedef.ManufacturerDevelopment {
		return product
	}
	maker = title(maker)
	if model := typedef.GarminProduct(id.Product).String(); product == "" && id.Manufacturer == typedef.ManufacturerGarmin && !strings.Contains(model, "Invalid") {
		if digit := strings.IndexFunc(model, unicode.IsDigit); digit > 0 {
			model = strings.TrimSuffix(model[:digit], "_") + "_" + model[digit:]
		}
		product = title(strings.Replace(model, "fr_", "forerunner_", 1))
	}
	if strings.HasPrefix(strings.ToLower(product), strings.ToLower(maker)) {
		return product
	}
	return strings.TrimSpace(maker + " " + product)
}

// title turns a name of the FIT profile, such as "wahoo_fitness", into words.
func title(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, " ")
}
