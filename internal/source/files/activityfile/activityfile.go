// Package activityfile reads one FIT, GPX or TCX file, plain or gzipped, telling
// the formats apart by their content.
package activityfile

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/fitfile"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/source/files/xmlfile"
)

// Limits on one file. A week at one sample a second is about 60 MB of FIT, or
// 400 MB of TCX.
const (
	MaxUnpacked = 512 << 20 // bytes of GPX or TCX
	maxPacked   = 128 << 20 // bytes of FIT, or of a gzipped file
	maxLayers   = 3         // of gzip around gzip
)

// ErrOtherFormat is returned for content that is not FIT, GPX or TCX.
var ErrOtherFormat = xmlfile.ErrOtherFormat

// ErrEmpty is returned for a file without any content.
var ErrEmpty = errors.New("it is empty")

// Open returns the recordings in the file at path: one, or one for each leg of
// a multisport event. They have no ID, and no Set if the file has only totals.
func Open(path string) ([]*activity.Recording, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	tracks, err := Read(f)
	recordings := make([]*activity.Recording, len(tracks))
	for i := 0; err == nil && i < len(tracks); i++ {
		recordings[i], err = tracks[i].Recording()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return recordings, nil
}

// Read returns the activities in a file as the file has them, at least one. The
// text of an error completes "cannot read the file:".
func Read(r io.Reader) ([]*track.Track, error) { return ReadContext(context.Background(), r) }

// ReadContext is [Read] that gives up when ctx is done.
func ReadContext(ctx context.Context, r io.Reader) ([]*track.Track, error) {
	tracks, err := read(ctx, r, 0)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return tracks, err
}

// A cancellable reader fails once its context is done.
type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

func read(ctx context.Context, r io.Reader, layer int) ([]*track.Track, error) {
	buffered := bufio.NewReader(cancellable{ctx, r})
	head, err := buffered.Peek(12)
	switch {
	case len(head) == 0 && errors.Is(err, io.EOF):
		return nil, ErrEmpty
	case len(head) == 0:
		return nil, fmt.Errorf("it is cut off or damaged: %w", err)
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}) && layer < maxLayers:
		return readGzip(ctx, buffered, layer)
	case fitfile.Is(head):
		data, err := readAll(buffered)
		if err != nil {
			return nil, err
		}
		return fitfile.Read(data)
	}
	return xmlfile.Read(&capped{buffered, MaxUnpacked, MaxUnpacked})
}

func readGzip(ctx context.Context, r io.Reader, layer int) ([]*track.Track, error) {
	data, err := readAll(r)
	if err != nil {
		return nil, err
	}
	unzip, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("it is a gzip file that is cut off or damaged at its start")
	}
	// The size at the end is noise in a cut-off file, so it is only a reason to
	// count, which is far quicker than parsing up to the limit.
	if binary.LittleEndian.Uint32(data[len(data)-4:]) > MaxUnpacked {
		if n, _ := io.CopyN(io.Discard, cancellable{ctx, unzip}, MaxUnpacked+1); n > MaxUnpacked {
			return nil, TooLarge(MaxUnpacked)
		}
		if err := unzip.Reset(bytes.NewReader(data)); err != nil {
			return nil, err
		}
	}
	inflated := &salvager{r: unzip}
	tracks, err := read(ctx, inflated, layer+1)
	for _, t := range tracks {
		if inflated.damaged && !t.Activity.Damaged {
			t.Damage("The compressed file is damaged, so some readings may be wrong or missing.")
		}
	}
	return tracks, err
}

// readAll reads up to [maxPacked] bytes, and keeps what a cut-off file has.
func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(&capped{r, maxPacked, maxPacked})
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data, err
}

// TooLarge returns the error for a file beyond a limit in bytes.
func TooLarge(limit int64) error {
	return fmt.Errorf("it is larger than the limit of %d MB", limit>>20)
}

// A capped reader fails once more than limit bytes have come.
type capped struct {
	r           io.Reader
	left, limit int64
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.left -= int64(n)
	if c.left < 0 {
		return 0, TooLarge(c.limit)
	}
	return n, err
}

// A salvager ends a gzip stream where it is damaged, instead of failing it.
type salvager struct {
	r       io.Reader
	damaged bool
}

func (s *salvager) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	var corrupt flate.CorruptInputError
	switch {
	case errors.Is(err, gzip.ErrChecksum) || errors.As(err, &corrupt):
		s.damaged = true
		return n, io.EOF
	case errors.Is(err, gzip.ErrHeader): // padding after a sound stream
		return n, io.EOF
	}
	return n, err
}
