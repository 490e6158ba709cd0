package expr

import (
	"slices"
	"strings"
)

// A parser reads one clause. It has no separate tokens, since what "5 min" or
// "1,000" is depends on what is expected.
type parser struct {
	*source
	pos        int
	example    string      // of what is being read
	narrows    string      // the name of the clause that chooses samples
	vocabulary *Vocabulary // nil unless a condition on activities is being read

	values, operands, depth int
}

// open starts to read a clause, which may begin with its own name.
func open(clause, typed, example string) *parser {
	p := &parser{source: &source{clause: clause, typed: typed, text: typed}, example: example, narrows: "where"}
	if len(typed) > maxText {
		Place{p.source, 0, example}.Fail("it is too long: the limit is %d characters", maxText)
	}
	p.text = unquote.Replace(Fold(typed))
	p.accept(clause, strings.ReplaceAll(clause, "_", " "))
	return p
}

// close fails unless all of the clause has been read.
func (p *parser) close() {
	if !p.done() {
		p.here().Fail("this was not expected here")
	}
}

// here skips blanks and returns the place of what follows.
func (p *parser) here() Place { return Place{p.source, p.next(), p.example} }

// blanks are what parts words. A quote does, unless words in quotes are expected.
const blanks = ` "'`

var signs = strings.NewReplacer(
	"“", `"`, "”", `"`, "`", `"`, "‘", "'", "’", "'", "\t", " ", "\n", " ", "\r", " ", "\u00a0", " ",
	"−", "-", "–", "-", "[", "(", "]", ")", "≥", ">=", "≤", "<=", "≠", "!=", "&gt;", ">", "&lt;", "<", "&amp;", "&",
)

// Fold returns a text as the words of a clause are: in lower case, with ASCII for quotes and signs.
func Fold(text string) string { return signs.Replace(strings.ToLower(text)) }

var unquote = strings.NewReplacer(`"`, " ", "'", " ")

// next skips blanks and returns the offset of what follows.
func (p *parser) next() int {
	for p.pos < len(p.text) && strings.IndexByte(blanks, p.text[p.pos]) >= 0 {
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
		p.here().Fail("expected %q", sign)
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

// name reads a word, or two that are one name.
func (p *parser) name() Word {
	w := Word{p.here(), p.word()}
	switch {
	case strings.HasSuffix(w.Text, "heart") && p.accept("rate", "-rate"):
		w.Text += "_rate"
	case w.Text == "half" && p.accept("marathon"):
		w.Text += "_marathon"
	case slices.Contains(withSettings, w.Text) && p.peek("(") != "":
		w.Text = p.text[w.offset:p.pos] + p.bracketed()
	}
	return w
}

// withSettings are the names that what follows in brackets is part of, so that
// "smooth(watts, 30s)" can stand wherever a name can.
var withSettings = []string{"smooth", "rolling", "wbal"}

// bracketed reads from an opening bracket to the one that closes it.
func (p *parser) bracketed() string {
	start := p.next()
	for depth := 0; p.pos < len(p.text); p.pos++ {
		switch p.text[p.pos] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			p.pos++
			return p.text[start:p.pos]
		}
	}
	p.here().Fail(`expected ")"`)
	return ""
}

// atWord reports whether a name comes next.
func (p *parser) atWord() bool { return !p.done() && isLetter(p.rest()[0]) }

// atNumber reports whether a number comes next.
func (p *parser) atNumber() bool {
	digits := strings.TrimPrefix(strings.TrimLeft(p.rest(), "+-"), ".")
	return digits != "" && isDigit(digits[0])
}

// amount reads a number and its unit, if it has one: "30 km/h", "4:30/km", "5%".
// In a list, a comma ends the number rather than marking thousands.
func (p *parser) amount(inList bool) Amount {
	a := Amount{Place: p.here()}
	if !p.atNumber() {
		a.Fail("expected a number")
	}
	p.pos++
	for p.pos < len(p.text) && p.inNumber(inList) {
		p.pos++
	}
	a.Number = p.text[a.offset:p.pos]
	switch {
	case p.accept("%", "percent"):
		a.Unit = "%"
	case p.peek("and", "or", "to", "as", "for", "x", "asc", "desc") != "": // these are no units
	case p.peek(ThresholdNames...) != "", p.atNumber():
	default:
		start := p.next()
		p.pos = len(p.text) - len(strings.TrimLeft(p.rest(), "abcdefghijklmnopqrstuvwxyz0123456789/°"))
		a.Unit = p.text[start:p.pos]
	}
	return a
}

// inNumber reports whether the next character goes on with a number.
func (p *parser) inNumber(inList bool) bool {
	after := p.text[p.pos+1:]
	digits := len(after) - len(strings.TrimLeft(after, "0123456789"))
	switch c := p.text[p.pos]; c {
	case '.', ':':
		return digits > 0 && p.text[p.pos-1] != '.'
	case ',':
		return digits == 3 && !inList
	default:
		return isDigit(c)
	}
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' || c == '_' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
