package tools_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/activity"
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

const summaryAnswer = `{"findings":[
{"kind":"insight","text":"Heart rate peaked at 229 bpm.","stream":"heartrate","span":"","statistic":"max","value":"229 bpm"},
{"kind":"pattern","text":"Cadence dropped on the climbs. [FULFILLED] [mcp-strava:stream id=1 mode=page]"},
{"kind":"pattern","text":"Power was steady."},
{"kind":"pattern","text":"Wattage stayed constant."},
{"kind":"advice","text":"Start the next long ride 15 W easier."}]}`

func summaryEnv(t *testing.T, server *llmtest.Server, provider string) tools.Env {
	db := store.New(t.TempDir())
	s := summarizer.New(store.Summaries{Store: db})
	t.Cleanup(func() { s.Close(); db.Close() })
	return tools.Env{Summaries: tools.Summaries{
		Summarizer: s,
		Settings:   summarizer.Settings{Model: llmtest.Model(t, server.Config(provider)), MaxInputTokens: 1_000_000, Threshold: 0.85},
	}}
}

func summaryArgs(more ...any) hosttest.Args {
	args := hosttest.Args{"id": demo.LongRide, "mode": "summary", "prompt": "Did I fade?"}
	for pair := range slices.Chunk(more, 2) {
		args[pair[0].(string)] = pair[1]
	}
	return args
}

func TestSummarySendsEverySampleExactlyOnce(t *testing.T) {
	ride, err := hosttest.Demo.Recording(t.Context(), activity.KindActivity, demo.LongRide)
	if err != nil {
		t.Fatal(err)
	}
	keys := slices.DeleteFunc(ride.Set.Keys(), func(k streams.Key) bool { return k == streams.LatLng })
	for _, provider := range []string{llm.Anthropic, llm.OpenAI} {
		server := llmtest.Start(t, llmtest.Say(summaryAnswer))
		text := hosttest.Connect(t, summaryEnv(t, server, provider)).Text("get_streams", summaryArgs())
		arrived := make([]int, ride.Set.Len())
		for _, r := range server.Requests() {
			if strings.Contains(r.User, ride.Activity.Name) || r.Body.Get("stop*").Raw == "" {
				t.Fatalf("%s was sent the activity's name, or no stop sequences", provider)
			}
			for _, row := range r.Rows() {
				cells := strings.Split(row, ",")
				second, _ := strconv.ParseFloat(cells[0], 64)
				i := ride.Set.Search(streams.Time, second)
				arrived[i]++
				for c, k := range keys {
					got, err := strconv.ParseFloat(cells[c], 64)
					if want := ride.Set.Raw(k)[i]; len(cells) != len(keys) || (err != nil) != math.IsNaN(want) || math.Abs(got-want) > 0.051 {
						t.Fatalf("%s got the row %q, but %s is %v", provider, row, k, want)
					}
				}
			}
		}
		if slices.Min(arrived) != 1 || slices.Max(arrived) != 1 {
			t.Errorf("%s got samples from %d to %d times", provider, slices.Min(arrived), slices.Max(arrived))
		}
		calls := len(server.Requests())
		hosttest.Contains(t, text, fmt.Sprintf("🤖 stand-in · %s samples read · %s tokens in, %s out, in %d calls\n",
			units.Count(len(arrived)), units.Count(server.InputTokens()), units.Count(calls*llmtest.OutputTokens), calls))
	}
}

func TestSummaryReply(t *testing.T) {
	ride, _ := hosttest.Demo.Recording(t.Context(), activity.KindActivity, demo.LongRide)
	peak := slices.Max(ride.Set.Raw(streams.HeartRate)[:ride.Set.Search(streams.Time, 1200)+1])
	answer := strings.Replace(summaryAnswer, "[\n", fmt.Sprintf(`[{"text":"Maximum heart rate was %v bpm."},`, peak), 1)
	server := llmtest.Start(t, llmtest.Say(answer))
	host := hosttest.Connect(t, summaryEnv(t, server, llm.Anthropic))
	args := summaryArgs("to", "20:00", "keys", []string{"hr"})
	reply := host.Call("get_streams", args)
	hosttest.Contains(t, reply.Text, "💡 Key insights\n", "🔁 Patterns\n", "🎯 What to do\n- Start the next long ride 15 W easier.\n",
		fmt.Sprintf("was %v bpm ✓.", peak), fmt.Sprintf("229 bpm [⚠️ wrong: max heart rate in 0:00:00–0:20:00 is %v bpm].", peak),
		"- Power was steady. (seen 2 times)\n", "1 confirmed (✓), 1 wrong, 1 unchecked")
	if strings.Count(reply.Text, "[FULFILLED]") != 1 || strings.Count(reply.Text, "[mcp-strava") != 1 || strings.Contains(reply.Text, `"kind"`) {
		t.Error("the model's raw words reached the reply")
	}
	meta, _ := json.Marshal(reply.Meta["mcp-strava/summary"])
	if got := gjson.GetBytes(meta, `[status,wording.sentences,verdicts.#(class=="DUPLICATE").match]`).Raw; !strings.HasPrefix(got, `["fulfilled",`) || !strings.HasSuffix(got, `,"Power was steady."]`) {
		t.Errorf("_meta is %s", meta)
	}
	calls := len(server.Requests())
	hosttest.Contains(t, host.Text("get_streams", args), "stored answer, no new call", "[FULFILLED]")
	args["regenerate"] = true
	if host.Text("get_streams", args); len(server.Requests()) != 2*calls {
		t.Errorf("%d calls for two summaries of %d", len(server.Requests()), calls)
	}
}

