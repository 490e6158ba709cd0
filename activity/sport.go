package activity

import (
	"strings"
	"unicode"

	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Sport is Strava's sport_type, such as "TrailRun". The list keeps growing,
// so any value is valid, and an unknown one is judged by its name.
type Sport string

// The sports that have methods of their own.
const (
	Ride Sport = "Ride"
	Run  Sport = "Run"
	Swim Sport = "Swim"
)

// Family returns Ride, Run or Swim for their variants, and s itself otherwise.
func (s Sport) Family() Sport { return Sport(sportname.Family(string(s))) }

// Gait returns how the sport moves.
func (s Sport) Gait() units.Gait {
	switch s.Family() {
	case Ride, "Velomobile", "Handcycle":
		return units.Cycling
	case Run, "Walk", "Hike", "Snowshoe":
		return units.OnFoot
	case Swim:
		return units.Swimming
	case "Rowing", "VirtualRow":
		return units.Rowing
	}
	return units.Other
}

// Label returns the sport in words, such as "Trail run". It holds only letters
// and spaces, whatever the source sent.
func (s Sport) Label() string {
	var label []rune
	for _, r := range s {
		switch {
		case !unicode.IsLetter(r) && r != ' ' || len(string(label)) > 35: // 40 bytes at most
		case unicode.IsUpper(r) && len(label) > 0 && label[len(label)-1] != ' ':
			label = append(label, ' ', unicode.ToLower(r))
		default:
			label = append(label, r)
		}
	}
	if len(label) == 0 {
		return "Activity"
	}
	return strings.Replace(string(label), "E ", "E-", 1)
}

// Matches reports whether s is the sport that someone means by name, in any
// case or spacing. A family's name ("ride", "cycling", "runs") covers its
// variants; the empty name covers every sport.
func (s Sport) Matches(name string) bool {
	name = squash(name)
	switch name {
	case "", "all", "any":
		return true
	case "row", "rowing":
		return s.Gait() == units.Rowing
	case "ski", "skiing":
		return strings.HasSuffix(string(s), "Ski")
	}
	if meant, known := sportname.Parse[Sport](name); known && (meant == s || meant == s.Family()) {
		return true
	}
	for _, own := range []Sport{s, s.Family(), Sport(s.Label())} {
		if own := squash(string(own)); own == name || own+"s" == name {
			return true
		}
	}
	return false
}

// squash returns a name in lower case, without what may part its words.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
