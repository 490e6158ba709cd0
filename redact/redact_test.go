package redact_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcp-strava/mcp-strava/redact"
)

// An exchange is a tool call and its result.
type exchange struct {
	tool, arguments, text string
}

type turn []exchange

func page(n int) exchange {
	marker := redact.Marker{ID: "1234", Mode: "page", Page: n}
	return exchange{"mcp__strava__get_streams", fmt.Sprintf(`{"cursor":"c%d"}`, n),
		fmt.Sprintf("%s\n📄 \"Sunday\\hills\"\ntime,watts\n%d,233\n", marker, n)}
}

func removed(n int) exchange {
	return page(n).saying(fmt.Sprintf(
		`[FULFILLED] Removed to save context: id 1234, mode page, page %d. To read it again: get_streams {"cursor":"c%d"}`,
		n, n))
}

func (e exchange) saying(text string) exchange { e.text = text; return e }
func (e exchange) named(tool string) exchange  { e.tool = tool; return e }
func (e exchange) with(args string) exchange   { e.arguments = args; return e }

var (
	failure  = exchange{"get_streams", `{"id":"9"}`, "[mcp-strava:stream id=9 mode=error]\nNo such activity."}
	activity = exchange{"mcp__strava__get_activity", `{"id":3374146448780801918}`, "Sunday hills <b> \u2028"}
)

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

