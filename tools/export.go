package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/export"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

type exportArgs struct {
	ID     toolkit.Ref `json:"id" required:"true"`
	Kind   string      `json:"kind" enum:"activity,route,segment"`
	Format string      `json:"format" enum:"gpx,tcx"`
}

func exportTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "export",
		Description: "Download an activity or route as a GPX or TCX file, for a watch or bike computer.",
		Effect:      toolkit.WritesLocally,
		Example:     format.Call("export", "id", activity.Latest, "format", "gpx"),
	}, exportFile)
}

// An exportable is a file that is ready to be written.
type exportable struct {
	title   string // what its name is made from
	format  export.Format
	heading string
	about   string // what is in it
	write   func(io.Writer) error
}

func exportFile(ctx context.Context, c *call, args exportArgs) (toolkit.Reply, error) {
	if c.ExportDir == "" {
		return toolkit.Reply{}, errors.New("this server has no exports folder: set MCP_STRAVA_EXPORT_DIR")
	}
	kind := cmp.Or(activity.Kind(args.Kind), args.ID.Kind, activity.KindActivity)
	prepare := exportRecording
	switch kind {
	case activity.KindRoute:
		prepare = exportRoute
	case activity.KindEffort:
		err := errors.New("that address is of an effort: export its activity or its segment")
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("list_activities"))
	}
	e, err := prepare(ctx, c, kind, args)
	if err != nil {
		return toolkit.Reply{}, err
	}
	file, err := export.Save(c.ExportDir, e.title, string(e.format), e.write)
	if err != nil {
		return toolkit.Reply{}, fmt.Errorf("the file could not be saved (%w). "+
			"Set MCP_STRAVA_EXPORT_DIR to a folder that can be written to", err)
	}
	const wordingTokens = 100 // all that the reply says besides the path and the contents
	kilobytes := units.Count(int(file.Bytes+999) / 1000)
	saved := fmt.Sprintf("💾 Saved as %s (%s kB) on the computer that runs this server:",
		strings.ToUpper(string(e.format)), kilobytes)
	path := format.Shorten(format.Defuse(file.Path), c.Budget/2)
	renamed := render.TextIf(file.Renamed, "An earlier export has the plain name, and was kept.")
	contents := format.Shorten(format.Lines(e.heading, e.about), c.Budget/2-wordingTokens)
	return toolkit.Reply{
		Text: format.Lines(saved, path, renamed, contents),
		Meta: map[string]any{"path": file.Path},
	}, nil
}

func exportRoute(ctx context.Context, c *call, _ activity.Kind, args exportArgs) (exportable, error) {
	r, err := fetchRoute(ctx, c, args.ID)
	if err != nil {
		return exportable{}, err
	}
	as := cmp.Or(export.Format(args.Format), export.GPX)
	data, err := c.Catalog.RouteFile(ctx, r.ID, string(as))
	return exportable{
		title:   "route " + r.ID + " " + r.Name,
		format:  as,
		heading: listing.RouteHeading(r),
		about:   "The file is Strava's own.",
		write:   func(w io.Writer) error { _, err := w.Write(data); return err },
	}, err
}

func exportRecording(ctx context.Context, c *call, kind activity.Kind, args exportArgs) (exportable, error) {
	s, err := c.open(ctx, kind, args.ID, toolkit.RangeArgs{})
	if errors.Is(err, activity.ErrNotFound) && args.Kind == "" && args.ID.Kind == "" {
		asRoute := format.Call("export", "id", args.ID.ID, "kind", "route", "format", args.Format)
		err = toolkit.WithCalls(err, format.Call("list_activities"), asRoute)
	}
	if err != nil {
		return exportable{}, err
	}
	if s.DetailErr != nil && kind == activity.KindActivity { // the file would lack its times
		return exportable{}, s.DetailErr
	}
	as, other := export.GPX, export.TCX
	if args.Format == string(export.TCX) || args.Format == "" && as.Check(s.Recording) != nil {
		as, other = other, as
	}
	if err := as.Check(s.Recording); err != nil {
		next := format.Call("export", "id", s.Activity.ID, "kind", toolkit.KindArgument(kind), "format", other)
		return exportable{}, toolkit.WithCalls(err, render.TextIf(other.Check(s.Recording) == nil, next))
	}
	day := render.TextIf(!s.Activity.Start.IsZero(), s.Activity.Start.Format(time.DateOnly))
	return exportable{
		title:   cmp.Or(day, string(kind)) + " " + s.Activity.ID + " " + s.Activity.Name,
		format:  as,
		heading: s.Heading(c.Budget),
		about:   listing.ExportContents(s.Set, as),
		write:   func(w io.Writer) error { return as.Write(w, s.Recording) },
	}, nil
}
