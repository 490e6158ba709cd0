package files_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// rides returns a file for each of n days, the one of day i being i minutes long.
func rides(t *testing.T, n int) filetest.Files {
	content := filetest.Files{}
	for i := 1; i <= n; i++ {
		content[fmt.Sprintf("activities/%d.fit", i)] = filetest.Ride(t, day(i), 60*i)
	}
	return content
}

func newStore(tb testing.TB, home string) *store.Store {
	s := store.New(home)
	tb.Cleanup(func() { s.Close() })
	return s
}

func TestOnlyWhatChangedIsReadAgain(t *testing.T) {
	dir, home := rides(t, 5).Write(t, t.TempDir()), t.TempDir()
	run := func(version string, wantReads, wantListed int) {
		t.Helper()
		var reads atomic.Int32
		digest := func(rec *activity.Recording) []byte {
			reads.Add(1)
			return fmt.Append(nil, version, rec.Set.Len())
		}
		a := open(t, files.Options{Path: dir, Store: newStore(t, home), DigestVersion: version, Digest: digest})
		defer a.Close()
		l := list(t, a)
		digests := must(a.Digests(t.Context(), l.Activities))(t)
		if int(reads.Load()) != wantReads || len(l.Activities) != wantListed {
			t.Errorf("read %d files and listed %d, want %d and %d",
				reads.Load(), len(l.Activities), wantReads, wantListed)
		}
		for _, act := range l.Activities {
			want := fmt.Sprint(version, act.ElapsedTime.Float()+1)
			if string(digests[act.ID]) != want ||
				act.Start.Hour() != 9 || act.AveragePower.Or(0) != 200 {
				t.Errorf("digest %q, want %q, of %+v", digests[act.ID], want, act)
			}
		}
	}
	run("a", 5, 5)
	run("a", 0, 5)
	filetest.Files{
		"activities/2.fit": filetest.Ride(t, day(2), 77),
		"new.fit":          filetest.Ride(t, day(9), 60),
	}.Write(t, dir)
	must(0, os.Remove(filepath.Join(dir, "activities/1.fit")))(t)
	run("a", 2, 5)
	run("b", 5, 5)
	if kept := must(newStore(t, home).IndexedFiles(t.Context(), dir))(t); len(kept) != 5 {
		t.Errorf("the store holds %d content, want 5", len(kept))
	}
}

func TestWithoutAUsableStore(t *testing.T) {
	dir := rides(t, 2).Write(t, t.TempDir())
	for _, home := range []string{
		filepath.Join(dir, "activities", "1.fit", "home"), // cannot be created, even by root
		filetest.Files{store.FileName: []byte(strings.Repeat("damaged ", 1000))}.Write(t, t.TempDir()),
	} {
		wantNames(t, list(t, open(t, files.Options{Path: dir, Store: newStore(t, home)})), "2", "1")
	}
}

// held returns an archive whose indexing stops at the ride of the given day until
// release is called.
func held(t *testing.T, content filetest.Files, stuck int, patience time.Duration) (a *files.Archive, release func()) {
	gate := make(chan struct{})
	digest := func(rec *activity.Recording) []byte {
		if rec.Activity.Start.Equal(day(stuck)) {
			<-gate
		}
		return nil
	}
	a = open(t, files.Options{Path: content.Zip(t, t.TempDir()), Patience: patience, Digest: digest})
	release = sync.OnceFunc(func() { close(gate) })
	t.Cleanup(release)
	return a, release
}

func TestAPartialIndexSaysSo(t *testing.T) {
	a, release := held(t, rides(t, 3), 3, 10*time.Millisecond)
	if l := list(t, a); len(l.Activities) > 2 || !strings.Contains(l.Incomplete, "of 3 files read") {
		t.Errorf("got %+v", l)
	}
	var reported atomic.Bool
	ctx := progress.With(t.Context(), func(done, total int, _ string) { reported.Store(done < 3 && total == 3) })
	if id, err := a.Latest(ctx); !errors.Is(err, track.ErrIndexing) || !reported.Load() {
		t.Errorf("latest is %q, %v while the newest file is unread; progress reported: %v", id, err, reported.Load())
	}
	release()
	for list(t, a).Incomplete != "" {
		time.Sleep(time.Millisecond)
	}
	if got := must(a.Activity(t.Context(), must(a.Latest(t.Context()))(t)))(t); got.Name != "3" {
		t.Errorf("latest is %q", got.Name)
	}
}

