package main

import (
	"time"

	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
)

// openArchive closes the archive that was in use, if any, and returns the one at
// path, which starts to index itself. The empty path gives nil.
func (a *app) openArchive(path string, zone *time.Location) (opened *files.Archive) {
	if path != "" {
		opts := files.Options{Path: path, Store: a.store, Location: zone, Digest: logbook.Encode, DigestVersion: logbook.DigestVersion}
		if !a.patient {
			opts.Patience = time.Second
		}
		opened = files.New(opts)
		opened.Start()
	}
	if old := a.archive.Swap(opened); old != nil {
		old.Close()
	}
	return opened
}
