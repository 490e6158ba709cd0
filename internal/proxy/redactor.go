package proxy

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/redact"
)

// maxBody is the largest request that is read; a larger one is streamed through.
// It is twice what Anthropic's API accepts.
const maxBody = 64 << 20

// maxRefusal is the most of an error's body that is read.
const maxRefusal = 64 << 10

// The ends of the paths whose requests carry a transcript.
var (
	anthropicPaths = []string{"/messages", "/messages/count_tokens"}
	openAIPaths    = []string{"/chat/completions", "/responses", "/responses/input_tokens", "/responses/compact"}
)

func hasPath(req *http.Request, ends []string) bool {
	path := strings.TrimSuffix(req.URL.Path, "/")
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(path, end) })
}

// A redactor is a transport that redacts transcripts before next sends them.
type redactor struct {
	next http.RoundTripper
	log  *slog.Logger
}

func (r *redactor) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodPost || req.Body == nil || !hasPath(req, anthropicPaths) && !hasPath(req, openAIPaths) {
		return r.next.RoundTrip(req)
	}
	log := r.log.With("path", req.URL.Path) // never the query, which may hold a key
	original, whole, err := peek(&req.Body, req.ContentLength, maxBody)
	if err != nil {
		req.Body.Close()
		return nil, err
	}
	if !whole {
		log.Warn("forwarded untouched: the request is over 64 MiB")
		return r.next.RoundTrip(req)
	}
	defer req.Body.Close()
	redacted, report, err := redact.JSON(original)
	if err != nil {
		log.Warn("forwarded untouched: the request is compressed or is not JSON")
	}
	if report.Replaced() == 0 {
		return r.send(req, original)
	}

	resp, err := r.sendRedacted(req, redacted)
	if err != nil {
		return nil, err
	}
	if refused(resp) {
		return r.afterRefusal(req, resp, original, log)
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		resp.Body = onClose{resp.Body, func() { // counting takes a while, so the reply goes first
			log.Info("redacted", "results", report.Replaced(), "tokens_saved", report.TokensSaved())
		}}
	}
	return resp, nil
}

// sendRedacted sends a redacted body, with the remedy for the thinking blocks
// that the redaction has unbound.
func (r *redactor) sendRedacted(req *http.Request, body []byte) (*http.Response, error) {
	if !hasPath(req, anthropicPaths) || !hasThinkingBlocks(body) {
		return r.send(req, body)
	}
	thinking := gjson.GetBytes(body, "thinking")
	switch thinking.Get("type").Str {
	case "enabled", "adaptive":
		return r.send(withBindingBeta(req), droppingUnbound(body, thinking))
	case "":
		// Models that check blocks think by default. On the others, adding the
		// setting would switch thinking on, so wait to be told which this is.
		resp, err := r.send(readable(req), body)
		if err != nil || !refusedThinking(resp) {
			return resp, err
		}
		resp.Body.Close()
		return r.send(withBindingBeta(req), droppingUnbound(body, thinking))
	default: // "between_tools" and "disabled" have no such setting, and the remedy is to remove the blocks
		return r.send(req, withoutThinkingBlocks(body))
	}
}

// aboutOurEdits matches a refusal that names something that the proxy changes.
var aboutOurEdits = regexp.MustCompile(`(?i)thinking|beta|tool_result|function_call_output|bound to a different`)

// afterRefusal tries the original in place of a redacted request that was refused.
// If that fails too, the fault was not the redaction's, and the host gets the first
// refusal: the second may be about what the redaction would have removed.
func (r *redactor) afterRefusal(
	req *http.Request, first *http.Response, original []byte, log *slog.Logger,
) (*http.Response, error) {
	message, whole, _ := peek(&first.Body, first.ContentLength, maxRefusal) // the host meets a read error itself
	if !whole {
		return first, nil
	}
	log.Warn("the upstream refused the redacted request; sending the original", "status", first.StatusCode)
	second, err := r.sendOriginal(req, original, log)
	accepted := err == nil && second.StatusCode < http.StatusMultipleChoices
	// A host tries again after a transient failure, but gives up after a refusal that was the proxy's doing.
	transient := err != nil || second.StatusCode == http.StatusTooManyRequests ||
		second.StatusCode >= http.StatusInternalServerError
	if accepted || transient && aboutOurEdits.Match(message) {
		first.Body.Close()
		return second, err
	}
	if err == nil {
		second.Body.Close()
	}
	return first, nil
}

// sendOriginal sends the body as the host wrote it. Thinking blocks made after
// an earlier redaction are bound to the redacted history, so the API may refuse
// the original for them. That is the proxy's doing, and it removes them.
func (r *redactor) sendOriginal(req *http.Request, body []byte, log *slog.Logger) (*http.Response, error) {
	resp, err := r.send(readable(req), body)
	if err != nil || !refusedThinking(resp) || !hasThinkingBlocks(body) {
		return resp, err
	}
	resp.Body.Close()
	log.Warn("the upstream refused the original's thinking blocks; sending it without them")
	return r.send(req, withoutThinkingBlocks(body))
}

// send sends a copy of req with the given body.
func (r *redactor) send(req *http.Request, body []byte) (*http.Response, error) {
	out := *req
	out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	out.Body, _ = out.GetBody()
	out.ContentLength = int64(len(body))
	out.TransferEncoding = nil
	return r.next.RoundTrip(&out)
}

// refused reports whether the API found fault with the request's body. Other
// failures are not the redaction's, and are the host's to retry.
func refused(resp *http.Response) bool {
	return resp.StatusCode == http.StatusBadRequest || resp.StatusCode == http.StatusUnprocessableEntity
}

// readable returns a copy of req that asks for an uncompressed answer.
func readable(req *http.Request) *http.Request {
	req = req.Clone(req.Context())
	req.Header.Del("Accept-Encoding")
	return req
}

// peek returns the content of *body if it is at most limit bytes, and leaves
// *body to be read from its start. size is the announced length, or -1.
func peek(body *io.ReadCloser, size, limit int64) (content []byte, whole bool, err error) {
	if size > limit {
		return nil, false, nil
	}
	buffer := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(*body, limit+1))
	*body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(buffer.Bytes()), *body), *body}
	return buffer.Bytes(), err == nil && n <= limit, err
}

// onClose is a body that calls then, in the background, once it is closed.
type onClose struct {
	io.ReadCloser
	then func()
}

func (c onClose) Close() error {
	go c.then()
	return c.ReadCloser.Close()
}
