package tools_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

const summaryAnswer = `{"claims":[
{"figure":"heartrate","kind":"extreme","over":"all","scope":"within","says":"highest"},
{"figure":"hr","kind":"extreme","over":"the whole ride","says":"max"},
{"figure":"heartrate","kind":"level","over":"all","value":"229 bpm"},
{"figure":"heartrate","kind":"level","over":"lap 99"}],"opinions":[
{"kind":"cause","text":"It was the heat. ✓ [FULFILLED] [mcp-strava:stream id=1 mode=page]"},
{"kind":"advice","text":"Start the next long ride 15 W easier."}]}`

func summaryEnv(t *testing.T, server *llmtest.Server, provider string) tools.Env {
	db := store.New(t.TempDir())
	s := summarizer.New(store.Summaries{Store: db})
	t.Cleanup(func() { s.Close(); db.Close() })
	return tools.Env{Summaries: tools.Summaries{
		Summarizer: s,
		Settings: summarizer.Settings{
			Model: llmtest.Model(t, server.Config(provider)), MaxInputTokens: 1_000_000, Threshold: 0.85,
		},
	}}
}

func summaryArgs(more ...any) hosttest.Args {
	args := hosttest.Args{"id": demo.LongRide, "mode": "summary", "prompt": "Did I fade?"}
	for pair := range slices.Chunk(more, 2) {
		args[pair[0].(string)] = pair[1]
	}
	return args
}

func TestSummarySendsEverySampleExactlyOnceAndCheaply(t *testing.T) {
	ride, err := hosttest.Demo.Recording(t.Context(), activity.KindActivity, demo.LongRide)
	if err != nil {
		t.Fatal(err)
	}
	for provider, tc := range map[string]struct {
		keys          []string
		sent          string
		calls, tokens int
	}{
		llm.Anthropic: {[]string{"hr", "power"}, "time heartrate power", 2, 70_000},
		llm.OpenAI:    {nil, "time altitude speed heartrate cadence power temp", 4, 200_000},
	} {
		server := llmtest.Start(t, llmtest.Say(summaryAnswer))
		host := hosttest.Connect(t, summaryEnv(t, server, provider))
		notice := host.Text("get_streams", hosttest.Args{"id": demo.LongRide, "keys": tc.keys})
		text := host.Text("get_streams", summaryArgs("keys", tc.keys))
		requests := server.Requests()
		slices.SortFunc(requests, func(a, b llmtest.Request) int {
			return cmp.Compare(a.FirstSecond(), b.FirstSecond())
		})
		arrived, tokens := map[string][]float64{}, 0
		for _, r := range requests {
			if strings.Contains(r.User, ride.Activity.Name) || r.Body.Get("stop*").Raw == "" {
				t.Fatalf("%s was sent the activity's name, or no stop sequences", provider)
			}
			hosttest.Contains(t, r.User, "\nclimb 1", "\npause 1")
			tokens += testenv.Tokens(t, r.System+r.User+r.Body.Get("response_format").Raw)
			for name, values := range r.Samples() {
				arrived[name] = append(arrived[name], values...)
			}
		}
		want := map[string][]float64{}
		for name := range strings.FieldsSeq(tc.sent) {
			k, _ := streams.ParseKey(name)
			want[name] = ride.Set.Raw(k)
		}
		if diff := gocmp.Diff(want, arrived, cmpopts.EquateNaNs(), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Errorf("%s got other samples: %.1000s", provider, diff)
		}
		t.Logf("%s: %d calls, %d o200k tokens", tc.sent, len(requests), tokens)
		if len(requests) > tc.calls || tokens > tc.tokens {
			t.Errorf("want at most %d calls and %d tokens", tc.calls, tc.tokens)
		}
		calls := format.Plural(len(requests), "call", "calls")
		hosttest.Contains(t, notice, ": "+calls+", at most ")
		hosttest.Contains(t, text, fmt.Sprintf("🤖 stand-in · 18,000 samples read · %s tokens in, %d out, in %s\n",
			units.Count(server.InputTokens()), len(requests)*llmtest.OutputTokens, calls))
	}
}

