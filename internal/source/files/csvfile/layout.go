package csvfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/units"
)

// maxTitle is how many rows may stand above the header.
const maxTitle = 50

// A field is a column that is read.
type field int

const (
	id field = iota
	date
	name
	sport
	description
	commute
	gear
	file
	shownDistance // in the athlete's unit, and in the spelling of their language
	elapsed       // the first of the numbers
	elapsed2
	moving
	distance
	maxHeartRate
	maxHeartRate2
	effort
	effort2
	weight
	maxSpeed
	averageSpeed
	gain
	cadence
	heartRate
	maxPower
	power
	calories
	work
	weightedPower
	exertion
	deviceTemperature
	airTemperature
	feelsLike
	humidity
	wind
	gust
	windFrom
	precipitation

	numFields
)

// columns says where each field stands in an export, what it is called there
// (in English, in German and before July 2019), and the most that it can be.
// Where two fields share a name, the earlier one takes the earlier column.
var columns = [numFields]struct {
	position int
	names    string
	most     float64
}{
	id:            {0, "activityid aktivitätsid id", 0},
	date:          {1, "activitydate aktivitätsdatum date", 0},
	name:          {2, "activityname namederaktivität name", 0},
	sport:         {3, "activitytype aktivitätsart type", 0},
	description:   {4, "activitydescription aktivitätsbeschreibung description", 0},
	commute:       {9, "commute pendeln", 0},
	gear:          {11, "activitygear aktivitätsausrüstung gear", 0},
	file:          {12, "filename dateiname", 0},
	shownDistance: {6, "distance distanz", 0},
	elapsed:       {5, "elapsedtime verstrichenezeit", 1e8},
	elapsed2:      {15, "elapsedtime verstrichenezeit", 1e8},
	moving:        {16, "movingtime bewegungszeit", 1e8},
	distance:      {17, "distance distanz", 2e7},
	maxHeartRate:  {7, "maxheartrate maxherzfrequenz", 300},
	maxHeartRate2: {30, "maxheartrate maxherzfrequenz", 300},
	effort:        {8, "relativeeffort relativeleistung", 1e4},
	effort2:       {37, "relativeeffort relativeleistung", 1e4},
	weight:        {13, "athleteweight sportlergewicht", 400},
	maxSpeed:      {18, "maxspeed höchstgeschw", 1000},
	averageSpeed:  {19, "averagespeed durchschnittlichegeschwindigkeit", 400},
	gain:          {20, "elevationgain höhenzunahme", 2e5},
	cadence:       {29, "averagecadence durchschnittlichetrittfrequenz", 300},
	heartRate:     {31, "averageheartrate durchschnittlicheherzfrequenz", 300},
	maxPower:      {32, "maxwatts maxwatt", 7e4},
	power:         {33, "averagewatts durchschnittlichewatt", 3000},
	calories:      {34, "calories kalorien", 3e5},
	work:          {38, "totalwork gesamtarbeit", 3e8},
	weightedPower: {46, "weightedaveragepower gewichtetedurchschnittlicheleistung", 3000},

	exertion:          {43, "perceivedexertion gefühlteanstrengung", 10},
	deviceTemperature: {36, "averagetemperature durchschnittlichetemperatur", 65},
	airTemperature:    {56, "weathertemperature wettertemperatur", 65},
	feelsLike:         {57, "apparenttemperature scheinbaretemperatur", 80},
	humidity:          {59, "humidity luftfeuchtigkeit", 1},
	wind:              {61, "windspeed windgeschwindigkeit", 80},
	gust:              {62, "windgust windböe", 120},
	windFrom:          {63, "windbearing windrichtung", 360},
	precipitation:     {64, "precipitationintensity niederschlagsintensität", 400},
}

// A layout is the column of each field, or -1.
type layout struct {
	at      [numFields]int
	header  []string // nil if the file has none
	english bool
}

func (l *layout) cell(row line, f field) string {
	if at := l.at[f]; at >= 0 && at < len(row.cells) {
		return row.cells[at]
	}
	return ""
}

