package fitfile

import (
	"strings"
	"unicode"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
)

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
	unknown := strings.Contains(maker, "Invalid") || id.Manufacturer == typedef.ManufacturerInvalid
	if unknown || id.Manufacturer == typedef.ManufacturerDevelopment {
		return product
	}
	maker = title(maker)
	model := typedef.GarminProduct(id.Product).String()
	if product == "" && id.Manufacturer == typedef.ManufacturerGarmin && !strings.Contains(model, "Invalid") {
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
