package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// MaxClaimAge is the longest that a claim or its value is kept.
const MaxClaimAge = 7 * 24 * time.Hour

// A ClaimState is the outcome of asking for a key.
type ClaimState int

// The states of a claim.
const (
	// ClaimWon means that the caller alone is to do the work, and must end with
	// [Claim.Finish], [Claim.Release] or [Claim.Abandon].
	ClaimWon ClaimState = iota
	// ClaimHeld means that another caller is doing the work now.
	ClaimHeld
	// ClaimFinished means that the work is done, and Value is its result.
	ClaimFinished
)

// A Claim makes a piece of work happen once, across goroutines, processes and
// restarts.
//
// The winner's lease is a lock on a file, not a deadline: the operating system
// ends it the moment the process dies, and a slow or suspended process keeps it.
type Claim struct {
	State ClaimState
	// Unsettled is true for a won claim if an earlier attempt was killed or
	// abandoned, so that the work may or may not have happened.
	Unsettled bool
	// Value is the result of finished work, or the [Claim.Note] of an unsettled attempt.
	Value []byte
	// At is when the work was finished, or else when it was first attempted.
	At time.Time

	store      *Store
	key, owner string
	lease      *flock.Flock
}

type rowQuerier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Claim asks for a key without waiting. Of any number of callers, one wins.
func (s *Store) Claim(ctx context.Context, key string) (*Claim, error) {
	var c *Claim
	err := s.do(ctx, func(db *sql.DB) (err error) {
		c, err = s.readClaim(ctx, db, key)
		return err
	})
	if err != nil || c.State != ClaimWon {
		return c, err
	}
	owner := rand.Text()
	lease, err := s.newLease(owner)
	if err != nil {
		return nil, fmt.Errorf("the home folder cannot be used (%w): make it writable, %s", err, orMoveHome)
	}
	err = s.transact(ctx, func(tx *sql.Tx) (err error) {
		if err := s.sweepClaims(ctx, tx); err != nil {
			return err
		}
		c, err = s.readClaim(ctx, tx, key)
		if err != nil || c.State != ClaimWon {
			return err
		}
		expires := time.Now().Add(MaxClaimAge)
		_, err = tx.ExecContext(ctx, `INSERT INTO claims (key, owner, at, expires) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT (key) DO UPDATE SET owner = ?2, expires = ?4`,
			key, owner, c.At.UnixMilli(), expires.UnixMilli())
		return err
	})
	if err != nil || c.State != ClaimWon {
		dropLease(lease)
		return c, err
	}
	if c.Unsettled {
		_ = os.Remove(s.leasePath(c.owner)) // an abandoned claim has left none
	}
	c.owner, c.lease = owner, lease
	return c, nil
}

// AwaitClaim is like [Store.Claim], but waits while another caller holds the key.
func (s *Store) AwaitClaim(ctx context.Context, key string) (*Claim, error) {
	const poll = 50 * time.Millisecond
	for {
		if c, err := s.Claim(ctx, key); err != nil || c.State != ClaimHeld {
			return c, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(poll):
		}
	}
}

// readClaim returns the key's claim, as won if it is free to be taken.
func (s *Store) readClaim(ctx context.Context, db rowQuerier, key string) (*Claim, error) {
	c := &Claim{store: s, key: key, At: time.Now()}
	var at int64
	const query = "SELECT owner, value, at FROM claims WHERE key = ? AND expires > ?"
	err := db.QueryRowContext(ctx, query, key, c.At.UnixMilli()).Scan(&c.owner, &c.Value, &at)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return c, nil
	case err != nil:
		return nil, err
	case c.owner == "":
		c.State = ClaimFinished
	case s.leaseHeld(c.owner):
		c.State = ClaimHeld
	default:
		c.Unsettled = true
	}
	c.At = time.UnixMilli(at)
	return c, nil
}

// Note saves what the next winner needs to know if this attempt never settles.
// Call it before the step whose outcome might stay unknown.
func (c *Claim) Note(ctx context.Context, note []byte) error {
	return c.exec(ctx, "UPDATE claims SET value = ?3 WHERE key = ?1 AND owner = ?2", note)
}

