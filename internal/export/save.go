// Package export writes recordings as GPX and TCX files, into one folder and
// never over a file that is there.
package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	maxNameBytes = 100
	maxCopies    = 1000
)

// A File is what [Save] wrote.
type File struct {
	Path    string // absolute
	Bytes   int64
	Renamed bool // its first choice of name was taken
}

// Save creates a file in dir, and dir if need be, and fills it with write. Its
// name is the letters and digits of title, with a number added if that is
// taken, and the extension ext. After an error no file is left.
func Save(dir, title, ext string, write func(io.Writer) error) (File, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return File{}, err
	}
	for n := 1; n <= maxCopies; n++ {
		file := File{Path: filepath.Join(dir, slug(title)), Renamed: n > 1}
		if file.Renamed {
			file.Path += fmt.Sprintf("_%d", n)
		}
		file.Path += "." + slug(ext)
		// O_EXCL refuses a symbolic link too, even one that leads nowhere.
		f, err := os.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return File{}, err
		}
		file.Bytes, err = fill(f, write)
		if err != nil {
			return File{}, errors.Join(err, os.Remove(file.Path))
		}
		return file, nil
	}
	return File{}, fmt.Errorf("there are %d copies in %s already", maxCopies, dir)
}

// fill writes and closes f, and returns its size.
func fill(f *os.File, write func(io.Writer) error) (size int64, err error) {
	buffered := bufio.NewWriterSize(f, 64<<10)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		size, err = f.Seek(0, io.SeekCurrent)
	}
	return size, errors.Join(err, f.Close())
}

// slug returns the words of text in lower case between hyphens, which is a
// name on any file system and a single word to any shell.
func slug(text string) string {
	between := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mc) }
	words := strings.FieldsFunc(strings.ToLower(text), between)
	name := strings.Join(words, "-")
	if len(name) > maxNameBytes {
		name = strings.TrimRight(strings.ToValidUTF8(name[:maxNameBytes], ""), "-")
	}
	if name == "" {
		return "export"
	}
	return name
}