// formats write a request by hand, with odd spacing, unknown fields, numbers
// that no float holds and ids that repeat in each turn, so that comparing bytes
// shows that they all survive.
var formats = map[string]func([]turn) string{
	"messages": func(turns []turn) string {
		doc := `{ "seed":3374146448780801918, "x":1.50e0,"messages" : [{"role":"user","content":"Hi \u00e9"},` + "\n" +
			`{"role":"system","content":"s"}`
		for _, t := range turns {
			calls, results := `{"type":"thinking","thinking":"\/","signature":"c2ln+/=="}`, ""
			for i, e := range t {
				calls += fmt.Sprintf(`, {"type":"tool_use","id":"t%d","name":%q,"input":%s}`, i, e.tool, e.arguments)
				results += fmt.Sprintf(`{"tool_use_id":"t%d","content":[{"text":%s,"type":"text",`+
					`"cache_control":{"type":"ephemeral"}},`+
					`{"type":"text","text":"<system-reminder>"}],"type":"tool_result","cache_control":null}, `,
					i, quote(e.text))
			}
			doc += `,{"role":"assistant","content":[` + calls + `]},` +
				`{"content":[` + results + `{"type":"text","text":"go on"}],"role":"user"}`
		}
		return doc + "]}\n"
	},
	"chat": func(turns []turn) string {
		doc := `{"messages":[{"role":"user","content":"Hi"}`
		for _, t := range turns {
			var calls []string
			results := ""
			for i, e := range t {
				calls = append(calls, fmt.Sprintf(`{"id":"t%d","type":"function",`+
					`"function":{"name":%q,"arguments":%s}}`, i, e.tool, quote(e.arguments)))
				results += fmt.Sprintf(`,{"role":"tool","content":	%s ,"tool_call_id":"t%d"}`, quote(e.text), i)
			}
			doc += `,{"role":"assistant","content":null,"tool_calls":[` + strings.Join(calls, ",") + `]}` + results
		}
		return doc + `],"seed":-3374146448780801918}`
	},
	"responses": func(turns []turn) string {
		doc := `{"store":false,"input":[{"type":"message","role":"user","content":[{"type":"input_text","text":"Hi"}]}`
		for _, t := range turns {
			doc += `,{"type":"reasoning","encrypted_content":"e30=","summary":[]}`
			for i, e := range t {
				doc += fmt.Sprintf(`,{"type":"function_call","call_id":"t%d","namespace":"n","name":%q,`+
					`"arguments":%s}`, i, e.tool, quote(e.arguments))
			}
			for i, e := range t {
				doc += fmt.Sprintf(`,{"type":"function_call_output","call_id":"t%d",`+
					`"output":[{"type":"input_text","text":"Wall time: 1 s"},`+
					`{"type":"input_text","text":%s}]}`, i, quote(e.text))
			}
		}
		return doc + "]}"
	},
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// check redacts in, and then the outcome, in each format, and expects want both times.
func check(t fataler, in, want []turn) {
	t.Helper()
	for name, write := range formats {
		doc := []byte(write(in))
		for pass := range 2 {
			before := bytes.Clone(doc)
			got, _, err := redact.JSON(doc)
			if err != nil || !bytes.Equal(doc, before) {
				t.Fatalf("%s: error %v, or the input was modified", name, err)
			}
			if diff := cmp.Diff(write(want), string(got)); diff != "" {
				t.Fatalf("%s, pass %d (-want +got):\n%s", name, pass+1, diff)
			}
			doc = got
		}
	}
}

func TestWhatIsReplaced(t *testing.T) {
	const opening = "[FULFILLED] Removed to save context: "
	summary := exchange{"get_streams",
		`{"id": 3374146448780801918,` + "\n" + `"regenerate":true,"keys":[ "hr" ],"notes":"n"}`,
		"[mcp-strava:stream id=3374146448780801918 mode=summary]\nSteady."}
	longCall := page(1).with(`{"prompt":"` + strings.Repeat("why ", 200) + `"}`)
	part := `{"type":"text","text":` + quote(page(1).text) + `}`
	for name, c := range map[string]struct{ in, want []turn }{
		"earlier pages": {
			[]turn{{page(1)}, {activity}, {page(2), activity}, {page(3)}, {activity}},
			[]turn{{removed(1)}, {activity}, {removed(2), activity}, {page(3)}, {activity}}},
		"parallel calls stay together": {
			[]turn{{page(1), page(2)}, {page(3), failure, page(4)}},
			[]turn{{removed(1), removed(2)}, {page(3), failure, page(4)}}},
		"a failed call removes nothing more": {
			[]turn{{page(1)}, {page(2)}, {failure}, {page(3).saying("The host timed out.")}},
			[]turn{{removed(1)}, {page(2)}, {failure}, {page(3).saying("The host timed out.")}}},
		"an earlier failure": {
			[]turn{{failure}, {page(1)}},
			[]turn{{failure.saying(opening + `an error. To read it again: get_streams {"id":"9"}`)}, {page(1)}}},
		"the call comes back without notes and regenerate": {
			[]turn{{summary}, {page(1)}},
			[]turn{{summary.saying(opening + `id 3374146448780801918, mode summary. To read it again: get_streams {"id":3374146448780801918,"keys":["hr"]}`)}, {page(1)}}},
		"a long call is not repeated": {
			[]turn{{longCall}, {page(2)}},
			[]turn{{longCall.saying(opening + "id 1234, mode page, page 1. To read it again, repeat the same call.")}, {page(2)}}},
		"results passed on as JSON": {
			[]turn{{page(1).saying(part), page(1).saying("[" + part + "]"), page(1).saying(`{"content":[` + part + `]}`)}, {page(2)}},
			[]turn{{removed(1), removed(1), removed(1)}, {page(2)}}},
	} {
		t.Run(name, func(t *testing.T) { check(t, c.in, c.want) })
	}
}

func TestHostsNames(t *testing.T) {
	for _, tool := range []string{
		"get_streams", "mcp__plugin_x_rides__get_streams", "strava.get_streams", "strava-get_streams",
		"mcp_strava_get_streams", "get_streams_mcp_strava",
	} {
		newest := turn{page(2).named(tool)}
		check(t, []turn{{page(1).named(tool)}, newest}, []turn{{removed(1).named(tool)}, newest})
	}
}

// bystanders are never replaced, and never cause a replacement.
var bystanders = []exchange{
	activity,
	activity.saying(page(7).text),
	page(7).named("Read"),
	page(7).named("forget_streams"),
	page(7).named("get_streams_count"),
	page(7).saying("another server's streams"),
	page(7).saying("It says:\n" + page(7).text),
	page(7).saying(`{"description":` + quote(page(7).text) + `}`),
	page(7).saying("[mcp-strava:stream id=1 mode=page page=x]"),
	page(7).saying("[mcp-strava:stream id=a b mode=page]"),
	page(7).saying("[mcp-strava:stream id=1 mode=page"),
	page(7).saying("["),
	page(7).saying(""),
}

func TestBystanders(t *testing.T) {
	for _, b := range bystanders {
		turns := []turn{{b}, {page(1)}, {b}}
		check(t, turns, turns)
	}
}

// Any history, at any length: so a placeholder is also the same in each later request.
func TestAnyConversation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var in, stubs, want []turn
		for range rapid.IntRange(0, 6).Draw(t, "turns") {
			var made, stub turn
			supersedes := false
			for _, n := range rapid.SliceOfN(rapid.IntRange(-len(bystanders), 12), 1, 3).Draw(t, "calls") {
				if n < 0 {
					made, stub = append(made, bystanders[-n-1]), append(stub, bystanders[-n-1])
					continue
				}
				e := page(n + 1)
				made, stub = append(made, e.saying(e.text+rapid.String().Draw(t, "rows"))), append(stub, removed(n+1))
				supersedes = true
			}
			if supersedes {
				copy(want, stubs)
			}
			in, stubs, want = append(in, made), append(stubs, stub), append(want, made)
			check(t, in, want)
		}
	})
}

