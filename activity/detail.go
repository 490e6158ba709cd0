package activity

import (
	"cmp"
	"time"
)

// A Setting is the circumstances of an activity.
type Setting struct {
	Place         string  `json:",omitempty"` // town, region and country, as far as known
	ElevationLow  Number  `json:",omitzero"`
	ElevationHigh Number  `json:",omitzero"`
	Temperature   Number  `json:",omitzero"` // °C, the average
	Weather       Weather `json:",omitzero"`

	LongRun           bool   `json:",omitempty"` // tagged as such
	Workout           bool   `json:",omitempty"` // tagged as a hard session
	PerceivedExertion Number `json:",omitzero"`  // from 1 to 10
	Feel              Number `json:",omitzero"`  // from 0, very weak, to 100, very strong
	PrivateNote       string `json:",omitempty"`

	// The training effects are the device's own ratings, from 0 to 5.
	AerobicEffect   Number `json:",omitzero"`
	AnaerobicEffect Number `json:",omitzero"`

	GearDistance Number `json:",omitzero"` // all that the bike or the shoes have covered
	GearRetired  bool   `json:",omitempty"`
}

// Or returns the setting with what only another record of the same outing says
// of how it felt, what it did and what the weather was.
func (s Setting) Or(other Setting) Setting {
	s.PerceivedExertion = cmp.Or(s.PerceivedExertion, other.PerceivedExertion)
	s.Feel = cmp.Or(s.Feel, other.Feel)
	s.Temperature = cmp.Or(s.Temperature, other.Temperature)
	s.Weather = cmp.Or(s.Weather, other.Weather)
	if !s.AerobicEffect.Known() {
		s.AerobicEffect, s.AnaerobicEffect = other.AerobicEffect, other.AnaerobicEffect
	}
	return s
}

// FeelOfFive returns the feel as a device asks for it: from 1, very weak, to 5, very strong.
func (s Setting) FeelOfFive() Number { return Some(1 + s.Feel.Float()/25) }

// Weather is what a weather service reported for the place and time of an activity.
type Weather struct {
	Temperature   Number `json:",omitzero"` // °C
	FeelsLike     Number `json:",omitzero"` // °C
	Humidity      Number `json:",omitzero"` // %
	Wind          Number `json:",omitzero"` // m/s
	Gust          Number `json:",omitzero"` // m/s
	WindFrom      Number `json:",omitzero"` // degrees clockwise from north
	Precipitation Number `json:",omitzero"` // mm an hour
}

// Social is how an activity stands on Strava.
type Social struct {
	URL        string     `json:",omitempty"` // its page
	Visibility Visibility `json:",omitempty"`
	Muted      bool       `json:",omitempty"` // kept out of the home feeds
	Flagged    bool       `json:",omitempty"` // reported, so out of the leaderboards

	Kudos        Number `json:",omitzero"`
	Comments     Number `json:",omitzero"`
	Photos       Number `json:",omitzero"`
	Athletes     Number `json:",omitzero"` // in the group, the athlete included
	Achievements Number `json:",omitzero"`
	Records      Number `json:",omitzero"` // personal records on segments
}

// A Visibility says who can see an activity. It is empty if unknown.
type Visibility string

// The visibilities.
const (
	Everyone  Visibility = "everyone"
	Followers Visibility = "followers_only"
	OnlyMe    Visibility = "only_me"
)

// Similar compares an activity with the athlete's others along the same course.
type Similar struct {
	Count        Number `json:",omitzero"` // this one included
	Rank         Number `json:",omitzero"` // 1 if this one is the fastest
	AverageSpeed Number `json:",omitzero"`
	BestSpeed    Number `json:",omitzero"`
	WorstSpeed   Number `json:",omitzero"`
}

// A Split is one kilometre or mile, or what is left at the end.
type Split struct {
	Figures
	Rise               Number `json:",omitzero"` // the altitude at its end less that at its start
	GradeAdjustedSpeed Number `json:",omitzero"`
	PaceZone           Number `json:",omitzero"`
}

// An Effort is one go at a segment, or an activity's fastest stretch of a
// standard distance.
type Effort struct {
	ID         string
	ActivityID string
	SegmentID  string `json:",omitempty"`
	Name       string // of the segment, or the distance, such as "5K"
	Start      time.Time
	Figures
	Grade          Number `json:",omitzero"` // the segment's average, in %
	EstimatedPower bool   `json:",omitempty"`

	// PersonalRank (1 to 3) and OverallRank (1 to 10) are as of the upload.
	PersonalRank Number `json:",omitzero"`
	OverallRank  Number `json:",omitzero"`
}

// A Comment is what someone wrote under an activity.
type Comment struct {
	Author, Text string
	At           time.Time
	Likes        Number
}

// A Photo is a picture or a video that is attached to an activity.
type Photo struct {
	Caption string
	URL     string
	Taken   time.Time
	Video   bool
	Cover   bool
}

// ZoneTimes are the times that an activity spent in each zone, lowest first.
type ZoneTimes struct {
	HeartRate []Zone
	Power     []Zone
	Speed     []Zone
}
