package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/llmtest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

func summarySettings(model *llmtest.Server, more ...string) []string {
	return append(more, "MCP_STRAVA_SUMMARY_PROVIDER=anthropic",
		"MCP_STRAVA_SUMMARY_URL="+model.URL, "ANTHROPIC_API_KEY="+llmtest.Key)
}

func TestKilledSummaryIsResumedAndThenSharedByProcesses(t *testing.T) {
	merging := make(chan struct{})
	model := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		if r.FirstSecond() < 0 {
			close(merging)
			<-r.Context.Done()
		}
		return llmtest.Reply{Text: "Power was steady."}
	})
	settings := summarySettings(model, "MCP_STRAVA_DEMO=1", "MCP_STRAVA_HOME="+t.TempDir(),
		"MCP_STRAVA_SUMMARY_CONTEXT_TOKENS=20000")
	args := []string{"call", "get_streams", "id=1001", "mode=summary", "to=30:00", "prompt=Did I fade?"}
	killed := hosttest.Command(t, settings, args...)
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	<-merging
	_ = killed.Process.Kill()
	_ = killed.Wait() // reports the kill
	before := len(model.Requests())
	model.Answer(llmtest.Say("Power was steady."))
	var wg sync.WaitGroup
	for range 3 {
		command := hosttest.Command(t, settings, args...)
		wg.Go(func() {
			out, _ := command.CombinedOutput()
			hosttest.Contains(t, string(out),
				"claude-haiku", "1,801 samples read", fmt.Sprintf("in %d calls", before), "[FULFILLED]")
		})
	}
	wg.Wait()
	if after := len(model.Requests()) - before; after != 1 {
		t.Errorf("three processes made %d calls, where only the merge was missing", after)
	}
}

func TestSummaryProgressNamesItsStage(t *testing.T) {
	told := make(chan struct{})
	model := llmtest.Start(t, func(llmtest.Request) llmtest.Reply {
		<-told
		return llmtest.Reply{Text: "Power was steady."}
	})
	tell := sync.OnceFunc(func() { close(told) })
	defer tell()
	cmd := hosttest.Command(t, summarySettings(model, "MCP_STRAVA_DEMO=1"))
	host := hosttest.Dial(t, &mcp.CommandTransport{Command: cmd}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
			if strings.HasPrefix(r.Params.Message, "reading: 0 of ") {
				tell() // the model answers only now
			}
		},
	})
	params := &mcp.CallToolParams{
		Name: "get_streams", Arguments: hosttest.Args{"id": "1001", "to": "20:00", "prompt": "Did I fade?"},
	}
	params.SetProgressToken("p")
	result, err := host.CallTool(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	hosttest.Contains(t, result.Content[0].(*mcp.TextContent).Text, "[FULFILLED]")
}

// A model that copies the means that it is given says nothing false, so on
// real recordings, with their pauses and faults, all of it must be confirmed.
func TestTrueFiguresOfRecordedActivitiesAreConfirmed(t *testing.T) {
	table := regexp.MustCompile(`(?m)^part\|span\|(.*)\n.*\n.*\nsecond half[^|]*\|[^|]*\|(.*)`)
	model := llmtest.Start(t, func(r llmtest.Request) llmtest.Reply {
		var claims []string
		match := table.FindStringSubmatch(r.User)
		if match == nil { // it recorded nothing but distance
			return llmtest.Reply{Text: `{"kind":"level","figure":"distance","over":"km 2.0-km 4.5","value":"2.5 km"}`}
		}
		means := strings.Split(match[2], "|")
		for i, column := range strings.Split(match[1], "|") {
			name, unit, _ := strings.Cut(column, " ")
			if strings.ContainsAny(means[i], "0123456789") {
				claims = append(claims,
					fmt.Sprintf(`{"kind":"level","figure":%q,"over":"second half","value":"%s %s"}`,
						name, means[i], unit))
			}
		}
		return llmtest.Reply{Text: strings.Join(claims, ",")}
	})
	strava := stravatest.New(t)
	for _, system := range []string{"metric", "imperial"} {
		host := hosttest.Start(t, summarySettings(model, append(strava.Env(), "MCP_STRAVA_UNITS="+system)...)...)
		confirmed := 0
		for _, dir := range recordedFolders(t, "api") {
			text := host.Text("get_streams", hosttest.Args{"id": strava.AddFolder(dir), "prompt": "How did it go?"})
			hosttest.Contains(t, text, "0 corrected, 0 dropped", "[FULFILLED]")
			confirmed += strings.Count(text, " ✓")
		}
		if confirmed < 15 {
			t.Errorf("only %d figures were confirmed in %s units", confirmed, system)
		}
	}
}

func TestDoctorFailsOnAnEmptyAnswer(t *testing.T) {
	settings := summarySettings(llmtest.Start(t, llmtest.Say("")), "MCP_STRAVA_DEMO=1")
	out, err := hosttest.Command(t, settings, "doctor").CombinedOutput()
	hosttest.Contains(t, string(out), "❌ Summary model: The model's answer was empty")
	if err == nil {
		t.Error("doctor passed")
	}
}
