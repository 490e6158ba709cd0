package intervals

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/source/files/fitfile"
)

// sniffBytes is how much of a file's start and end tells its kind and whether it is whole.
const sniffBytes = 4 << 10

var (
	xmlStart = regexp.MustCompile(`<(?:\w+:)?(gpx|TrainingCenterDatabase)\b`)
	xmlEnd   = regexp.MustCompile(`</(?:\w+:)?(gpx|TrainingCenterDatabase)\s*>`)
)

// inspect returns the extension for a downloaded original, or why it is not one.
// What passes is never fetched again, so it must be sure that all of it came.
// checked says that it came gzipped, and that the checksum was right. Such a file
// may be cut off inside, as when a battery died: that is the original.
func inspect(data []byte, checked bool) (extension string, err error) {
	head := data[:min(len(data), sniffBytes)]
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		head, err = gunzipHead(data)
		if err != nil {
			return "", errCutOff
		}
		extension, checked = ".gz", true
	}
	var kind string
	var whole bool
	switch root := xmlStart.FindSubmatch(head); {
	case fitfile.Is(head):
		kind = ".fit"
		whole = uint64(len(data)) >= fitLength(head)
	case root != nil:
		kind = map[string]string{"gpx": ".gpx", "TrainingCenterDatabase": ".tcx"}[string(root[1])]
		whole = xmlEnd.Match(data[max(0, len(data)-sniffBytes):])
	case len(head) == 0:
		return "", errCutOff
	case isMessage(head):
		return "", errNotTheAPI
	default: // a format that is not read, or XML in UTF-16
		kind = ".bin"
	}
	if !whole && !checked {
		return "", errCutOff
	}
	return kind + extension, nil
}

// fitLength returns the length that a FIT file's header promises.
func fitLength(head []byte) uint64 {
	const checksumBytes = 2
	return uint64(head[0]) + uint64(binary.LittleEndian.Uint32(head[4:])) + checksumBytes
}

// isMessage reports whether content is a web page or an error in place of a file.
func isMessage(head []byte) bool {
	kind := http.DetectContentType(head)
	return strings.HasPrefix(kind, "text/") && !strings.Contains(kind, "utf-16")
}

// gunzipHead reads a gzipped file to its checksum, and returns the start of its content.
func gunzipHead(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	r.Multistream(false) // padding may follow
	head, err := io.ReadAll(io.LimitReader(r, sniffBytes))
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(io.Discard, io.LimitReader(r, activityfile.MaxUnpacked)) // the reader refuses a longer one
	return head, err
}
