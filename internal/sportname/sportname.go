// Package sportname finds Strava's name for a sport from what devices, exports in
// other languages and people call it. Its type parameters let package activity,
// which has the type of a sport, use it too.
package sportname

import (
	"strings"
	"sync"
	"unicode"
)

// sportNames lists each of Strava's sports, a colon, and its other names: those of FIT,
// TCX and phone apps, and those of exports in other languages.
const sportNames = `
Ride: cycling riding biking bike cycle roadbiking roadcycling roadbike racebike touringbicycle indoorcycling
  cyclocross radfahrt radfahren rennrad vélo sortieàvélo sortievélo bicicleta ciclismo vueltaenbicicleta
  fietsrit fietsen pedalada giro
VirtualRide: virtualcycling virtuelleradfahrt vélovirtuel sortieàvélovirtuelle bicicletavirtual
  virtuelefietsrit pedaladavirtual
MountainBikeRide: mountainbiking mountainbike mtb mountainbikefahrt vtt sortievtt
GravelRide: gravelcycling gravel gravelfahrt schotterfahrt
EBikeRide: ebiking ebike ebikefitness ebikefahrt ebikeradfahrt véloélectrique
EMountainBikeRide: ebikemountain emountainbikefahrt
Run: running jog jogging streetrunning trackrunning treadmillrunning lauf laufen courseàpied course carrera
  hardloopsessie hardlopen corrida corsa
TrailRun: trailrunning traillauf trail
VirtualRun: virtualrunning virtuellerlauf coursevirtuelle courseàpiedvirtuelle carreravirtual corridavirtual
Walk: walking spaziergang gehen marche caminata wandeling wandelen caminhada camminata
Hike: hiking mountaineering wanderung wandern randonnée senderismo excursión trilha escursione
Swim: swimming lapswimming openwaterswimming poolswim openwaterswim schwimmen natation natación zwemmen
  zwemsessie natação nuoto nuotata
Rowing: row indoorrowing rudern aviron remo roeien
VirtualRow: virtuellesrudern
AlpineSki: alpineskiing skiing downhillskiing skialpin skifahren
BackcountrySki: backcountryskiing skitouring skitour skiderandonnée
NordicSki: crosscountryskiing skilanglauf langlauf skinordisch skinordique skidefond
RollerSki: rollski
Snowboard: snowboarding snowboarden
Snowshoe: snowshoeing schneeschuhwandern schneeschuhwanderung raquettes
IceSkate: iceskating eislaufen
InlineSkate: inlineskating inlineskaten
Kayaking: kayak kajakfahren kajak
Canoeing: canoe paddling kanufahren kanu
StandUpPaddling: standuppaddleboarding standuppaddle
Surfing: surf surfen
Kitesurf: kitesurfing kitesurfen
Windsurf: windsurfing windsurfen
Sail: sailing segeln
RockClimbing: rockclimb climbing klettern felsklettern escalade
WeightTraining: gym weights strength weightlifting strengthtraining gewichtstraining krafttraining musculation
  entraînementauxpoids krachttraining
Workout: training fitnessequipment entraînement entrenamiento treino allenamento
HighIntensityIntervalTraining: hiit
Elliptical: crosstrainer
StairStepper: stairclimbing floorclimbing stepper
Wheelchair: wheelchairpushwalk wheelchairpushrun rollstuhl
Handcycle: handcycling handbike
Soccer: football footballsoccer fußball
Velomobile: velomobil
Transition:
Yoga:
Pilates:
Crossfit:
Golf:
Tennis:
TableTennis: tischtennis
Badminton:
Squash:
Padel:
Pickleball:
Racquetball:
Skateboard: skateboarding
`

var sports = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	var sport string
	for name := range strings.FieldsSeq(sportNames) {
		if own, ok := strings.CutSuffix(name, ":"); ok {
			sport = own
			name = strings.ToLower(own)
		}
		byName[name] = sport
	}
	return byName
})

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

// Parse returns the sport that goes by a name, in any case or spacing, and
// whether it is a known one. An unknown name is kept, in Strava's spelling:
// "ice hockey" becomes "IceHockey".
func Parse[Sport ~string](name string) (sport Sport, known bool) {
	words := strings.FieldsFunc(strings.ToLower(name), notLetter)
	squashed := strings.Join(words, "")
	if sport, ok := sports()[squashed]; ok {
		return Sport(sport), true
	}
	switch squashed {
	case "other", "unknown", "generic", "all", "multisport":
		return "", false
	}
	var spelled []rune
	for _, word := range words {
		at := len(spelled)
		spelled = append(spelled, []rune(word)...)
		spelled[at] = unicode.ToUpper(spelled[at])
	}
	return Sport(spelled[:min(len(spelled), 40)]), false
}

// InTitle returns the sport that a title such as "Morning Run" names, or the
// empty sport if it names none or several.
func InTitle[Sport ~string](title string) Sport {
	var found string
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), notLetter) {
		switch word {
		// These name a place or a plan as often as a sport.
		case "trail", "course", "training", "workout", "giro", "row", "climbing", "gym", "weights", "strength":
			continue
		}
		switch sport, ok := sports()[word]; {
		case !ok:
		case found != "" && Family(found) != Family(sport):
			return ""
		case found == "":
			found = sport
		}
	}
	return Sport(found)
}

// Family returns Ride, Run or Swim for their variants, and otherwise the sport itself.
func Family(sport string) string {
	for _, family := range []string{"Ride", "Run", "Swim"} {
		if strings.HasSuffix(sport, family) {
			return family
		}
	}
	return sport
}
