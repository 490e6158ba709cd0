// Package store keeps what must outlive a process in one SQLite database in the
// home folder. Several processes may use it at once. Nothing is opened or
// created until it is first needed.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the database's name in the home folder.
const FileName = "mcp-strava.db"

// lockWait is how long another process may keep this one waiting.
const lockWait = 15 * time.Second

// orMoveHome ends the errors that another home folder would cure.
const orMoveHome = "or set MCP_STRAVA_HOME to another folder"

// A Store is the database. It is safe for concurrent use.
type Store struct {
	path string

	mu     sync.Mutex
	db     *sql.DB
	opened os.FileInfo // the file that db has open
}

// New returns the store in a home folder, without touching the disk.
func New(home string) *Store { return &Store{path: filepath.Join(home, FileName)} }

// Check opens the database, creating or upgrading it, and reports what is wrong with it.
func (s *Store) Check(ctx context.Context) error {
	return s.do(ctx, func(db *sql.DB) error { return db.PingContext(ctx) })
}

// Close closes the database. A later use opens it again.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	return db.Close()
}

// do runs work on the database. If the file turns out to be damaged, it is set
// aside and work runs once more on a new one.
func (s *Store) do(ctx context.Context, work func(*sql.DB) error) error {
	db, err := s.open(ctx, nil)
	if err == nil {
		err = work(db)
	}
	if damaged(err) && db != nil {
		db, err = s.open(ctx, db)
		if err == nil {
			err = work(db)
		}
	}
	var failure *sqlite.Error
	if errors.As(err, &failure) {
		return fmt.Errorf("the database %s cannot be used (%w): "+
			"check that its folder is writable and the disk is not full, %s", s.path, err, orMoveHome)
	}
	return err
}

// transact runs work in a transaction that holds the write lock from its start.
func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	return s.do(ctx, func(db *sql.DB) error { return inTransaction(ctx, db, work) })
}

func inTransaction(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the first error is the one to report
		return err
	}
	return tx.Commit()
}

// open returns the open database. broken, if not nil, is one that has proved
// damaged and must not be returned again.
func (s *Store) open(ctx context.Context, broken *sql.DB) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil && s.db != broken && s.isCurrent() {
		return s.db, nil
	}
	// One process at a time creates, upgrades or replaces the file.
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, fmt.Errorf("the home folder %s cannot be used (%w): make it writable, %s",
			filepath.Dir(s.path), err, orMoveHome)
	}
	defer unlock()
	if s.db != nil {
		isBroken := s.db == broken && s.isCurrent()
		_ = s.db.Close() // it is damaged, or another process has replaced it
		s.db = nil
		if isBroken {
			if err := s.setAside(); err != nil {
				return nil, err
			}
		}
	}
	err = s.connect(ctx)
	if damaged(err) {
		err = s.setAside()
		if err == nil {
			err = s.connect(ctx)
		}
	}
	return s.db, err
}

// isCurrent reports whether the open file is still the one at the path.
func (s *Store) isCurrent() bool {
	now, err := os.Stat(s.path)
	return err == nil && os.SameFile(now, s.opened)
}

func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(s.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

func (s *Store) connect(ctx context.Context) error {
	// SQLite would create the file readable by everyone. An existing file is not
	// opened here: closing it would drop the locks that SQLite holds on it.
	if file, err := os.OpenFile(s.path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close() // nothing was written
	}
	abs, err := filepath.Abs(s.path)
	if err != nil {
		return err
	}
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds()),
		"synchronous(NORMAL)", "foreign_keys(ON)", "secure_delete(FAST)",
	}}
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/") // a Windows path starts with its drive
	name := url.URL{Scheme: "file", Path: rooted, RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(4)
	err = migrate(ctx, db, schemaFiles)
	if err == nil {
		s.opened, err = os.Stat(s.path)
	}
	if err != nil {
		_ = db.Close() // the first error is the one to report
		return err
	}
	s.db = db
	s.sweepIfDue(ctx, db)
	_ = sweepDigests(ctx, db, time.Now()) // reading them tries again
	return nil
}

// setAside renames a damaged database, so that nothing in it is lost for good.
func (s *Store) setAside() error {
	aside := s.path + ".damaged-" + time.Now().UTC().Format("20060102T150405.000000")
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(s.path+suffix, aside+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("the database is damaged and cannot be set aside (%w): "+
				"close other copies of mcp-strava, or move it away", err)
		}
	}
	slog.Warn("the database was damaged; starting a new one", "kept as", aside)
	return nil
}

// damaged reports whether SQLite found the file corrupt, or no database at all.
func damaged(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return false
	}
	primary := failure.Code() & 0xff // the higher bits only refine it
	return primary == sqlite3.SQLITE_CORRUPT || primary == sqlite3.SQLITE_NOTADB
}
