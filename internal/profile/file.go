package profile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcp-strava/mcp-strava/internal/textfile"
)

// FileName is the name, in the home folder, of what the athlete told us.
const FileName = "athlete.toml"

const (
	fileVersion = 1
	maxFileSize = 1 << 20 // bytes
	lockWait    = 20 * time.Second
)

// preamble opens a new file.
const preamble = `# What you told mcp-strava about yourself. You may edit this file.
# Each [[thresholds]] holds from its date (since) on, or without one for all dates.
# It may name a sport, and has any of: ftp, max_hr, threshold_hr, rest_hr,
# threshold_pace (such as "4:30/km" or "1:45/100m") and weight (kg, or "150lb").
# Each [[corrections]] names an activity (id), and has any of: exclude ("records"
# or "all"), race, distance and time (official), from and to (a crop, as "1:05:00").
version = 1
`

// A File is the content of athlete.toml.
type File struct {
	Entries     []Entry
	Corrections Corrections

	doc    *document
	tables []int // of each entry, in doc
}

// Read returns the file at path. One that does not exist is empty.
func Read(path string) (*File, error) {
	text, err := textfile.Read(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		err = nil
	}
	if strings.TrimSpace(text) == "" {
		text = preamble
	}
	f := &File{}
	if err == nil {
		f.doc, err = parseDocument(text)
	}
	if err == nil {
		err = f.read()
	}
	if err != nil {
		return nil, fmt.Errorf("the file %s cannot be read, %w. Mend it in %s", FileName, err, filepath.Dir(path))
	}
	return f, nil
}

// read fills the file from its document.
func (f *File) read() error {
	if version, ok := f.doc.top.find("version"); ok && version.value != strconv.Itoa(fileVersion) {
		return mistakeAt(version.line, "it has version %.10s, and this mcp-strava reads version %d: upgrade",
			version.value, fileVersion)
	}
	for _, k := range f.doc.top.keys {
		if k.name != "version" {
			return mistakeAt(k.line, "%.40q belongs below a line [[%s]]", k.name, entryTable)
		}
	}
	f.Entries, f.tables, f.Corrections = nil, nil, Corrections{}
	for i, t := range f.doc.tables {
		if t.name == correctionTable {
			if err := f.readCorrection(t); err != nil {
				return err
			}
			continue
		}
		if t.name != entryTable {
			return mistakeAt(t.line, "there is no heading %.40q: write [[%s]] or [[%s]]",
				t.name, entryTable, correctionTable)
		}
		e, err := readEntry(t)
		if err != nil {
			return err
		}
		f.Entries = append(f.Entries, e)
		f.tables = append(f.tables, i)
	}
	if i, err := checkOrder(f.Entries, Values{}); err != nil {
		return mistakeAt(f.doc.tables[f.tables[i]].line, "%w", err)
	}
	return nil
}

// Update changes the file at path. Other processes wait their turn, and the file
// is replaced in one step. If it cannot be read, or change fails, it stays as it is.
func Update(ctx context.Context, path string, change func(*File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(waiting, 5*time.Millisecond); err != nil {
		return fmt.Errorf("%s cannot be locked: %w", FileName, err)
	}
	defer lock.Close()

	f, err := Read(path)
	if err != nil {
		return err
	}
	if err := change(f); err != nil {
		return err
	}
	text := f.doc.text()
	if _, ok := f.doc.top.find("version"); !ok {
		text = fmt.Sprintf("version = %d\n%s", fileVersion, text)
	}
	if len(text) > maxFileSize {
		return fmt.Errorf("%s would pass its limit of 1 MiB: remove some entries", FileName)
	}
	return textfile.Replace(path, []byte(text))
}
