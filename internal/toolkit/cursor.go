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

const listCursorVersion = '1'

// Next returns the call of a tool that goes on from the cursor.
func (lc Cursor) Next(tool string) string {
	fields := append([]string{strconv.Itoa(lc.Offset), lc.LastID}, lc.Args...)
	for i := range fields {
		fields[i] = strings.ReplaceAll(fields[i], "\n", " ")
	}
	body := strings.Join(fields, "\n")
	return format.Call(tool, "cursor", base64.RawURLEncoding.EncodeToString(append(listCursorSeal(tool, body), body...)))
}

// listCursorSeal returns the bytes that tell a tool's cursor from a miscopied one.
func listCursorSeal(tool, body string) []byte {
	sum := crc32.ChecksumIEEE([]byte(tool + body))
	return []byte{listCursorVersion, byte(sum), byte(sum >> 8)}
}

// ReadCursor reads a tool's cursor, and puts the arguments in it into args.
// The empty text is the start of the list, and leaves them alone.
func ReadCursor(tool, text string, args ...*string) (Cursor, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Cursor{}, nil
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil && len(data) > 3 && len(data) < 400 && slices.Equal(data[:3], listCursorSeal(tool, string(data[3:]))) {
		fields := strings.Split(string(data[3:]), "\n")
		if offset, err := strconv.Atoi(fields[0]); err == nil && offset >= 0 && offset < 1e7 && len(fields) == 2+len(args) {
			for i, arg := range args {
				*arg = fields[2+i]
			}
			return Cursor{Offset: offset, LastID: fields[1]}, nil
		}
	}
	return Cursor{}, WithCalls(errors.New("that is not a cursor of "+tool+": copy it whole from the last reply, or start again"), format.Call(tool))
}

// ResumeAt returns the index of the first item that the cursor has not passed.
func ResumeAt[T any](lc Cursor, items []T, id func(T) string) int {
	if i := slices.IndexFunc(items, func(item T) bool { return id(item) == lc.LastID }); i >= 0 && lc.LastID != "" {
		return i + 1
	}
	return min(lc.Offset, len(items))
}
