package files

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/units"
)

// maxFiles is the most files and folders that an archive may hold.
const maxFiles = 200_000

const (
	tableName   = "activities.csv"
	profileName = "profile.csv"
)

// A tree is the files of an archive at one moment. Nothing is ever opened but
// an entry of a tree, so no id or cell can name a path outside it.
type tree struct {
	entries []entry // by name
	dir     string  // the folder that holds the entries, unless they are in a zip
	single  bool    // the archive is one activity file
	zip     *os.File
	stamp   string            // of the zip
	zips    map[string]opened // those among the files, by name
	shelf   *Shelf            // that it was made from, if any
}

// An entry is one file.
type entry struct {
	name    string // with slashes, relative to the archive
	stamp   string // changes whenever the content may have
	packed  *zip.File
	holder  string // the zip of the folder that it is packed in, if any
	shelved *Shelved
	err     error // why it cannot be read
}

func stampOf(info fs.FileInfo) string {
	return fmt.Sprintf("%d %d %o", info.Size(), info.ModTime().UnixNano(), info.Mode())
}

// scan lists the archive at root. It returns previous if nothing has changed.
func scan(root string, previous *tree) (t *tree, err error) {
	if strings.EqualFold(filepath.Base(root), tableName) {
		root = filepath.Dir(root)
	}
	info, err := os.Stat(root)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		t, err = scanFolder(root)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is neither a file nor a folder")
	case previous != nil && previous.stamp == stampOf(info):
		return previous, nil
	default:
		t, err = scanFile(root, info)
	}
	if err != nil {
		return nil, err
	}
	t.openZips(previous)
	slices.SortStableFunc(t.entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	t.entries = slices.CompactFunc(t.entries, func(a, b entry) bool { return a.name == b.name })
	same := func(a, b entry) bool { return a.name == b.name && a.stamp == b.stamp }
	if previous != nil && t.zip == nil && t.dir == previous.dir && slices.EqualFunc(t.entries, previous.entries, same) {
		return previous, nil
	}
	return t, nil
}

var (
	errTooMany = fmt.Errorf("it holds more than the limit of %s files", units.Count(maxFiles))
	errBadLink = errors.New("it is a link that leads nowhere or out of the archive")
)

func scanFolder(dir string) (*tree, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	t := &tree{dir: dir}
	seen := 0
	err = fs.WalkDir(root.FS(), ".", func(name string, d fs.DirEntry, err error) error {
		seen++
		switch {
		case seen > maxFiles:
			return errTooMany
		case name == ".":
			return err
		case err != nil:
			t.entries = append(t.entries, entry{name: name, err: err})
		case d.IsDir() && hidden(d.Name()):
			return fs.SkipDir
		case !d.IsDir() && wanted(name):
			t.add(root, name, d)
		}
		return nil
	})
	return t, err
}

// add lists a file of a folder, following a link only if it stays inside.
func (t *tree) add(root *os.Root, name string, d fs.DirEntry) {
	info, err := d.Info()
	if d.Type()&fs.ModeSymlink != 0 {
		info, err = root.Stat(name)
		if err != nil {
			t.entries = append(t.entries, entry{name: name, err: errBadLink})
		}
	}
	if err == nil && info.Mode().IsRegular() {
		t.entries = append(t.entries, entry{name: name, stamp: stampOf(info)})
	}
}

// scanFile lists a zip, or else takes the file for an activity.
func scanFile(name string, info fs.FileInfo) (*tree, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	var magic [2]byte
	_, _ = f.ReadAt(magic[:], 0) // what is too short for this is no zip
	if string(magic[:]) != "PK" {
		_ = f.Close() // only read
		name, err = filepath.EvalSymlinks(name)
		if err != nil {
			return nil, err
		}
		only := entry{name: filepath.Base(name), stamp: stampOf(info)}
		return &tree{dir: filepath.Dir(name), single: true, entries: []entry{only}}, nil
	}
	packed, _ := zip.NewReader(f, info.Size()) // an error beside a reader is about names, which are never paths here
	switch {
	case packed == nil:
		err = errZipDamaged
	case len(packed.File) > maxFiles:
		err = errTooMany
	default:
		t := &tree{zip: f, stamp: stampOf(info)}
		for _, file := range packed.File {
			name := zippedName(file)
			if file.Mode().IsRegular() && name != "" && wanted(name) {
				stamp := fmt.Sprintf("%d %x", file.UncompressedSize64, file.CRC32)
				t.entries = append(t.entries, entry{name: name, stamp: stamp, packed: file})
			}
		}
		return t, nil
	}
	_ = f.Close() // only read
	return nil, err
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

// wanted reports whether a file could be an activity or a table that is read.
// The export's other tables hold contacts, logins and the like, and stay shut.
func wanted(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if hidden(part) {
			return false
		}
	}
	base := strings.ToLower(path.Base(name))
	switch path.Ext(base) {
	case ".csv":
		return base == tableName || base == profileName
	case ".jpg", ".jpeg", ".png", ".gif", ".heic", ".webp", ".mp4", ".mov", ".pdf", ".json", ".html", ".md", ".xlsx",
		".db", ".db-wal", ".db-shm", ".lock", ".env", ".cols", ".part", ".crdownload", ".tmp":
		return false
	}
	return true
}

// open returns the content of an entry.
func (t *tree) open(e *entry) (io.ReadCloser, error) {
	switch {
	case e.err != nil:
		return nil, e.err
	case e.packed == nil:
		f, err := os.OpenInRoot(t.dir, filepath.FromSlash(e.name))
		if err != nil {
			return nil, err
		}
		if info, err := f.Stat(); err == nil && info.Size() > activityfile.MaxUnpacked {
			_ = f.Close() // only read
			return nil, activityfile.TooLarge(activityfile.MaxUnpacked)
		}
		return f, nil
	case e.packed.UncompressedSize64 > activityfile.MaxUnpacked:
		return nil, activityfile.TooLarge(activityfile.MaxUnpacked)
	case locked(e.packed):
		return nil, errZipLocked
	}
	return e.packed.Open()
}

// restamp returns what tells now whether an entry has changed since the scan.
func (t *tree) restamp(e *entry) string {
	if e.shelved != nil {
		return e.stamp
	}
	name := filepath.Join(t.dir, filepath.FromSlash(cmp.Or(e.holder, e.name)))
	if t.zip != nil {
		name = t.zip.Name()
	}
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return stampOf(info)
}

func (t *tree) close() {
	if t != nil && t.zip != nil {
		_ = t.zip.Close() // only read
	}
}
