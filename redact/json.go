package redact

import (
	"bytes"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/budget"
)

// maxDepth is the deepest nesting accepted, the same as encoding/json's.
const maxDepth = 10000

// A value is one JSON value and its place in a valid document. The zero value
// stands for one that is absent.
//
// A transcript is mostly long strings nested five deep. General parsers read
// them byte by byte at every level and unescape them on the way; this walker
// jumps from quote to quote and decodes only what is asked for.
type value struct {
	raw    []byte
	offset int
}

// parse returns the top value of doc, or false if doc is not valid JSON.
func parse(doc []byte) (value, bool) {
	start := skipSeparators(doc, 0)
	end := valueEnd(doc, start) // first, as it bounds the validator's recursion
	if end < 0 || !gjson.ValidBytes(doc) {
		return value{}, false
	}
	return value{doc[start:end], start}, true
}

func (v value) isObject() bool { return len(v.raw) > 0 && v.raw[0] == '{' }
func (v value) isArray() bool  { return len(v.raw) > 0 && v.raw[0] == '[' }
func (v value) isString() bool { return len(v.raw) > 0 && v.raw[0] == '"' }
func (v value) isTrue() bool   { return string(v.raw) == "true" }

// text returns the content of a string, and "" for any other value.
func (v value) text() string {
	if !v.isString() {
		return ""
	}
	return gjson.ParseBytes(v.raw).Str
}

// tokens returns the estimate of a string's text. Lines cost the sum of their
// estimates, and a row of samples has nothing to decode, so it goes line by line.
func (v value) tokens() (sum int) {
	if !v.isString() || bytes.Contains(v.raw, []byte(`\\`)) { // which could pass for a line break
		return budget.Estimate(v.text())
	}
	for line := range strings.SplitSeq(string(v.raw[1:len(v.raw)-1]), `\n`) {
		if strings.Contains(line, `\`) {
			line = gjson.Parse(`"` + line + `"`).Str
		}
		sum += budget.Estimate(line) + 1
	}
	return sum - 1
}

// head returns the start of text, decoded from at most n bytes of the document
// and no further than the first stop.
func (v value) head(n int, stop byte) string {
	raw := v.raw[:min(n, len(v.raw))]
	i := bytes.IndexByte(raw, stop)
	if i >= 0 {
		raw = raw[:i+1]
	}
	return value{raw: raw}.text()
}

// elements yields the elements of an array, and nothing for any other value.
func (v value) elements() iter.Seq[value] {
	return func(yield func(value) bool) {
		if !v.isArray() {
			return
		}
		for element, i := v.next(1); element.raw != nil && yield(element); {
			element, i = v.next(i)
		}
	}
}

// members yields the keys and values of an object, and nothing for any other value.
func (v value) members() iter.Seq2[value, value] {
	return func(yield func(value, value) bool) {
		if !v.isObject() {
			return
		}
		for key, i := v.next(1); key.raw != nil; key, i = v.next(i) {
			var member value
			member, i = v.next(i)
			if !yield(key, member) {
				return
			}
		}
	}
}

// get returns the first member of an object with the given key, which is
// compared as written: no encoder escapes the plain names that are asked for.
func (v value) get(name string) value {
	for key, member := range v.members() {
		if string(key.raw[1:len(key.raw)-1]) == name {
			return member
		}
	}
	return value{}
}

// next returns the first value inside v at or after index i, and its end.
func (v value) next(i int) (value, int) {
	start := skipSeparators(v.raw, i)
	if start >= len(v.raw)-1 {
		return value{}, start
	}
	end := valueEnd(v.raw, start)
	return value{v.raw[start:end], v.offset + start}, end
}

func isSeparator(c byte) bool {
	return c == ',' || c == ':' || c == ' ' || c == '\n' || c == '\t' || c == '\r'
}

func skipSeparators(b []byte, i int) int {
	for i < len(b) && isSeparator(b[i]) {
		i++
	}
	return i
}

// valueEnd returns the index after the value that starts at b[i], or -1 if it
// does not end or nests deeper than maxDepth. It accepts any input.
func valueEnd(b []byte, i int) int {
	for depth := 0; i < len(b) && depth <= maxDepth; {
		switch b[i] {
		case '"':
			i = stringEnd(b, i)
			if i < 0 {
				return -1
			}
		case '{', '[':
			depth++
			i++
		case '}', ']':
			depth--
			i++
		default:
			i++
			for depth == 0 && i < len(b) && !isSeparator(b[i]) && b[i] != '}' && b[i] != ']' {
				i++
			}
		}
		if depth <= 0 {
			return i
		}
	}
	return -1
}

// stringEnd returns the index after the string that opens at b[open], or -1.
func stringEnd(b []byte, open int) int {
	for i := open + 1; ; i++ {
		n := bytes.IndexByte(b[i:], '"')
		if n < 0 {
			return -1
		}
		i += n
		backslashes := 0
		for b[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i + 1
		}
	}
}
