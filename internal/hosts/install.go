package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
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
	target, mode, err := locate(path)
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
		if outcome.Backup, err = writeNew(path+"."+time.Now().Format(time.DateOnly)+"-*.bak", old, 0o600); err != nil {
			return Outcome{}, err
		}
	}
	draft, err := writeNew(target+".*.tmp", edited, mode)
	if err != nil {
		return Outcome{}, err
	}
	defer os.Remove(draft)
	return outcome, os.Rename(draft, target)
}

// locate returns the file that path leads to, and the permissions to give it.
func locate(path string) (target string, mode fs.FileMode, err error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return path, 0o600, nil
	}
	if target, err = filepath.EvalSymlinks(path); err != nil {
		return "", 0, err
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return "", 0, err
	case !info.Mode().IsRegular():
		return "", 0, errors.New("it is not a file. Name the host's configuration file with --file")
	case info.Mode()&0o200 == 0:
		return "", 0, errors.New("it is read-only. Add by hand what --print shows")
	}
	return target, info.Mode().Perm(), nil
}

// writeNew writes content to a file that did not exist, named by pattern with
// digits for its last "*", and returns its path.
func writeNew(pattern string, content []byte, mode fs.FileMode) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(pattern), filepath.Base(pattern))
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
