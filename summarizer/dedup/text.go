package dedup

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var (
	listMarker = lazyRegexp(`^\s*(?:[-*+•]|(\d{1,3})[.)])\s+`)
	heading    = lazyRegexp(`^\s*(?:(#{1,6})\s+\S.*|\*\*[^*]+\*\*:?|[^.!?]{1,60}:)\s*$`)
)

// A line is one line of the text that [Filter.Text] works on.
type line struct {
	marker, body, end string // "- ", the sentences, and the line breaks after them
	number            int    // of a numbered item, else 0
	rank              int    // of a heading, 1 the highest, else 0
	gone              bool
}

func (l *line) indent() int { return len(l.marker) - len(strings.TrimLeft(l.marker, " \t")) }

// Text returns prose or Markdown without the sentences that repeat earlier
// ones, and without any paragraph twice, however far apart. A heading whose
// section is emptied goes too, and numbered lists close their gaps. The same
// sentence under "Lap 3" and under "Lap 4" is no repeat. Text without repeats
// comes back unchanged.
func (f *Filter) Text(text string) string {
	var lines []*line
	var open []*line // the headings and list items that enclose the next line
	seen := map[string]int{}
	for _, paragraph := range paragraphs(text) {
		own := parseLines(paragraph)
		lines = append(lines, own...)
		key := scope(enclosing(open, own[0])) + fold(paragraph)
		first, twice := seen[key]
		twice = twice && own[len(own)-1].rank == 0 && substantial(fold(paragraph))
		if twice {
			f.removed(paragraph, 1, first)
		} else {
			seen[key] = f.next
		}
		for _, l := range own {
			open = enclosing(open, l)
			switch {
			case twice:
				l.gone = true
			case l.rank == 0:
				f.filterLine(l, scope(open))
			}
			if l.rank > 0 || l.marker != "" {
				open = append(open, l)
			}
		}
	}
	if !slices.ContainsFunc(lines, func(l *line) bool { return l.gone }) {
		return join(lines)
	}
	mend(lines)
	return strings.TrimRight(join(lines), " \t\r\n") + text[len(strings.TrimRight(text, " \t\r\n")):]
}

func parseLines(paragraph string) []*line {
	var lines []*line
	for raw := range strings.Lines(paragraph) {
		body := strings.TrimRight(raw, " \t\r\n")
		if body == "" && len(lines) > 0 {
			lines[len(lines)-1].end += raw
			continue
		}
		l := &line{body: body, end: raw[len(body):]}
		item := listMarker().FindStringSubmatch(body)
		title := heading().FindStringSubmatch(body)
		switch {
		case item != nil:
			l.marker, l.body = item[0], body[len(item[0]):]
			l.number, _ = strconv.Atoi(item[1]) // a bullet has none
		case title != nil:
			const lowestRank = 7 // below every # heading
			l.rank = cmp.Or(len(title[1]), lowestRank)
		}
		lines = append(lines, l)
	}
	return lines
}

// encloses reports whether l belongs to the section or list item that parent opens.
func encloses(parent, l *line) bool {
	if parent.rank > 0 {
		return l.rank == 0 || l.rank > parent.rank
	}
	return parent.marker != "" && l.marker != "" && l.indent() > parent.indent()
}

func enclosing(open []*line, l *line) []*line {
	for len(open) > 0 && !encloses(open[len(open)-1], l) {
		open = open[:len(open)-1]
	}
	return open
}

// scope returns the laps, figures and streams that the enclosing lines name.
func scope(open []*line) string {
	var terms []term
	for _, l := range open {
		terms = append(terms, only(read(l.body), stream, place, figure)...)
	}
	return fmt.Sprint(terms)
}

func (f *Filter) filterLine(l *line, group string) {
	if strings.HasPrefix(strings.TrimSpace(l.body), "|") {
		return // a table's rows are not sentences
	}
	var kept strings.Builder
	for _, s := range Split(l.body) {
		if _, repeat := f.Repeats(Finding{Text: s, Group: group}); !repeat {
			kept.WriteString(s)
		}
	}
	switch kept.Len() {
	case len(l.body):
	case 0:
		l.gone = true
	default:
		l.body = strings.TrimRight(kept.String(), " \t")
	}
}

// mend restores the structure around the lines that are gone.
func mend(lines []*line) {
	for i, l := range slices.Backward(lines) {
		had, has := false, false
		for _, child := range lines[i+1:] {
			if !encloses(l, child) {
				break
			}
			had, has = true, !child.gone
			if has {
				break
			}
		}
		if has {
			l.gone = false // an item that others hang from stays
		} else if had && (l.rank > 0 || strings.HasSuffix(strings.TrimRight(l.body, "*"), ":")) {
			l.gone = true
		}
	}
	gaps := map[int]int{} // by indentation: the items gone from the current list
	for _, l := range lines {
		if l.marker == "" {
			clear(gaps)
		}
		if l.number == 1 {
			gaps[l.indent()] = 0
		}
		gap := gaps[l.indent()]
		if l.number > 0 && l.gone {
			gaps[l.indent()]++
		} else if gap > 0 && l.number > gap {
			l.marker = strings.Replace(l.marker, strconv.Itoa(l.number), strconv.Itoa(l.number-gap), 1)
		}
	}
}

func join(lines []*line) string {
	var last *line
	for _, l := range lines {
		if !l.gone {
			last = l
		} else if last != nil && strings.Count(l.end, "\n") > strings.Count(last.end, "\n") {
			last.end = l.end // keep the paragraph break
		}
	}
	var b strings.Builder
	for _, l := range lines {
		if !l.gone {
			b.WriteString(l.marker + l.body + l.end)
		}
	}
	return b.String()
}
