package config

import (
	"errors"
	"maps"
	"os"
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
		name, value, found := strings.Cut(line, "=")
		values, err := godotenv.Unmarshal(strings.TrimSpace(name) + "=''")
		if !found || err != nil {
			r.warn("line %d of %s is ignored: write NAME=value", i+1, FileName)
			continue
		}
		// A backslash or a dollar sign is part of a path or a secret here, never an
		// escape or a variable, so such values bypass the library's expansion.
		value = strings.TrimSpace(value)
		if strings.ContainsAny(value, `\$`) {
			for name := range values {
				values[name] = strings.Trim(value, `"'`)
			}
		} else if values, err = godotenv.Unmarshal(line); err != nil {
			r.warn("line %d of %s is ignored: its quotes do not match", i+1, FileName)
			continue
		}
		maps.Copy(r.file, values)
	}
}
