package strava

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	tokenFileName    = "tokens.json"
	tokenFileVersion = 1
	maxTokenFile     = 1 << 20
	maxGrants        = 32
)

var errDamaged = errors.New("damaged token file")

// A tokenFile holds the sign-ins of one home folder. There can be several,
// since two hosts may be set up with different tokens, and each rotates.
type tokenFile struct {
	Version int     `json:"version"`
	Grants  []grant `json:"grants"`
}

// A grant is one athlete's permission for one application.
type grant struct {
	// ID stays the same while the tokens rotate.
	ID string `json:"id"`
	// Replaces lists the fingerprints of the configured tokens in whose place
	// the grant is used; "" stands for having none configured.
	Replaces []string `json:"replaces"`

	AccessToken  string    `json:"access_token,omitempty"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`
	Scopes       []string  `json:"scopes,omitempty"`
	ClientID     string    `json:"client_id,omitempty"`
	ClientSecret string    `json:"client_secret,omitempty"`
	// Refused is set once Strava has turned the grant down for good, so that
	// the next sign-in may take its place.
	Refused bool `json:"refused,omitempty"`

	fresh bool // just obtained by this call
}

// seed identifies the configured tokens; it is empty without any.
func (cfg Config) seed() string { return fingerprint(cmp.Or(cfg.RefreshToken, cfg.AccessToken)) }

// fingerprint identifies a token without revealing it.
func fingerprint(token string) string {
	if token == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:12])
}

// choose returns the grant to use: the stored one that descends from the
// configured tokens, or else those tokens themselves.
func (f *tokenFile) choose(cfg Config) (g grant, ok bool) {
	seed := cfg.seed()
	for _, g := range f.Grants {
		if slices.Contains(g.Replaces, seed) {
			if g.AccessToken == "" && g.RefreshToken == "" { // only a mark on the configured tokens
				g.AccessToken, g.RefreshToken = cfg.AccessToken, cfg.RefreshToken
			}
			return g, true
		}
		if cfg.RefreshToken != "" && cfg.RefreshToken == g.RefreshToken { // copied from the file
			g.Replaces = append(slices.Clone(g.Replaces), seed)
			return g, true
		}
	}
	return grant{ID: seed, Replaces: []string{seed}, AccessToken: cfg.AccessToken, RefreshToken: cfg.RefreshToken}, seed != ""
}

// with returns a copy of the file in which g is the newest grant.
func (f *tokenFile) with(g grant) *tokenFile {
	g.fresh = false
	grants := []grant{g}
	for _, old := range f.Grants {
		old.Replaces = slices.DeleteFunc(slices.Clone(old.Replaces), func(seed string) bool { return slices.Contains(g.Replaces, seed) })
		if old.ID != g.ID && len(old.Replaces) > 0 && len(grants) < maxGrants {
			grants = append(grants, old)
		}
	}
	return &tokenFile{Grants: grants}
}

// refusing returns the file with g marked as refused. Configured tokens are not copied into it.
func (f *tokenFile) refusing(cfg Config, g grant) *tokenFile {
	if latest, _ := f.choose(cfg); latest.ID != g.ID || latest.AccessToken != g.AccessToken || latest.Refused {
		return f
	}
	g.Refused = true
	if g.ID == cfg.seed() && g.Expiry.IsZero() && g.AccessToken == cfg.AccessToken {
		g.AccessToken, g.RefreshToken = "", ""
	}
	return f.with(g)
}

// replacedBySignIn returns what a new sign-in takes the place of: the last one,
// the tokens configured here, and those configured elsewhere that are dead.
func (f *tokenFile) replacedBySignIn(cfg Config) []string {
	seeds := []string{"", cfg.seed()}
	for _, g := range f.Grants {
		if g.Refused || slices.Contains(g.Replaces, "") {
			seeds = append(seeds, g.Replaces...)
		}
	}
	slices.Sort(seeds)
	return slices.Compact(seeds)
}

// setAside returns the damaged versions of a token file, oldest first.
func setAside(path string) (paths []string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // without a folder there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tokenFileName+".damaged-") {
			paths = append(paths, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return paths
}

func tokenPath(home string) string { return filepath.Join(home, tokenFileName) }

// readTokens reads a token file. One that does not exist is empty.
func readTokens(path string) (*tokenFile, error) {
	file, err := os.Open(path)
	if err != nil {
		if dir, dirErr := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) || dirErr != nil || !dir.IsDir() {
			return &tokenFile{}, nil
		}
		return nil, fail(nil, "The stored Strava sign-in cannot be read (%v). Check the file's owner and permissions.", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxTokenFile))
	if err != nil {
		return nil, fail(nil, "The stored Strava sign-in cannot be read (%v).", err)
	}
	var f tokenFile
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &f)
	switch {
	case f.Version > tokenFileVersion:
		return nil, fail(nil, "%s was written by a newer mcp-strava (format %d; this one reads %d), and was left as it is. Update mcp-strava, or set MCP_STRAVA_HOME to another folder.",
			path, f.Version, tokenFileVersion)
	case err != nil || f.Version < 1:
		return nil, errDamaged
	}
	return &f, nil
}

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
	_, err = l.next.Write(bytes.Repeat([]byte{' '}, maxGrants<<10))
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
