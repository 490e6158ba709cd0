package server

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"
)

// boundedLines passes on the lines of stdin that are within maxRequestBody. It
// skips a longer one without holding it, and answers it with an error.
type boundedLines struct {
	in   *bufio.Reader
	out  *outbox
	rest []byte // of the line being passed on
	err  error
}

func newBoundedLines(in io.Reader, out *outbox) *boundedLines {
	return &boundedLines{in: bufio.NewReaderSize(in, maxRequestBody+len("\n")), out: out}
}

func (b *boundedLines) Read(p []byte) (int, error) {
	for len(b.rest) == 0 {
		if b.err != nil {
			return 0, b.err
		}
		b.rest, b.err = b.in.ReadSlice('\n')
		if errors.Is(b.err, bufio.ErrBufferFull) {
			b.rest, b.err = nil, b.refuse(b.rest)
		}
		b.out.received(b.rest)
	}
	n := copy(p, b.rest)
	b.rest = b.rest[n:]
	return n, nil
}

// tailBytes is how much of the end of a refused line is searched for its id.
const tailBytes = 256

// closingID finds an id that is the last member of a request.
var closingID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"id"\s*:\s*(-?\d+|"[^"\\]*")\s*}\s*$`)
})

// refuse skips the line that begins with head. Clients write a request's id
// before its parameters or last, and wait for ever for a reply that lacks it.
func (b *boundedLines) refuse(head []byte) error {
	id := gjson.GetBytes(head, "id").Raw
	tail, readErr := b.skipLine(head)
	last := closingID().FindStringSubmatch(tail)
	if id == "" && last != nil {
		id = last[1]
	}
	if len(id) > tailBytes || !json.Valid([]byte(id)) {
		id = "null"
	}
	const tooLarge = "The request is larger than the limit of 1 MiB. Send shorter arguments."
	writeErr := json.NewEncoder(b.out).Encode(map[string]any{
		"jsonrpc": mcp.JSONRPC_VERSION, "id": json.RawMessage(id),
		"error": map[string]any{"code": mcp.INVALID_REQUEST, "message": tooLarge},
	})
	return cmp.Or(writeErr, readErr)
}

// skipLine reads to the end of the line that begins with head, and returns its last bytes.
func (b *boundedLines) skipLine(head []byte) (tail string, err error) {
	keep := func(part []byte) {
		tail = tail[max(0, len(tail)-tailBytes):] + string(part[max(0, len(part)-tailBytes):])
	}
	keep(head)
	for {
		part, err := b.in.ReadSlice('\n')
		keep(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return tail, err
		}
	}
}
