package toolkit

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
		sealed := base64.RawURLEncoding.EncodeToString(append(seal("list", body), body...))
		for _, text := range []string{body, sealed} {
			if lc, err := ReadCursor("list", text, &arg); err == nil && lc.Offset < 0 {
				t.Errorf("%q has the offset %d", text, lc.Offset)
			}
		}
		if len(search) <= 100 {
			call := Cursor{Offset: 7, LastID: "1", Args: []string{search}}.Next("list")
			lc, err := ReadCursor("list", gjson.Get(strings.TrimPrefix(call, "list"), "cursor").Str, &arg)
			if err != nil || lc.Offset != 7 || arg != strings.ReplaceAll(search, "\n", " ") {
				t.Errorf("%q came back as %q at %d: %v", search, arg, lc.Offset, err)
			}
		}
	})
}

// FuzzArguments gives one JSON value to an argument of every kind.
func FuzzArguments(f *testing.F) {
	for _, value := range []string{
		`1`, `"latest"`, `"https://www.strava.com/activities/12/segments/34"`, `["hr",2]`, `"best(watts,5min), np"`,
		`"[\"a\"]"`, `true`, `null`, `1e999`, `"NaN"`, `{}`,
	} {
		f.Add(value)
	}
	safeID := regexp.MustCompile(`^[A-Za-z0-9-]{0,64}$`)
	type everyKind struct {
		ID     Ref      `json:"id"`
		IDs    []Ref    `json:"ids"`
		Mode   string   `json:"mode" enum:"auto,page"`
		Select []string `json:"select"`
		Page   *int     `json:"page"`
		Muted  *bool    `json:"muted"`
		HistoryArgs
	}
	f.Fuzz(func(t *testing.T, value string) {
		value = strings.TrimSpace(value)
		if !json.Valid([]byte(value)) {
			quoted, _ := json.Marshal(value)
			value = string(quoted)
		}
		for _, field := range fields(reflect.TypeFor[everyKind]()) {
			arg := reflect.New(field.Type).Elem()
			if assign(arg, json.RawMessage(value), enum(field)) != nil {
				continue
			}
			switch got := arg.Interface().(type) {
			case Ref:
				if !safeID.MatchString(got.ID) {
					t.Fatalf("%s became the id %q", value, got.ID)
				}
			case float64:
				if _, err := json.Marshal(got); err != nil {
					t.Fatalf("%s became the number %v", value, got)
				}
			}
		}
	})
}
