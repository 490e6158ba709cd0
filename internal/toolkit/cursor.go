package toolkit

import (
	"encoding/base64"
	"errors"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
)

// A Cursor is a place in a long list, with the arguments that made the list,
// so that a call needs nothing else and outlives the process.
type Cursor struct {
	Offset int
	LastID string // of the row before offset, to find the place if the list has shifted
	Args   []string
}

// A cursor's text is the base64 of a seal and a body. The body has a line for the
// offset, one for the last id, and one for each argument.
const (
	cursorVersion  = '1'
	sealBytes      = 3
	maxCursorBytes = 400
	maxOffset      = 1e7
)

// Next returns the call of a tool that goes on from the cursor.
func (c Cursor) Next(tool string) string {
	fields := append([]string{strconv.Itoa(c.Offset), c.LastID}, c.Args...)
	for i := range fields {
		fields[i] = strings.ReplaceAll(fields[i], "\n", " ")
	}
	body := strings.Join(fields, "\n")
	sealed := append(seal(tool, body), body...)
	return format.Call(tool, "cursor", base64.RawURLEncoding.EncodeToString(sealed))
}

// seal returns the bytes that tell a tool's cursor from a miscopied one.
func seal(tool, body string) []byte {
	sum := crc32.ChecksumIEEE([]byte(tool + body))
	return []byte{cursorVersion, byte(sum), byte(sum >> 8)}
}

// ReadCursor reads a tool's cursor, and puts the arguments in it into args.
// The empty text is the start of the list, and leaves them alone.
func ReadCursor(tool, text string, args ...*string) (Cursor, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Cursor{}, nil
	}
	c, ok := decodeCursor(tool, text)
	if !ok || len(c.Args) != len(args) {
		err := errors.New("that is not a cursor of " + tool + ": copy it whole from the last reply, or start again")
		return Cursor{}, WithCalls(err, format.Call(tool))
	}
	for i, arg := range args {
		*arg = c.Args[i]
	}
	return c, nil
}

func decodeCursor(tool, text string) (_ Cursor, ok bool) {
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(data) <= sealBytes || len(data) >= maxCursorBytes {
		return Cursor{}, false
	}
	body := string(data[sealBytes:])
	fields := strings.Split(body, "\n")
	if !slices.Equal(data[:sealBytes], seal(tool, body)) || len(fields) < 2 {
		return Cursor{}, false
	}
	offset, err := strconv.Atoi(fields[0])
	if err != nil || offset < 0 || offset >= maxOffset {
		return Cursor{}, false
	}
	return Cursor{Offset: offset, LastID: fields[1], Args: fields[2:]}, true
}

// ResumeAt returns the index of the first item that the cursor has not passed.
func ResumeAt[T any](c Cursor, items []T, id func(T) string) int {
	last := slices.IndexFunc(items, func(item T) bool { return id(item) == c.LastID })
	if last >= 0 && c.LastID != "" {
		return last + 1
	}
	return min(c.Offset, len(items))
}
