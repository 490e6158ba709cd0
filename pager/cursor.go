package pager

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

// ErrCursor is returned for text that is not a cursor, or is a mistyped one.
var ErrCursor = errors.New("this is not a cursor from get_streams: copy it exactly as it was given")

const (
	cursorVersion = 1
	maxCursorLen  = 160
)

var kinds = []activity.Kind{activity.KindActivity, activity.KindSegment, activity.KindEffort, activity.KindRoute}

// A Cursor names one page of one reading.
type Cursor struct {
	Kind      activity.Kind
	ID        string
	Keys      []streams.Key // in order
	Span      streams.Span  // of the whole reading
	Split     laps.Split    // where pages prefer to begin; Length is kept to a thousandth
	MaxTokens int           // the caller's own limit, or 0
	Row       int           // the first row of the page
	Spent     int           // the tokens that the reading has cost so far

	// Data and Layout are the fingerprints, from [Fingerprint] and [Plan.Layout],
	// of the samples and the pages when the cursor was made.
	Data, Layout uint16
}

// String returns the cursor as about 30 URL-safe characters.
func (c Cursor) String() string {
	var keys uint64
	for _, k := range c.Keys {
		keys |= 1 << k
	}
	head := byte(cursorVersion<<6 | max(0, slices.Index(kinds, c.Kind))<<4 | int(c.Split.Method)<<1)
	number, err := strconv.ParseUint(c.ID, 10, 64)
	numeric := err == nil && strconv.FormatUint(number, 10) == c.ID
	if numeric {
		head |= 1
	}
	data := []byte{head}
	for _, v := range []uint64{keys, uint64(c.Span.First), uint64(c.Span.Last), uint64(math.Round(c.Split.Length * 1000)), uint64(c.MaxTokens), uint64(c.Row), uint64(c.Spent)} {
		data = binary.AppendUvarint(data, v)
	}
	data = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(data, c.Data), c.Layout)
	if numeric {
		data = binary.AppendUvarint(data, number)
	} else {
		data = append(data, c.ID...)
	}
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint16(data, uint16(crc32.ChecksumIEEE(data))))
}

// ParseCursor reads what [Cursor.String] wrote. A checksum catches slips in
// copying, but anyone can make a cursor: check its values before using them.
func ParseCursor(text string) (Cursor, error) {
	if len(text) > maxCursorLen {
		return Cursor{}, ErrCursor
	}
	data, err := base64.RawURLEncoding.Strict().DecodeString(strings.TrimSpace(text))
	end := len(data) - 2
	if err != nil || end < 1 || binary.BigEndian.Uint16(data[end:]) != uint16(crc32.ChecksumIEEE(data[:end])) || data[0]>>6 != cursorVersion {
		return Cursor{}, ErrCursor
	}
	head, rest := data[0], data[1:end]
	var v [7]int
	for i := range v {
		number, size := binary.Uvarint(rest)
		if size <= 0 || number > 1<<50 {
			return Cursor{}, ErrCursor
		}
		v[i], rest = int(number), rest[size:]
	}
	if len(rest) < 5 {
		return Cursor{}, ErrCursor
	}
	c := Cursor{
		Kind: kinds[head>>4&3], ID: string(rest[4:]), Span: streams.Span{First: v[1], Last: v[2]},
		Split: laps.Split{Method: laps.Method(head >> 1 & 7), Length: float64(v[3]) / 1000}, MaxTokens: v[4], Row: v[5], Spent: v[6],
		Data: binary.BigEndian.Uint16(rest), Layout: binary.BigEndian.Uint16(rest[2:]),
	}
	if head&1 != 0 {
		number, _ := binary.Uvarint(rest[4:])
		c.ID = strconv.FormatUint(number, 10)
	}
	for _, k := range streams.Keys() {
		if v[0]>>k&1 != 0 {
			c.Keys = append(c.Keys, k)
		}
	}
	if c.Keys == nil || c.Span.Len() < 1 || c.Split.Method > laps.Whole || c.Split.Method > laps.ByLap && c.Split.Length < 1 {
		return Cursor{}, ErrCursor
	}
	return c, nil
}

type fingerprintKey struct{}

// Fingerprint returns a short hash of every sample in a set.
func Fingerprint(set *streams.Set) uint16 {
	return streams.Memo(set, fingerprintKey{}, func() uint16 {
		var hash uint64
		for _, k := range set.Keys() {
			for _, v := range set.Raw(k) {
				hash = (hash ^ math.Float64bits(v) ^ hash>>29) * 0x9E3779B97F4A7C15
			}
			hash++
		}
		return uint16(hash >> 48)
	})
}
