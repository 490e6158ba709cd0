package files_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

func zipped(t *testing.T, method uint16, content filetest.Files) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, data := range content {
		f, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		if err == nil {
			_, err = f.Write(data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// rideOfMay lasts 100 s for each day of the month, and so covers 800 m for each.
func rideOfMay(t *testing.T, day int) []byte {
	return filetest.Ride(t, time.Date(2026, time.May, day, 8, 0, 0, 0, time.UTC), 100*day)
}

func openNested(t *testing.T, path string) *files.Archive {
	archive := files.New(files.Options{Path: path})
	t.Cleanup(archive.Close)
	return archive
}

// distances lists an archive, reads each recording, and returns the metres of each with the listing's warnings.
func distances(t *testing.T, archive *files.Archive) (metres, warnings string) {
	t.Helper()
	list, err := archive.List(t.Context(), activity.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	var all []float64
	for _, a := range list.Activities {
		rec, err := archive.Recording(t.Context(), activity.KindActivity, a.ID)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, rec.Activity.Distance.Float())
	}
	return fmt.Sprint(all), strings.Join(list.Warnings, "\n")
}

func TestGarminsAccountExport(t *testing.T) {
	steps := filetest.FIT(t, mesgdef.NewFileId(nil).SetType(typedef.FileMonitoringB).ToMesg(nil))
	const uploads = "DI_CONNECT/DI-Connect-Uploaded-Files/UploadedFiles_0-_Part"
	for _, method := range []uint16{zip.Deflate, zip.Store} {
		export := filetest.Files{
			uploads + "1.zip": zipped(t, zip.Deflate, filetest.Files{"a_1.fit": rideOfMay(t, 1), "a_2.fit": steps}),
			uploads + "2.zip": zipped(t, zip.Deflate, filetest.Files{"a_3.FIT": rideOfMay(t, 2), "a_4.txt": []byte("log")}),

			"DI_CONNECT/DI-Connect-User/user_profile.json": []byte("{}"),
			"DI_CONNECT/DI-Connect-Wellness/backup.zip":    zipped(t, zip.Deflate, filetest.Files{"x.bin": {1, 2}}),
		}
		folder := filetest.Files{"export.zip": zipped(t, method, export)}.Write(t, t.TempDir())
		for _, path := range []string{filepath.Join(folder, "export.zip"), folder, export.Write(t, t.TempDir())} {
			if metres, warnings := distances(t, openNested(t, path)); metres != "[1600 800]" || warnings != "" {
				t.Errorf("%s gives %s and %q", path, metres, warnings)
			}
		}
	}
}

func TestTheRecordedTakeout(t *testing.T) {
	archive := openNested(t, testenv.Shared(t, "data/faults/garmin-takeout/takeout.zip"))
	if metres, warnings := distances(t, archive); metres != "[4800]" || warnings != "" {
		t.Errorf("got %s and %q, want a ride of 4.80 km", metres, warnings)
	}
}

func TestAFolderOfZipsIsFollowed(t *testing.T) {
	single := func(day int) []byte {
		return zipped(t, zip.Deflate, filetest.Files{fmt.Sprint(day, "_ACTIVITY.fit"): rideOfMay(t, day)})
	}
	dir := filetest.Files{"1.zip": single(1), "2.zip": single(2), "3.zip": single(3)[:200]}.Write(t, t.TempDir())
	archive := openNested(t, dir)
	metres, warnings := distances(t, archive)
	if metres != "[1600 800]" || !strings.Contains(warnings, `"3.zip": it is a zip that is damaged`) {
		t.Errorf("got %s and %q", metres, warnings)
	}
	filetest.Files{"3.zip": single(3), "2.zip": single(4)}.Write(t, dir)
	if err := os.Remove(filepath.Join(dir, "1.zip")); err != nil {
		t.Fatal(err)
	}
	if metres, warnings := distances(t, archive); metres != "[3200 2400]" || warnings != "" {
		t.Errorf("after the changes, got %s and %q", metres, warnings)
	}
}

func TestZipsPastTheLimitsCostOnlyThemselves(t *testing.T) {
	nest := func(day, depth int) []byte {
		data := zipped(t, zip.Deflate, filetest.Files{"ride.fit": rideOfMay(t, day)})
		for range depth - 1 {
			data = zipped(t, zip.Deflate, filetest.Files{"inner.zip": data})
		}
		return data
	}
	claiming := func(name string, size uint64) []byte {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		_, err := w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
		if err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	dir := filetest.Files{
		"three.zip": nest(1, 3), "four.zip": nest(2, 4),
		"large.zip": claiming("inner.zip", 5<<30), "many.zip": claiming("ride.fit", 33<<30),
	}.Write(t, t.TempDir())
	metres, warnings := distances(t, openNested(t, dir))
	for _, want := range []string{"limit of 3 zips", "limit of 4 GB", "limit of 32 GB"} {
		if metres != "[800]" || !strings.Contains(warnings, want) {
			t.Errorf("got %s and %q, want one ride and %q", metres, warnings, want)
		}
	}
}
