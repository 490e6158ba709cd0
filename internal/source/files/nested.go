package files

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Limits on the zips inside an archive. Garmin's export is two deep, and a folder
// or a zip that holds it adds at most one.
const (
	maxZipDepth = 3
	// maxZipBytes bounds the inner zips, which must be unpacked to be listed.
	maxZipBytes = 4 << 30
	// maxZippedBytes bounds the activity files in all of them.
	maxZippedBytes = 32 << 30
)

var (
	errZipDamaged = errors.New("it is a zip that is damaged or not fully downloaded")
	errZipLocked  = errors.New("it is locked with a password")
	errZipDeep    = fmt.Errorf("it is a zip past the limit of %d zips inside one another; unpack it", maxZipDepth)
	errZipLarge   = fmt.Errorf("it takes the zips inside zips past the limit of %d GB; unpack the outer one",
		maxZipBytes>>30)
	errZipped = fmt.Errorf("it takes the zipped files past the limit of %d GB", maxZippedBytes>>30)
)

// An opened zip is what one zip of a tree holds, at any depth.
type opened struct {
	stamp   string
	entries []entry
	used    allowance
}

// An allowance counts what the limits bound.
type allowance struct {
	files                 int
	zipBytes, zippedBytes uint64
}

func (a allowance) plus(b allowance) allowance {
	return allowance{a.files + b.files, a.zipBytes + b.zipBytes, a.zippedBytes + b.zippedBytes}
}

func (a allowance) minus(b allowance) allowance {
	return allowance{a.files - b.files, a.zipBytes - b.zipBytes, a.zippedBytes - b.zippedBytes}
}

func isZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// openZips replaces each zip among the entries with the files in it, named as if
// it were a folder. A zip of a folder is listed again only when it has changed.
func (t *tree) openZips(previous *tree) {
	if t.single {
		return
	}
	var known map[string]opened
	if previous != nil && t.zip == nil && previous.dir == t.dir {
		known = previous.zips
	}
	u := unpacker{used: allowance{files: len(t.entries)}}
	t.zips = map[string]opened{}
	entries := make([]entry, 0, len(t.entries))
	for _, e := range t.entries {
		if e.err != nil || !isZip(e.name) {
			entries = append(entries, e)
			continue
		}
		inside, listed := known[e.name]
		if listed && inside.stamp == e.stamp {
			u.used = u.used.plus(inside.used)
		} else {
			inside = u.open(t, e)
		}
		if !slices.ContainsFunc(inside.entries, mayOpenLater) {
			t.zips[e.name] = inside
		}
		entries = append(entries, inside.entries...)
	}
	t.entries = entries
}

// mayOpenLater reports whether an entry failed for a reason that is not in its file, such as a full disk.
func mayOpenLater(e entry) bool { return mayPass(e.err) }

// An unpacker lists the zips of one scan, within the limits.
type unpacker struct {
	used    allowance
	spool   *os.File // holds the zips that were compressed inside another; made when first needed
	spooled int64
}

// open lists one of a tree's own entries.
func (u *unpacker) open(t *tree, e entry) opened {
	before := u.used
	var entries []entry
	if e.packed != nil {
		entries = u.inner(e, t.zip, 2)
	} else {
		entries = u.outer(t.dir, e)
	}
	return opened{e.stamp, entries, u.used.minus(before)}
}

// outer lists a zip that lies in a folder.
func (u *unpacker) outer(dir string, e entry) []entry {
	e.holder = e.name
	info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(e.name)))
	if err != nil {
		return failed(e, err)
	}
	return u.list(e, io.NewSectionReader(closedFile{dir, e.name}, 0, info.Size()), 1)
}

// inner lists a zip that lies in another, whose content is parent.
func (u *unpacker) inner(e entry, parent io.ReaderAt, depth int) []entry {
	size := e.packed.UncompressedSize64
	switch {
	case depth > maxZipDepth:
		return failed(e, errZipDeep)
	case locked(e.packed):
		return failed(e, errZipLocked)
	case e.packed.Method == zip.Store:
		offset, err := e.packed.DataOffset()
		if err != nil {
			return failed(e, errZipDamaged)
		}
		return u.list(e, io.NewSectionReader(parent, offset, int64(e.packed.CompressedSize64)), depth)
	case size > maxZipBytes || u.used.zipBytes+size > maxZipBytes:
		return failed(e, errZipLarge)
	}
	u.used.zipBytes += size
	content, err := u.unpack(e.packed)
	if err != nil {
		return failed(e, err)
	}
	return u.list(e, content, depth)
}

