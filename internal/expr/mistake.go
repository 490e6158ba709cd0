package expr

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Mistake is a part of a request that cannot be read, or that cannot be answered.
type Mistake struct {
	Clause   string // the name of its argument, such as "where"
	Typed    string // the clause, or the item of select, as it was given
	Column   int    // of the mistake, counting characters from 1
	Near     string // the text from there on
	Problem  string
	Example  string // a clause of the same kind that is right
	Mended   string // Typed with the nearest valid word put in, if there is one
	Misspelt bool   // it is a word that names nothing
	Lacking  bool   // it is well written, but the recording lacks what it takes
	Elsewhere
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

// A source is the text of one clause.
type source struct {
	clause, typed string
	text          string // typed, in lower case and with plain signs
}

// A Place is where a node starts in its clause.
type Place struct {
	source  *source
	offset  int
	example string // of what is written there
}

// Start returns the place, so that every node has this method.
func (p Place) Start() Place { return p }

// Like returns the place with another example for its mistakes.
func (p Place) Like(example string) Place {
	p.example = example
	return p
}

func (p Place) mistake(problem string) *Mistake {
	return &Mistake{
		Clause:  p.source.clause,
		Typed:   p.source.typed,
		Column:  utf8.RuneCountInString(p.source.text[:p.offset]) + 1,
		Near:    strings.TrimSpace(p.source.text[p.offset:]),
		Problem: problem,
		Example: p.example,
	}
}

// Fail stops at a mistake in this place. It panics, for [Catch] to recover:
// reading goes no further than the first mistake.
func (p Place) Fail(problem string, args ...any) {
	panic(p.mistake(fmt.Sprintf(problem, args...)))
}

// Lacks is [Place.Fail] for what is well written, but not recorded.
func (p Place) Lacks(problem string, args ...any) {
	m := p.mistake(fmt.Sprintf(problem, args...))
	m.Lacking = true
	panic(m)
}

// Instead is [Place.Fail] for the n bytes from here, where other text would be right.
func (p Place) Instead(n int, right, problem string, args ...any) {
	m := p.mistake(fmt.Sprintf(problem, args...))
	m.Mended = p.Replace(n, right)
	panic(m)
}

// Replace returns the clause with other text for the n bytes from here.
func (p Place) Replace(n int, text string) string {
	return p.source.text[:p.offset] + text + p.source.text[min(p.offset+n, len(p.source.text)):]
}

// To returns the clause from here to a later place.
func (p Place) To(end Place) string { return p.source.text[p.offset:end.offset] }

// Unknown is [Place.Fail] for a word that names no such thing as what. It offers
// the nearest of the valid words, or else the usual ones.
func (w Word) Unknown(what string, valid []string, usual string) {
	if w.Text == "" {
		w.Fail("expected a %s: %s", what, usual)
	}
	near := nearest(w.Text, valid)
	if near == "" {
		w.Fail("there is no %s %.24q; use %s", what, w.Text, usual)
	}
	m := w.mistake(fmt.Sprintf("there is no %s %.24q; did you mean %s?", what, w.Text, near))
	m.Mended = w.Replace(len(w.Text), near)
	m.Misspelt = true
	panic(m)
}

// Part returns a piece of a word at its own place, as the "watts" of "smooth(watts)".
func (w Word) Part(text string) Word {
	if at := strings.LastIndex(w.Text, text); at >= 0 {
		w.offset += at
		w.Text = text
	}
	return w
}

// Cut divides a word at its first underscore, as "avg_watts".
func (w Word) Cut() (head, tail Word, ok bool) {
	head, tail = w, w
	head.Text, tail.Text, ok = strings.Cut(w.Text, "_")
	tail.offset += len(w.Text) - len(tail.Text)
	return head, tail, ok
}

// Catch runs read, and returns the [*Mistake] that it failed with, if any.
func Catch(read func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Mistake:
			err = r
		default:
			panic(r)
		}
	}()
	read()
	return nil
}

// nearest returns the valid word that is fewest edits away, the first of
// equals, or "" if each would change about half of the word.
func nearest(word string, valid []string) string {
	const mostEdits, prefixEdits, longestWord = 3, 2, 40
	best := ""
	least := min(len(word)/2, mostEdits) + 1
	for _, v := range valid {
		d := edits(word[:min(len(word), longestWord)], v)
		if len(v) > 3 && len(word) > 3 && (strings.HasPrefix(word, v) || strings.HasPrefix(v, word)) {
			d = min(d, prefixEdits)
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
