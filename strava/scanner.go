package strava

import (
	"encoding/json"
	"io"
	"math"
	"strconv"
)

const (
	scanBuffer = 64 << 10
	maxToken   = 64 << 10 // bytes of one string or number
	maxDepth   = 32
)

// A scanner reads JSON from a stream, one token at a time. After its first
// error it reads nothing more, so callers check err once, at the end.
type scanner struct {
	r   io.Reader
	buf []byte // buf[pos:] is unread
	pos int
	tok []byte
	eof bool
	err error
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.buf, s.pos = s.buf[:0], 0
}

// fill reports whether there is an unread byte, reading more if need be.
func (s *scanner) fill() bool {
	for s.pos == len(s.buf) && !s.eof && s.err == nil {
		n, err := s.r.Read(s.buf[:cap(s.buf)])
		s.buf, s.pos, s.eof = s.buf[:n], 0, err == io.EOF
		if err != nil && !s.eof {
			s.fail(err)
		}
	}
	return s.pos < len(s.buf)
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for s.fill() {
		for _, c := range s.buf[s.pos:] {
			if c != ' ' && c != '\n' && c != '\t' && c != '\r' {
				return c
			}
			s.pos++
		}
	}
	return 0
}

// accept reads c if it comes next.
func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.fail(errMalformed)
	}
}

// list reads a bracketed list, calling item to read each element.
func (s *scanner) list(open, end byte, item func()) {
	s.expect(open)
	if s.accept(end) {
		return
	}
	for item(); s.accept(','); {
		item()
	}
	s.expect(end)
}

// object reads an object, calling value to read the value of each name.
func (s *scanner) object(value func(name string)) {
	s.list('{', '}', func() {
		name := s.text()
		s.expect(':')
		value(name)
	})
}

// text reads a string.
func (s *scanner) text() (text string) {
	s.expect('"')
	s.tok = append(s.tok[:0], '"')
	for escaped := false; s.fill() && len(s.tok) < maxToken; {
		c := s.buf[s.pos]
		s.pos++
		s.tok = append(s.tok, c)
		if c == '"' && !escaped {
			break
		}
		escaped = c == '\\' && !escaped
	}
	if json.Unmarshal(s.tok, &text) != nil {
		s.fail(errMalformed)
	}
	return text
}

// number reads any value, and returns it as a sample: true is 1, false is 0,
// and whatever else is not a finite number is NaN.
func (s *scanner) number(depth int) float64 {
	switch c := s.peek(); {
	case depth > maxDepth:
		s.fail(errMalformed)
	case c == '"':
		s.text()
	case c == '{':
		s.object(func(string) { s.number(depth + 1) })
	case c == '[':
		s.list('[', ']', func() { s.number(depth + 1) })
	default:
		return s.literal()
	}
	return math.NaN()
}

// skip reads a value of any kind, and drops it.
func (s *scanner) skip() { s.number(0) }

// literal reads a number, true, false or null.
func (s *scanner) literal() float64 {
	for s.tok = s.tok[:0]; s.fill() && len(s.tok) < maxToken; s.pos++ {
		c := s.buf[s.pos]
		if c-'0' > 9 && c-'a' > 25 && c != '.' && c != '-' && c != '+' && c != 'E' {
			break
		}
		s.tok = append(s.tok, c)
	}
	switch string(s.tok) {
	case "true":
		return 1
	case "false":
		return 0
	case "null":
		return math.NaN()
	}
	if !json.Valid(s.tok) {
		s.fail(errMalformed)
	}
	v, err := strconv.ParseFloat(string(s.tok), 64)
	if err != nil {
		return math.NaN()
	}
	return v
}
