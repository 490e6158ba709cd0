package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
)

func updateActivityTool() definition {
	return define(spec{
		name:        "update_activity",
		description: "Edit a Strava activity: rename, add notes, change sport, shoes or bike, mute. Only the given fields change.",
		effect:      editsOnStrava,
		example:     format.Call("update_activity", "id", "<id>", "name", "<new name>"),
	}, updateActivity)
}

type updateArgs struct {
	ID          ref    `json:"id" required:"true"`
	Name        string `json:"name"`
	Description string `json:"description" help:"Replaces it; none clears it"`
	Append      string `json:"append" help:"Adds to the description"`
	Sport       string `json:"sport"`
	Gear        string `json:"gear" help:"Id from get_athlete, or none"`
	Muted       *bool  `json:"muted"`
	writeArgs
}

func updateActivity(ctx context.Context, c *call, args updateArgs) (reply, error) {
	id, err := args.ID.as(activity.KindActivity)
	if err != nil {
		return reply{}, err
	}
	edit, err := args.edit()
	text := strings.TrimSpace(args.Append)
	switch {
	case err != nil:
		return reply{}, err
	case edit == (activity.Edit{}) && text == "":
		return reply{}, errors.New(`nothing to change: give name, description ("none" clears it), append, sport, gear, muted, commute or trainer`)
	case c.Writer == nil:
		return reply{}, errNoWriter
	}
	w, err := c.Writer.Update(ctx, id, edit, text, args.Repeat)
	if err != nil {
		return reply{}, err
	}
	var repeated string
	if w.Repeated {
		repeated = "An earlier call already added this text, so it was not added again. " + writeAgain("add it once more", args.Repeat)
	}
	view, _ := format.FitCount(c.Budget, c.Budget, func(quoteTokens int) string {
		return format.Lines(updateView(w, edit, max(quoteTokens, 8)), repeated)
	})
	return reply{text: view}, nil
}

// edit returns the changes that the arguments name. An empty text names none:
// some models send one for every argument, and must not wipe a description so.
func (args updateArgs) edit() (activity.Edit, error) {
	edit := activity.Edit{Commute: args.Commute, Trainer: args.Trainer, Muted: args.Muted}
	given := func(text string, clearable bool) *string {
		if text = strings.TrimSpace(text); clearable && strings.EqualFold(text, "none") {
			return new("")
		} else if text == "" {
			return nil
		}
		return &text
	}
	edit.Name, edit.Description, edit.GearID = given(args.Name, false), given(args.Description, true), given(strings.ToLower(args.Gear), true)
	if id := edit.GearID; id != nil && *id != "" && (len(*id) < 2 || len(*id) > 21 || !strings.ContainsAny((*id)[:1], "bg") || strings.Trim((*id)[1:], "0123456789") != "") {
		return edit, withCalls(fmt.Errorf("%.40q is not the id of a bike or shoes, such as b123 or g123", args.Gear), format.Call("get_athlete", "include", []string{"gear"}))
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

// updateView shows each field that changed with its old and new value.
func updateView(w activity.Write, edit activity.Edit, quoteTokens int) string {
	b, a, unmet := w.Before, w.After, edit.Unmet(w.After)
	gear := func(of *activity.Activity) string {
		if of.GearID == "" {
			return "none"
		}
		return format.Quote(cmp.Or(of.Gear, of.GearID), min(quoteTokens, 40))
	}
	var changes, warnings []string
	for _, f := range []struct {
		label, before, after string
		changed, refused     bool
	}{
		{"Name", format.Quote(b.Name, quoteTokens), format.Quote(a.Name, quoteTokens), b.Name != a.Name, unmet.Name != nil},
		{"Sport", b.Sport.Label(), a.Sport.Label(), b.Sport != a.Sport, unmet.Sport != nil},
		{"Gear", gear(b), gear(a), b.GearID != a.GearID || gear(b) != gear(a), unmet.GearID != nil},
		{"Muted", yesOrNo(b.Muted), yesOrNo(a.Muted), b.Muted != a.Muted, unmet.Muted != nil},
		{"Commute", yesOrNo(b.Commute), yesOrNo(a.Commute), b.Commute != a.Commute, unmet.Commute != nil},
		{"Trainer", yesOrNo(b.Trainer), yesOrNo(a.Trainer), b.Trainer != a.Trainer, unmet.Trainer != nil},
	} {
		if f.changed {
			changes = append(changes, f.label+": "+f.before+" → "+f.after)
		}
		if f.refused {
			warnings = append(warnings, strings.ToLower(f.label))
		}
	}
	if unmet.Description != nil {
		warnings = append(warnings, "description")
	}
	changes = append(changes, updateDescription(w.Before.Description, w.After.Description, quoteTokens))

	title := "✅ Updated on Strava: activity " + w.After.ID
	if format.Lines(changes...) == "" {
		title = "Nothing changed on Strava: activity " + w.After.ID
		if warnings == nil {
			title += " was already so"
		}
	}
	var warning string
	if warnings != nil {
		warning = format.Warnings("Strava did not save this as given: " + format.Commas(warnings...))
	}
	return format.Lines(title, format.Heading(w.After), format.Lines(changes...), warning)
}

func updateDescription(before, after string, quoteTokens int) string {
	block := func(text string) string {
		if quoted := format.Block(text, quoteTokens); quoted != "" {
			return "\n" + quoted
		}
		return " none"
	}
	switch added, kept := strings.CutPrefix(after, strings.TrimSpace(before)+"\n"); {
	case before == after:
		return ""
	case kept && strings.TrimSpace(before) != "":
		return "Description, kept:" + block(before) + "\nAdded to its end:" + block(added)
	}
	return "Description was:" + block(before) + "\nDescription is now:" + block(after)
}

func yesOrNo(on bool) string {
	if on {
		return "yes"
	}
	return "no"
}
