package config

import (
	"errors"
	"maps"
	"os"
	"regexp"
	"strings"
	"syscall"

	"github.com/joho/godotenv"

	"github.com/mcp-strava/mcp-strava/internal/textfile"
)

// FileName is the name of the settings file in the home folder.
const FileName = "config.env"

// maxFileSize is the most of the settings file that is read, in bytes.
const maxFileSize = 64 << 10

// readFile reads NAME=value lines, as any editor saves them. One bad line costs
// only itself.
func (r *reader) readFile(path string) {
	text, err := textfile.Read(path, maxFileSize)
	switch {
	case errors.Is(err, os.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return
	case err != nil:
		r.warn("%s is ignored: %v", FileName, err)
		return
	}
	r.file = map[string]string{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		values, err := parseLine(line)
		if err != nil {
			r.warn("line %d of %s is ignored: %v", i+1, FileName, err)
		}
		maps.Copy(r.file, values)
	}
}

// quotedBeforeComment matches a value between quotes of either kind that a comment follows.
var quotedBeforeComment = regexp.MustCompile(`^("[^"]*"|'[^']*')\s*#`)

// parseLine returns the setting on a line. Its errors do not repeat the line.
func parseLine(line string) (map[string]string, error) {
	name, value, found := strings.Cut(line, "=")
	values, err := godotenv.Unmarshal(strings.TrimSpace(name) + "=''")
	if !found || err != nil {
		return nil, errors.New("write NAME=value")
	}
	// A backslash or a dollar sign is part of a path or a secret here, never an
	// escape or a variable, so such values bypass the library's expansion.
	value = strings.TrimSpace(value)
	if strings.ContainsAny(value, `\$`) {
		if match := quotedBeforeComment.FindStringSubmatch(value); match != nil {
			value = match[1]
		}
		for name := range values {
			values[name] = strings.Trim(value, `"'`)
		}
		return values, nil
	}
	values, err = godotenv.Unmarshal(line)
	if err != nil {
		return nil, errors.New("its quotes do not match")
	}
	return values, nil
}
