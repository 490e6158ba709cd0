package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/textfile"
)

// byteOrderMark opens the files that some Windows editors save.
const byteOrderMark = "\ufeff"

// An Outcome says what Install did.
type Outcome struct {
	Changed bool
	Backup  string // the path of the earlier content; "" if there was no file
}

// Install adds s to the host's configuration at path, or brings its entry up to
// date. The file is copied first, then replaced in one step; its permissions
// stay, and so does a symbolic link to it. On an error it is unchanged.
func (h Host) Install(path string, s Server) (Outcome, error) {
	outcome, err := h.install(path, s)
	if err != nil {
		return Outcome{}, fmt.Errorf("%s was not changed: %w", path, err)
	}
	return outcome, nil
}

func (h Host) install(path string, s Server) (Outcome, error) {
	target, err := locate(path)
	if err != nil {
		return Outcome{}, err
	}
	old, err := os.ReadFile(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Outcome{}, err
	}
	doc, marked := bytes.CutPrefix(old, []byte(byteOrderMark))
	edited, err := h.edit(doc, s)
	if err != nil || bytes.Equal(edited, doc) {
		return Outcome{}, err
	}
	if marked {
		edited = append([]byte(byteOrderMark), edited...)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Changed: true}
	if len(old) > 0 {
		outcome.Backup, err = textfile.Create(path+"."+time.Now().Format(time.DateOnly)+"-*.bak", old, 0o600)
		if err != nil {
			return Outcome{}, err
		}
	}
	return outcome, textfile.Replace(target, edited)
}

// locate returns the file that path leads to, if that can be written.
func locate(path string) (target string, err error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	target, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a file. Name the host's configuration file with --file")
	case info.Mode()&0o200 == 0:
		return "", errors.New("it is read-only. Add by hand what --print shows")
	}
	return target, nil
}
