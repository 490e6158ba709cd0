package store

import (
	"bufio"
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func claimsStore(tb testing.TB, home string) *Store {
	s := New(home)
	tb.Cleanup(func() { s.Close() })
	return s
}

func mustClaim(tb testing.TB, s *Store, key string, want ClaimState) *Claim {
	tb.Helper()
	c, err := s.Claim(tb.Context(), key)
	if err != nil || c.State != want {
		tb.Fatalf("Claim(%q) = %+v, %v; want state %d", key, c, err, want)
	}
	tb.Cleanup(c.Abandon)
	return c
}

func mustFinish(tb testing.TB, s *Store, key, value string, ttl time.Duration) {
	tb.Helper()
	if err := mustClaim(tb, s, key, ClaimWon).Finish([]byte(value), ttl); err != nil {
		tb.Fatal(err)
	}
}

func TestClaimIsWonOnce(t *testing.T) {
	home := t.TempDir()
	var won atomic.Int32
	var wg sync.WaitGroup
	for range 8 {
		s := claimsStore(t, home)
		wg.Go(func() {
			c, err := s.AwaitClaim(t.Context(), "k")
			switch {
			case err != nil:
				t.Error(err)
			case c.State == ClaimWon:
				won.Add(1)
				time.Sleep(20 * time.Millisecond)
				if err := c.Finish([]byte("result"), time.Hour); err != nil {
					t.Error(err)
				}
			case string(c.Value) != "result":
				t.Errorf("a waiter got %q", c.Value)
			}
		})
	}
	wg.Wait()
	if left, _ := os.ReadDir(filepath.Join(home, "claims")); won.Load() != 1 || len(left) > 0 {
		t.Errorf("%d winners; lock files left: %v", won.Load(), left)
	}
}

func TestClaimEndings(t *testing.T) {
	s := claimsStore(t, t.TempDir())
	first := mustClaim(t, s, "k", ClaimWon)
	if err := mustClaim(t, s, "k", ClaimHeld).Release(); err != nil {
		t.Fatal(err)
	}
	mustClaim(t, s, "k", ClaimHeld) // only the winner can end it
	first.Abandon()
	second := mustClaim(t, s, "k", ClaimWon)
	if err := second.Release(); err != nil || !second.Unsettled || second.At.UnixMilli() != first.At.UnixMilli() {
		t.Errorf("after Abandon: %+v, %v", second, err)
	}
	if third := mustClaim(t, s, "k", ClaimWon); third.Unsettled {
		t.Error("a released claim is unsettled")
	}
}

func TestKilledProcessLosesItsClaim(t *testing.T) {
	if home := os.Getenv("MCP_STRAVA_TEST_CLAIM_HOME"); home != "" {
		fmt.Println(mustClaim(t, New(home), "k", ClaimWon).Note(t.Context(), []byte("sent")))
		_, _ = io.ReadAll(os.Stdin) // until killed
		return
	}
	home := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "MCP_STRAVA_TEST_CLAIM_HOME="+home)
	_, _ = child.StdinPipe()
	out, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the child said %q, %v", line, err)
	}
	s := claimsStore(t, home)
	mustClaim(t, s, "k", ClaimHeld)
	_ = child.Process.Kill()
	_ = child.Wait() // reports the kill
	if c := mustClaim(t, s, "k", ClaimWon); !c.Unsettled || string(c.Value) != "sent" {
		t.Errorf("after the kill: %+v", c)
	}
}

func TestClaimsExpire(t *testing.T) {
	home := t.TempDir()
	s := claimsStore(t, home)
	mustFinish(t, s, "long", "v", 100*MaxClaimAge)
	mustFinish(t, s, "short", "v", -time.Second)
	mustFinish(t, s, "short", "v", -time.Second) // won again
	s.Close()
	var rows, expires int64
	err := s.do(t.Context(), func(db *sql.DB) error {
		return db.QueryRow("SELECT count(*), max(expires) FROM claims").Scan(&rows, &expires)
	})
	if left := time.Until(time.UnixMilli(expires)); err != nil || rows != 1 || left > 7*24*time.Hour {
		t.Errorf("after a restart: %d rows, the last expiring in %v; %v", rows, left, err)
	}
}

func TestForgetClaims(t *testing.T) {
	s := claimsStore(t, t.TempDir())
	mustFinish(t, s, "a%/1", "v", time.Hour)
	mustFinish(t, s, "ab/1", "v", time.Hour)
	mustClaim(t, s, "a%/2", ClaimWon)
	if err := s.ForgetClaims(t.Context(), "a%/"); err != nil {
		t.Fatal(err)
	}
	mustClaim(t, s, "a%/1", ClaimWon)
	mustClaim(t, s, "a%/2", ClaimHeld)
	mustClaim(t, s, "ab/1", ClaimFinished)
}

func TestForgetAPIDataLeavesNoTrace(t *testing.T) {
	home := t.TempDir()
	s := claimsStore(t, home)
	private := bytes.Repeat([]byte("heart rate 151 "), 2000)
	mustFinish(t, s, "done", string(private), time.Hour)
	running := mustClaim(t, s, "running", ClaimWon)
	if err := s.ForgetAPIData(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := running.Finish(private, time.Hour); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(home, FileName+"*"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); bytes.Contains(data, private[:30]) {
			t.Errorf("%s still holds the data", file)
		}
	}
	mustClaim(t, s, "done", ClaimWon)
}

func BenchmarkClaimLookup(b *testing.B) {
	s := claimsStore(b, b.TempDir())
	for i := range 1000 {
		mustFinish(b, s, fmt.Sprint(i), string(make([]byte, 3000)), time.Hour)
	}
	for i := 0; b.Loop(); i++ {
		if c, err := s.Claim(b.Context(), fmt.Sprint(i%1000)); err != nil || c.State != ClaimFinished {
			b.Fatal(c, err)
		}
	}
}
