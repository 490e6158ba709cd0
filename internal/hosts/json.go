package hosts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonSyntax is a JSON file whose servers are the members of one object.
type jsonSyntax struct {
	key      string // the name of that object
	typed    bool   // entries name their transport
	comments bool   // the host allows comments and trailing commas
}

func (j jsonSyntax) get(doc []byte, name string) (map[string]any, error) {
	if len(bytes.TrimSpace(doc)) == 0 {
		return nil, nil
	}
	root, err := parseJSON(doc)
	if err != nil {
		return nil, err
	}
	if !j.comments && !root.IsStandard() {
		return nil, errors.New("it has a comment or a trailing comma, which this host cannot read")
	}
	root = root.Clone() // its comments are doc's bytes, which Standardize blanks
	root.Standardize()
	var found any
	if err := json.Unmarshal(root.Pack(), &found); err != nil {
		return nil, err
	}
	return entryAt(found, j.key, name)
}

func parseJSON(doc []byte) (hujson.Value, error) {
	root, err := hujson.Parse(append(slices.Clip(doc), '\n')) // a last comment may lack its line break
	if err != nil {
		return root, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return root, nil
}

// entryAt returns the table of a server in a decoded file, or nil. It checks each
// table that an edit writes to.
func entryAt(root any, key, name string) (map[string]any, error) {
	var err error
	asTable := func(found any, what string) map[string]any {
		table, ok := found.(map[string]any)
		if !ok && found != nil {
			err = fmt.Errorf("%s should hold names and values", what)
		}
		return table
	}
	file := asTable(root, "the file")
	servers := asTable(file[key], key)
	entry := asTable(servers[name], key+"."+name)
	asTable(entry["env"], key+"."+name+".env")
	if err != nil {
		return nil, err
	}
	return entry, nil
}

func (j jsonSyntax) put(doc []byte, s Server) ([]byte, error) {
	if len(bytes.TrimSpace(doc)) == 0 {
		doc = []byte("{}\n")
	}
	var err error
	set := func(value any, path ...string) {
		if err == nil {
			doc, err = setJSON(doc, append([]string{j.key, s.Name}, path...), value)
		}
	}
	// A new member goes first in its object, so these run from last to first.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s.Env))) {
		set(s.Env[name], "env", name)
	}
	set(s.Args, "args")
	set(s.Command, "command")
	if j.typed {
		set("stdio", "type")
	}
	return doc, err
}

// setJSON returns doc with value at path, and all else byte for byte. Objects
// on the way that are missing or null are created.
func setJSON(doc []byte, path []string, value any) ([]byte, error) {
	at, err := parseJSON(doc)
	if err != nil {
		return nil, err
	}
	style := styleOf(doc)
	for depth, key := range path {
		object, ok := at.Value.(*hujson.Object)
		if !ok {
			return setJSON(splice(doc, at.StartOffset, at.EndOffset, "{}"), path, value)
		}
		member, ok := lastMember(object, key)
		if !ok {
			text := style.line(depth+1) + encode(key) + ": null"
			if len(object.Members) > 0 {
				text += ","
			} else if !bytes.Contains(object.AfterExtra, []byte("\n")) {
				text += style.line(depth)
			}
			return setJSON(splice(doc, at.StartOffset+1, at.StartOffset+1, text), path, value)
		}
		at = member
	}
	return splice(doc, at.StartOffset, at.EndOffset, encode(value)), nil
}

// lastMember returns the last member of that name, the one that hosts read.
func lastMember(object *hujson.Object, name string) (hujson.Value, bool) {
	for _, member := range slices.Backward(object.Members) {
		if member.Name.Value.(hujson.Literal).String() == name {
			return member.Value, true
		}
	}
	return hujson.Value{}, false
}

func splice(doc []byte, from, to int, text string) []byte {
	return slices.Concat(doc[:from], []byte(text), doc[to:])
}

// encode returns a string or a list of strings as JSON, with "&" left readable.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings always encode
	return strings.TrimSpace(text.String())
}

// A style is how a file ends and indents its lines.
type style struct{ newline, indent string }

func styleOf(doc []byte) style {
	indent := bytes.TrimSuffix(regexp.MustCompile(`(?m)^[ \t]+"`).Find(doc), []byte(`"`))
	s := style{"\n", cmp.Or(string(indent), "  ")}
	if bytes.Contains(doc, []byte("\r\n")) {
		s.newline = "\r\n"
	}
	return s
}

func (s style) line(depth int) string { return s.newline + strings.Repeat(s.indent, depth) }
