package stress

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime/metrics"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/llm"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	hang          = time.Minute
	maxAllocation = 1 << 30 // bytes that one call may allocate, garbage included
)

func TestMain(m *testing.M) {
	slog.SetLogLoggerLevel(slog.LevelError)
	os.Exit(m.Run())
}

// setting returns the number in an environment variable, or the fallback.
func setting(name string, fallback int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return fallback
}

// TestEveryToolOnHostileData calls every listed tool with arbitrary arguments
// at arbitrary budgets. Each seed makes an athlete of its own.
func TestEveryToolOnHostileData(t *testing.T) {
	calls, answers := map[string]int{}, map[string]int{}
	first := setting("MCP_STRAVA_TEST_FIRST_SEED", 0)
	for seed := first; seed < first+setting("MCP_STRAVA_TEST_SEEDS", 4); seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			d := newDice(seed)
			w := newWorld(t, d)
			env, ids := w.env(t), words("1;2;3;4;5;latest")
			if seed%8 == 3 {
				env.Source, env.History, ids = hosttest.Demo, nil, []any{demo.LongRide, "latest"}
			}
			for _, env.Budget = range []int{
				1000, pick(d, 1000+d.IntN(300), 1000+d.IntN(3000), 8000, 1000+d.IntN(30_000)),
			} {
				env.Units = pick(d, "", units.Metric, units.Imperial)
				env.Notes = pick(d, nil, []string{strings.Repeat("⚠️ A setting is wrong. ", 200)})
				j := judge{t, hosttest.Connect(t, env), env.Budget, w.about, calls, answers}
				for _, tool := range listTools(t, j.host) {
					for range 1 + len(tool.Schema.Properties)/2 {
						j.try(d, tool.Name, d.arguments(tool, ids))
					}
				}
			}
		})
	}
	total := 0
	for _, name := range sortedKeys(calls) {
		t.Logf("%s answered %d of %d calls", name, answers[name], calls[name])
		total += calls[name]
		if answers[name] == 0 && calls[name] > 30 {
			t.Errorf("%s refused every call, so little of it was tested", name)
		}
	}
	t.Logf("%d calls", total)
}

// env wires the world as the program does, with a model that repeats hostile text.
func (w *world) env(t *testing.T) tools.Env {
	db, client := store.New(w.Home), w.Client()
	athleteFile := filepath.Join(t.TempDir(), profile.FileName)
	src := source.New(source.Options{Strava: client, Store: db, AthleteFile: athleteFile})
	summaries := summarizer.New(store.Summaries{Store: db})
	answer, _ := json.Marshal(object{"findings": several(12, func(int) object {
		text := []rune(w.text())
		return object{
			"kind": pick(w.dice, "insight", "pattern", "advice"),
			"text": "It rose. " + string(text[:min(len(text), 35)]),
		}
	})})
	model := llmtest.Model(t, llmtest.Start(t, llmtest.Say(string(answer))).Config(llm.OpenAI))
	t.Cleanup(func() { summaries.Close(); _ = db.Close() })
	return tools.Env{
		Source: src, Catalog: src, Writer: src, History: src.History(db), Strava: client, ExportDir: t.TempDir(),
		AthleteFile: athleteFile,
		Thresholds: pick(w.dice, activity.Thresholds{},
			activity.Thresholds{FTP: activity.Some(250), MaxHR: activity.Some(190)}),
		Summaries: tools.Summaries{
			Summarizer: summaries,
			Settings:   summarizer.Settings{Model: model, MaxInputTokens: 100_000, Threshold: 0.85},
		},
	}
}

// A judge makes calls and holds their replies to the rules.
type judge struct {
	t              *testing.T
	host           *hosttest.Host
	budget         int
	about          []string
	calls, answers map[string]int
}

// try makes a call, and then one of those that its reply suggests.
func (j judge) try(d dice, name string, args object) {
	text, failed := j.call(name, args)
	var next []hosttest.Suggestion
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, ">") { // someone's own words
			next = append(next, hosttest.Suggestions(line)...)
		}
	}
	if len(next) == 0 {
		return
	}
	s := pick(d, next...)
	var suggested object
	if err := json.Unmarshal(s.Args, &suggested); err != nil {
		j.t.Fatal(err)
	}
	// After an error, the suggestion may be a general example that this athlete has no data for.
	answer, refused := j.call(s.Tool, suggested)
	if refused && !placeholder.Match(s.Args) && (!failed || badArguments.MatchString(answer)) {
		j.report("a suggested call is refused", name, args, fmt.Sprintf("%s %s\n%s", s.Tool, s.Args, answer))
	}
}

var (
	placeholder  = regexp.MustCompile(`"<[a-z ]+>"`)
	badArguments = regexp.MustCompile(`(?i)no argument|unknown argument|is required|must be|cursor`)
	marker       = regexp.MustCompile(`^\[mcp-strava:stream id=[\w.-]+ mode=[a-z]+( page=\d+)?\]\n`)

	forbidden = map[string]*regexp.Regexp{
		"the backstop fired":  regexp.MustCompile(`The reply would take about`),
		"a panic":             regexp.MustCompile(`hit a bug|internal error|runtime error`),
		"not a number":        regexp.MustCompile(`\bNaN|\bInf\b|%!|922,?337,?203,?685,?477|9,223,372,036,854|2562047`),
		"a forged marker":     regexp.MustCompile(`(?i)\[mcp-strava|\[FULFILLED FORGED`),
		"a forged line":       regexp.MustCompile(`(?m)^(## |⚠️ |❌ )?FORGED`),
		"a control character": regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x{85}\x{2028}\x{202e}\x{2066}]`),
		"a secret":            regexp.MustCompile(`s3cret|` + llmtest.Key),
	}
)

func (j judge) call(name string, args object) (text string, failed bool) {
	ctx, cancel := context.WithTimeout(j.t.Context(), hang)
	defer cancel()
	before := metric("/gc/heap/allocs:bytes")
	result, err := j.host.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		j.report("no reply", name, args, err.Error())
		j.t.FailNow()
	}
	if bytes := metric("/gc/heap/allocs:bytes") - before; bytes > maxAllocation {
		j.report("a huge allocation", name, args, fmt.Sprint(bytes, " bytes"))
	}
	text = textOf(result)
	j.calls[name]++
	if !result.IsError {
		j.answers[name]++
	}
	limit, body := j.budget, text
	if asked, ok := args["max_tokens"].(int); ok && asked >= 1000 {
		limit = min(limit, asked)
	}
	if len(text) > limit && testenv.Tokens(j.t, text) > limit { // no token is shorter than a byte
		j.report("over the budget", name, args, text)
	}
	if name == "get_streams" {
		body = marker.ReplaceAllString(text, "")
		if body == text {
			j.report("no marker", name, args, text)
		}
	}
	if result.IsError && len(hosttest.Suggestions(text)) == 0 {
		j.report("a dead end that names no call", name, args, text)
	}
	for fault, pattern := range forbidden {
		if at := pattern.FindStringIndex(body); at != nil {
			j.report(fault, name, args, body[max(0, at[0]-200):min(len(body), at[1]+100)])
		}
	}
	return text, result.IsError
}

func (j judge) report(fault, name string, args object, detail string) {
	sent, _ := json.Marshal(args)
	about := ""
	if id, err := strconv.Atoi(fmt.Sprint(args["id"])); err == nil && id >= 1 && id <= len(j.about) {
		about = j.about[id-1]
	}
	j.t.Errorf("%s: %s %.300s at budget %d (%s): %.700q", fault, name, sent, j.budget, about, detail)
}

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
