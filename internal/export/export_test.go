package export_test

import (
	"errors"
	"io"
	"os"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/export"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
)

func TestFailedWriteLeavesNoFile(t *testing.T) {
	dir, full := t.TempDir(), errors.New("disk full")
	_, err := export.Save(dir, "ride", "gpx", func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return full
	})
	if files, _ := os.ReadDir(dir); !errors.Is(err, full) || len(files) != 0 {
		t.Errorf("error %v, files %v; want the writer's error and no file", err, files)
	}
}

func BenchmarkWrite(b *testing.B) {
	ride := demo.Ride(18_000)
	for _, format := range []export.Format{export.GPX, export.TCX} {
		b.Run(string(format), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := format.Write(io.Discard, ride); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