// findLayout returns the layout and the rows below the header.
func findLayout(lines []line) (*layout, []line, error) {
	top := lines[:min(len(lines), maxTitle)]
	for i, row := range top {
		if l := byName(row.cells); l != nil {
			return l, lines[i+1:], nil
		}
	}
	for i, row := range top {
		if l := byPosition(row.cells); l != nil {
			return l, lines[i:], nil
		}
	}
	if len(lines) == 1 && len(lines[0].cells) >= 10 { // a header in another language, and no activities yet
		return &layout{}, nil, nil
	}
	return nil, nil, errors.New(
		"it has neither Strava's column names nor rows that start with an activity's id and date")
}

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^>]*>`) })

// key reduces a column's name to its letters, so that "Distance.1" and
// "activity_id" are found too.
func key(heading string) string {
	if strings.Contains(heading, "<") {
		heading = markup().ReplaceAllString(heading, "")
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, heading)
}

// byName returns the layout that a header describes, or nil if it is none.
func byName(header []string) *layout {
	keys := make([]string, len(header))
	for i, heading := range header {
		keys[i] = key(heading)
	}
	l := &layout{header: header, english: !slices.Contains(keys, "aktivitätsid")}
	old := !slices.Contains(keys, "activityid") && l.english
	for f, column := range columns {
		l.at[f] = -1
		for i, name := range strings.Fields(column.names) {
			// Today's "Type" and "Gear" are other columns than the old ones.
			if at := slices.Index(keys, name); at >= 0 && l.at[f] < 0 && (i < 2 || old) {
				l.at[f], keys[at] = at, ""
			}
		}
	}
	// Other languages share the odd word with English, but not all three.
	if l.at[id] < 0 || l.at[date] < 0 || old && l.at[sport] < 0 {
		return nil
	}
	return l
}

// byPosition returns the layout of an export in any language, if the cells are
// those of an activity: an id, then a date.
func byPosition(cells []string) *layout {
	const oldWidth = 10 // columns of an export until July 2019
	for shift := 0; shift <= 2 && shift+oldWidth <= len(cells); shift++ {
		if _, ok := parseID(cells[shift]); !ok || !looksLikeDate(cells[shift+1]) {
			continue
		}
		l := &layout{}
		for f, column := range columns {
			l.at[f] = column.position + shift
			if len(cells)-shift == oldWidth && column.position > columns[shownDistance].position {
				l.at[f] = -1
			}
		}
		if len(cells)-shift == oldWidth {
			l.at[commute], l.at[gear], l.at[file] = shift+7, shift+8, shift+9
		}
		return l
	}
	return nil
}

// sortDistances tells the distance in metres from the one in kilometres or miles
// by the speed that it implies. The two have the same name, either may have been
// moved or deleted, and until July 2019 the only one was in metres.
func (l *layout) sortDistances(lines []line) {
	const slowest, fastest = 0.2, 0.05 // per second: the least metres, the most kilometres
	inMetres := func(f field) (vote int) {
		for _, row := range lines[:min(len(lines), 200)] {
			whole, _ := parseNumber(l.cell(row, f), ',')
			if other, _ := parseNumber(l.cell(row, f), '.'); other < whole {
				whole = other
			}
			seconds, _ := parseSeconds(l.cell(row, elapsed), '.')
			kind, _ := sportname.Parse[activity.Sport](l.cell(row, sport))
			switch {
			case kind.Gait() == units.Swimming: // shown in metres too
			case whole/seconds > slowest:
				vote++
			case whole > 0 && whole/seconds < fastest:
				vote--
			}
		}
		return vote
	}
	if first := inMetres(shownDistance); first > 0 && first > inMetres(distance) {
		l.at[distance], l.at[shownDistance] = l.at[shownDistance], l.at[distance]
	}
}

// fileName returns a row's file, wherever its column stands.
func (l *layout) fileName(row line) string {
	cell := l.cell(row, file)
	if plain(cell) == "" {
		cell = ""
	}
	if l.header == nil {
		cell = ""
		for _, other := range row.cells {
			if strings.HasPrefix(other, "activities/") || strings.HasPrefix(other, `activities\`) {
				cell = other
			}
		}
	}
	return strings.ReplaceAll(cell, `\`, "/")
}
