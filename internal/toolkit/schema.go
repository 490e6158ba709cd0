package toolkit

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// schema returns the JSON Schema of a struct of arguments, in field order.
// Embedded structs add their fields. The tags are
//
//	json:"name"      the argument's name
//	help:"…"         its description
//	enum:"a,b"       the values of a string, or of a list's items
//	required:"true"  it must be given
//
// A field is a string, bool, int or float64, a type that reads itself from
// text, a list of those, or a pointer to one where absent differs from zero.
func schema(t reflect.Type) json.RawMessage {
	type property struct {
		Type        string    `json:"type"`
		Enum        []string  `json:"enum,omitempty"`
		Items       *property `json:"items,omitempty"`
		Description string    `json:"description,omitempty"`
	}
	var properties, required []string
	for _, f := range fields(t) {
		p := property{Type: jsonType(f.Type), Enum: enum(f)}
		if f.Type.Kind() == reflect.Slice {
			p = property{Type: "array", Items: &property{Type: p.Type, Enum: p.Enum}}
		}
		p.Description = f.Tag.Get("help")
		text, _ := json.Marshal(p) // only strings: it cannot fail
		name := strconv.Quote(f.Tag.Get("json"))
		properties = append(properties, name+":"+string(text))
		if f.Tag.Get("required") != "" {
			required = append(required, name)
		}
	}
	text := `{"type":"object","properties":{` + strings.Join(properties, ",") + "}"
	if required != nil {
		text += `,"required":[` + strings.Join(required, ",") + "]"
	}
	return json.RawMessage(text + "}")
}

// fields returns the fields of a struct that are arguments.
func fields(t reflect.Type) []reflect.StructField {
	untagged := func(f reflect.StructField) bool { return f.Tag.Get("json") == "" }
	return slices.DeleteFunc(reflect.VisibleFields(t), untagged)
}

func enum(f reflect.StructField) []string {
	if values := f.Tag.Get("enum"); values != "" {
		return strings.Split(values, ",")
	}
	return nil
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return jsonType(t.Elem())
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	case reflect.Float64:
		return "number"
	}
	return "string"
}
