package strava

import (
	"cmp"
	"context"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
)

type placeJSON struct {
	City    string `json:"city"`
	State   string `json:"state"`
	Country string `json:"country"`
}

func (j placeJSON) place() string { return placeName(j.City, j.State, j.Country) }

type profileJSON struct {
	Username string `json:"username"`
	Bio      string `json:"bio"`
	placeJSON
	Premium   bool            `json:"premium"`
	Summit    bool            `json:"summit"`
	Created   string          `json:"created_at"`
	Followers activity.Number `json:"follower_count"`
	Following activity.Number `json:"friend_count"`
	Bikes     []gearJSON      `json:"bikes"`
	Shoes     []gearJSON      `json:"shoes"`
	Clubs     []clubJSON      `json:"clubs"`
}

func (j *profileJSON) profile(id string) activity.Profile {
	return activity.Profile{
		Username: j.Username, Bio: j.Bio, Place: j.place(), URL: site + "/athletes/" + id,
		Subscriber: j.Premium || j.Summit, Joined: moment(j.Created), Followers: j.Followers, Following: j.Following,
		Gear:      append(each(j.Bikes, (*gearJSON).gear), each(j.Shoes, (*gearJSON).gear)...),
		GearKnown: j.Bikes != nil || j.Shoes != nil,
		Clubs:     each(j.Clubs, (*clubJSON).club),
	}
}

type gearJSON struct {
	ID          idJSON          `json:"id"`
	Name        string          `json:"name"`
	Nickname    string          `json:"nickname"`
	Brand       string          `json:"brand_name"`
	Model       string          `json:"model_name"`
	Frame       activity.Number `json:"frame_type"`
	Description string          `json:"description"`
	Distance    activity.Number `json:"distance"`
	Weight      activity.Number `json:"weight"`
	Primary     bool            `json:"primary"`
	Retired     bool            `json:"retired"`
}

// frames names the values of frame_type.
var frames = map[float64]string{1: "mountain", 2: "cyclocross", 3: "road", 4: "time trial", 5: "gravel"}

func (j *gearJSON) gear() activity.Gear {
	return activity.Gear{
		ID: string(j.ID), Name: j.Name, Nickname: j.Nickname, Bike: strings.HasPrefix(string(j.ID), "b"),
		Brand: j.Brand, Model: j.Model,
		Frame:       frames[j.Frame.Or(0)],
		Description: j.Description, Distance: j.Distance, Weight: j.Weight.Positive(),
		Primary: j.Primary, Retired: j.Retired,
	}
}

// Gear returns a bike or a pair of shoes in detail.
func (c *Client) Gear(ctx context.Context, id string) (activity.Gear, error) {
	if checkID("gear", strings.TrimLeft(id, "bg")) != nil {
		return activity.Gear{}, fail(activity.ErrNotFound,
			"That is not the id of any gear on Strava: an id is b or g and a number.")
	}
	reply := gearJSON{ID: idJSON(id)}
	if err := c.get(ctx, "gear "+id, "/gear/"+id, nil, &reply); err != nil {
		return activity.Gear{}, err
	}
	return reply.gear(), nil
}

type clubJSON struct {
	ID   idJSON `json:"id"`
	Name string `json:"name"`
	placeJSON
	Sport      string          `json:"sport_type"`
	SportName  string          `json:"localized_sport_type"`
	Members    activity.Number `json:"member_count"` // 0 within a profile
	Private    bool            `json:"private"`
	Membership string          `json:"membership"`
	Admin      bool            `json:"admin"`
	Owner      bool            `json:"owner"`
}

func (j *clubJSON) club() activity.Club {
	club := activity.Club{
		ID: string(j.ID), Name: j.Name, Place: j.place(), Sport: cmp.Or(j.SportName, j.Sport),
		Members: j.Members.Positive(), Private: j.Private,
	}
	switch {
	case j.Owner:
		club.Role = "owner"
	case j.Admin:
		club.Role = "admin"
	case j.Membership == "pending":
		club.Role = "pending"
	}
	return club
}

// Clubs returns the athlete's clubs.
func (c *Client) Clubs(ctx context.Context) (activity.List[activity.Club], error) {
	return paging[clubJSON, activity.Club]{
		request: request{what: "your clubs", path: "/athlete/clubs"},
		id:      func(j *clubJSON) idJSON { return j.ID }, convert: (*clubJSON).club,
	}.read(ctx, c)
}

type totalsJSON struct {
	Count activity.Number `json:"count"`
	figuresJSON
	Gain activity.Number `json:"elevation_gain"`
}

// totalsOf returns those of the totals of rides, runs and swims that count any.
func totalsOf(ride, run, swim totalsJSON) (all []activity.Totals) {
	for i, j := range []totalsJSON{ride, run, swim} {
		if count := j.Count.Or(0); count > 0 && count < 1e9 {
			all = append(all, activity.Totals{
				Sport: []activity.Sport{activity.Ride, activity.Run, activity.Swim}[i], Count: int(count),
				Distance: j.Distance, MovingTime: j.MovingTime, ElapsedTime: j.ElapsedTime,
				ElevationGain: j.Gain, AverageSpeed: j.figures().Speed(),
			})
		}
	}
	return all
}

// Stats returns Strava's totals for the athlete who is signed in, given that
// athlete's id. They count only rides, runs and swims that everyone can see.
func (c *Client) Stats(ctx context.Context, athleteID string) (activity.Stats, error) {
	var j struct {
		RecentRide totalsJSON      `json:"recent_ride_totals"`
		RecentRun  totalsJSON      `json:"recent_run_totals"`
		RecentSwim totalsJSON      `json:"recent_swim_totals"`
		YearRide   totalsJSON      `json:"ytd_ride_totals"`
		YearRun    totalsJSON      `json:"ytd_run_totals"`
		YearSwim   totalsJSON      `json:"ytd_swim_totals"`
		AllRide    totalsJSON      `json:"all_ride_totals"`
		AllRun     totalsJSON      `json:"all_run_totals"`
		AllSwim    totalsJSON      `json:"all_swim_totals"`
		Longest    activity.Number `json:"biggest_ride_distance"`
		Climb      activity.Number `json:"biggest_climb_elevation_gain"`
	}
	err := checkID("athlete", athleteID)
	if err == nil {
		err = c.get(ctx, "your totals", "/athletes/"+athleteID+"/stats", nil, &j)
	}
	if err != nil {
		return activity.Stats{}, err
	}
	return activity.Stats{
		Recent:      totalsOf(j.RecentRide, j.RecentRun, j.RecentSwim),
		Year:        totalsOf(j.YearRide, j.YearRun, j.YearSwim),
		All:         totalsOf(j.AllRide, j.AllRun, j.AllSwim),
		LongestRide: j.Longest.Positive(), BiggestClimb: j.Climb.Positive(),
	}, nil
}
