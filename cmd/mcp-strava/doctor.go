package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/config"
	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/internal/server"
	"github.com/mcp-strava/mcp-strava/units"
)

type doctorCommand struct {
	sourceFlags
}

// How a check turned out. Only broken makes the command fail.
const (
	fine     = "✅"
	unused   = "➖"
	doubtful = "⚠️"
	broken   = "❌"
)

// A doctor prints findings as it makes them.
type doctor struct {
	*app
	cfg      config.Config
	problems int
}

func (c doctorCommand) Run(ctx context.Context) error {
	d := &doctor{app: newApp(c.sourceFlags)}
	defer d.close()
	d.cfg = d.config()
	d.patient = true
	fmt.Println("mcp-strava", buildVersion())
	d.checkSettings(ctx)
	signedIn := d.checkStrava(ctx)
	d.checkOwnFiles(ctx, signedIn)
	d.checkModel(ctx)
	fmt.Println("\nSettings that a host passes only to its own copy of the server were not seen.")
	if d.problems > 0 {
		fmt.Println(format.Plural(d.problems, "problem", "problems"), "to fix.")
		return errReported
	}
	fmt.Println("Ready.")
	return nil
}

// report prints one finding, without any secret that an error may have echoed.
func (d *doctor) report(verdict, topic, text string, args ...any) {
	text = server.Blank(fmt.Sprintf(text, args...), d.cfg.Secrets())
	if verdict == broken {
		d.problems++
	}
	fmt.Printf("%s %s: %s\n", verdict, topic, format.Sentence(format.Defuse(text)))
}

func (d *doctor) checkSettings(ctx context.Context) {
	file := d.cfg.File()
	if _, err := os.Stat(file); err != nil {
		file += " (absent)"
	}
	d.report(fine, "Settings", "replies take at most %s tokens; read from the environment and %s",
		units.Count(d.cfg.Budget), file)
	for _, warning := range d.cfg.Warnings {
		d.report(broken, "Settings", "%s", warning)
	}
	if advice := d.cfg.SplitHome(); advice != "" {
		d.report(doubtful, "Home", "%s", advice)
	}
	if err := d.store.Check(ctx); err != nil {
		d.report(broken, "Database", "%v", err)
	} else {
		d.report(fine, "Database", "in order")
	}
	if d.cfg.Demo {
		d.report(doubtful, "Demo", "the sample athlete is served in place of your data. "+
			"Unset MCP_STRAVA_DEMO to use your own")
	}
}

// checkModel asks the summary model for one word. It sends none of the athlete's data.
func (d *doctor) checkModel(ctx context.Context) {
	s := d.cfg.Summary
	if s.Provider == "" {
		d.report(unused, "Summary model", "none, so the server answers mode=summary by itself. "+
			"To add one, set MCP_STRAVA_SUMMARY_PROVIDER")
		return
	}
	tooSlow := errors.New("no answer within a minute: " +
		"check MCP_STRAVA_SUMMARY_URL, or try again once the model has loaded")
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, tooSlow)
	defer cancel()
	summaries := d.newSummaries(s)
	model, err := summaries.Model, summaries.Unusable
	if err == nil {
		if llm.ExposesKey(s.URL, s.APIKey) {
			d.report(doubtful, "Summary model", "the key leaves this machine unencrypted, over plain HTTP. "+
				"Use an https address in MCP_STRAVA_SUMMARY_URL, or no key")
		}
		err = llm.Probe(ctx, model)
	}
	if err != nil {
		d.report(broken, "Summary model", "%v", cmp.Or(context.Cause(ctx), err))
		return
	}
	d.report(fine, "Summary model", "answered by %s, with a window of %s tokens",
		format.Name(model.Info().Name), units.Count(model.Info().Window))
}
