package proxy_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// startProxy runs the proxy command in front of m, and returns its address.
func startProxy(t *testing.T, m *model) string {
	upstream := httptest.NewServer(m)
	t.Cleanup(upstream.Close)
	cmd := hosttest.Command(t, nil, "proxy", "--listen", "127.0.0.1:0", "--upstream", upstream.URL)
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	line, _ := bufio.NewReader(log).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	base := regexp.MustCompile(`http://[\d.:]+`).FindString(line)
	if base == "" {
		t.Fatalf("the proxy said %q", line)
	}
	return base
}

// An api is what a client needs to know of one wire format. The strings are
// gjson paths in an answer, and formats for JSON.
type api struct {
	path, request       string
	said                string // what the model said, as a history item
	id, tool, arguments string
	result              string // of a call's id and its text
}

var apis = map[string]api{
	"messages": {
		path:    "/v1/messages",
		request: `{"thinking":{"type":"adaptive"},"tools":[{}],"messages":[%s]}`,
		said:    "{role,content}", id: "content.1.id", tool: "content.1.name", arguments: "content.1.input",
		result: `{"role":"user","content":[{"type":"tool_result","tool_use_id":%s,"content":[{"type":"text","text":%s}]}]}`,
	},
	"chat": {
		path:    "/v1/chat/completions",
		request: `{"tools":[{}],"messages":[%s]}`,
		said:    "choices.0.message", id: "choices.0.message.tool_calls.0.id",
		tool:      "choices.0.message.tool_calls.0.function.name",
		arguments: "choices.0.message.tool_calls.0.function.arguments",
		result:    `{"role":"tool","tool_call_id":%s,"content":%s}`,
	},
	"responses": {
		path:    "/v1/responses",
		request: `{"tools":[{}],"input":[%s]}`,
		said:    "output.0", id: "output.0.call_id", tool: "output.0.name", arguments: "output.0.arguments",
		result: `{"type":"function_call_output","call_id":%s,"output":%s}`,
	},
}

// converse is an agent loop that keeps its whole history. It returns the
// server's replies, and its own requests.
func (a api) converse(t *testing.T, base, prefix string, server *hosttest.Host) (replies, requests []string) {
	history := `{"role":"user","content":"Read my long ride, every page."}`
	for {
		requests = append(requests, fmt.Sprintf(a.request, history))
		status, answer := post(t, base+a.path, requests[len(requests)-1])
		if status != http.StatusOK {
			t.Fatalf("request %d: %d %s", len(requests), status, answer.Raw)
		}
		tool, ok := strings.CutPrefix(answer.Get(a.tool).Str, prefix)
		if !ok {
			return replies, requests
		}
		reply := server.Text(tool, json.RawMessage(answer.Get(a.arguments).String()))
		quoted, _ := json.Marshal(reply)
		history += "," + answer.Get(a.said).Raw + "," + fmt.Sprintf(a.result, answer.Get(a.id).Raw, quoted)
		replies = append(replies, reply)
	}
}

func post(t *testing.T, url, body string) (int, gjson.Result) {
	resp, err := http.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, gjson.ParseBytes(answer)
}

// checkReading checks what m was sent, given each result as the server made it.
// It returns the index of the first request that held each page, from page 1.
func checkReading(t *testing.T, m *model, replies []string) (requestOfPage []int) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.refusals > 0 || len(m.requests) != len(replies)+1 || len(replies) == 0 {
		t.Fatalf("%d requests and %d refusals for %d results", len(m.requests), m.refusals, len(replies))
	}
	var want []string
	newest := -1
	for i, reply := range replies {
		request := m.requests[i+1]
		if marker := pageMarker.FindStringSubmatch(reply); marker != nil {
			if newest >= 0 {
				want[newest] = request.results[newest] // and so it must stay
				line := fmt.Sprintf(`^\[FULFILLED\] .* page %d\. .*get_streams \{.*\}$`, len(requestOfPage))
				if !regexp.MustCompile(line).MatchString(want[newest]) {
					t.Fatalf("page %d became %.300q", len(requestOfPage), want[newest])
				}
			}
			newest, requestOfPage = i, append(requestOfPage, i+1)
			if marker[1] != fmt.Sprint(len(requestOfPage)) {
				t.Fatalf("page %s came as number %d", marker[1], len(requestOfPage))
			}
		}
		want = append(want, reply)
		if !slices.Equal(request.results, want) || bytes.Count(request.body, []byte("📄 Page ")) != 1 {
			t.Fatalf("request %d does not hold just the newest page, the same placeholders and the other results", i+1)
		}
	}
	pages := len(requestOfPage)
	if pages < 20 || !strings.Contains(replies[newest], fmt.Sprintf("Page %d of %[1]d", pages)) {
		t.Fatalf("the reading ended after %d pages, at:\n%.400s", pages, replies[len(replies)-1])
	}
	return requestOfPage
}

// With -v, this prints the figures of docs/redaction.md.
func TestReadingALongRide(t *testing.T) {
	server := hosttest.Start(t, "MCP_STRAVA_DEMO=true")
	for name, a := range apis {
		t.Run(name, func(t *testing.T) {
			m := &model{ride: demo.LongRide, prefix: "mcp__rides__"}
			replies, requests := a.converse(t, startProxy(t, m), m.prefix, server)
			requestOfPage := checkReading(t, m, replies)
			last := len(replies)
			before, after := len(requests[last]), len(m.requests[last].body)
			if 4*after > before {
				t.Errorf("the last request shrank from %d bytes only to %d", before, after)
			}
			if name != "messages" {
				return
			}
			if m.dropped == 0 {
				t.Error("the thinking rule never applied")
			}
			if testing.Verbose() {
				for _, page := range []int{1, 2, 10, 25, 50, len(requestOfPage)} {
					i := requestOfPage[page-1]
					t.Logf("page %3d: %7d o200k tokens without the proxy, %6d with it",
						page, testenv.Tokens(t, requests[i]), testenv.Tokens(t, string(m.requests[i].body)))
				}
			}
		})
	}
}
