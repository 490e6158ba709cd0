package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/config"
	"github.com/mcp-strava/mcp-strava/internal/source/intervals"
)

type syncCommand struct{}

var errNoKey = errors.New("there is no key to intervals.icu: set " + config.IntervalsKey +
	" to the API key from " + intervals.WhereTheKeyIs)

func (syncCommand) Run(ctx context.Context) error {
	app := newApp(sourceFlags{})
	defer app.close()
	app.patient = true
	if app.config().Intervals.Key == "" {
		if !term.IsTerminal(int(os.Stdin.Fd())) {
			return errNoKey
		}
		if err := app.askForKey(ctx); err != nil {
			return err
		}
	}
	cfg := app.config()
	service := app.openIntervals(cfg.Home, cfg.Intervals, cfg.Location)
	before := service.Status()

	barCtx, removeBar := withProgressBar(ctx)
	err := service.Sync(barCtx, func(limit error) { fmt.Fprintf(os.Stderr, "\n%v. Waiting.\n", limit) })
	var list activity.Listing
	if err == nil {
		list, err = service.Archive.List(barCtx, activity.Filter{}) // so that the first question finds them indexed
	}
	removeBar()

	status := service.Status()
	if err == nil || status.Activities > 0 {
		fetched := format.Plural(max(0, status.Files-before.Files), "new file", "new files")
		fmt.Printf("%s; %s, in %s\n", describeStatus(status), fetched, status.Folder)
	}
	if len(list.Activities) > 0 && len(list.Warnings) > 0 {
		fmt.Println(format.Warnings(list.Warnings...))
	}
	if status.Stubs != "" {
		fmt.Println(format.Warnings(status.Stubs))
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if status.Awaited > 0 {
		left := format.Plural(status.Awaited, "file has", "files have")
		return errors.Join(err, fmt.Errorf("%s yet to arrive: run `mcp-strava sync` again to go on", left))
	}
	return err
}

// describeStatus returns "36 activities, the newest on Mon 8 Jun 2026".
func describeStatus(status intervals.Status) string {
	count := format.Plural(status.Activities, "activity", "activities")
	return format.Commas(count, format.Labelled("the newest on", format.Date(status.Newest)))
}

// askForKey asks for the key to intervals.icu, and saves it unless the service refuses it.
func (a *app) askForKey(ctx context.Context) error {
	fmt.Println("Copy the API key from " + intervals.WhereTheKeyIs + ".")
	in := keyboard{bufio.NewReader(os.Stdin)}
	key, _ := in.askSecret(ctx, "Paste it here (not shown): ") // a failure leaves it empty
	cfg := a.config()
	cfg.Intervals.Key = strings.Trim(key, `"'`)
	if cfg.Intervals.Key == "" {
		return errNoKey
	}
	service := a.openIntervals(cfg.Home, cfg.Intervals, cfg.Location)
	defer service.Close()
	switch err := service.Check(ctx); {
	case errors.Is(err, intervals.ErrKey):
		return errors.New("intervals.icu refused that key, so nothing was changed. Copy it again, and run this again")
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		fmt.Printf("The key could not be tried: %v.\n", err)
	default:
		status := service.Status()
		fmt.Printf("It is the key of %s: %s.\n", format.Name(status.Athlete), describeStatus(status))
	}
	return saveKey(cfg)
}

func saveKey(cfg config.Config) error {
	if err := cfg.SaveIntervals(); err != nil {
		return err
	}
	fmt.Println("The key to intervals.icu is kept in", cfg.File())
	return nil
}