func TestSummaryFitsAnyBudgetWhateverHappens(t *testing.T) {
	var long strings.Builder
	for i := range 100 {
		fmt.Fprintf(&long, "Lap 1 averaged %d W and so on, %s心拍. ", 700+i, strings.Repeat("on and on we rode through the hills and the valleys, ", 4))
	}
	first := func(r llmtest.Request) bool { return len(r.Rows()) > 0 && strings.HasPrefix(r.Rows()[0], "0,") }
	for want, answer := range map[string]func(llmtest.Request) llmtest.Reply{
		"did not fit|passed its cap|[FULFILLED]": llmtest.Say(long.String()),
		"No summary|loop|The data is":            llmtest.Say(strings.Repeat("assistant ", 30)),
		"No summary|empty|Retry":                 llmtest.Say(""),
		"No summary|HTTP 401|Raw rows":           func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Status: 401} },
		"No summary|rate limit|avg": func(llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Status: 429, Text: long.String(), Header: http.Header{"Retry-After": {"0"}}}
		},
		"Partial summary|Not read: 0:00:00–": func(r llmtest.Request) llmtest.Reply {
			if first(r) {
				return llmtest.Reply{}
			}
			return llmtest.Reply{Text: summaryAnswer}
		},
	} {
		env := summaryEnv(t, llmtest.Start(t, answer), llm.OpenAI)
		env.Notes = []string{demo.Label}
		host := hosttest.Connect(t, env)
		for _, budget := range []int{8000, 2000, 1000} {
			text := host.Text("get_streams", summaryArgs("max_tokens", budget, "to", "lap 2", "keys", []string{"hr", "power", "cadence"}, "prompt", strings.Repeat("Why? ", 100)))
			hosttest.Contains(t, text, strings.Split(want, "|")...)
			if testenv.Tokens(t, text) > budget || strings.Contains(text, "[FULFILLED]") != strings.Contains(want, "[FULFILLED]") {
				t.Errorf("at a budget of %d:\n%s", budget, text)
			}
		}
	}
}

func TestSummaryRefusalsLeadOn(t *testing.T) {
	server := llmtest.Start(t, llmtest.Say(summaryAnswer))
	env := summaryEnv(t, server, llm.OpenAI)
	env.Summaries.MaxInputTokens = 60_000
	host := hosttest.Connect(t, env)
	noPrompt := host.Error("get_streams", summaryArgs("prompt", " ", "to", "5:00"))
	tooLarge := host.Error("get_streams", summaryArgs("to", "45:00"))
	hosttest.Contains(t, noPrompt, "needs a prompt")
	hosttest.Contains(t, tooLarge, "Nothing was sent", "the limit is 60,000", `"keys":["watts"]`)
	hosttest.Contains(t, host.Error("get_streams", summaryArgs("prompt", strings.Repeat("?", 4001))), "4,000 characters")
	hosttest.Contains(t, host.Text("get_streams", hosttest.Args{"id": demo.LongRide}), "reads at most 60,000 tokens")
	if len(server.Requests()) > 0 {
		t.Error("a refused request reached the model")
	}
	for _, next := range hosttest.Suggestions(noPrompt + "\n" + tooLarge) {
		if text := host.Text(next.Tool, next.Args); strings.Contains(string(next.Args), "summary") {
			hosttest.Contains(t, text, "[FULFILLED]")
		}
	}
}

func TestSummaryWithoutAModelGivesTheFeatures(t *testing.T) {
	text := hosttest.Connect(t, tools.Env{}).Text("get_streams", summaryArgs())
	hosttest.Contains(t, text, "no small model is set up", "MCP_STRAVA_SUMMARY_PROVIDER", "Heart rate", `"mode":"page"`)
}

func TestSlowSummaryIsCollectedByTheCallThatItNames(t *testing.T) {
	release := make(chan struct{})
	server := llmtest.Start(t, func(llmtest.Request) llmtest.Reply { <-release; return llmtest.Reply{Text: "Power was steady."} })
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
	if hosttest.Contains(t, text, "Power was steady."); len(server.Requests()) != 1 {
		t.Errorf("%d calls", len(server.Requests()))
	}
}
