package intervals_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/intervalstest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// serveFolder puts each file of a folder on the stand-in, under the name that the folder gives it.
func (w *world) serveFolder(dir string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.fit.gz"))
	for _, path := range paths {
		recordings, err := activityfile.Open(path)
		if err != nil {
			w.t.Fatal(err)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			w.t.Fatal(err)
		}
		a, name := recordings[0].Activity, strings.TrimSuffix(filepath.Base(path), ".fit.gz")
		listed := fields{"name": name, "type": string(a.Sport), "elapsed_time": int(a.ElapsedTime.Or(0))}
		w.Add("i"+name, a.Start, data, listed)
	}
}

func TestRealSeasonsAnswerAsTheirFolders(t *testing.T) {
	// The periods end within the seasons: after its last file a folder knows nothing, and the service knows of rest.
	for season, end := range map[string]string{"cyclist": "2026-08-01", "runner": "2025-08-19"} {
		t.Run(season, func(t *testing.T) {
			w := newWorld(t, 0)
			opts := fileOptions()
			opts.Path = testenv.Shared(t, "data/seasons/"+season)
			w.serveFolder(opts.Path)
			archive := files.New(opts)
			t.Cleanup(archive.Close)
			service := w.open()
			folder, served, both := w.connect(archive), w.connect(service), w.connect(service, archive)

			period := args{"after": "2020-01-01", "before": end}
			for _, call := range []struct {
				tool string
				args args
			}{
				{"list_activities", args{"after": "2020-01-01", "before": end, "limit": 50}},
				{"get_training", period},
				{"get_records", period},
				{"get_activity", args{"id": "latest"}},
				{"analyze_activity", args{"id": "latest"}},
				{"get_streams", args{"id": "latest", "mode": "features"}},
			} {
				want := withoutSource(folder.Text(call.tool, call.args))
				if diff := cmp.Diff(want, withoutSource(served.Text(call.tool, call.args))); diff != "" {
					t.Errorf("%s differs through the service:\n%s", call.tool, diff)
				}
				if diff := cmp.Diff(want, withoutSource(both.Text(call.tool, call.args))); diff != "" {
					t.Errorf("%s differs with both:\n%s", call.tool, diff)
				}
			}
			w.holdToTheDescription()
		})
	}
}

// aboutTheSource matches what is rightly not the same: a folder names its files.
var aboutTheSource = regexp.MustCompile(`(?m)^.*Files that repeat.*\n?`)

func withoutSource(reply string) string {
	return strings.TrimSpace(aboutTheSource.ReplaceAllString(reply, ""))
}

// A schema is the part of OpenAPI's that the description uses.
type schema struct {
	Ref        string `json:"$ref"`
	Type       string
	Enum       []any
	Items      *schema
	OneOf      []*schema
	Properties map[string]*schema
}

type description struct {
	Paths map[string]struct {
		Get *struct {
			Parameters []struct {
				Name, In string
				Required bool
			}
			Responses map[string]struct {
				Content map[string]struct{ Schema *schema }
			}
		}
	}
	Components struct{ Schemas map[string]*schema }
}

// check returns how a value departs from a schema, which it must have no member beyond.
func (d *description) check(s *schema, value any) error {
	if s.Ref != "" {
		s = d.Components.Schemas[filepath.Base(s.Ref)]
	}
	if s.OneOf != nil {
		if slices.ContainsFunc(s.OneOf, func(one *schema) bool { return d.check(one, value) == nil }) {
			return nil
		}
		return fmt.Errorf("%v is none of its kinds", value)
	}
	fits := false
	switch v := value.(type) {
	case map[string]any:
		for name, member := range v {
			if s.Properties[name] == nil {
				return fmt.Errorf("%s is not described", name)
			}
			if err := d.check(s.Properties[name], member); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		fits = s.Type == "object"
	case []any:
		fits = s.Type == "array"
		for i := 0; fits && i < len(v); i++ {
			if err := d.check(s.Items, v[i]); err != nil {
				return err
			}
		}
	case string:
		fits = s.Type == "string" && (s.Enum == nil || slices.Contains(s.Enum, value))
	case float64:
		fits = s.Type == "number" || s.Type == "integer" && v == math.Round(v)
	case bool:
		fits = s.Type == "boolean"
	}
	if !fits {
		return fmt.Errorf("%v is not a described %s", value, s.Type)
	}
	return nil
}

var idInPath = regexp.MustCompile(`/(athlete|activity)/[^/]+`)

// holdToTheDescription checks every request so far, and every answer, against the OpenAPI description.
func (w *world) holdToTheDescription() {
	var d description
	testenv.ReadJSON(w.t, testenv.Shared(w.t, "data/intervals-icu/openapi.json"), &d)
	for _, x := range w.Exchanges() {
		if err := d.checkExchange(x); err != nil {
			w.t.Errorf("%s: %v", x.Request.URL.Path, err)
		}
	}
}

func (d *description) checkExchange(x intervalstest.Exchange) error {
	get := d.Paths[idInPath.ReplaceAllString(x.Request.URL.Path, "/$1/{id}")].Get
	if get == nil || x.Request.Method != http.MethodGet {
		return fmt.Errorf("%s of it is not a described read", x.Request.Method)
	}
	query := x.Request.URL.Query()
	for name := range strings.SplitSeq(query.Get("fields"), ",") {
		if name != "" && d.Components.Schemas["Activity"].Properties[name] == nil {
			return fmt.Errorf("an activity has no field %s", name)
		}
	}
	for _, p := range get.Parameters {
		if p.In == "query" && p.Required && !query.Has(p.Name) {
			return fmt.Errorf("%s is required", p.Name)
		}
		query.Del(p.Name)
	}
	if len(query) > 0 {
		return fmt.Errorf("%v is not described", query)
	}
	for _, response := range get.Responses {
		s := response.Content["*/*"].Schema
		if s == nil || x.Status != http.StatusOK {
			continue
		}
		var value any
		if err := json.Unmarshal(x.Body, &value); err != nil {
			return err
		}
		if err := d.check(s, value); err != nil {
			return err
		}
	}
	return nil
}

func TestEveryKindOfExchangeIsDescribed(t *testing.T) {
	w := newWorld(t, 2)
	w.EditAthlete(fields{
		"sex": "F", "timezone": "Europe/Paris", "measurement_preference": "feet",
		"icu_weight": 60.5, "icu_resting_hr": 48,
		"sportSettings": []fields{
			{"types": []string{"Run"}, "ftp": 300},
			{"types": []string{"Ride"}, "ftp": 210, "max_hr": 190},
		},
	})
	w.addRide(3, fields{"sub_type": "RACE", "gear": fields{"id": "b1", "name": "Steel"}, "icu_ftp": 250})
	w.Add("9", morning(4), nil, fields{"source": "STRAVA"})
	w.mustSync()
	w.Delete("i2")
	w.Edit("i3", fields{"start_date_local": "1969-01-01T00:00:00"}) // out of every listing, so asked for by itself
	w.mustSync()
	w.holdToTheDescription()
	a, err := w.open().Athlete(t.Context())
	if err != nil || a.FTP.Or(0) != 210 || a.Sex != "F" || a.Units != "imperial" ||
		a.Location.String() != "Europe/Paris" {
		t.Errorf("%+v, %v", a, err)
	}
}
