package files_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

// counting returns the options of an archive that counts how many recordings it indexes.
func counting(t *testing.T, dir, home string, reads *atomic.Int32) files.Options {
	return files.Options{Path: dir, Store: newStore(t, home), Digest: func(*activity.Recording) []byte {
		reads.Add(1)
		return []byte{1}
	}}
}

func TestFilesThatWereAwayAreTriedAgain(t *testing.T) {
	const n = 20
	dir := rides(t, n).Write(t, filepath.Join(t.TempDir(), "drive"))
	var leave sync.Once
	a := open(t, files.Options{Path: dir, Digest: func(*activity.Recording) []byte {
		leave.Do(func() { _ = os.Rename(dir, dir+"-away") }) // the list below shows if it failed
		return nil
	}})
	l := list(t, a)
	if len(l.Activities) == n {
		t.Fatal("every file was read while the folder was away")
	}
	hosttest.Contains(t, l.Warnings[0], fmt.Sprintf("cannot be read: %d.", n-len(l.Activities)))
	must(0, os.Rename(dir+"-away", dir))(t)
	if l := list(t, a); len(l.Activities) != n || l.Warnings != nil {
		t.Errorf("once the folder is back, %d of %d are listed, with %q", len(l.Activities), n, l.Warnings)
	}
}

func TestAFolderThatIsEmptyForOneCallKeepsItsIndex(t *testing.T) {
	dir, home, elsewhere := rides(t, 5).Write(t, t.TempDir()), t.TempDir(), filepath.Join(t.TempDir(), "away")
	inside := filepath.Join(dir, "activities")
	var reads atomic.Int32
	first := open(t, counting(t, dir, home, &reads))
	list(t, first)
	must(0, os.Rename(inside, elsewhere))(t)
	second := open(t, counting(t, dir, home, &reads))
	wantNames(t, list(t, first))
	wantNames(t, list(t, second))
	must(0, os.Rename(elsewhere, inside))(t)
	for _, a := range []*files.Archive{first, second, open(t, counting(t, dir, home, &reads))} {
		wantNames(t, list(t, a), "5", "4", "3", "2", "1")
	}
	if reads.Load() != 5 {
		t.Errorf("5 files took %d reads", reads.Load())
	}
}

func TestSeveralProcessesIndexOnce(t *testing.T) {
	const n = 12
	dir, home := rides(t, n).Write(t, t.TempDir()), t.TempDir()
	var reads atomic.Int32
	var processes sync.WaitGroup
	for range 4 {
		a := open(t, counting(t, dir, home, &reads)) // its own connection and lock, as in another process
		processes.Go(func() {
			l, err := a.List(t.Context(), activity.Filter{})
			digests, _ := a.Digests(t.Context(), l.Activities)
			if err != nil || len(digests) != n {
				t.Errorf("%d digests of %d activities, %v", len(digests), len(l.Activities), err)
			}
		})
	}
	processes.Wait()
	if reads.Load() != n {
		t.Errorf("%d files took %d reads", n, reads.Load())
	}
}

func TestMillionsOfEmptyTagsAreRefused(t *testing.T) {
	content := rides(t, 1)
	content["bomb.gpx.gz"] = filetest.Gzip(t, []byte("<gpx>"+strings.Repeat("<a/>", 2_000_000)))
	l := list(t, open(t, files.Options{Path: content.Write(t, t.TempDir())}))
	wantNames(t, l, "1")
	hosttest.Contains(t, fmt.Sprint(l.Warnings), `"bomb.gpx.gz": it has more than the limit of 1,000,000 tags`)
}

// cancelling is a reader that ends a context when all of it has been read.
type cancelling struct {
	io.Reader
	cancel func()
}

func (c cancelling) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if err != nil {
		c.cancel()
	}
	return n, err
}

func TestUnpackingCanBeCancelled(t *testing.T) {
	packed := filetest.Gzip(t, []byte("<gpx><trk><trkseg>"+strings.Repeat(`<trkpt lat="1" lon="1"/>`, 100_000)))
	var err error
	work := testing.AllocsPerRun(1, func() {
		ctx, cancel := context.WithCancel(t.Context())
		_, err = activityfile.ReadContext(ctx, cancelling{bytes.NewReader(packed), cancel})
	})
	if !errors.Is(err, context.Canceled) || work > 1000 { // each point takes several
		t.Errorf("a cancelled read made %.0f allocations, and gave %v", work, err)
	}
}
