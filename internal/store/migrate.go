package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strconv"
)

//go:embed schema
var schemaFiles embed.FS

// migrate brings the database to the newest version in files, whose layout
// schema/README.md describes. SQLite's user_version holds the version.
func migrate(ctx context.Context, db *sql.DB, files fs.FS) error {
	names, err := fs.Glob(files, "schema/[0-9][0-9][0-9]_*.sql")
	if err != nil {
		return err
	}
	versionOf := func(name string) int {
		version, _ := strconv.Atoi(path.Base(name)[:3]) // digits, by the pattern
		return version
	}
	have, want := 0, 0
	for _, name := range names {
		want = max(want, versionOf(name))
	}
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&have); err != nil || have == want {
		return err
	}
	if have > want {
		return fmt.Errorf("the database was written by a newer mcp-strava (format %d; this one reads up to %d) "+
			"and was left untouched: upgrade, %s", have, want, orMoveHome)
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return inTransaction(ctx, db, func(tx *sql.Tx) error {
		for _, name := range names {
			if versionOf(name) <= have {
				continue
			}
			script, err := fs.ReadFile(files, name)
			if err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, string(script)); err != nil {
				return fmt.Errorf("applying %s: %w", name, err)
			}
		}
		_, err := tx.ExecContext(ctx, "PRAGMA user_version = "+strconv.Itoa(want))
		return err
	})
}
