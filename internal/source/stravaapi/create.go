package stravaapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/strava"
)

// A createNote is saved before a create is sent, for whoever finds it unsettled.
type createNote struct {
	Sent  time.Time
	Twins []string // the ids of the like activities that were there before
}

// Create enters an activity by hand. Drafts with the same sport, start, duration
// and repeat number are one activity, however often and by whichever process
// they are asked for.
func (s *Account) Create(ctx context.Context, d activity.Draft, repeat int) (activity.Write, error) {
	a, err := s.strava(ctx, "New activities")
	if err != nil {
		return activity.Write{}, err
	}
	athlete, err := a.Athlete(ctx)
	if err != nil {
		return activity.Write{}, err
	}
	key := claimKey("create", athlete.ID, repeat, d.Sport, d.Start.Format(time.DateTime), d.Seconds)
	claim, err := s.claim(ctx, key)
	if err != nil {
		return activity.Write{}, err
	}
	defer claim.Abandon()
	another := fmt.Sprintf(`To create it regardless, repeat this call with "repeat":%d.`, repeat+1)
	if claim.State == store.ClaimFinished {
		created, err := a.client.Activity(ctx, string(claim.Value))
		if errors.Is(err, activity.ErrNotFound) {
			err = fmt.Errorf("this was already created as activity %s, "+
				"which has been deleted since or is hidden from this sign-in. %s", claim.Value, another)
		}
		return activity.Write{After: created, Repeated: true}, err
	}

	var earlier createNote
	unsettled := json.Unmarshal(claim.Value, &earlier) == nil
	twins, lookErr := a.twins(ctx, d)
	if found := newTwin(twins, earlier); found != nil && (unsettled || repeat == 0) {
		return a.created(claim, found, true), nil
	}
	if unsettled {
		if err := s.mayTryAgain(ctx, a, earlier, lookErr); err != nil {
			return activity.Write{}, fmt.Errorf("an earlier try to create this may have worked, %w %s", err, another)
		}
	}
	note := createNote{Sent: time.Now()}
	for _, twin := range twins {
		note.Twins = append(note.Twins, twin.ID)
	}
	if err := claim.Note(ctx, marshal(note)); err != nil {
		return activity.Write{}, fmt.Errorf("nothing was created: %w", err)
	}
	return a.send(context.WithoutCancel(ctx), claim, d, note) // hanging up would undo nothing, and hide the outcome
}

// mayTryAgain returns nil if an earlier try that was not found has surely failed.
// Otherwise it says why that is not sure.
func (s *Account) mayTryAgain(ctx context.Context, a *API, earlier createNote, lookErr error) error {
	session, err := a.client.Session(ctx)
	wait := cmp.Or(s.Settle, time.Minute) - time.Since(earlier.Sent)
	err = cmp.Or(lookErr, err)
	switch {
	case err != nil:
		return activity.Explain(strava.ErrUnknownOutcome, "and looking for it failed. %v", err)
	case session.Lacks("activity:read_all"):
		return activity.Explain(strava.ErrUnknownOutcome,
			"and this sign-in cannot see private activities. Look on strava.com.")
	case wait > 0:
		return activity.Explain(strava.ErrUnknownOutcome,
			"though Strava does not show it yet. Repeat this call in %.0f s: it looks again first.", wait.Seconds()+1)
	}
	return nil
}

// send creates the activity and settles the claim, unless the outcome stays unknown.
func (a *API) send(ctx context.Context, claim *store.Claim, d activity.Draft, note createNote) (activity.Write, error) {
	created, err := a.client.Create(ctx, d)
	if errors.Is(err, strava.ErrUnknownOutcome) {
		twins, _ := a.twins(ctx, d) // if this fails too, the next call looks
		created = newTwin(twins, note)
		if created == nil {
			a.changed(activity.KindActivity, "")
			return activity.Write{}, activity.Explain(err,
				"%v Repeat this call in a minute: it looks first, and creates nothing twice.", err)
		}
	} else if err != nil {
		_ = claim.Release() // if it fails, the next call only looks needlessly
		return activity.Write{}, err
	}
	return a.created(claim, created, false), nil
}

func (a *API) created(claim *store.Claim, created *activity.Activity, repeated bool) activity.Write {
	_ = claim.Finish([]byte(created.ID), store.MaxClaimAge) // if it fails, the next call finds the activity by looking
	a.changed(activity.KindActivity, created.ID)
	return activity.Write{After: created, Repeated: repeated}
}

// twins returns the manual activities on Strava with the draft's start and
// duration. The sport may have been corrected since, by Strava or the athlete.
func (a *API) twins(ctx context.Context, d activity.Draft) ([]*activity.Activity, error) {
	const anyZone = 27 * time.Hour
	list, err := a.client.List(ctx, activity.Filter{After: d.Start.Add(-anyZone), Before: d.Start.Add(anyZone)})
	if err == nil && list.Incomplete != "" {
		err = errors.New(list.Incomplete)
	}
	return slices.DeleteFunc(list.Activities, func(other *activity.Activity) bool {
		start := other.Start.Format(time.DateTime)
		// Strava gives this time of day for a start that the athlete hides.
		hidden := start == d.Start.Format(time.DateOnly)+" 00:00:01" && other.Name == d.Name
		sameStart := start == d.Start.Format(time.DateTime) || hidden
		sameLength := other.ElapsedTime.Float() == float64(d.Seconds)
		sameKind := other.Sport == d.Sport || other.Name == d.Name
		twin := other.Manual && sameStart && sameLength && sameKind
		return !twin
	}), err
}

// newTwin returns a twin that the note does not know, or nil.
func newTwin(twins []*activity.Activity, note createNote) *activity.Activity {
	for _, twin := range twins {
		if !slices.Contains(note.Twins, twin.ID) {
			return twin
		}
	}
	return nil
}
