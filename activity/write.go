package activity

import "time"

// An Edit changes the fields of an activity that are not nil.
type Edit struct {
	Name, Description *string
	Sport             *Sport
	GearID            *string // empty for none
	Commute, Trainer  *bool
	Muted             *bool // kept out of followers' feeds
}

// A Draft is an activity to be entered by hand.
type Draft struct {
	Name, Description string
	Sport             Sport
	Start             time.Time // only its wall clock counts: Strava applies the athlete's zone
	Seconds           int
	Distance          Number
	Commute, Trainer  bool
}

// A Write is the outcome of creating or editing an activity.
type Write struct {
	Before, After *Activity // Before is nil for a new activity
	// Repeated reports that the activity, or the text to append, was there
	// already from an earlier call, and was not added again.
	Repeated bool
}

// Unmet returns the part of the edit that would change a.
func (e Edit) Unmet(a *Activity) Edit {
	return Edit{
		Name: unmet(e.Name, a.Name), Description: unmet(e.Description, a.Description),
		Sport: unmet(e.Sport, a.Sport), GearID: unmet(e.GearID, a.GearID),
		Commute: unmet(e.Commute, a.Commute), Trainer: unmet(e.Trainer, a.Trainer), Muted: unmet(e.Muted, a.Muted),
	}
}

func unmet[T comparable](want *T, have T) *T {
	if want == nil || *want == have {
		return nil
	}
	return want
}