func TestAnExportAnswersBeforeItIsIndexed(t *testing.T) {
	content := rides(t, 2)
	content["activities.csv"] = []byte(header + row(1, day(1), "activities/1.fit") + row(2, day(2), "activities/2.fit"))
	a, _ := held(t, content, 1, 10*time.Millisecond)
	l := list(t, a)
	wantNames(t, l, "Ride 2", "Ride 1")
	if l.Incomplete == "" {
		t.Error("the list does not say that it is partial")
	}
	if id := must(a.Latest(t.Context()))(t); id != "2" {
		t.Errorf("latest is %s", id)
	}
	if rec := must(a.Recording(t.Context(), activity.KindActivity, "1"))(t); rec.Set.Len() != 61 {
		t.Errorf("got %d samples", rec.Set.Len())
	}
}

func TestOneFileCannotStopTheRest(t *testing.T) {
	digest := func(rec *activity.Recording) []byte {
		if rec.Activity.Name == "2" {
			panic("a bug")
		}
		return nil
	}
	l := list(t, open(t, files.Options{Path: rides(t, 2).Write(t, t.TempDir()), Digest: digest}))
	wantNames(t, l, "1")
	if !strings.Contains(fmt.Sprint(l.Warnings), "2.fit") {
		t.Errorf("warnings: %q", l.Warnings)
	}
}

func TestCallsWhileFilesChange(t *testing.T) {
	dir := rides(t, 2).Write(t, t.TempDir())
	a := open(t, files.Options{Path: dir, Store: newStore(t, t.TempDir())})
	var callers sync.WaitGroup
	for i := range 8 {
		data := filetest.Ride(t, day(10+i), 60)
		callers.Go(func() {
			err := os.WriteFile(filepath.Join(dir, strconv.Itoa(i)+".fit.part"), data, 0o644)
			path := filepath.Join(dir, strconv.Itoa(i)+".fit")
			err = errors.Join(err, os.Rename(path+".part", path))
			if err != nil {
				t.Error(err)
			}
			l, err := a.List(t.Context(), activity.Filter{After: day(10 + i), Before: day(11 + i)})
			if err != nil || len(l.Activities) != 1 || l.Incomplete != "" {
				t.Errorf("got %+v, %v", l, err)
			} else if _, err := a.Recording(t.Context(), activity.KindActivity, l.Activities[0].ID); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
}

// export returns an export of n gzipped copies of a real ride of 4,700 samples.
func export(tb testing.TB, n int) filetest.Files {
	original := testenv.Shared(tb, "data/files/ride-power-laps-edge810-vector.fit")
	ride := filetest.Gzip(tb, must(os.ReadFile(original))(tb))
	content, table := filetest.Files{}, []byte(header)
	for i := range n {
		name := fmt.Sprintf("activities/%d.fit.gz", i)
		content[name], table = ride, append(table, row(i+1, day(1-i), name)...)
	}
	content["activities.csv"] = table
	return content
}

// BenchmarkArchive indexes an export as the program does, lists it, and opens it
// again with the stored index.
func BenchmarkArchive(b *testing.B) {
	for _, n := range []int{200, 2000} {
		content := export(b, n)
		opts := files.Options{Path: content.Zip(b, b.TempDir()), Digest: logbook.Encode}
		fresh := func(b *testing.B) {
			a := files.New(opts)
			defer a.Close()
			if l := list(b, a); len(l.Activities) != n || !l.Activities[n-1].AveragePower.Known() {
				b.Fatalf("listed %d activities", len(l.Activities))
			}
		}
		b.Run(fmt.Sprint("index/", n), func(b *testing.B) {
			for b.Loop() {
				opts.Store = newStore(b, b.TempDir())
				fresh(b)
			}
		})
		opts.Store = newStore(b, b.TempDir())
		b.Run(fmt.Sprint("reopen/", n), func(b *testing.B) {
			fresh(b)
			for b.Loop() {
				fresh(b)
			}
		})
		b.Run(fmt.Sprint("list/", n), func(b *testing.B) {
			a := open(b, opts)
			list(b, a)
			for b.Loop() {
				list(b, a)
			}
		})
	}
}
