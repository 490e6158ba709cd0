// Package columns is the sample store: the cleaned recordings of the athlete's
// own files, column by column, so that a question reads only the streams that it uses.
//
// Each recording is one file, which is written whole under another name and then
// renamed, so processes need no lock and a kill leaves nothing half done. Every
// part has a checksum. Whatever is missing or damaged is made again from the original.
package columns

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/mcp-strava/mcp-strava/streams"
)

// Version is that of the format, the set's header included. Change it with
// either, and every archive is indexed anew.
const Version = "1"

// Extension ends the name of every file.
const Extension = ".cols"

// A Shelf is the folder that holds the recordings of one archive. A recording's
// key must change whenever the recording does.
type Shelf struct{ Dir string }

// Name returns what a file or a folder is called that stands for a key.
func Name(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:12])
}

func (s Shelf) path(key string) string {
	return s.Dir + string(filepath.Separator) + Name(key) + Extension
}

// Put stores a recording.
func (s Shelf) Put(key string, set *streams.Set) error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.Dir, "*.tmp")
	if err != nil {
		return err
	}
	_, err = file.Write(encodeSet(set))
	err = errors.Join(err, file.Close())
	if err == nil {
		err = os.Rename(file.Name(), s.path(key))
	}
	if err != nil {
		_ = os.Remove(file.Name()) // if that fails too, Prune tries again
	}
	return err
}

// Read calls use with a stored recording, which is valid only until use returns.
// It fails if there is none, or with [ErrDamaged], maybe part of the way through use.
func (s Shelf) Read(key string, use func(*streams.Set)) error {
	// A regular file never blocks. Saying so spares four of the ten system calls that reading it takes.
	file, err := os.OpenFile(s.path(key), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return read(file, info.Size(), use)
}

// abandoned is the age from which a file that was never renamed is no longer being written.
const abandoned = 10 * time.Minute

// Prune deletes every recording but those of some keys, and what a kill left behind.
func (s Shelf) Prune(keys []string) {
	kept := make(map[string]bool, len(keys))
	for _, key := range keys {
		kept[Name(key)+Extension] = true
	}
	files, _ := os.ReadDir(s.Dir) // what cannot be deleted now does no harm
	for _, f := range files {
		stale := strings.HasSuffix(f.Name(), Extension) && !kept[f.Name()]
		if strings.HasSuffix(f.Name(), ".tmp") {
			info, err := f.Info()
			stale = err == nil && time.Since(info.ModTime()) > abandoned
		}
		if stale {
			_ = os.Remove(filepath.Join(s.Dir, f.Name()))
		}
	}
}
