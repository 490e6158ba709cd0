package activity

import (
	"math"
	"time"
)

// A List is the items that a source sent of a list that may be longer.
type List[T any] struct {
	Items []T // shared: treat them as read-only
	// Incomplete is empty if these are all. Otherwise it says in a sentence why not.
	Incomplete string
}

// A Point is a place on Earth, in degrees.
type Point struct{ Lat, Lng float64 }

// An Area is a box on the map.
type Area struct{ SouthWest, NorthEast Point }

// Around returns the box that reaches so many metres to each side of p, as far
// as the poles and the date line allow.
func (p Point) Around(metres float64) Area {
	const metresPerDegree = 111_195
	lat := metres / metresPerDegree
	lng := lat / max(math.Cos(p.Lat*math.Pi/180), 1e-6)
	return Area{Point{max(p.Lat-lat, -90), max(p.Lng-lng, -180)}, Point{min(p.Lat+lat, 90), min(p.Lng+lng, 180)}}
}

// A Segment is a stretch of road or trail on which times are compared. A list
// of segments leaves out much of it.
type Segment struct {
	ID, Name string
	URL      string // its page
	Sport    Sport
	Place    string
	Start    *Point // nil if unknown
	End      *Point

	Distance                    Number
	Grade, MaxGrade             Number // %
	ElevationLow, ElevationHigh Number
	ElevationGain               Number
	Rise                        Number // from its lowest point to its highest
	Category                    Number // of the climb: 0 for none, then 1 (category 4) to 5 (hors catégorie)

	Starred, Private, Hazardous bool
	Created                     time.Time

	Efforts, Athletes, Stars Number
	KOM, QOM                 string // the course records as Strava words them, such as "1:09"
	LocalLegend              string // who has the most efforts in the last 90 days
	LocalLegendEfforts       Number

	Best       Effort // the athlete's own; its ElapsedTime is absent if there is none
	OwnEfforts Number
}

// A Route is a planned course.
type Route struct {
	ID, Name, Description string
	URL                   string // its page
	Author                string
	Sport                 Sport
	Terrain               string // "road", "mountain bike", "cyclocross", "trail", "mixed" or empty

	Distance, ElevationGain Number
	EstimatedTime           Number
	Starred, Private        bool
	Created, Updated        time.Time

	Waypoints []Waypoint
	Segments  []Segment // only in the detail
}

// A Waypoint is a marked place along a route.
type Waypoint struct {
	Name, Description string
	Distance          Number // from the start
}

// Gear is a bike or a pair of shoes.
type Gear struct {
	ID, Name, Nickname string
	Bike               bool
	Brand, Model       string
	Frame              string // of a bike: "mountain", "cyclocross", "road", "time trial", "gravel" or empty
	Description        string
	Distance           Number
	Weight             Number // kg
	Primary, Retired   bool
}

// A Club is a group of athletes.
type Club struct {
	ID, Name, Place string
	Sport           string // in Strava's words, such as "Running"
	Members         Number
	Private         bool
	Role            string // "owner", "admin", "pending" or empty
}

// A Profile is what an athlete has told Strava about themselves.
type Profile struct {
	Username, Bio, Place string
	URL                  string // their page
	Subscriber           bool
	Joined               time.Time
	Followers, Following Number
	Gear                 []Gear // what is in use, without brand, model or description
	GearKnown            bool   // the sign-in may see the gear
	Clubs                []Club // with the athlete's role, but not the number of members
}

// Stats are an athlete's totals by sport. A sport without activities is left out.
type Stats struct {
	Recent       []Totals // the last four weeks
	Year         []Totals // this calendar year
	All          []Totals
	LongestRide  Number
	BiggestClimb Number // the gain of the largest single climb
}