// Finish stores the result of the work for ttl, or [MaxClaimAge] if that is
// less. Like the other two endings it takes no context, because a cancelled
// call must settle too, and it does nothing to a claim that has ended or was
// not won.
func (c *Claim) Finish(value []byte, ttl time.Duration) error {
	defer c.Abandon()
	now := time.Now()
	expires := now.Add(min(ttl, MaxClaimAge))
	const query = "UPDATE claims SET owner = '', value = ?3, at = ?4, expires = ?5 WHERE key = ?1 AND owner = ?2"
	return c.exec(context.Background(), query, value, now.UnixMilli(), expires.UnixMilli())
}

// Release frees the key when the work is known not to have happened.
func (c *Claim) Release() error {
	defer c.Abandon()
	return c.exec(context.Background(), "DELETE FROM claims WHERE key = ?1 AND owner = ?2")
}

// Abandon frees the key when the outcome is unknown: the next winner finds it
// Unsettled, as after a kill. It is the ending to defer.
func (c *Claim) Abandon() {
	if c.lease != nil {
		dropLease(c.lease)
		c.lease = nil
	}
}

func (c *Claim) exec(ctx context.Context, query string, args ...any) error {
	if c.lease == nil {
		return nil
	}
	return c.store.do(ctx, func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, query, append([]any{c.key, c.owner}, args...)...)
		return err
	})
}

// ForgetClaims drops the finished claims whose keys start with prefix, so that
// their work can be repeated on purpose.
func (s *Store) ForgetClaims(ctx context.Context, prefix string) error {
	return s.do(ctx, func(db *sql.DB) error {
		const query = "DELETE FROM claims WHERE owner = '' AND substr(key, 1, length(?1)) = ?1"
		_, err := db.ExecContext(ctx, query, prefix)
		return err
	})
}

// ForgetAPIData erases everything that may derive from Strava's API, which is
// every claim and digest, and leaves no trace of it in the database's files.
// Work that holds a claim cannot store its result afterwards.
func (s *Store) ForgetAPIData(ctx context.Context) error {
	if _, err := os.Stat(s.path); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return s.do(ctx, func(db *sql.DB) error {
		const script = "DELETE FROM claims; DELETE FROM strava_digests; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
		_, err := db.ExecContext(ctx, script)
		return err
	})
}

// sweepIfDue removes expired claims from a database that has just been opened,
// so that they go even if no claim is ever made again.
func (s *Store) sweepIfDue(ctx context.Context, db *sql.DB) {
	var due bool
	if db.QueryRowContext(ctx, "SELECT 1 FROM claims WHERE expires <= ?", time.Now().UnixMilli()).Scan(&due) == nil {
		sweep := func(tx *sql.Tx) error { return s.sweepClaims(ctx, tx) }
		_ = inTransaction(ctx, db, sweep) // the next claim tries again
	}
}

// sweepClaims deletes the expired claims, with the lock files that killed processes left.
func (s *Store) sweepClaims(ctx context.Context, tx *sql.Tx) error {
	rows, err := tx.QueryContext(ctx, "DELETE FROM claims WHERE expires <= ? RETURNING owner", time.Now().UnixMilli())
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var owner string
		if err := rows.Scan(&owner); err != nil {
			return err
		}
		if owner != "" {
			_ = os.Remove(s.leasePath(owner)) // an empty file does no harm if it stays
		}
	}
	return rows.Err()
}

func (s *Store) leasePath(owner string) string {
	return filepath.Join(filepath.Dir(s.path), "claims", filepath.Base(owner)+".lock")
}

func (s *Store) newLease(owner string) (*flock.Flock, error) {
	path := s.leasePath(owner)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lease := flock.New(path)
	return lease, lease.Lock() // nobody else knows the name yet, so this does not wait
}

func dropLease(lease *flock.Flock) {
	_ = lease.Close()           // closing frees the lock even if it reports an error
	_ = os.Remove(lease.Path()) // an empty file does no harm if it stays
}

// leaseHeld reports whether the owner is alive. In doubt it is, so that work is never doubled.
func (s *Store) leaseHeld(owner string) bool {
	probe := flock.New(s.leasePath(owner), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return !free && !errors.Is(err, os.ErrNotExist)
}
