// Package textfile reads and replaces the small files that people edit by hand.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file in UTF-8, or in UTF-16 with a byte-order mark, of at most so many bytes.
func Read(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	const widest = 2 // bytes of UTF-16 for one of UTF-8
	raw := io.LimitReader(file, int64(widest*(limit+2)))
	data, err := io.ReadAll(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)))
	if len(data) > limit {
		return "", fmt.Errorf("it is larger than %d KiB", limit>>10)
	}
	return string(data), err
}

// Replace puts content at path in one step, so that a reader or a crash meets
// the old file or the new one. A link is followed, and the permissions are kept.
func Replace(path string, content []byte) error {
	mode := fs.FileMode(0o600)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	draft, err := Create(path+".*.tmp", content, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	return os.Rename(draft, path)
}

// Create writes content to a file that did not exist, named by pattern with
// digits for its last "*", and returns its path.
func Create(pattern string, content []byte, mode fs.FileMode) (string, error) {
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
