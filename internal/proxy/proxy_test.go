package proxy

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// A recorder keeps what the proxy logs.
type recorder struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *recorder) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

// await returns the log once it contains want.
func (r *recorder) await(t *testing.T, want string) string {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(time.Millisecond) {
		r.mu.Lock()
		text := r.text.String()
		r.mu.Unlock()
		if strings.Contains(text, want) {
			return text
		}
		if time.Now().After(deadline) {
			t.Fatalf("the log lacks %q:\n%s", want, text)
		}
	}
}

func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// start returns the address and the log of a proxy to upstream.
func start(t testing.TB, upstream string) (string, *recorder) {
	target, err := parseUpstream(upstream)
	if err != nil {
		t.Fatal(err)
	}
	log := new(recorder)
	return serve(t, New(target, slog.New(slog.NewTextHandler(log, nil)))), log
}

func post(t testing.TB, url, body string, headers ...string) (int, string) {
	t.Helper()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		req.Header.Add(headers[i], headers[i+1])
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(answer)
}

// request returns a Messages request with the given top-level fields and pages
// of the given number of rows, each call led by block.
func request(fields, block string, pages, rows int) string {
	var body strings.Builder
	body.WriteString(`{"messages":[{"role":"user","content":"Read it"}`)
	for n := 1; n <= pages; n++ {
		fmt.Fprintf(&body, `,{"role":"assistant","content":[%s`+
			`{"type":"tool_use","id":"t%d","name":"get_streams","input":{"page":%[2]d}}]},`+
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"t%[2]d",`+
			`"content":"[mcp-strava:stream id=1 mode=page page=%[2]d]%s"}]}`,
			block, n, strings.Repeat(`\n680,5214,112.4,141,233,88,7.61,0.4`, rows))
	}
	return body.String() + "]" + fields + "}"
}

const (
	thought  = `{"type":"thinking","thinking":"","signature":"c2ln"},`
	adaptive = `,"thinking":{"type":"adaptive"}`
	unbound  = "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
)

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = w.Write(body)
}

func TestWhichRequestsAreRedacted(t *testing.T) {
	base, log := start(t, serve(t, http.HandlerFunc(echo)))
	body := request("", "", 2, 500)
	for _, path := range []string{
		"/v1/messages?beta=true", "/v1/messages/count_tokens",
		"/api/v1/chat/completions/", "/responses", "/v1/responses/input_tokens",
	} {
		if _, got := post(t, base+path, body); strings.Count(got, "[FULFILLED]") != 1 {
			t.Errorf("%s was not redacted", path)
		}
	}
	log.await(t, "results=1 tokens_saved=17") // 500 rows of 35 bytes, less the placeholder
	for _, c := range [][2]string{
		{"/v1/files", body}, {"/v1/messages", body[1:]}, {"/v1/messages", "\x1f\x8b\x08"}, {"/v1/messages", ""},
		{"/v1/messages", request(adaptive, thought, 1, 5)},
	} {
		if _, got := post(t, base+c[0], c[1]); got != c[1] {
			t.Errorf("%s: %.30q was changed", c[0], c[1])
		}
	}
	log.await(t, "forwarded untouched")
}

func TestRefusals(t *testing.T) {
	type answer struct {
		status int
		text   string
	}
	ok, bad, stale := answer{200, "fine"}, answer{400, "unknown beta"}, answer{400, unbound}
	hosts := answer{400, "max_tokens is too high"} // which the host must get, whatever follows
	for name, c := range map[string]struct {
		body    string
		answers []answer
		sent    string // each attempt: placeholders, thinking blocks, betas, thinking setting
	}{
		"no thinking blocks, no remedy": {request(adaptive, "", 2, 1), []answer{ok}, `1 0 a,b {"type":"adaptive"}`},
		"the remedy": {request(`,"thinking":{"budget_tokens":9,"type":"enabled"}`, thought, 2, 1), []answer{ok},
			`1 2 a,b,BETA {"budget_tokens":9,"type":"enabled",DROP}`},
		"thinking is not switched on":     {request("", thought, 2, 1), []answer{ok}, `1 2 a,b `},
		"a model that thinks by default":  {request("", thought, 2, 1), []answer{stale, ok}, `1 2 a,b |1 2 a,b,BETA {"type":"adaptive",DROP}`},
		"the original is sent":            {request(adaptive, thought, 2, 1), []answer{bad, ok}, `1 2 a,b,BETA {"type":"adaptive",DROP}|0 2 a,b {"type":"adaptive"}`},
		"the first error is the host's":   {request("", "", 2, 1), []answer{hosts, {400, "too long"}}, `1 0 a,b |0 0 a,b `},
		"what was not rewritten is final": {request("", thought, 1, 1), []answer{stale}, `0 1 a,b `},
		"overload is the host's to retry": {request("", "", 2, 1), []answer{{529, "busy"}}, `1 0 a,b `},
		"blocks bound to a redacted history": {request(adaptive, thought, 2, 1), []answer{bad, stale, ok},
			`1 2 a,b,BETA {"type":"adaptive",DROP}|0 2 a,b {"type":"adaptive"}|0 0 a,b {"type":"adaptive"}`},
		"thinking is disabled": {request(`,"thinking":{"type":"disabled"}`, thought, 2, 1), []answer{ok},
			`1 0 a,b {"type":"disabled"}`},
		"thinking is between tools": {request(`,"thinking":{"type":"between_tools"}`, thought, 2, 1), []answer{ok},
			`1 0 a,b {"type":"between_tools"}`},
		"our refusal, then overload":        {request("", "", 2, 1), []answer{bad, {529, "busy"}}, `1 0 a,b |0 0 a,b `},
		"the host's refusal, then overload": {request("", "", 2, 1), []answer{hosts, {529, "busy"}}, `1 0 a,b |0 0 a,b `},
	} {
		t.Run(name, func(t *testing.T) {
			var sent []string
			base, log := start(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if !gjson.ValidBytes(body) || r.ContentLength != int64(len(body)) {
					t.Errorf("length %d of %s", r.ContentLength, body)
				}
				a := c.answers[min(len(sent), len(c.answers)-1)]
				placeholders, blocks := bytes.Count(body, []byte("[FULFILLED]")), bytes.Count(body, []byte(thought))
				sent = append(sent, fmt.Sprint(placeholders, blocks, " ",
					strings.Join(r.Header.Values("anthropic-beta"), ","), " ", gjson.GetBytes(body, "thinking").Raw))
				w.WriteHeader(a.status)
				_, _ = io.WriteString(w, a.text)
			})))
			status, text := post(t, base+"/v1/messages", c.body, "anthropic-beta", "a", "anthropic-beta", "b")
			due := c.answers[len(c.answers)-1]
			if c.answers[0] == hosts {
				due = hosts
			}
			if (answer{status, text}) != due {
				t.Errorf("the host got %d %q, want %v", status, text, due)
			}
			want := strings.NewReplacer("BETA", "thinking-binding-controls-2026-08-01",
				"DROP", `"block_binding":{"prefix_mismatch_behavior":"drop_block"}`).Replace(c.sent)
			if diff := cmp.Diff(strings.Split(want, "|"), sent); diff != "" {
				t.Errorf("attempts (-want +got):\n%s", diff)
			}
			if strings.Contains(want, "|0") {
				log.await(t, "sending the original")
			}
		})
	}
}

func TestCredentialsPassAndAreNotLogged(t *testing.T) {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintln(w, r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.URL.RawQuery)
	}))
	base, log := start(t, upstream.URL)
	send := func() (int, string) {
		return post(t, base+"/v1/messages?key=secret3;x", request("", "", 2, 1),
			"Authorization", "Bearer secret1", "X-Api-Key", "secret2")
	}
	if _, got := send(); got != "Bearer secret1 secret2 key=secret3;x\n" {
		t.Errorf("the upstream got %q", got)
	}
	upstream.Close()
	status, got := send()
	message := gjson.Get(got, "error.message").Str
	if status != http.StatusBadGateway || !strings.Contains(message, "mcp-strava proxy: no answer from 127.0.0.1") {
		t.Errorf("with the upstream down: %d %s", status, got)
	}
	if text := got + log.await(t, "no answer"); strings.Contains(text, "secret") {
		t.Errorf("a credential is shown:\n%s", text)
	}
}

func TestRepliesStreamAndCancel(t *testing.T) {
	hungUp := make(chan struct{})
	base, _ := start(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, "event: ping\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(hungUp)
	})))
	unsized := io.MultiReader(strings.NewReader(request("", thought, 2, 1)))
	resp, err := http.Post(base+"/v1/messages", "application/json", unsized)
	if err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(resp.Body).ReadString('\n'); line != "event: ping\n" {
		t.Errorf("got %q, %v", line, err)
	}
	resp.Body.Close()
	<-hungUp
}

func TestOnlyTheUpstreamIsReached(t *testing.T) {
	other := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("another server was reached")
	}))
	echoPath := func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.Path) }
	base, _ := start(t, serve(t, http.HandlerFunc(echoPath))+"/v1/")
	for _, path := range []string{"/models", "/v1/models"} {
		if _, got := post(t, base+path, ""); got != "/v1/models" {
			t.Errorf("%s went to %s", path, got)
		}
	}
	for host, want := range map[string]int{"localhost:1": 200, "host.docker.internal:1": 200, "page.example": 403} {
		if status, _ := post(t, base, "", "Host", host); status != want {
			t.Errorf("Host %s: status %d, want %d", host, status, want)
		}
	}
	proxyURL, _ := url.Parse(base)
	asHTTPProxy := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxyURL)}}
	resp, err := asHTTPProxy.Get(other)
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
}

func TestPeekLosesNothing(t *testing.T) {
	for _, size := range []int64{-1, 10} {
		for limit, want := range map[int64]bool{9: false, 10: true} {
			body := io.NopCloser(iotest.OneByteReader(strings.NewReader("0123456789")))
			_, whole, err := peek(&body, size, limit)
			if rest, _ := io.ReadAll(body); err != nil || whole != want || string(rest) != "0123456789" {
				t.Errorf("size %d, limit %d: whole %t, error %v, then read %q", size, limit, whole, err, rest)
			}
		}
	}
}

func TestRunRefusesBadFlags(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, c := range [][3]string{
		{"0.0.0.0:0", "http://127.0.0.1:1", "loopback only"},
		{"port", "http://127.0.0.1:1", "give a port"},
		{"0", "localhost:1", "http or https URL"},
		{"0", "http://me:secret@127.0.0.1:1", "no password"},
		{"8787", "http://localhost:8787", "own address"},
	} {
		err := Run(stopped, c[0], c[1], slog.New(slog.DiscardHandler))
		if err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%v: %v", c, err)
		}
	}
}

// BenchmarkRequest sends 1 MB over loopback. The proxy adds the difference
// from "direct". "pages" is 130 stream results; "other" is two of them after
// 128 results of another tool, so that nearly all is read and forwarded.
func BenchmarkRequest(b *testing.B) {
	upstream := serve(b, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
	}))
	proxied, _ := start(b, upstream)
	pages := request(adaptive, thought, 130, 217)
	other := strings.Replace(pages, "get_streams", "read_a_file", 128)
	for _, c := range [][3]string{{"direct", upstream, pages}, {"pages", proxied, pages}, {"other", proxied, other}} {
		b.Run(c[0], func(b *testing.B) {
			b.SetBytes(int64(len(c[2])))
			for b.Loop() {
				post(b, c[1]+"/v1/messages", c[2])
			}
		})
	}
}
