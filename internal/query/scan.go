package query

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Mistake is a part of a request that cannot be read, or that the recording
// cannot answer.
type Mistake struct {
	Clause  string // "select", "where" or "group_by"
	Typed   string // the clause, or the item of select, as it was given
	Column  int    // of the mistake, counting characters from 1
	Near    string // the text from there on
	Problem string
	Example string // a clause of the same kind that is right
	Mended  string // Typed with the nearest valid word put in, if there is one
}

func (m *Mistake) Error() string {
	place := fmt.Sprintf("at character %d (%.24q)", m.Column, m.Near)
	if m.Near == "" {
		place = "at the end"
	}
	stop := "."
	if strings.HasSuffix(m.Problem, "?") {
		stop = ""
	}
	return fmt.Sprintf("in %s, %s: %s%s Example: %s", m.Clause, place, m.Problem, stop, m.Example)
}

// A parser reads one clause into its query. It has no separate tokens, since
// what "5 min" or "1,000" is depends on what is expected. It stops at the first
// mistake by panicking with it, and [Query.parse] recovers.
type parser struct {
	*Query
	Subject
	clause, typed string
	text          string // typed, in lower case and with plain signs
	pos           int
	example       string // of what is being read
	values, depth int
}

// parse reads all of a clause with read, unless it is blank.
func (q *Query) parse(clause, typed string, read func(*parser)) (err error) {
	p := &parser{Query: q, Subject: q.subject, clause: clause, typed: typed, example: examples[clause]}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Mistake:
			err = r
		default:
			panic(r)
		}
	}()
	if len(typed) > maxText {
		p.text = typed
		p.fail(0, "it is too long: the limit is %d characters", maxText)
	}
	p.text = plain(typed)
	if p.accept(clause, strings.ReplaceAll(clause, "_", " ")); p.done() {
		return nil
	}
	if read(p); !p.done() {
		p.fail(p.pos, "this was not expected here")
	}
	return nil
}

var examples = map[string]string{
	"select":   "avg(heartrate), best(pace, 1km), duration",
	"where":    "grade > 5 and (cadence < 70 or heartrate > 160)",
	"group_by": "lap, km, mile, 10min, half, zone(heartrate), bin(grade, 2) or stretch",
}

// plain returns text in lower case, with blanks for quotes and ASCII for signs.
func plain(text string) string {
	text = strings.Map(func(r rune) rune {
		switch r {
		case '"', '\'', '`', '“', '”', '\t', '\n', '\r', '\u00a0':
			return ' '
		case '−', '–':
			return '-'
		case '[':
			return '('
		case ']':
			return ')'
		}
		return r
	}, strings.ToLower(text))
	for _, pair := range [][2]string{{"≥", ">="}, {"≤", "<="}, {"≠", "!="}, {"&gt;", ">"}, {"&lt;", "<"}, {"&amp;", "&"}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func (p *parser) mistake(at int, problem string) *Mistake {
	return &Mistake{
		Clause: p.clause, Typed: p.typed, Column: utf8.RuneCountInString(p.text[:at]) + 1,
		Near: strings.TrimSpace(p.text[at:]), Problem: problem, Example: p.example,
	}
}

func (p *parser) fail(at int, problem string, args ...any) {
	panic(p.mistake(at, fmt.Sprintf(problem, args...)))
}

// unknown fails on the word at a place, naming the nearest of the valid words,
// or else the usual ones.
func (p *parser) unknown(at int, what string, valid []string, usual string) {
	p.pos = at
	word := p.word()
	if word == "" {
		p.fail(at, "expected a %s: %s", what, usual)
	}
	near := nearest(word, valid)
	if near == "" {
		p.fail(at, "there is no %s %.24q; use %s", what, word, usual)
	}
	m := p.mistake(at, fmt.Sprintf("there is no %s %.24q; did you mean %s?", what, word, near))
	m.Mended = p.text[:at] + near + p.text[p.pos:]
	panic(m)
}

// next skips blanks and returns the place of what follows.
func (p *parser) next() int {
	for p.pos < len(p.text) && p.text[p.pos] == ' ' {
		p.pos++
	}
	return p.pos
}

func (p *parser) rest() string { return p.text[p.next():] }
func (p *parser) done() bool   { return p.rest() == "" }

// peek returns the first of the words or signs that comes next, or "".
func (p *parser) peek(options ...string) string {
	rest := p.rest()
	for _, o := range options {
		after, ok := strings.CutPrefix(rest, o)
		if ok && (after == "" || !isLetter(o[len(o)-1]) || !isLetter(after[0]) && !isDigit(after[0])) {
			return o
		}
	}
	return ""
}

// accept reads one of the words or signs, if it comes next.
func (p *parser) accept(options ...string) bool {
	found := p.peek(options...)
	p.pos += len(found)
	return found != ""
}

func (p *parser) expect(sign string) {
	if !p.accept(sign) {
		p.fail(p.pos, "expected %q", sign)
	}
}

// word reads a name, or returns "".
func (p *parser) word() string {
	start := p.next()
	for p.pos < len(p.text) && (isLetter(p.text[p.pos]) || p.pos > start && isDigit(p.text[p.pos])) {
		p.pos++
	}
	return p.text[start:p.pos]
}

// atNumber reports whether a number comes next.
func (p *parser) atNumber() bool {
	digits := strings.TrimPrefix(strings.TrimLeft(p.rest(), "+-"), ".")
	return digits != "" && isDigit(digits[0])
}

// amount reads a number and its unit, if it has one: "30 km/h", "4:30/km", "5%".
// In a list, a comma ends the number rather than marking thousands.
func (p *parser) amount(inList bool) (number, unit string) {
	start := p.next()
	if !p.atNumber() {
		p.fail(start, "expected a number")
	}
	digits := func(from int) int { return len(p.text[from:]) - len(strings.TrimLeft(p.text[from:], "0123456789")) }
	for p.pos++; p.pos < len(p.text); p.pos++ {
		c, following := p.text[p.pos], digits(p.pos+1)
		goesOn := isDigit(c) || (c == '.' || c == ':') && following > 0 && p.text[p.pos-1] != '.' || c == ',' && following == 3 && !inList
		if !goesOn || strings.HasPrefix(p.text[p.pos:], "..") {
			break
		}
	}
	number = p.text[start:p.pos]
	if p.accept("%", "percent") {
		return number, "%"
	}
	if p.peek("and", "or", "to", "as", "for", "x") != "" || p.peek(thresholdNames...) != "" || p.atNumber() {
		return number, ""
	}
	start = p.next()
	p.pos = len(p.text) - len(strings.TrimLeft(p.rest(), "abcdefghijklmnopqrstuvwxyz0123456789/°"))
	return number, p.text[start:p.pos]
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' || c == '_' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// nearest returns the valid word that is fewest edits away, the first of
// equals, or "" if each would change about half of the word.
func nearest(word string, valid []string) string {
	best, least := "", min(len(word)/2, 3)+1
	for _, v := range valid {
		d := edits(word[:min(len(word), 40)], v)
		if len(v) > 3 && len(word) > 3 && (strings.HasPrefix(word, v) || strings.HasPrefix(v, word)) {
			d = min(d, 2)
		}
		if d < least && d < len(v) {
			best, least = v, d
		}
	}
	return best
}

// edits counts the insertions, deletions, replacements and swaps that turn a into b.
func edits(a, b string) int {
	var older, old []int
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, slices.Clone(row)
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(old[j], old[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
