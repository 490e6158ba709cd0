// Package llm connects the summarizer to Anthropic's Messages API and to any
// endpoint that speaks OpenAI's Chat Completions, such as Ollama and llama.cpp.
//
// A request goes to the configured address and nowhere else: redirects are not
// followed, and the vendors' own environment variables and profiles are not read.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/summarizer"
)

// The providers.
const (
	Anthropic = "anthropic"
	OpenAI    = "openai"
)

// Config selects a model. Only Provider is always needed.
type Config struct {
	Provider string
	URL      string // the vendor's if empty
	Model    string // for Anthropic, the current Haiku if empty
	APIKey   string
	Window   int           // tokens; by model if 0
	Timeout  time.Duration // of one call; 2 minutes for a vendor and 15 for any other server if 0
}

// A backEnd makes one request in a vendor's wire format.
type backEnd interface {
	complete(ctx context.Context, call summarizer.Call) (summarizer.Completion, error)
}

type model struct {
	backEnd
	info   summarizer.ModelInfo
	config Config
}

const (
	anthropicURL = "https://api.anthropic.com"
	openAIURL    = "https://api.openai.com/v1"
)

// How many calls run at once, and how long each may take, at a vendor and at any other server.
const (
	vendorParallel, vendorTimeout = 8, 2 * time.Minute
	localParallel, localTimeout   = 2, 15 * time.Minute
)

// New returns the model that c describes, or says which setting is missing. It
// makes no request.
func New(c Config) (summarizer.Model, error) {
	vendorURL := map[string]string{Anthropic: anthropicURL, OpenAI: openAIURL}[c.Provider]
	if vendorURL == "" {
		return nil, fmt.Errorf("MCP_STRAVA_SUMMARY_PROVIDER must be %s or %s", Anthropic, OpenAI)
	}
	c.URL = strings.TrimRight(cmp.Or(c.URL, vendorURL), "/")
	if c.Provider == Anthropic {
		c.URL = strings.TrimSuffix(c.URL, "/v1")
		c.Model = cmp.Or(c.Model, defaultAnthropicModel)
	}
	u, err := url.Parse(c.URL)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("MCP_STRAVA_SUMMARY_URL must be an address such as http://localhost:11434/v1")
	}
	hosted := c.URL == vendorURL
	switch {
	case c.Model == "":
		return nil, errors.New("MCP_STRAVA_SUMMARY_MODEL must name the model to use")
	case hosted && c.APIKey == "":
		return nil, fmt.Errorf("MCP_STRAVA_SUMMARY_API_KEY or %s_API_KEY must hold a key", strings.ToUpper(c.Provider))
	}
	m := &model{info: summarizer.ModelInfo{
		Name: c.Model, Endpoint: c.Provider + " " + c.URL, Window: cmp.Or(c.Window, window(c.Model, hosted)),
	}}
	parallel, timeout := localParallel, localTimeout
	if hosted || c.Provider == Anthropic {
		parallel, timeout = vendorParallel, vendorTimeout
	}
	m.info.Parallel = parallel
	c.Timeout = cmp.Or(c.Timeout, timeout)
	client := &http.Client{Transport: transport{http.DefaultTransport}}
	m.config = c
	if c.Provider == Anthropic {
		m.backEnd = newAnthropic(c, client)
	} else {
		m.backEnd = newOpenAI(c, client, hosted)
	}
	return m, nil
}

// window returns a context window that the model is sure to have. An open
// model has whatever its server gives it, which for Ollama can be 4,096 tokens.
func window(name string, hosted bool) int {
	switch {
	case strings.HasPrefix(name, "claude-"):
		return 200_000
	case strings.HasPrefix(name, "gpt-3.5"):
		return 16_000
	case name == "gpt-4" || strings.HasPrefix(name, "gpt-4-0"):
		return 8192
	case hosted || modernOpenAI(name) || strings.HasPrefix(name, "gpt-4"):
		return 128_000
	}
	return 4096
}

func (m *model) Info() summarizer.ModelInfo { return m.info }

func (m *model) Complete(ctx context.Context, call summarizer.Call) (summarizer.Completion, error) {
	timed, cancel := context.WithTimeout(ctx, m.config.Timeout)
	defer cancel()
	c, err := m.complete(timed, call)
	var status *statusError
	var netErr *net.OpError
	switch {
	case err == nil, errors.Is(err, summarizer.ErrOverflow), errors.Is(err, summarizer.ErrEmpty):
		return c, err
	case ctx.Err() != nil:
		return c, ctx.Err()
	case timed.Err() != nil:
		return c, fmt.Errorf("%w (%v)", summarizer.ErrTimeout, m.config.Timeout)
	case errors.As(err, &status):
		return c, m.explain(status)
	case errors.As(err, &netErr) && netErr.Op == "dial":
		return c, fmt.Errorf("%w (%s); check that it runs at MCP_STRAVA_SUMMARY_URL",
			summarizer.ErrUnreachable, m.excerpt(netErr.Error()))
	}
	if inner := errors.Unwrap(err); inner != nil {
		err = inner // without the URL, which may hold a secret
	}
	return c, fmt.Errorf("the model's server gave no readable answer (%s)", m.excerpt(err.Error()))
}
