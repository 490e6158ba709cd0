package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/strava"
)

type authCommand struct {
	Logout    bool `help:"Revoke access, and delete the tokens and everything stored from Strava."`
	Yes       bool `short:"y" help:"Do not ask whether to connect after showing Strava's terms."`
	NoBrowser bool `help:"Only print the link."`
}

func (c authCommand) Run(ctx context.Context) error {
	app := newApp(sourceFlags{})
	defer app.close()
	if c.Logout {
		return logout(ctx, app)
	}
	err := c.signIn(ctx, app, keyboard{bufio.NewReader(os.Stdin)})
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted: nothing has changed")
	}
	return err
}

func (c authCommand) signIn(ctx context.Context, app *app, in keyboard) error {
	fmt.Print(strava.Terms, "\n\n")
	if !c.Yes {
		answer, err := in.ask(ctx, "Connect to Strava's API? [y/N] ")
		answer = strings.ToLower(answer)
		if err != nil || answer != "y" && answer != "yes" {
			return errors.New("not connected: answer y, or pass --yes, to go on")
		}
	}
	client := app.strava
	readOnly := app.config().ReadOnly
	signIn, err := client.BeginSignIn(ctx, readOnly)
	if errors.Is(err, strava.ErrNoApplication) {
		fmt.Println(err)
		cfg := app.stravaConfig()
		cfg.ClientID, cfg.ClientSecret, err = in.application(ctx)
		if err != nil {
			return err
		}
		client = strava.New(func() strava.Config { return cfg })
		defer client.Close()
		signIn, err = client.BeginSignIn(ctx, readOnly)
	}
	if err != nil {
		return err
	}
	fmt.Printf("Open this link and press Authorize:\n\n%s\n\n", signIn.URL)
	fmt.Println("If the next page does not load, as with a browser on another machine, paste its address here.")
	if !c.NoBrowser {
		openBrowser(signIn.URL)
	}
	go in.paste(ctx, client, signIn)
	if err := signIn.Wait(ctx); err != nil {
		return err
	}
	return reportSignIn(ctx, client, readOnly)
}

// reportSignIn tries the new sign-in, and says what it cannot do.
func reportSignIn(ctx context.Context, client *strava.Client, readOnly bool) error {
	session, err := client.Session(ctx)
	if err != nil {
		return err
	}
	athlete, err := client.Athlete(ctx)
	if err != nil {
		return fmt.Errorf("signed in, but the first request failed. %w", err)
	}
	fmt.Printf("\n✅ Connected to Strava as %s. Servers that are running need no restart.\n", format.Name(athlete.Name))
	if missing := session.Missing(readOnly); missing != nil {
		fmt.Println(format.Warnings(missing...))
		fmt.Println("To allow more, run `mcp-strava auth` again and leave every box ticked.")
	}
	return nil
}

func logout(ctx context.Context, app *app) error {
	signIns, err := app.strava.SignOut(ctx)
	forgetErr := app.store.ForgetAPIData(ctx)
	if forgetErr != nil || err != nil && signIns == 0 {
		return errors.Join(err, forgetErr)
	}
	switch {
	case signIns == 0:
		fmt.Println("Nobody was signed in. Nothing from Strava is stored.")
	case err == nil:
		fmt.Println("Signed out: access is revoked, and the tokens and everything stored from Strava are deleted.")
	default:
		fmt.Println("The tokens and everything stored from Strava are deleted.")
	}
	if cfg := app.config().Strava; cfg.AccessToken != "" || cfg.RefreshToken != "" {
		fmt.Println("Remove STRAVA_ACCESS_TOKEN and STRAVA_REFRESH_TOKEN from your settings too.")
	}
	return err
}