// list returns the entries of the zip e, which lies inside depth-1 others.
func (u *unpacker) list(e entry, content *io.SectionReader, depth int) (entries []entry) {
	packed, err := zip.NewReader(content, content.Size()) // an error beside a reader is about names
	switch {
	case mayPass(err):
		return failed(e, err)
	case packed == nil:
		return failed(e, errZipDamaged)
	}
	var size uint64
	for _, file := range packed.File {
		name := zippedName(file)
		if !file.Mode().IsRegular() || !wanted(name) || !namedAsRead(name) {
			continue
		}
		size += min(file.UncompressedSize64, maxZippedBytes+1)
		entries = append(entries, entry{name: e.name + "/" + name, stamp: e.stamp, packed: file, holder: e.holder})
	}
	switch {
	case u.used.files+len(entries) > maxFiles:
		return failed(e, errTooMany)
	case u.used.zippedBytes+size > maxZippedBytes:
		return failed(e, errZipped)
	}
	u.used = u.used.plus(allowance{files: len(entries), zippedBytes: size})

	var all []entry
	for _, inside := range entries {
		if isZip(inside.name) {
			all = append(all, u.inner(inside, content, depth+1)...)
		} else {
			all = append(all, inside)
		}
	}
	return all
}

// locked reports whether a zipped file is encrypted.
func locked(file *zip.File) bool { return file.Flags&1 != 0 }

// zippedName returns a zipped file's name, which never leads out of its zip.
func zippedName(file *zip.File) string {
	return path.Clean("/" + strings.ReplaceAll(file.Name, `\`, "/"))[1:]
}

// namedAsRead reports whether a file's name is that of something that is read.
// Inner zips may be of anything, and what else they hold is not even sniffed.
func namedAsRead(name string) bool {
	return slices.Contains([]string{".fit", ".gpx", ".tcx", ".csv", ".zip"}, path.Ext(fold(name)))
}

func failed(e entry, err error) []entry {
	e.err = err
	return []entry{e}
}

// unpack appends a zipped file to the spool, since a zip cannot be read as a stream.
func (u *unpacker) unpack(file *zip.File) (*io.SectionReader, error) {
	r, err := file.Open()
	if err != nil {
		return nil, errZipDamaged
	}
	defer r.Close()
	if u.spool == nil {
		u.spool, err = newSpool()
		if err != nil {
			return nil, err
		}
	}
	start := u.spooled
	size, err := io.Copy(io.NewOffsetWriter(u.spool, start), r)
	switch {
	case mayPass(err):
		return nil, err
	case err != nil:
		return nil, errZipDamaged
	}
	u.spooled += size
	return io.NewSectionReader(u.spool, start, size), nil
}

// newSpool returns a temporary file that the system deletes once it is closed,
// even by a kill. The garbage collector closes it when no entry refers to it.
func newSpool() (*os.File, error) {
	f, err := os.CreateTemp("", "mcp-strava-*.zip")
	if err != nil {
		return nil, err
	}
	if runtime.GOOS != "windows" {
		return f, os.Remove(f.Name())
	}
	const deleteOnClose = 0x04000000 // FILE_FLAG_DELETE_ON_CLOSE
	if err := f.Close(); err != nil {
		return nil, err
	}
	return os.OpenFile(f.Name(), os.O_RDWR|deleteOnClose, 0)
}

// A closedFile is a file of a folder that is open only during each read. A folder
// may hold more zips than a process may keep open, and Windows locks an open file.
type closedFile struct{ dir, name string }

func (c closedFile) ReadAt(p []byte, offset int64) (int, error) {
	f, err := os.OpenInRoot(c.dir, filepath.FromSlash(c.name))
	if err != nil {
		return 0, err
	}
	defer f.Close()
	return f.ReadAt(p, offset)
}
