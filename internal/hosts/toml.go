package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const tomlKey = "mcp_servers"

// tomlSyntax is Codex's file, with a table for each server.
type tomlSyntax struct{}

func (tomlSyntax) get(doc []byte, name string) (map[string]any, error) {
	root, err := parseTOML(doc)
	if err != nil {
		return nil, err
	}
	return entryAt(root, tomlKey, name)
}

func parseTOML(doc []byte) (map[string]any, error) {
	root := map[string]any{}
	err := toml.Unmarshal(doc, &root)
	if syntaxErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntaxErr.Position()
		return nil, fmt.Errorf("it is not valid TOML (line %d, column %d: %s)",
			line, column, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err != nil {
		return nil, fmt.Errorf("it is not valid TOML (%w)", err)
	}
	return root, nil
}

// put takes the server's tables out and writes them anew at the end, since no
// library edits TOML in place. It then checks that the file means what it should.
func (tomlSyntax) put(doc []byte, s Server) ([]byte, error) {
	want, err := parseTOML(doc)
	if err != nil {
		return nil, err
	}
	entry := table(table(want, tomlKey), s.Name)
	before := fmt.Sprintf("%q", entry)
	entry["command"], entry["args"] = s.Command, anySlice(s.Args)
	for name, value := range s.Env {
		table(entry, "env")[name] = value
	}
	if fmt.Sprintf("%q", entry) == before {
		return doc, nil
	}
	tables, err := toml.Marshal(map[string]any{tomlKey: map[string]any{s.Name: entry}})
	if err != nil {
		return nil, err
	}
	tables = bytes.TrimPrefix(tables, []byte("["+tomlKey+"]\n")) // the file may have that header

	newline := []byte(styleOf(doc).newline)
	edited := bytes.TrimRight(withoutTables(doc, s.Name), "\r\n")
	if len(edited) > 0 {
		edited = slices.Concat(edited, newline, newline)
	}
	edited = append(edited, bytes.ReplaceAll(tables, []byte("\n"), newline)...)
	if got, err := parseTOML(edited); err != nil || !reflect.DeepEqual(got, want) {
		return nil, errors.New("its servers are written inline, not as [mcp_servers.NAME] tables. " +
			"Add by hand what --print shows")
	}
	return edited, nil
}

// table returns the table of that name in parent, adding it if it is missing.
func table(parent map[string]any, name string) map[string]any {
	child, _ := parent[name].(map[string]any)
	child = maps.Clone(child)
	if child == nil {
		child = map[string]any{}
	}
	parent[name] = child
	return child
}

func anySlice(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return values
}

// withoutTables returns a valid doc without the headers and values of a
// server's tables. Comments on lines of their own stay.
func withoutTables(doc []byte, name string) []byte {
	var kept []byte
	parser := unstable.Parser{KeepComments: true}
	parser.Reset(doc)
	from, inside, keep := 0, false, true
	for parser.NextExpression() {
		node := parser.Expression()
		offset := node.Raw.Offset
		var keys []string
		if node.Kind != unstable.Comment {
			for key := node.Key(); key.Next(); {
				offset = key.Node().Raw.Offset
				keys = append(keys, string(key.Node().Data))
			}
		}
		lineStart := bytes.LastIndexByte(doc[:offset], '\n') + 1
		if keep {
			kept = append(kept, doc[from:lineStart]...)
		}
		if node.Kind == unstable.Table || node.Kind == unstable.ArrayTable {
			inside = len(keys) >= 2 && keys[0] == tomlKey && keys[1] == name
		}
		from = lineStart
		keep = !inside || node.Kind == unstable.Comment
	}
	if keep {
		kept = append(kept, doc[from:]...)
	}
	return kept
}