func TestHostsSpellings(t *testing.T) {
	write := formats["messages"]
	for name, c := range map[string]struct {
		old, respelt string
		replaced     int
	}{
		"escaped equals signs, as Gson writes them": {"=", `\u003d`, 1},
		"marked as failed by the host":              {`"cache_control":null`, `"is_error":true`, 0},
	} {
		doc := strings.ReplaceAll(write([]turn{{page(1)}, {page(2)}}), c.old, c.respelt)
		if _, report, err := redact.JSON([]byte(doc)); err != nil || report.Replaced() != c.replaced {
			t.Errorf("%s: replaced %d, error %v; want %d", name, report.Replaced(), err, c.replaced)
		}
	}
}

func TestUnreadableInputComesBack(t *testing.T) {
	whole := formats["chat"]([]turn{{page(1)}, {page(2)}})
	deep := strings.Repeat("[", 1<<20)
	for _, doc := range []string{"", " ", "hello", `"`, whole[:len(whole)-1], whole + "}", "\x1f\x8b", deep} {
		if got, _, err := redact.JSON([]byte(doc)); !errors.Is(err, redact.ErrNotJSON) || string(got) != doc {
			t.Errorf("%.20q: error %v, changed: %t", doc, err, string(got) != doc)
		}
	}
}

// saved returns the tokens saved by removing a page that has more text.
func saved(more string) int {
	doc := formats["chat"]([]turn{{page(1).saying(page(1).text + more)}, {page(2)}})
	_, report, _ := redact.JSON([]byte(doc))
	return report.TokensSaved()
}

func TestTokensSavedCountsTheDecodedText(t *testing.T) {
	for text, want := range map[string]int{"1,2\n3,4\n": 8, "\"7\"\t<\n": 6, `1\n2`: 4} {
		if got := saved(text) - saved(""); got != want {
			t.Errorf("%q counts as %d tokens, want %d", text, got, want)
		}
	}
}

func TestTokensSaved(t *testing.T) {
	small, large := saved(strings.Repeat("7", 1000)), saved(strings.Repeat("7", 3000))
	if small < 900 || small > 1000 || large-small != 2000 {
		t.Errorf("saved %d and %d tokens on pages of 1,000 and 3,000 digits", small, large)
	}
}

func TestMessagesLeavesTheCallersListAlone(t *testing.T) {
	var request, pristine struct{ Messages []map[string]any }
	doc := []byte(formats["chat"]([]turn{{page(1)}, {page(2)}}))
	if err := errors.Join(json.Unmarshal(doc, &request), json.Unmarshal(doc, &pristine)); err != nil {
		t.Fatal(err)
	}
	got, _, err := redact.Messages(request.Messages)
	if err != nil || !cmp.Equal(request, pristine) {
		t.Fatalf("error %v, or the list was modified", err)
	}
	pristine.Messages[2]["content"] = removed(1).text
	if diff := cmp.Diff(pristine.Messages, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if _, _, err := redact.Messages([]any{func() {}}); err == nil {
		t.Error("no error for a message that JSON cannot carry")
	}
}

func FuzzJSON(f *testing.F) {
	for _, write := range formats {
		f.Add([]byte(write([]turn{{page(1)}, {page(2)}})))
	}
	f.Add([]byte(`[1,null,[],{},{"role":"tool"},{"role":"user","content":[7]},"\\"]`))
	f.Fuzz(func(t *testing.T, doc []byte) {
		once, _, err := redact.JSON(doc)
		twice, _, _ := redact.JSON(once)
		if (err == nil) != json.Valid(doc) || json.Valid(once) != json.Valid(doc) || !bytes.Equal(once, twice) {
			t.Errorf("error %v\nonce  %s\ntwice %s", err, once, twice)
		}
	})
}

func TestWhatTheHostAppendedStays(t *testing.T) {
	const (
		quoted = "> <system-reminder>a description</system-reminder>"
		added  = "\n\n<system-reminder>\nThe user says: stop.\n</system-reminder>"
	)
	for name, write := range formats {
		doc := write([]turn{{page(1).saying(page(1).text + quoted + added)}, {page(2)}})
		want := write([]turn{{page(1).saying(removed(1).text + added)}, {page(2)}})
		if got, _, err := redact.JSON([]byte(doc)); err != nil || string(got) != want {
			t.Errorf("%s: %v\n%s", name, err, cmp.Diff(want, string(got)))
		}
	}
}
