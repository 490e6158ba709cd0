package intervals

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/textfile"
)

// FolderName is the folder in the home folder that holds all of this:
//
//	lock                                 held by the process that is making a request
//	key-HASH.json                        the ledger of one key
//	ATHLETE/catalog.json                 what the service lists
//	ATHLETE/2026-06-08_i1234.fit.gz      an original
//
// Every file appears in one step, so an original that is there is whole.
const FolderName = "intervals"

const (
	formatVersion = 1
	catalogName   = "catalog.json"
)

// A catalog is what the service has listed of one athlete.
type catalog struct {
	Version int     `json:"version"`
	Athlete athlete `json:"athlete"`
	// Whole reports that the listing has reached the athlete's first activity, without a gap.
	Whole   bool              `json:"whole"`
	Records map[string]record `json:"activities"`
	Misses  map[string]miss   `json:"misses,omitzero"`
}

// A miss is the failure to fetch one original.
type miss struct {
	At     time.Time `json:"at"`
	Count  int       `json:"count"`
	Absent bool      `json:"absent,omitzero"` // the service says that it has none
}

// A folder is the state on disk, as last read. Only the worker uses it.
type folder struct {
	root    string
	ledger  *ledger
	catalog catalog
	stamp   string            // of the catalog's file
	files   map[string]string // the names of the originals, by id
	drafts  []string          // the paths of files that a kill left half written
}

func newFolder(home, url, key string) *folder {
	root := filepath.Join(home, FolderName)
	hash := sha256.Sum256([]byte(url + "\n" + key))
	return &folder{root: root, ledger: &ledger{path: filepath.Join(root, fmt.Sprintf("key-%x.json", hash[:8]))}}
}

// path returns the path of one of the athlete's files.
func (f *folder) path(name string) string { return filepath.Join(f.root, f.ledger.Athlete, name) }

// read takes in what other processes have written.
func (f *folder) read() error {
	l, err := readJSON[ledger](f.ledger.path)
	if err != nil {
		return err
	}
	l.path = f.ledger.path
	if !plainID.MatchString(l.Athlete) {
		l.Athlete = ""
	}
	*f.ledger = l
	f.files, f.drafts = map[string]string{}, nil
	if l.Athlete == "" {
		f.catalog, f.stamp = catalog{}, ""
		return nil
	}
	if stamp := stampOf(f.path(catalogName)); stamp != f.stamp || stamp == "" {
		c, err := readJSON[catalog](f.path(catalogName))
		if err != nil {
			return err
		}
		f.catalog, f.stamp = c, stamp
	}
	if f.catalog.Records == nil {
		f.catalog.Records = map[string]record{}
	}
	if f.catalog.Misses == nil {
		f.catalog.Misses = map[string]miss{}
	}
	return f.findFiles()
}

func (f *folder) findFiles() error {
	found, err := os.ReadDir(f.path(""))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unusable(err)
	}
	for _, file := range found {
		_, rest, named := strings.Cut(file.Name(), "_")
		id, _, _ := strings.Cut(rest, ".")
		switch {
		case strings.HasSuffix(file.Name(), ".tmp"):
			f.drafts = append(f.drafts, f.path(file.Name()))
		case named && !strings.HasPrefix(file.Name(), "."):
			f.files[id] = file.Name()
		}
	}
	return nil
}

// baseName returns the name of a record's file, less its extension. Names sort by date.
func baseName(r record, id string) string { return r.wallClock().Format(time.DateOnly) + "_" + id }

// keep stores an original.
func (f *folder) keep(r record, data []byte, extension string) error {
	name := baseName(r, r.ID) + extension
	if err := textfile.Replace(f.path(name), data); err != nil {
		return unusable(err)
	}
	f.files[r.ID] = name
	return nil
}

// forget removes a record and its original. The catalog is saved afterwards, so
// a kill in between leaves a record to remove again, not a file that nothing names.
func (f *folder) forget(id string) error {
	if name := f.files[id]; name != "" {
		if err := os.Remove(f.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return unusable(err)
		}
	}
	delete(f.files, id)
	delete(f.catalog.Records, id)
	delete(f.catalog.Misses, id)
	return f.saveCatalog()
}

func (f *folder) saveCatalog() error {
	f.catalog.Version = formatVersion
	f.stamp = "" // so that it is read again if this fails
	if err := writeJSON(f.path(catalogName), f.catalog); err != nil {
		return err
	}
	f.stamp = stampOf(f.path(catalogName))
	return nil
}

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
}

// readJSON returns a stored value, or the zero value if there is none. It sets a
// damaged file aside, and refuses one that a newer program wrote.
func readJSON[T any](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return value, nil
	case err != nil:
		return value, unusable(err)
	}
	var header struct{ Version int }
	if json.Unmarshal(data, &header) == nil && header.Version > formatVersion {
		return value, fmt.Errorf("%s was written by a newer mcp-strava. Upgrade this one", path)
	}
	var stored T
	if header.Version == formatVersion && json.Unmarshal(data, &stored) == nil {
		return stored, nil
	}
	aside := path + ".damaged-" + time.Now().UTC().Format("20060102T150405.000000")
	if err := os.Rename(path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return value, unusable(err)
	}
	slog.Warn("a file about intervals.icu was damaged; starting a new one", "kept as", aside)
	return value, nil
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = textfile.Replace(path, data)
	}
	if err != nil {
		return unusable(err)
	}
	return nil
}

func unusable(err error) error {
	return fmt.Errorf("the files from intervals.icu cannot be kept (%w). "+
		"Make room, or set MCP_STRAVA_HOME to a folder that can be written", err)
}