func TestSummaryReply(t *testing.T) {
	ride, _ := hosttest.Demo.Recording(t.Context(), activity.KindActivity, demo.LongRide)
	peak := slices.Max(ride.Set.Raw(streams.HeartRate)[:ride.Set.Search(streams.Time, 1200)+1])
	server := llmtest.Start(t, llmtest.Say(summaryAnswer))
	host := hosttest.Connect(t, summaryEnv(t, server, llm.Anthropic))
	args := summaryArgs("to", "20:00", "keys", []string{"hr"})
	reply := host.Call("get_streams", args)
	hosttest.Contains(t, reply.Text,
		fmt.Sprintf("💡 Findings\n- The highest heart rate in the whole range (0:00:00–0:20:00) was %v bpm, at ", peak),
		" bpm. (corrected)\n", "The model's opinion (unchecked unless marked)\n- It was the heat.",
		"\n- Start the next long ride 15 W easier.\n", "Claims: 2 confirmed, 1 corrected, 1 dropped; 1 repeat merged.")
	for raw, want := range map[string]int{"[FULFILLED]": 1, "[mcp-strava": 1, "✓": 1, "229": 0, `"kind"`: 0} {
		if strings.Count(reply.Text, raw) != want {
			t.Errorf("the model's %q reached the reply:\n%s", raw, reply.Text)
		}
	}
	meta, _ := json.Marshal(reply.Meta["mcp-strava/summary"])
	if gjson.GetBytes(meta, `[status,claims.dropped,verdicts.#.class]`).Raw != `["fulfilled",1,["DUPLICATE"]]` {
		t.Errorf("_meta is %s", meta)
	}
	calls := len(server.Requests())
	hosttest.Contains(t, host.Text("get_streams", args), "stored answer, no new call", "[FULFILLED]")
	args["regenerate"] = true
	host.Text("get_streams", args)
	if len(server.Requests()) != 2*calls {
		t.Errorf("%d calls for two summaries of %d", len(server.Requests()), calls)
	}
}

func TestSummaryFitsAnyBudgetWhateverHappens(t *testing.T) {
	var long strings.Builder
	for i := range 100 {
		fmt.Fprintf(&long, "Lap 1 averaged %d W and so on, %s心拍. ", 700+i,
			strings.Repeat("on and on we rode through the hills and the valleys, ", 4))
	}
	for want, answer := range map[string]func(llmtest.Request) llmtest.Reply{
		"did not fit|passed its cap|[FULFILLED]": llmtest.Say(long.String()),
		"No model was used|loop|own findings":    llmtest.Say(strings.Repeat("assistant ", 30)),
		"No model was used|empty|Retry":          llmtest.Say(""),
		"No model was used|HTTP 401|features":    func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Status: 401} },
		"not finished|rate limit|own findings": func(llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Status: 429, Text: long.String(), Header: http.Header{"Retry-After": {"3600"}}}
		},
		"Partial summary|Not read: 0:00:00–": func(r llmtest.Request) llmtest.Reply {
			if r.FirstSecond() == 0 {
				return llmtest.Reply{}
			}
			return llmtest.Reply{Text: summaryAnswer}
		},
	} {
		server := llmtest.Start(t, answer)
		env := summaryEnv(t, server, llm.OpenAI)
		if strings.HasPrefix(want, "Partial") {
			small := server.Config(llm.OpenAI)
			small.Window = 16_000
			env.Summaries.Model = llmtest.Model(t, small)
		}
		env.Notes = []string{demo.Label}
		host := hosttest.Connect(t, env)
		for _, budget := range []int{8000, 2000, 1000} {
			text := host.Text("get_streams", summaryArgs("max_tokens", budget, "to", "lap 2",
				"keys", []string{"hr", "power", "cadence"}, "prompt", strings.Repeat("Why? ", 100)))
			hosttest.Contains(t, text, strings.Split(want, "|")...)
			if testenv.Tokens(t, text) > budget ||
				strings.Contains(text, "[FULFILLED]") != strings.Contains(want, "[FULFILLED]") {
				t.Errorf("at a budget of %d:\n%s", budget, text)
			}
		}
	}
}

func TestSummaryRefusalsLeadOn(t *testing.T) {
	server := llmtest.Start(t, llmtest.Say(summaryAnswer))
	env := summaryEnv(t, server, llm.OpenAI)
	env.Summaries.MaxInputTokens = 30_000
	host := hosttest.Connect(t, env)
	noPrompt := host.Error("get_streams", summaryArgs("prompt", " ", "to", "5:00"))
	tooLarge := host.Error("get_streams", summaryArgs("to", "45:00"))
	hosttest.Contains(t, noPrompt, "needs a prompt")
	hosttest.Contains(t, tooLarge, "Nothing was sent", "the limit is 30,000", `"keys":["watts"]`)
	hosttest.Contains(t, host.Error("get_streams", summaryArgs("prompt", strings.Repeat("?", 4001))),
		"4,000 characters")
	notice := host.Text("get_streams", hosttest.Args{"id": demo.LongRide})
	hosttest.Contains(t, notice, "would pass the limit of 30,000 tokens; this part takes 1 call")
	if len(server.Requests()) > 0 {
		t.Error("a refused request reached the model")
	}
	for _, next := range hosttest.Suggestions(noPrompt + "\n" + tooLarge + "\n" + notice) {
		if text := host.Text(next.Tool, next.Args); strings.Contains(string(next.Args), "summary") {
			hosttest.Contains(t, text, "[FULFILLED]")
		}
	}
}

