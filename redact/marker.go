package redact

import (
	"fmt"
	"strconv"
	"strings"
)

// ModeError is the mode in the marker of a call that failed.
const ModeError = "error"

// A Marker is the first line of every get_streams reply. It says what the
// reply holds, so that a transcript can be redacted without reading the rest.
//
// The line is plain ASCII without quotes or backslashes, so it reads the same
// inside a JSON string:
//
//	[mcp-strava:stream id=1234 mode=page page=5]
type Marker struct {
	ID   string // the activity, segment, effort or route
	Mode string // rows, notice, features, summary, page or ModeError
	Page int    // counted from 1; 0 outside page mode
}

const (
	markerPrefix = "[mcp-strava:stream "
	maxWordLen   = 40
	maxMarkerLen = len(markerPrefix+"id= mode= page=9223372036854775807]") + 2*maxWordLen
)

// String returns the marker line, without a line break.
func (m Marker) String() string {
	line := markerPrefix + "id=" + word(m.ID) + " mode=" + word(m.Mode)
	if m.Page > 0 {
		line += fmt.Sprintf(" page=%d", m.Page)
	}
	return line + "]"
}

// parseMarker returns the marker that text opens with, exactly as String
// writes it.
func parseMarker(text string) (Marker, bool) {
	fields, ok := strings.CutPrefix(text, markerPrefix+"id=")
	if !ok {
		return Marker{}, false
	}
	fields, _, _ = strings.Cut(fields, "]")
	fields, page, _ := strings.Cut(fields, " page=")
	var m Marker
	m.ID, m.Mode, _ = strings.Cut(fields, " mode=")
	m.Page, _ = strconv.Atoi(page) // a bad number fails the comparison below
	return m, strings.HasPrefix(text, m.String())
}

// word returns s if it is safe inside a marker, and "-" otherwise.
func word(s string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	if s == "" || len(s) > maxWordLen || strings.Trim(s, safe) != "" {
		return "-"
	}
	return s
}
