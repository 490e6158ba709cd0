package strava

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// A tokenLock is the sole right, among all processes, to change the token file.
type tokenLock struct {
	path string
	lock *flock.Flock
	next *os.File // the file that will replace it, once reserved
}

// lockTokens waits for the lock, which the system releases if its holder dies.
func lockTokens(ctx context.Context, home string) (*tokenLock, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	l := &tokenLock{path: tokenPath(home), lock: flock.New(tokenPath(home) + ".lock")}
	if _, err := l.lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	// A process that died between writing and renaming left the only live token.
	if f, err := readTokens(l.path + ".new"); err == nil && f.Version > 0 {
		if err := os.Rename(l.path+".new", l.path); err != nil {
			l.release()
			return nil, err
		}
	}
	return l, nil
}

// read returns the file's content. A damaged file is set aside.
func (l *tokenLock) read() (*tokenFile, error) {
	f, err := readTokens(l.path)
	if errors.Is(err, errDamaged) {
		return &tokenFile{}, os.Rename(l.path, l.path+".damaged-"+time.Now().UTC().Format("20060102-150405.000000"))
	}
	return f, err
}

// reserve takes the disk space for the next version of the file, so that a
// token is never spent when its successor could not be kept.
func (l *tokenLock) reserve() (err error) {
	l.next, err = os.OpenFile(l.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = l.next.Write(bytes.Repeat([]byte{' '}, maxGrants*grantBytes))
	return err
}

// write replaces the file in one step, through the reserved one.
func (l *tokenLock) write(f *tokenFile) error {
	data, err := json.MarshalIndent(tokenFile{tokenFileVersion, f.Grants}, "", "  ")
	if err != nil {
		return err
	}
	next := l.next
	l.next = nil
	_, err = next.WriteAt(append(data, '\n'), 0)
	if err = errors.Join(err, next.Truncate(int64(len(data)+1)), next.Sync(), next.Close()); err != nil {
		return err
	}
	// Windows refuses to replace a file during the moment that another process reads it.
	for range 20 {
		if err = os.Rename(l.path+".new", l.path); !errors.Is(err, fs.ErrPermission) {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

func (l *tokenLock) release() {
	if l.next != nil {
		_ = l.next.Close()
		_ = os.Remove(l.path + ".new") // it holds only spaces
	}
	_ = l.lock.Unlock() // at worst the lock lasts until the process ends
}

// erase deletes the token file and every copy that was set aside.
func (l *tokenLock) erase() error {
	for _, path := range slices.Concat([]string{l.path, l.path + ".new"}, setAside(l.path)) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
