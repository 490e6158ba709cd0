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
	// A cursor has version 2 only if it needs it, for streams beyond those that fit a mask of bits.
	maskVersion, listVersion = 1, 2

	maskBits     = 50
	maxCursorLen = 1000
)

// MaxDerived is the most derived streams that a cursor carries.
const MaxDerived = 6

var kinds = []activity.Kind{activity.KindActivity, activity.KindSegment, activity.KindEffort, activity.KindRoute}

// A Cursor names one page of one reading.
type Cursor struct {
	Kind      activity.Kind
	ID        string
	Keys      []streams.Key // in order
	Derived   []string      // the names of the streams to compute, in order, before Keys mean anything
	Span      streams.Span  // of the whole reading
	Split     laps.Split    // where pages prefer to begin; Length is kept to a thousandth
	MaxTokens int           // the caller's own limit, or 0
	Row       int           // the first row of the page
	Spent     int           // the tokens that the reading has cost so far

	// Data and Layout are the fingerprints, from [Fingerprint] and [Plan.Layout],
	// of the samples and the pages when the cursor was made.
	Data, Layout uint16
}

// String returns the cursor as about 30 URL-safe characters, and more for derived streams.
func (c Cursor) String() string {
	var keys uint64
	var listed []byte
	for _, k := range c.Keys {
		if k < maskBits {
			keys |= 1 << k
		} else {
			listed = append(listed, byte(k))
		}
	}
	version := maskVersion
	if listed != nil || c.Derived != nil {
		version = listVersion
	}
	// From its top, the first byte holds two bits of version, two of kind, three of
	// the split's method, and one that says that the id is a number.
	head := byte(version<<6 | max(0, slices.Index(kinds, c.Kind))<<4 | int(c.Split.Method)<<1)
	number, err := strconv.ParseUint(c.ID, 10, 64)
	numeric := err == nil && strconv.FormatUint(number, 10) == c.ID
	if numeric {
		head |= 1
	}
	data := binary.AppendUvarint([]byte{head}, keys)
	length := int(math.Round(c.Split.Length * 1000))
	for _, v := range []int{c.Span.First, c.Span.Last, length, c.MaxTokens, c.Row, c.Spent} {
		data = binary.AppendUvarint(data, uint64(v))
	}
	if version == listVersion {
		data = appendSized(appendSized(data, listed), []byte(strings.Join(c.Derived, " ")))
	}
	data = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(data, c.Data), c.Layout)
	if numeric {
		data = binary.AppendUvarint(data, number)
	} else {
		data = append(data, c.ID...)
	}
	data = binary.BigEndian.AppendUint16(data, checksum(data))
	return base64.RawURLEncoding.EncodeToString(data)
}

func checksum(data []byte) uint16 { return uint16(crc32.ChecksumIEEE(data)) }

func appendSized(data, part []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(part))), part...)
}

// cutSized reads what appendSized wrote. If that is cut off, nothing is left.
func cutSized(data []byte) (part, rest []byte) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)-size) {
		return nil, nil
	}
	return data[size:][:length], data[size:][length:]
}

// ParseCursor reads what [Cursor.String] wrote. A checksum catches slips in
// copying, but anyone can make a cursor: check its values before using them.
func ParseCursor(text string) (Cursor, error) {
	if len(text) > maxCursorLen {
		return Cursor{}, ErrCursor
	}
	data, err := base64.RawURLEncoding.Strict().DecodeString(strings.TrimSpace(text))
	end := len(data) - 2
	if err != nil || end < 1 || binary.BigEndian.Uint16(data[end:]) != checksum(data[:end]) {
		return Cursor{}, ErrCursor
	}
	head, rest := data[0], data[1:end]
	version := head >> 6
	if version != maskVersion && version != listVersion {
		return Cursor{}, ErrCursor
	}
	var v [7]int // the mask of keys, and then the numbers in the order in which String writes them
	for i := range v {
		number, size := binary.Uvarint(rest)
		if size <= 0 || number > 1<<maskBits {
			return Cursor{}, ErrCursor
		}
		v[i] = int(number)
		rest = rest[size:]
	}
	var listed, derived []byte
	if version == listVersion {
		listed, rest = cutSized(rest)
		derived, rest = cutSized(rest)
	}
	if len(rest) < 5 { // two fingerprints and an id
		return Cursor{}, ErrCursor
	}
	c := Cursor{
		Kind: kinds[head>>4&3], ID: string(rest[4:]), Span: streams.Span{First: v[1], Last: v[2]},
		Split:     laps.Split{Method: laps.Method(head >> 1 & 7), Length: float64(v[3]) / 1000},
		MaxTokens: v[4], Row: v[5], Spent: v[6],
		Data: binary.BigEndian.Uint16(rest), Layout: binary.BigEndian.Uint16(rest[2:]),
	}
	if head&1 != 0 {
		number, _ := binary.Uvarint(rest[4:])
		c.ID = strconv.FormatUint(number, 10)
	}
	for k := range streams.Key(maskBits) {
		if v[0]>>k&1 != 0 {
			c.Keys = append(c.Keys, k)
		}
	}
	for _, k := range listed {
		c.Keys = append(c.Keys, streams.Key(k))
	}
	if len(derived) > 0 {
		c.Derived = strings.Fields(string(derived))
	}
	badSplit := c.Split.Method > laps.Whole || c.Split.Method > laps.ByLap && c.Split.Length < 1
	if c.Keys == nil || len(c.Derived) > MaxDerived || c.Span.Len() < 1 || badSplit {
		return Cursor{}, ErrCursor
	}
	return c, nil
}

type fingerprintKey struct{}

// Fingerprint returns a short hash of every sample in a set.
func Fingerprint(set *streams.Set) uint16 {
	return streams.Memo(set, fingerprintKey{}, func() uint16 {
		var hash uint64
		for _, k := range set.AllKeys() {
			for _, v := range set.Raw(k) {
				hash = (hash ^ math.Float64bits(v) ^ hash>>29) * 0x9E3779B97F4A7C15
			}
			hash++
		}
		return uint16(hash >> 48)
	})
}
