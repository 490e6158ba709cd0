// Package xmlfile reads activities in the GPX and TCX formats.
//
// It goes by the names of elements, in any case, and ignores their namespaces,
// which writers get wrong in every possible way. It resolves no external
// entities and follows no references.
package xmlfile

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/source/files/plaintext"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/units"
)

// Limits on one file.
const (
	maxDepth  = 64      // of nested elements
	maxToken  = 8 << 20 // bytes of one tag or one text
	maxTracks = 10_000
	maxName   = 1000   // bytes kept of a name
	maxNotes  = 20_000 // bytes kept of a description
)

// A file may have so many tags and texts, and so many more for each point of a
// track. Without that, a few kilobytes of gzip could take a minute to read.
const spareTokens, tokensPerPoint = 1_000_000, 200

var errNoPoints = fmt.Errorf("it has more than the limit of %s tags that belong to no point", units.Count(spareTokens))

// ErrOtherFormat is returned for content that is neither GPX nor TCX.
var ErrOtherFormat = errors.New("it is not a FIT, GPX or TCX file")

// A format receives the elements of a document. Names are in lower case.
type format interface {
	open(name string, attrs []xml.Attr) error
	close(name, parent, text string)
	tracks() []*track.Track
}

// Read returns the activities of a file. One that is cut off or broken gives
// what comes before the fault, with a warning. An error from r other than
// [io.ErrUnexpectedEOF] is returned.
func Read(r io.Reader) ([]*track.Track, error) {
	w := walker{source: &meter{r: plaintext.NewReader(r)}}
	fault, err := w.walk()
	switch {
	case err != nil:
		return nil, err
	case w.format == nil:
		return nil, ErrOtherFormat
	}
	tracks := w.format.tracks()
	switch {
	case len(tracks) == 0 && fault != "":
		return nil, fmt.Errorf("it is %s, before its first point", fault)
	case len(tracks) == 0:
		return nil, fmt.Errorf("%w: it has no recorded track, only such things as waypoints or a planned course",
			track.ErrNoActivity)
	}
	if fault != "" {
		tracks[len(tracks)-1].Damage("The file is " + fault + ", so the end of the activity may be missing.")
	}
	for _, t := range tracks {
		w.values.warn(t)
	}
	return tracks, nil
}

// A walker feeds a document to its format.
type walker struct {
	source *meter
	format format
	values values
	path   []string
	text   []byte
	points int
}

// walk reads to the end, or to a fault that it describes.
func (w *walker) walk() (fault string, err error) {
	buffered := bufio.NewReader(w.source)
	head, _ := buffered.Peek(200)
	if at := bytes.Index(head, []byte("<?xml ")); at >= 0 {
		// Under another name the declaration is passed over. The text is UTF-8 by
		// now whatever it says, and the decoder would refuse a version of 1.1.
		head[at+len("<?")] = '_'
	}
	dec := xml.NewDecoder(buffered)
	dec.Strict, dec.Entity = false, xml.HTMLEntity
	dec.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // already UTF-8
	for tokens := 0; ; tokens++ {
		if tokens > spareTokens+tokensPerPoint*w.points {
			return "", errNoPoints
		}
		w.source.sinceToken = 0
		token, err := dec.RawToken()
		if err != nil {
			line, _ := dec.InputPos()
			return w.ending(line)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := w.open(token); err != nil {
				return "", err
			}
		case xml.CharData:
			if w.format == nil && len(bytes.TrimSpace(token)) > maxName {
				return "", ErrOtherFormat
			}
			if len(w.text) < maxNotes {
				w.text = append(w.text, token...)
			}
		case xml.EndElement:
			w.close(strings.ToLower(token.Name.Local))
		}
	}
}

// ending says why the tokens ran out at a line.
func (w *walker) ending(line int) (fault string, err error) {
	switch err := w.source.err; {
	case w.format == nil && errors.Is(err, errLongToken):
		return "", ErrOtherFormat
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return "", err
	case len(w.path) == 0: // whatever follows the document is not part of it
		return "", nil
	case err != nil:
		return "cut off", nil //nolint:nilerr // what came before the end is kept
	}
	return "broken at line " + units.Count(line), nil
}

func (w *walker) open(element xml.StartElement) error {
	name := strings.ToLower(element.Name.Local)
	if w.format == nil {
		switch name {
		case "gpx":
			w.format = &gpx{values: &w.values}
		case "trainingcenterdatabase":
			w.format = &tcx{values: &w.values}
		default:
			return ErrOtherFormat
		}
	}
	if len(w.path) >= maxDepth {
		return fmt.Errorf("its elements are nested deeper than the limit of %d", maxDepth)
	}
	if name == "trkpt" || name == "trackpoint" {
		w.points++
	}
	w.path = append(w.path, name)
	w.text = w.text[:0]
	return w.format.open(name, element.Attr)
}

// close ends the innermost element of that name, and any left open inside it,
// such as a <br> in a description.
func (w *walker) close(name string) {
	for i := len(w.path) - 1; i >= 0; i-- {
		if w.path[i] == name {
			parent := ""
			if i > 0 {
				parent = w.path[i-1]
			}
			w.format.close(name, parent, string(bytes.TrimSpace(w.text)))
			w.path, w.text = w.path[:i], w.text[:0]
			return
		}
	}
}

func attribute(attrs []xml.Attr, name string) string {
	for _, a := range attrs {
		if strings.EqualFold(a.Name.Local, name) {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

var errLongToken = fmt.Errorf("it has a tag or a text longer than the limit of %d MB", maxToken>>20)

// A meter keeps the decoder from gathering one endless token in memory, and
// remembers why the input ended.
type meter struct {
	r          io.Reader
	sinceToken int
	err        error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.sinceToken > maxToken {
		m.err = errLongToken
		return 0, m.err
	}
	n, m.err = m.r.Read(p)
	m.sinceToken += n
	if n > 0 {
		m.err = nil // the next read reports it again
	}
	return n, m.err
}
