package llm

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/summary/throttle"
	"github.com/mcp-strava/mcp-strava/summarizer"
)

// A statusError is a server's refusal, in either wire format.
type statusError struct {
	status  int
	message string
	limit   *limit // set if it may be about a rate limit
}

func (e *statusError) Error() string { return fmt.Sprintf("HTTP %d", e.status) }

func (e *statusError) mentions(words ...string) bool {
	message := strings.ToLower(e.message)
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(message, w) })
}

func (e *statusError) overflow() bool {
	return e.status == http.StatusRequestEntityTooLarge ||
		e.mentions("context length", "context_length", "context size", "context window",
			"context limit", "prompt is too long")
}

// rejects reports whether err is a server's complaint about a request field of one of these names.
func rejects(err error, names ...string) bool {
	var e *statusError
	return errors.As(err, &e) && (e.status == http.StatusBadRequest || e.status == http.StatusUnprocessableEntity) &&
		!e.overflow() && e.mentions(names...)
}

const lowerTheWindow = "set MCP_STRAVA_SUMMARY_CONTEXT_TOKENS to the window that the model's server really gives it"

// explain names the cause of a refusal and the way out.
func (m *model) explain(e *statusError) error {
	said := e.Error()
	if e.message != "" && !strings.HasPrefix(strings.TrimSpace(e.message), "<") { // not an HTML page
		said += ": " + m.excerpt(e.message)
	}
	switch {
	case e.status == http.StatusUnauthorized || e.status == http.StatusForbidden:
		// Without the message, in which vendors quote part of the key.
		return fmt.Errorf("%w (%s); check the key in MCP_STRAVA_SUMMARY_API_KEY", summarizer.ErrRefused, e.Error())
	case e.limit != nil && e.limit.exhausted:
		return fmt.Errorf("%w: the account's quota is used up, which waiting does not cure (%s); "+
			"add credit or raise its spending limit", summarizer.ErrRefused, said)
	case e.status == http.StatusTooManyRequests, e.limit != nil && e.limit.tokens > 0 && e.mentions("per min"):
		return &throttle.Refusal{
			Err:  fmt.Errorf("%w (%s)", summarizer.ErrRateLimit, said),
			Wait: e.limit.wait, Limit: e.limit.tokens, TooLarge: e.limit.tooLarge,
		}
	case e.overflow():
		return fmt.Errorf("%w (%s); %s", summarizer.ErrOverflow, said, lowerTheWindow)
	case e.status < http.StatusBadRequest:
		return fmt.Errorf("%w (%s, a redirect, which is not followed); put the final address in MCP_STRAVA_SUMMARY_URL",
			summarizer.ErrRefused, e.Error())
	case e.status == http.StatusNotFound:
		hint := ""
		if m.config.Provider == OpenAI && !strings.HasSuffix(m.config.URL, "/v1") {
			hint = ", which usually ends in /v1"
		}
		return fmt.Errorf("%w (%s); check MCP_STRAVA_SUMMARY_MODEL and MCP_STRAVA_SUMMARY_URL%s",
			summarizer.ErrRefused, said, hint)
	case e.status < http.StatusInternalServerError && e.status != http.StatusRequestTimeout:
		return fmt.Errorf("%w (%s)", summarizer.ErrRefused, said)
	}
	return fmt.Errorf("the model's server failed (%s)", said)
}

// excerpt quotes the start of a server's words, without the key.
func (m *model) excerpt(text string) string {
	if m.config.APIKey != "" {
		text = strings.ReplaceAll(text, m.config.APIKey, "…")
	}
	return fmt.Sprintf("%.200q", strings.Join(strings.Fields(text), " "))
}
