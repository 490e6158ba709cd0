package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

func updateActivityTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "update_activity",
		Description: "Edit a Strava activity: rename, add notes, change sport, shoes or bike, mute. " +
			"Only the given fields change.",
		Effect:  toolkit.EditsOnStrava,
		Example: format.Call("update_activity", "id", "<id>", "name", "<new name>"),
	}, updateActivity)
}

type updateArgs struct {
	ID          toolkit.Ref `json:"id" required:"true"`
	Name        string      `json:"name"`
	Description string      `json:"description" help:"Replaces it; none clears it"`
	Append      string      `json:"append" help:"Adds to the description"`
	Sport       string      `json:"sport"`
	Gear        string      `json:"gear" help:"Id from get_athlete, or none"`
	Muted       *bool       `json:"muted"`
	writeArgs
}

func updateActivity(ctx context.Context, c *call, args updateArgs) (toolkit.Reply, error) {
	id, err := args.ID.As(activity.KindActivity)
	if err != nil {
		return toolkit.Reply{}, err
	}
	edit, err := args.edit()
	text := strings.TrimSpace(args.Append)
	switch {
	case err != nil:
		return toolkit.Reply{}, err
	case edit == (activity.Edit{}) && text == "":
		return toolkit.Reply{}, errors.New(`nothing to change: give name, description ("none" clears it), ` +
			"append, sport, gear, muted, commute or trainer")
	case c.Writer == nil:
		return toolkit.Reply{}, errNoWriter
	}
	w, err := c.Writer.Update(ctx, id, edit, text, args.Repeat)
	if err != nil {
		return toolkit.Reply{}, err
	}
	var repeated string
	if w.Repeated {
		repeated = "An earlier call already added this text, so it was not added again. " +
			writeAgain("add it once more", args.Repeat)
	}
	const shortestQuote = 8 // tokens
	view, _ := format.FitCount(c.Budget, c.Budget, func(quoteTokens int) string {
		return format.Lines(listing.Update(w, edit, max(quoteTokens, shortestQuote)), repeated)
	})
	return toolkit.Reply{Text: view}, nil
}

// edit returns the changes that the arguments name. An empty text names none:
// some models send one for every argument, and must not wipe a description so.
func (args updateArgs) edit() (activity.Edit, error) {
	edit := activity.Edit{Commute: args.Commute, Trainer: args.Trainer, Muted: args.Muted}
	edit.Name = givenText(args.Name)
	edit.Description = givenOrCleared(args.Description)
	edit.GearID = givenOrCleared(strings.ToLower(args.Gear))
	if edit.GearID != nil && *edit.GearID != "" && !isGearID(*edit.GearID) {
		err := fmt.Errorf("%.40q is not the id of a bike or shoes, such as b123 or g123", args.Gear)
		return edit, toolkit.WithCalls(err, format.Call("get_athlete", "include", []string{"gear"}))
	}
	if strings.TrimSpace(args.Sport) != "" {
		sport, err := writeSport(args.Sport)
		if err != nil {
			return edit, err
		}
		edit.Sport = &sport
	}
	return edit, nil
}

// givenText returns a text, or nil if it is blank.
func givenText(text string) *string {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	return &text
}

// givenOrCleared is [givenText], but returns the empty text for "none".
func givenOrCleared(text string) *string {
	if strings.EqualFold(strings.TrimSpace(text), "none") {
		return new("")
	}
	return givenText(text)
}

// isGearID reports whether an id is b, for a bike, or g, for shoes, and a number.
func isGearID(id string) bool {
	const mostDigits = 20
	if len(id) < 2 || len(id) > 1+mostDigits {
		return false
	}
	return (id[0] == 'b' || id[0] == 'g') && strings.Trim(id[1:], "0123456789") == ""
}