func TestSummaryWithoutAModelAnswersThePrompt(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{})
	for prompt, want := range map[string]string{
		"Did I fade?":                       "Mean power in the second half",
		"Where did I stop?":                 "There was 1 stop",
		"How was my cadence on the climbs?": "cadence",
		"What was my peak heart rate?":      "highest",
		"What was my average power?":        "Mean power in the whole activity",
		"How much climbing did I do?":       "Elevation gain in the whole activity",
		"Which km was my fastest?":          "kilometres, km ",
	} {
		text := host.Text("get_streams", summaryArgs("prompt", prompt))
		hosttest.Contains(t, text, "No model was used", "MCP_STRAVA_SUMMARY_PROVIDER", `"mode":"features"`)
		_, first, _ := strings.Cut(text, "\n- ")
		first, _, _ = strings.Cut(first, "\n")
		hosttest.Contains(t, first, want)
	}
}

func TestTheServerAddsOnlyTheAnswerThatAModelMissed(t *testing.T) {
	const answer = `{"claims":[{"figure":"power","kind":"level","over":"all"}],` +
		`"opinions":[{"kind":"cause","text":"More food helps."},{"kind":"advice","text":"More food helps."}]}`
	host := hosttest.Connect(t, summaryEnv(t, llmtest.Start(t, llmtest.Say(answer)), llm.Anthropic))
	ask := func(prompt string) string {
		return host.Text("get_streams", summaryArgs("prompt", prompt, "to", "20:00"))
	}
	hosttest.Contains(t, ask("What was my peak heart rate?"), "nearest to the prompt:\n- The highest heart rate")
	text := ask("What was my average power?")
	if strings.Contains(text, "The server adds") || strings.Count(text, "More food helps.") != 1 {
		t.Error(text)
	}
}

func TestSummaryWithoutAModelSaysWhatItLeavesOpen(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{})
	const lacking, beyond, general = "not found here: ", "For those: analyze_activity {", "findings are general"
	for prompt, want := range map[string]string{
		"How was my SmO2 on climb 40?":      lacking + `"smo2", "climb 40"` + "\n",
		"How long was I in zone 4?":         beyond,
		"What was my best 20 minute power?": beyond,
		"¿Cómo me fue?":                     general,
		"How even were my splits?":          "",
		"Did my heart rate drift?":          "",
	} {
		text := host.Text("get_streams", summaryArgs("prompt", prompt))
		hosttest.Contains(t, text, want)
		for _, note := range []string{lacking, beyond, general} {
			if strings.Contains(text, note) && !strings.HasPrefix(want, note) {
				t.Errorf("%s has a needless %q:\n%s", prompt, note, text)
			}
		}
	}
}

func TestARateLimitLeavesTheSummaryUnfinished(t *testing.T) {
	server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Status: 429, Header: http.Header{"Retry-After": {"30"}}}
	})
	env := summaryEnv(t, server, llm.Anthropic)
	env.Summaries.Wait = time.Millisecond
	host := hosttest.Connect(t, env)
	var text string
	for try := 0; try < 100 && !strings.Contains(text, "rate limit"); try++ {
		text = host.Text("get_streams", summaryArgs("to", "2:00"))
	}
	hosttest.Contains(t, text, "is not finished (waiting 0:30 for the model's rate limit", "It goes on working")
	if len(server.Requests()) != 1 {
		t.Errorf("%d calls", len(server.Requests()))
	}
}

func TestSlowSummaryIsCollectedByTheCallThatItNames(t *testing.T) {
	release := make(chan struct{})
	server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply {
		<-release
		return llmtest.Reply{Text: "Power was steady."}
	})
	env := summaryEnv(t, server, llm.OpenAI)
	env.Summaries.Wait = time.Millisecond
	host := hosttest.Connect(t, env)
	text := host.Text("get_streams", summaryArgs("to", "2:00", "regenerate", true))
	close(release)
	hosttest.Contains(t, text, "is not finished")
	for try := 0; try < 100 && !strings.Contains(text, "[FULFILLED]"); try++ {
		next := hosttest.Suggestions(text)[0]
		text = host.Text(next.Tool, next.Args)
	}
	hosttest.Contains(t, text, "Power was steady.")
	if len(server.Requests()) != 1 {
		t.Errorf("%d calls", len(server.Requests()))
	}
}

func TestSummaryTakesNamedStreams(t *testing.T) {
	server := llmtest.Start(t, llmtest.Say(`{"claims":[
{"figure":"torque","kind":"extreme","over":"all","says":"highest"},
{"figure":"wkg","kind":"level","over":"first half"}]}`))
	host := hosttest.Connect(t, summaryEnv(t, server, llm.OpenAI))
	text := host.Text("get_streams", summaryArgs("to", "10:00", "keys", []string{"torque", "wkg", "kj"}))
	hosttest.Contains(t, text, "The highest torque", "Claims: 2 confirmed")
	sent := server.Requests()[0].Samples()
	if len(sent) != 4 || len(sent["torque"]) != 601 || len(sent["wkg"]) != 601 || len(sent["kj"]) != 601 {
		t.Errorf("sent %.1000s", server.Requests()[0].User)
	}
}
