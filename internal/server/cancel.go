package server

import (
	"io"
	"sync"

	"github.com/tidwall/gjson"
)

// An outbox writes the messages of stdio, each whole. It leaves out the response to a
// request that the client has cancelled: the protocol forbids one, and the library sends it.
type outbox struct {
	writing sync.Mutex
	w       io.Writer

	mu      sync.Mutex
	pending map[string]bool // for each request in flight, whether it has been cancelled
}

func newOutbox(w io.Writer) *outbox { return &outbox{w: w, pending: map[string]bool{}} }

// requestKey tells the id 1 from the id "1".
func requestKey(id gjson.Result) string { return id.Type.String() + " " + id.String() }

// received notes a message from the client, before the library sees it.
func (o *outbox) received(message []byte) {
	method := gjson.GetBytes(message, "method").Str
	id := gjson.GetBytes(message, "id")
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case method == "notifications/cancelled":
		key := requestKey(gjson.GetBytes(message, "params.requestId"))
		if _, inFlight := o.pending[key]; inFlight {
			o.pending[key] = true
		}
	case method != "" && (id.Type == gjson.Number || id.Type == gjson.String):
		if _, inFlight := o.pending[requestKey(id)]; !inFlight {
			o.pending[requestKey(id)] = false
		}
	}
}

// Write takes one message.
func (o *outbox) Write(message []byte) (int, error) {
	o.writing.Lock()
	defer o.writing.Unlock()
	if o.answersCancelled(message) {
		return len(message), nil
	}
	return o.w.Write(message)
}

func (o *outbox) answersCancelled(message []byte) bool {
	if gjson.GetBytes(message, "method").Exists() {
		return false
	}
	key := requestKey(gjson.GetBytes(message, "id"))
	o.mu.Lock()
	defer o.mu.Unlock()
	cancelled := o.pending[key]
	delete(o.pending, key)
	return cancelled
}
