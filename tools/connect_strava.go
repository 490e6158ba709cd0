package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/strava"
)

func connectStravaTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "connect_strava",
		Description: "Sign in to Strava (log in, authorize) or check the connection. Call with no arguments first.",
		Effect:      toolkit.WritesLocally,
		Example:     format.Call("connect_strava"),
	}, connectStrava)
}

type connectArgs struct {
	Agreed  bool   `json:"agreed" help:"The user read the terms and wants to connect"`
	Address string `json:"address" help:"Pasted from the browser"`
}

var connectAgreed = format.Call("connect_strava", "agreed", true)

func connectStrava(ctx context.Context, c *call, args connectArgs) (toolkit.Reply, error) {
	switch {
	case c.Strava == nil:
		err := errors.New("this server shows sample data: " +
			"start it without --demo and MCP_STRAVA_DEMO to connect to Strava")
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("list_activities"))
	case args.Address != "":
		if err := c.Strava.CompleteSignIn(ctx, args.Address); err != nil {
			return toolkit.Reply{}, err
		}
	case args.Agreed:
		return connectBegin(ctx, c)
	default:
		if last := c.Strava.LastSignIn(); last != nil && last.Pending() {
			return toolkit.Reply{Text: connectLink("⏳ Still waiting. Ask the user to open this link", last)}, nil
		}
	}
	return connectStatus(ctx, c)
}

// connectStatus says who is signed in, or else tells the terms.
func connectStatus(ctx context.Context, c *call) (toolkit.Reply, error) {
	var lastTry string
	if last := c.Strava.LastSignIn(); last != nil && !last.Pending() {
		if err := last.Wait(ctx); err != nil {
			lastTry = format.Warnings("The last sign-in failed. " + err.Error())
		}
	}
	session, err := c.Strava.Session(ctx)
	var athlete *activity.Athlete
	if err == nil {
		athlete, err = c.Strava.Athlete(ctx)
	}
	if errors.Is(err, activity.ErrNotConnected) {
		state := "Strava is not connected."
		if session.ID != "" {
			state = "Strava no longer accepts the sign-in."
		}
		ask := state + " Tell the user this, and ask whether to connect:"
		return toolkit.Reply{Text: format.Lines(lastTry, ask, strava.Terms, "If they agree: "+connectAgreed)}, nil
	}
	if err != nil {
		return toolkit.Reply{}, err
	}
	missing := session.Missing(c.ReadOnly)
	if !session.Renewable {
		missing = append(missing, "This sign-in cannot be renewed, so it ends within six hours.")
	}
	return toolkit.Reply{Text: format.Lines(
		"✅ Connected to Strava as "+format.Quote(athlete.Name, 30)+".",
		format.Shorten(format.Lines(lastTry, format.Warnings(missing...)), c.Budget/2),
		"To sign in again, for more permissions or as someone else: "+connectAgreed,
		"Next: "+format.Call("list_activities"),
	)}, nil
}

func connectBegin(ctx context.Context, c *call) (toolkit.Reply, error) {
	last := c.Strava.LastSignIn()
	signIn, err := c.Strava.BeginSignIn(ctx, c.ReadOnly)
	if errors.Is(err, strava.ErrNoApplication) {
		err = fmt.Errorf("%w Then run `mcp-strava auth` in a terminal, or set STRAVA_CLIENT_ID and "+
			"STRAVA_CLIENT_SECRET and repeat this call. The secret does not belong in this chat", err)
	}
	if err != nil {
		return toolkit.Reply{}, err
	}
	lead := "🔗 Ask the user to open this link"
	if signIn != last && c.OpenBrowser != nil && c.OpenBrowser(signIn.URL) {
		lead = "🔗 Strava's page should have opened in the browser. If not, ask the user to open this link"
	}
	text := connectLink(lead, signIn)
	// A model may skip the first step, so the terms come here too, where there is room.
	if full := format.Sections("Tell the user first: "+strava.Terms, text); format.Fits(full, c.Budget) {
		text = full
	}
	return toolkit.Reply{Text: text}, nil
}

func connectLink(lead string, signIn *strava.SignIn) string {
	paste := format.Call("connect_strava", "address", "<that address>")
	return format.Lines(
		lead+" within 15 minutes, and press Authorize:", signIn.URL,
		"Then: "+format.Call("connect_strava"),
		"If the next page does not load, ask for its address: "+paste,
	)
}
