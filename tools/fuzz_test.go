package tools

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func FuzzDate(f *testing.F) {
	for _, text := range []string{"2026-03-15", "15 March", "March 2026", "last week", "3 weeks ago", "7d", "monday", "2026-03-15T18:30:00+01:00", "1773599400", "29 Feb", "99999999999999y"} {
		f.Add(text)
	}
	now := time.Date(2026, time.June, 8, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parseDate(text, now, now)
		if err == nil && (d.end.Before(d.start) || d.start.Year() < 1900 || d.start.Year() > 2200) {
			t.Errorf("%q is from %v to %v", text, d.start, d.end)
		}
		if err != nil && len(err.Error()) > 700 {
			t.Errorf("the error repeats too much: %v", err)
		}
	})
}

func FuzzListCursor(f *testing.F) {
	f.Add("20\n1001\nrun", "hills")
	f.Add("-1\n\n", "a\nb")
	f.Fuzz(func(t *testing.T, body, search string) {
		var arg string
		sealed := base64.RawURLEncoding.EncodeToString(append(listCursorSeal("list", body), body...))
		for _, text := range []string{body, sealed} {
			if lc, err := readListCursor("list", text, &arg); err == nil && lc.offset < 0 {
				t.Errorf("%q has the offset %d", text, lc.offset)
			}
		}
		if len(search) <= listMaxSearch {
			call := listCursor{offset: 7, lastID: "1", args: []string{search}}.next("list")
			lc, err := readListCursor("list", gjson.Get(strings.TrimPrefix(call, "list"), "cursor").Str, &arg)
			if err != nil || lc.offset != 7 || arg != strings.ReplaceAll(search, "\n", " ") {
				t.Errorf("%q came back as %q at %d: %v", search, arg, lc.offset, err)
			}
		}
	})
}

// FuzzArguments gives one JSON value to every argument of every tool.
func FuzzArguments(f *testing.F) {
	for _, value := range []string{`1`, `"latest"`, `"https://www.strava.com/activities/12/segments/34"`, `["hr",2]`, `"best(watts,5min), np"`, `"[\"a\"]"`, `true`, `null`, `1e999`, `"NaN"`, `{}`} {
		f.Add(value)
	}
	safeID, tools := regexp.MustCompile(`^[A-Za-z0-9-]{0,64}$`), definitions()
	f.Fuzz(func(t *testing.T, value string) {
		if !json.Valid([]byte(value)) {
			quoted, _ := json.Marshal(value)
			value = string(quoted)
		}
		for _, tool := range tools {
			for _, field := range fields(tool.args) {
				args := reflect.New(tool.args)
				_ = arguments{field.Tag.Get("json"): json.RawMessage(value)}.decode(args.Interface()) // another may be required
				switch got := args.Elem().FieldByIndex(field.Index).Interface().(type) {
				case ref:
					if !safeID.MatchString(got.id) {
						t.Fatalf("%s became the id %q", value, got.id)
					}
				case float64:
					if _, err := json.Marshal(got); err != nil {
						t.Fatalf("%s became the number %v", value, got)
					}
				}
			}
		}
	})
}
