package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

// A reader looks settings up and collects what is wrong with them. Warnings
// never repeat a value: a secret may have been pasted into the wrong line.
type reader struct {
	file     map[string]string
	warnings []string
}

func (r *reader) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// text returns a setting, or "" if it is unset.
func (r *reader) text(name string) string {
	return cmp.Or(clean(os.Getenv(name)), clean(r.file[name]))
}

// clean trims a value and drops a placeholder that a host left unfilled.
func clean(value string) string {
	value = strings.TrimSpace(value)
	if strings.HasPrefix(value, "${") && strings.HasSuffix(value, "}") {
		return ""
	}
	return value
}

// parsed returns a setting read by parse, or the zero T if it is unset or wrong.
func parsed[T any](r *reader, name, want string, parse func(string) (T, error)) (value T) {
	text := r.text(name)
	if text == "" {
		return value
	}
	v, err := parse(text)
	if err != nil {
		r.warn("%s is ignored: it must be %s", name, want)
		return value
	}
	return v
}

// tokens returns a count of at least least. A smaller one becomes least rather
// than the default, which is the safe side of a limit.
func (r *reader) tokens(name string, least, fallback int) int {
	n := parsed(r, name, "a whole number of tokens above 0", func(text string) (int, error) {
		n, err := strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(text))
		if n < 1 || n > maxTokens {
			err = strconv.ErrRange
		}
		return n, err
	})
	if n > 0 && n < least {
		r.warn("%s is too low, so it is taken as %d", name, least)
		return least
	}
	return cmp.Or(n, fallback)
}

// quantity returns a measurement between two bounds, in metric units unless it names others.
func (r *reader) quantity(name string, q units.Quantity, least, most float64) activity.Number {
	want := strings.TrimSpace(fmt.Sprintf("from %g to %g %s", least, most, units.Style{}.Unit(q)))
	return parsed(r, name, want, func(text string) (activity.Number, error) {
		v, err := units.Style{}.Parse(q, text)
		if v < least || v > most {
			err = strconv.ErrRange
		}
		return activity.Some(v), err
	})
}

// toggle returns a switch that is off unless set, and inDoubt if it is unreadable.
func (r *reader) toggle(name string, inDoubt bool) bool {
	switch strings.ToLower(r.text(name)) {
	case "", "0", "false", "no", "off":
		return false
	case "1", "true", "yes", "on":
		return true
	}
	r.warn("%s must be true or false, and is taken as %t", name, inDoubt)
	return inDoubt
}

// address returns a base URL without its last slash, and whether it is unset or usable.
func (r *reader) address(name string) (string, bool) {
	text := strings.TrimRight(r.text(name), "/")
	u, err := url.Parse(text)
	usable := err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
	if text != "" && !usable {
		r.warn("%s must start with http:// or https://, so nothing is sent there", name)
		return text, false
	}
	return text, true
}

func parseProvider(text string) (string, error) {
	text = strings.ToLower(text)
	if text == "anthropic" || text == "openai" {
		return text, nil
	}
	return "", errors.ErrUnsupported
}

// locations holds each zone that was loaded, so that equal settings give equal pointers.
var locations sync.Map

func loadLocation(name string) (*time.Location, error) {
	if loc, ok := locations.Load(name); ok {
		return loc.(*time.Location), nil
	}
	loc, err := time.LoadLocation(name)
	if err == nil {
		locations.Store(name, loc)
	}
	return loc, err
}

// expandPath does what a shell would have done: hosts start the server without one.
func expandPath(path string) string {
	if len(path) > 1 && path[0] == '"' && path[len(path)-1] == '"' {
		path = path[1 : len(path)-1]
	}
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		if dir, err := os.UserHomeDir(); err == nil {
			return filepath.Join(dir, path[1:])
		}
	}
	return path
}
