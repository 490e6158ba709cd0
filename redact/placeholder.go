package redact

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// maxArgumentsLen is the most bytes of arguments that a placeholder repeats.
const maxArgumentsLen = 400

// placeholder returns the line that stands for r. Prompt caches rely on its
// being a function of r's call and marker alone.
func placeholder(r result) string {
	const opening = "[FULFILLED] Removed to save context: "
	var what string
	m := r.marker
	switch {
	case r.failed:
		what = "an error"
	case m.Page > 0:
		what = fmt.Sprintf("id %s, mode %s, page %d", m.ID, m.Mode, m.Page)
	default:
		what = fmt.Sprintf("id %s, mode %s", m.ID, m.Mode)
	}
	arguments, ok := argumentsToRepeat(r.call.arguments)
	if !ok {
		return opening + what + ". To read it again, repeat the same call."
	}
	return opening + what + ". To read it again: " + toolName + " " + arguments
}

// hostAddition returns what Claude Code has appended to a result's own string,
// such as a message that the user typed meanwhile. No line of the server's
// opens with its tag, since other people's words are quoted.
func hostAddition(text value) string {
	const tag = "system-reminder"
	if !bytes.Contains(text.raw, []byte(tag)) { // spares decoding the rows
		return ""
	}
	whole := text.text()
	reply, _, found := strings.Cut(whole, "\n<"+tag+">")
	if !found {
		return ""
	}
	return whole[len(strings.TrimRight(reply, "\n")):]
}

// argumentsToRepeat returns a call's arguments on one line, without the notes,
// which the call itself keeps, and without regenerate, which would bring back
// another summary. It returns false if they are unreadable or too long.
func argumentsToRepeat(arguments value) (string, bool) {
	if arguments.isString() {
		arguments, _ = parse([]byte(arguments.text()))
	}
	if !arguments.isObject() {
		return "", false
	}
	line := bytes.NewBufferString("{")
	for key, argument := range arguments.members() {
		name := key.text()
		if name == "notes" || name == "regenerate" {
			continue
		}
		if line.Len() > 1 {
			line.WriteByte(',')
		}
		line.Write(key.raw)
		line.WriteByte(':')
		if json.Compact(line, argument.raw) != nil || line.Len() > maxArgumentsLen {
			return "", false
		}
	}
	return line.String() + "}", true
}
