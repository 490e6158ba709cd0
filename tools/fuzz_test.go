package tools

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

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
		if value = strings.TrimSpace(value); !json.Valid([]byte(value)) {
			quoted, _ := json.Marshal(value)
			value = string(quoted)
		}
		for _, tool := range tools {
			for _, field := range fields(tool.args) {
				arg := reflect.New(field.Type).Elem()
				if assign(arg, json.RawMessage(value), enum(field)) != nil {
					continue
				}
				switch got := arg.Interface().(type) {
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
