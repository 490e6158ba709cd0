package store

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/store/columns"
)

// SamplesFolder is the sample store's name in the home folder. It has a folder for each archive.
const SamplesFolder = "samples"

func (s *Store) samplesDir() string { return filepath.Join(filepath.Dir(s.path), SamplesFolder) }

// Samples returns where the recordings of the archive at a path are kept.
func (s *Store) Samples(archive string) columns.Shelf {
	return columns.Shelf{Dir: filepath.Join(s.samplesDir(), columns.Name(archive))}
}

// PruneSamples deletes the recordings of the archives whose index is no longer kept.
func (s *Store) PruneSamples(ctx context.Context) error {
	kept := map[string]bool{}
	err := s.do(ctx, func(db *sql.DB) error {
		rows, err := db.QueryContext(ctx, "SELECT archive FROM archives")
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var archive string
			if err := rows.Scan(&archive); err != nil {
				return err
			}
			kept[columns.Name(archive)] = true
		}
		return rows.Err()
	})
	if err != nil {
		return err
	}
	folders, _ := os.ReadDir(s.samplesDir()) // there may be none
	for _, folder := range folders {
		info, err := folder.Info()
		// Another process may have begun an archive that it has yet to note in the database.
		if err != nil || kept[folder.Name()] || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		dir := filepath.Join(s.samplesDir(), folder.Name())
		if len(folder.Name()) == len(columns.Name("")) { // anything else is not ours
			columns.Shelf{Dir: dir}.Prune(nil)
			_ = os.Remove(dir)
		}
	}
	return nil
}
