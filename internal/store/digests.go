package store

import (
	"context"
	"database/sql"
	"time"
)

// digestLife is how long a digest of Strava's data may be kept.
const digestLife = 7 * 24 * time.Hour

// A StravaDigest is what is kept of one recording fetched from Strava.
type StravaDigest struct {
	Stamp string // says what it was made from, so that a stale one can be told
	Data  []byte // nil if there is no recording
}

// StravaDigests returns a sign-in's digests by activity id, after deleting
// everyone's expired ones.
func (s *Store) StravaDigests(ctx context.Context, session string, now time.Time) (map[string]StravaDigest, error) {
	digests := map[string]StravaDigest{}
	return digests, s.do(ctx, func(db *sql.DB) error {
		if err := sweepDigests(ctx, db, now); err != nil {
			return err
		}
		rows, err := db.QueryContext(ctx, "SELECT activity, stamp, data FROM strava_digests WHERE session = ?", session)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var id string
			var d StravaDigest
			if err := rows.Scan(&id, &d.Stamp, &d.Data); err != nil {
				return err
			}
			digests[id] = d
		}
		return rows.Err()
	})
}

// PutStravaDigest keeps a digest for seven days from now.
func (s *Store) PutStravaDigest(ctx context.Context, session, id string, d StravaDigest, now time.Time) error {
	return s.do(ctx, func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, "INSERT OR REPLACE INTO strava_digests VALUES (?, ?, ?, ?, ?)",
			session, id, d.Stamp, d.Data, now.Add(digestLife).Unix())
		return err
	})
}

// sweepDigests deletes the expired digests. It takes the write lock only if
// there are any.
func sweepDigests(ctx context.Context, db *sql.DB, now time.Time) error {
	var due bool
	const query = "SELECT EXISTS (SELECT 1 FROM strava_digests WHERE expires <= ?)"
	err := db.QueryRowContext(ctx, query, now.Unix()).Scan(&due)
	if due {
		_, err = db.ExecContext(ctx, "DELETE FROM strava_digests WHERE expires <= ?", now.Unix())
	}
	return err
}
