package toolkit

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxArgument is the most bytes that one argument may have.
const maxArgument = 64 << 10

// Arguments are a call's arguments as they arrived.
type Arguments map[string]json.RawMessage

// Decode fills a struct of arguments. Models and shells are loose about types,
// so 12 and "12" are the same, and so are ["a","b"] and "a,b"; null is absent.
// An unknown name is an error: ignoring it would answer a different question.
func (a Arguments) Decode(into any) error {
	target := reflect.ValueOf(into).Elem()
	var names []string
	for _, f := range fields(target.Type()) {
		names = append(names, f.Tag.Get("json"))
	}
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no argument %.40q; the arguments are %s", name, strings.Join(names, ", "))
		}
	}
	for i, f := range fields(target.Type()) {
		value := target.FieldByIndex(f.Index)
		raw := a[names[i]]
		if len(raw) > maxArgument {
			return fmt.Errorf("the argument %s is too long: the limit is 64 KiB", names[i])
		}
		if err := assign(value, raw, enum(f)); err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
		if f.Tag.Get("required") != "" && value.IsZero() {
			return fmt.Errorf("the argument %s is missing", names[i])
		}
	}
	return nil
}

// assign reads one argument, or one item of a list, into v. allowed is nil if any text will do.
func assign(v reflect.Value, raw json.RawMessage, allowed []string) error {
	raw = bytes.TrimSpace(raw)
	if len(raw) == 0 || string(raw) == "null" {
		return nil
	}
	text := string(raw) // a number keeps every digit
	if raw[0] == '"' {
		if err := json.Unmarshal(raw, &text); err != nil {
			return err
		}
	}
	if v.Kind() != reflect.Slice {
		if raw[0] == '[' || raw[0] == '{' {
			return errors.New("give one value, not a list or an object")
		}
		return assignText(v, text, allowed)
	}
	var items []json.RawMessage
	if json.Unmarshal([]byte(text), &items) != nil {
		items = nil
		for _, item := range splitList(text) {
			quoted, _ := json.Marshal(item) // a string: it cannot fail
			items = append(items, quoted)
		}
	}
	for _, item := range items {
		element := reflect.New(v.Type().Elem()).Elem()
		if err := assign(element, item, allowed); err != nil {
			return err
		}
		if !element.IsZero() {
			v.Set(reflect.Append(v, element))
		}
	}
	return nil
}

// splitList splits at the commas that are outside brackets.
func splitList(text string) (items []string) {
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && depth <= 0:
			items = append(items, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return append(items, strings.TrimSpace(text[start:]))
}

// maxNumber bounds a number. Below it, a float64 holds every whole number.
const maxNumber = 1e15

func assignText(v reflect.Value, text string, allowed []string) error {
	word := strings.ToLower(strings.TrimSpace(text))
	if word == "" && jsonType(v.Type()) != "string" {
		return nil
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if reader, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return reader.UnmarshalText([]byte(text))
	}
	number, err := strconv.ParseFloat(word, 64)
	isNumber := err == nil && math.Abs(number) < maxNumber
	switch v.Kind() {
	case reflect.Bool:
		on := slices.Contains([]string{"true", "1", "yes", "on"}, word)
		if !on && !slices.Contains([]string{"false", "0", "no", "off"}, word) {
			return fmt.Errorf("%.40q is neither true nor false", text)
		}
		v.SetBool(on)
	case reflect.Int:
		if !isNumber || number != math.Trunc(number) {
			return fmt.Errorf("%.40q is not a whole number", text)
		}
		v.SetInt(int64(number))
	case reflect.Float64:
		if !isNumber {
			return fmt.Errorf("%.40q is not a number", text)
		}
		v.SetFloat(number)
	default:
		if allowed != nil {
			text = strings.NewReplacer(" ", "_", "-", "_").Replace(word)
			if text != "" && !slices.Contains(allowed, text) {
				return fmt.Errorf("%.40q is not one of %s", word, strings.Join(allowed, ", "))
			}
		}
		v.SetString(text)
	}
	return nil
}

// ParseArguments splits a request's arguments, keeping long numbers exact.
func ParseArguments(req mcp.CallToolRequest) (Arguments, error) {
	args := Arguments{}
	data, err := json.Marshal(req.GetRawArguments())
	if err != nil || json.Unmarshal(data, &args) != nil {
		return nil, errors.New("the arguments must be a JSON object")
	}
	return args, nil
}
