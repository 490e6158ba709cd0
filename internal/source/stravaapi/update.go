package stravaapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/strava"
)

// Update edits an activity and adds text, if any, to the end of its description.
// The same text with the same repeat number is added once, however often and by
// whichever process it is asked for.
func (s *Account) Update(
	ctx context.Context, id string, edit activity.Edit, text string, repeat int,
) (activity.Write, error) {
	a, err := s.strava(ctx, "Edits")
	if err != nil {
		return activity.Write{}, err
	}
	if text != "" && edit.Description != nil { // then the text is part of a replacement, which is safe to repeat
		edit.Description = new(appended(*edit.Description, text))
		text = ""
	}
	if text != "" || edit.Description != nil {
		// One at a time, or an append could put back a description that has since changed.
		lock, err := s.claim(ctx, claimKey("description", id))
		if err == nil {
			defer lock.Release() //nolint:errcheck // the lock ends even if its row stays
		} else if text != "" {
			return activity.Write{}, err
		}
	}
	before, err := a.client.Activity(ctx, id) // never from the cache: the athlete may have edited it
	if err != nil {
		return activity.Write{}, err
	}
	if text == "" {
		return a.apply(ctx, before, edit)
	}
	return s.appendOnce(ctx, a, before, edit, text, repeat)
}

// An appendNote is what a later call needs to tell whether an append holds.
type appendNote struct {
	Count  int    // of the text in the description before
	Result string // the hash of the description after, since Strava may alter the text
}

func (s *Account) appendOnce(
	ctx context.Context, a *API, before *activity.Activity, edit activity.Edit, text string, repeat int,
) (activity.Write, error) {
	key := claimKey("append", before.ID, repeat, squeeze(text))
	claim, err := s.claim(ctx, key)
	if err != nil {
		return activity.Write{}, err
	}
	defer func() { claim.Abandon() }()
	now := appendNote{Count: strings.Count(squeeze(before.Description), squeeze(text))}
	var earlier appendNote
	tried := json.Unmarshal(claim.Value, &earlier) == nil
	if tried && (now.Count > earlier.Count || earlier.Result == hashOf(before.Description)) {
		_ = claim.Finish(claim.Value, store.MaxClaimAge) // if it fails, the next call looks again
		w, err := a.apply(ctx, before, edit)
		w.Repeated = true
		return w, err
	}
	if claim.State == store.ClaimFinished { // the text has been removed since, so this is no repeat
		if err := s.Store.ForgetClaims(ctx, key); err != nil {
			return activity.Write{}, err
		}
		again, err := s.claim(ctx, key)
		if err != nil {
			return activity.Write{}, err
		}
		claim = again
	}
	if err := claim.Note(ctx, marshal(now)); err != nil {
		return activity.Write{}, fmt.Errorf("nothing was written: %w", err)
	}
	edit.Description = new(appended(before.Description, text))
	w, err := a.apply(ctx, before, edit)
	if err == nil {
		now.Result = hashOf(w.After.Description)
		_ = claim.Finish(marshal(now), store.MaxClaimAge) // if it fails, the note is enough
	}
	return w, err
}

// apply sends the fields of an edit that would change something. If the outcome
// is unknown, it looks.
func (a *API) apply(ctx context.Context, before *activity.Activity, edit activity.Edit) (activity.Write, error) {
	edit = edit.Unmet(before)
	if edit == (activity.Edit{}) {
		return activity.Write{Before: before, After: before}, nil
	}
	if err := ctx.Err(); err != nil {
		return activity.Write{}, err
	}
	ctx = context.WithoutCancel(ctx) // hanging up would undo nothing, and hide the outcome
	defer a.changed(activity.KindActivity, before.ID)
	after, err := a.client.Update(ctx, before.ID, edit)
	if errors.Is(err, strava.ErrUnknownOutcome) {
		now, lookErr := a.client.Activity(ctx, before.ID)
		if lookErr == nil && edit.Unmet(now) == (activity.Edit{}) {
			return activity.Write{Before: before, After: now}, nil
		}
		err = activity.Explain(err, "%v It is safe to repeat this call: it looks first, and adds nothing twice.", err)
	}
	return activity.Write{Before: before, After: after}, err
}

func appended(description, text string) string {
	description = strings.TrimRight(description, " \t\r\n")
	if description == "" {
		return text
	}
	return description + "\n" + text
}

// squeeze returns text with each run of white space as one space.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func marshal(note any) []byte {
	data, _ := json.Marshal(note) // strings, numbers and the present time: it cannot fail
	return data
}
