package store

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func execute(t *testing.T, s *Store, query string) error {
	t.Helper()
	return s.do(t.Context(), func(db *sql.DB) error {
		_, err := db.ExecContext(t.Context(), query)
		return err
	})
}

func TestNothingIsCreatedBeforeUse(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a home? #1")
	s := New(home)
	defer s.Close()
	if _, err := os.Stat(home); err == nil {
		t.Fatal("New made the home folder")
	}
	if err := s.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(filepath.Join(home, FileName))
	if err != nil || info.Size() == 0 || os.PathSeparator == '/' && info.Mode().Perm() != 0o600 {
		t.Errorf("the database: %v, %v", info, err)
	}
}

func TestADamagedDatabaseIsSetAside(t *testing.T) {
	for name, from := range map[string]int{"header": 0, "pages": 4096} {
		t.Run(name, func(t *testing.T) {
			s := New(t.TempDir())
			defer s.Close()
			if err := execute(t, s, "CREATE TABLE t (x); INSERT INTO t VALUES (1)"); err != nil || s.Close() != nil {
				t.Fatal(err)
			}
			data, err := os.ReadFile(s.path)
			if err != nil {
				t.Fatal(err)
			}
			copy(data[from:], bytes.Repeat([]byte("junk"), len(data)))
			if err := os.WriteFile(s.path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			if err := execute(t, s, "CREATE TABLE IF NOT EXISTS t (x); INSERT INTO t VALUES (2)"); err != nil {
				t.Fatal(err)
			}
			kept, _ := filepath.Glob(s.path + ".damaged-*[0-9]")
			if len(kept) != 1 {
				t.Fatalf("set aside: %v", kept)
			}
			if got, err := os.ReadFile(kept[0]); err != nil || !bytes.Equal(got, data) {
				t.Errorf("the damaged file was changed: %v", err)
			}
		})
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	s := New(t.TempDir())
	if err := execute(t, s, "PRAGMA user_version = 999"); err != nil || s.Close() != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(s.path)
	err := s.Check(t.Context())
	after, _ := os.ReadFile(s.path)
	if err == nil || !strings.Contains(err.Error(), "newer mcp-strava") || !bytes.Equal(before, after) {
		t.Errorf("error %v, unchanged %t", err, bytes.Equal(before, after))
	}
}

func TestAFullDiskAndAnUnusableHomeAreExplained(t *testing.T) {
	s := New(t.TempDir())
	defer s.Close()
	err := execute(t, s, "PRAGMA max_page_count = 1; CREATE TABLE big AS SELECT zeroblob(10000000)")
	if err == nil || !strings.Contains(err.Error(), "disk is not full") {
		t.Errorf("a full disk: %v", err)
	}
	err = New(filepath.Join(s.path, "below a file")).Check(t.Context())
	if err == nil || !strings.Contains(err.Error(), "MCP_STRAVA_HOME") {
		t.Errorf("an unusable home: %v", err)
	}
}

func TestMigrationsKeepRowsAndAreAllOrNothing(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	files := fstest.MapFS{"schema/001_a.sql": {Data: []byte("CREATE TABLE t (x); INSERT INTO t VALUES (7)")}}
	if err := migrate(t.Context(), db, files); err != nil {
		t.Fatal(err)
	}
	files["schema/002_a.sql"] = &fstest.MapFile{Data: []byte("ALTER TABLE t ADD y DEFAULT 1")}
	files["schema/002_b.sql"] = &fstest.MapFile{Data: []byte("not SQL")}
	if err := migrate(t.Context(), db, files); err == nil {
		t.Fatal("a broken migration passed")
	}
	delete(files, "schema/002_b.sql")
	if err := migrate(t.Context(), db, files); err != nil {
		t.Fatal(err)
	}
	var sum int
	if err := db.QueryRowContext(t.Context(), "SELECT sum(x + y) FROM t").Scan(&sum); err != nil || sum != 8 {
		t.Errorf("sum = %d, %v; want 8", sum, err)
	}
}

// A database that a release made gets only the files of later versions, so a
// change to a released file would never reach it. Add a version instead.
func TestReleasedSchemaNeverChanges(t *testing.T) {
	names, err := fs.Glob(schemaFiles, "schema/001_*.sql")
	if err != nil {
		t.Fatal(err)
	}
	sum := sha256.New()
	for _, name := range names {
		script, err := fs.ReadFile(schemaFiles, name)
		if err != nil {
			t.Fatal(err)
		}
		sum.Write(script)
	}
	released := "a95a129f677cc80ec7f2f84cb7ff6b904d9064aa1cf8aac24b13059c11bbb9bc"
	if got := hex.EncodeToString(sum.Sum(nil)); got != released {
		t.Errorf("the files of version 1 have changed: %s", got)
	}
}
