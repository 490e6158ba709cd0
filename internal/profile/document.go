package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A document is the text of a TOML file made of tables such as [[thresholds]].
// It is changed line by line, so that the athlete's comments and layout stay.
type document struct {
	lines  []string
	top    table // the keys before the first table
	tables []table
}

// A table is one [[name]] with the keys below it. Lines count from 1.
type table struct {
	name string
	line int
	keys []key
}

// A key is one line of the form name = value.
type key struct {
	name    string
	value   string // without any quotes
	comment string // at the end of the line
	line    int
}

func (t table) find(name string) (key, bool) {
	i := slices.IndexFunc(t.keys, func(k key) bool { return k.name == name })
	if i < 0 {
		return key{}, false
	}
	return t.keys[i], true
}

// mistakeAt returns the error for a line of the file.
func mistakeAt(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

func parseDocument(text string) (*document, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	d := &document{lines: strings.Split(strings.TrimRight(text, "\n"), "\n")}
	var whole map[string]any
	err := toml.Unmarshal([]byte(text), &whole)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, mistakeAt(line, "%s (write name = value, with text and paces in double quotes)",
			strings.TrimPrefix(syntax.Error(), "toml: "))
	}
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		if err := d.add(&parser, parser.Expression()); err != nil {
			return nil, err
		}
	}
	return d, parser.Error()
}

// add takes in one header or key.
func (d *document) add(parser *unstable.Parser, node *unstable.Node) error {
	if node.Kind == unstable.Comment {
		return nil
	}
	var parts []string
	var line int
	for it := node.Key(); it.Next(); {
		parts = append(parts, string(it.Node().Data))
		line = parser.Shape(it.Node().Raw).Start.Line
	}
	name := strings.ToLower(strings.Join(parts, "."))
	switch node.Kind {
	case unstable.Table:
		return mistakeAt(line, "a heading has two brackets on each side, as in [[thresholds]]")
	case unstable.ArrayTable:
		d.tables = append(d.tables, table{name: name, line: line})
		return nil
	}
	current := &d.top
	if len(d.tables) > 0 {
		current = &d.tables[len(d.tables)-1]
	}
	value := node.Value()
	if _, twice := current.find(name); twice {
		return mistakeAt(line, "%.40q is given twice", name)
	}
	source := d.lines[line-1]
	if value.Kind == unstable.Array || value.Kind == unstable.InlineTable ||
		strings.Contains(source, `"""`) || strings.Contains(source, "'''") {
		return mistakeAt(line, "%.40q takes one plain value, on one line", name)
	}
	k := key{name: name, value: string(value.Data), line: line}
	if comment := node.Next(); comment != nil {
		k.comment = string(comment.Data)
	}
	current.keys = append(current.keys, k)
	return nil
}

// replace puts lines in place of n lines from line first on.
func (d *document) replace(first, n int, lines ...string) error {
	changed, err := parseDocument(strings.Join(slices.Replace(d.lines, first-1, first-1+n, lines...), "\n"))
	if err == nil {
		*d = *changed
	}
	return err
}

// appendTable adds a table with the given lines at the end.
func (d *document) appendTable(name string, lines ...string) error {
	return d.replace(len(d.lines)+1, 0, append([]string{"", "[[" + name + "]]"}, lines...)...)
}

// set gives a key of table i a value, written as TOML.
func (d *document) set(i int, name, value string) error {
	t, line := d.tables[i], name+" = "+value
	if old, ok := t.find(name); ok {
		return d.replace(old.line, 1, strings.TrimSpace(line+" "+old.comment))
	}
	last := t.line
	if len(t.keys) > 0 {
		last = t.keys[len(t.keys)-1].line
	}
	return d.replace(last+1, 0, line)
}

// remove drops a key of table i, if it is there.
func (d *document) remove(i int, name string) error {
	if old, ok := d.tables[i].find(name); ok {
		return d.replace(old.line, 1)
	}
	return nil
}

// removeTable drops table i, and the blank line before it. Comments on lines of their own stay.
func (d *document) removeTable(i int) error {
	for _, k := range d.tables[i].keys {
		if err := d.remove(i, k.name); err != nil {
			return err
		}
	}
	line := d.tables[i].line
	if line > 1 && strings.TrimSpace(d.lines[line-2]) == "" {
		return d.replace(line-1, 2)
	}
	return d.replace(line, 1)
}

func (d *document) text() string { return strings.Join(d.lines, "\n") + "\n" }
