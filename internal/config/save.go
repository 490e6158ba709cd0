package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/textfile"
)

// File returns the path of the settings file.
func (c Config) File() string { return filepath.Join(c.Home, FileName) }

// KeyIsUnsaved reports whether the key to intervals.icu is one that only this environment has.
func KeyIsUnsaved(c Config) bool {
	r := &reader{}
	r.readFile(c.File())
	return c.Intervals.Key != "" && c.Intervals.Key != r.file[IntervalsKey]
}

// plainValue matches what reads the same from the file without quotes.
var plainValue = regexp.MustCompile(`^[^\s"'#]+$`)

// SaveIntervals writes the key to intervals.icu into the settings file, with the
// address that it is for, and keeps the file's other lines.
func (c Config) SaveIntervals() error {
	text, err := textfile.Read(c.File(), maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s was not changed: %w", c.File(), err)
	}
	for _, setting := range [][2]string{{IntervalsKey, c.Intervals.Key}, {"INTERVALS_API_URL", c.Intervals.URL}} {
		name, value := setting[0], setting[1]
		if value == "" {
			continue
		}
		if !plainValue.MatchString(value) {
			return fmt.Errorf("%s cannot hold spaces, quotes or #: copy it again", name)
		}
		text = withSetting(text, name, value)
	}
	if err := os.MkdirAll(c.Home, 0o700); err != nil {
		return err
	}
	// The file may have been made by hand, for anyone to read.
	if err := os.Chmod(c.File(), 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return textfile.Replace(c.File(), []byte(text))
}

// withSetting returns the text of a settings file with a name set to a value.
func withSetting(text, name, value string) string {
	line := regexp.MustCompile(`(?m)^[ \t]*(export[ \t]+)?` + name + `[ \t]*=[^\r\n]*`)
	if line.MatchString(text) {
		return line.ReplaceAllLiteralString(text, name+"="+value)
	}
	end := "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += end
	}
	return text + name + "=" + value + end
}
