package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// keptArchives is how many archives keep their index: each new export has a new path.
const keptArchives = 8

// An IndexedFile is what is kept of one file of an archive, in the archive's own encoding.
type IndexedFile struct {
	Name             string
	Key              string // says which version of the file this is
	Summary, Digests []byte
}

// IndexedFiles returns the index of the archive at a path.
func (s *Store) IndexedFiles(ctx context.Context, archive string) (files []IndexedFile, err error) {
	err = s.do(ctx, func(db *sql.DB) error {
		files = nil
		const query = "SELECT name, key, summary, digests FROM archive_files WHERE archive = ?"
		rows, err := db.QueryContext(ctx, query, archive)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var f IndexedFile
			if err := rows.Scan(&f.Name, &f.Key, &f.Summary, &f.Digests); err != nil {
				return err
			}
			files = append(files, f)
		}
		return rows.Err()
	})
	return files, err
}

// UpdateIndex removes the files named in gone from an archive's index and then
// stores files, all or nothing. It drops the indexes of all but the
// [keptArchives] archives that changed last.
func (s *Store) UpdateIndex(ctx context.Context, archive string, gone []string, files []IndexedFile) error {
	return s.transact(ctx, func(tx *sql.Tx) (err error) {
		exec := func(query string, args ...any) {
			if err == nil {
				_, err = tx.ExecContext(ctx, query, args...)
			}
		}
		for _, name := range gone {
			exec("DELETE FROM archive_files WHERE archive = ? AND name = ?", archive, name)
		}
		for _, f := range files {
			exec("INSERT OR REPLACE INTO archive_files VALUES (?, ?, ?, ?, ?)",
				archive, f.Name, f.Key, f.Summary, f.Digests)
		}
		const stale = "archive IN (SELECT archive FROM archives ORDER BY updated DESC, rowid DESC LIMIT -1 OFFSET ?)"
		exec("INSERT OR REPLACE INTO archives VALUES (?, ?)", archive, time.Now().UnixMilli())
		exec("DELETE FROM archive_files WHERE "+stale, keptArchives)
		exec("DELETE FROM archives WHERE "+stale, keptArchives)
		return err
	})
}

// IndexLock returns the lock that a process holds while it adds to the index of the archive at a path.
func (s *Store) IndexLock(archive string) (*flock.Flock, error) {
	dir := filepath.Join(filepath.Dir(s.path), "locks")
	const nameBytes = 8
	sum := sha256.Sum256([]byte(archive))
	return flock.New(filepath.Join(dir, hex.EncodeToString(sum[:nameBytes]))), os.MkdirAll(dir, 0o700)
}
