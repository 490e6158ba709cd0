package strava

import (
	"bytes"
	"cmp"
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
)

const (
	tokenFileName    = "tokens.json"
	tokenFileVersion = 1
	maxTokenFile     = 1 << 20
	maxGrants        = 32
	grantBytes       = 1 << 10 // the room that is reserved for each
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
	g = grant{ID: seed, Replaces: []string{seed}, AccessToken: cfg.AccessToken, RefreshToken: cfg.RefreshToken}
	return g, seed != ""
}

// with returns a copy of the file in which g is the newest grant.
func (f *tokenFile) with(g grant) *tokenFile {
	g.fresh = false
	grants := []grant{g}
	takenOver := func(seed string) bool { return slices.Contains(g.Replaces, seed) }
	for _, old := range f.Grants {
		old.Replaces = slices.DeleteFunc(slices.Clone(old.Replaces), takenOver)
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
		return nil, fail(nil, "The stored Strava sign-in cannot be read (%v). "+
			"Check the file's owner and permissions.", err)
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
		return nil, fail(nil, "%s was written by a newer mcp-strava (format %d; this one reads %d), "+
			"and was left as it is. Update mcp-strava, or set MCP_STRAVA_HOME to another folder.",
			path, f.Version, tokenFileVersion)
	case err != nil || f.Version < 1:
		return nil, errDamaged
	}
	return &f, nil
}
