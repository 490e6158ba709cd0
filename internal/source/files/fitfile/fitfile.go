// Package fitfile reads activities in Garmin's FIT format.
package fitfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/muktihari/fit/decoder"

	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
)

const (
	shortHeader = 12 // bytes; the longer header adds a checksum of its own
	crcSize     = 2

	cutOff  = "The file is cut off, so the end of the activity may be missing."
	damaged = "The file is damaged (its checksum is wrong), so some readings may be wrong."
	broken  = "The file is damaged and was read only up to the damage, so the end of the activity may be missing."
)

// Is reports whether data starts like a FIT file.
func Is(data []byte) bool {
	if len(data) < shortHeader {
		return false
	}
	return (data[0] == shortHeader || data[0] == shortHeader+crcSize) && string(data[8:12]) == ".FIT"
}

// Read returns the activities of a file, one for each leg of a multisport event.
// A damaged or cut-off file gives what it holds, with a warning. Read may
// overwrite data.
func Read(data []byte) ([]*track.Track, error) {
	if !Is(data) {
		return nil, errors.New("it is not a FIT file")
	}
	f, warning := readParts(data, true)
	if f.err != nil {
		return nil, f.err
	}
	tracks := f.tracks(warning != "")
	if f.repaired {
		keepIDs(tracks, data)
	}
	switch {
	case f.other || len(tracks) == 0 && warning == "":
		return nil, fmt.Errorf("%w: it is a FIT file of another kind, such as a course or a device's settings",
			track.ErrNoActivity)
	case len(tracks) == 0:
		return nil, errors.New("it is a FIT file that is cut off or damaged before its first sample")
	}
	for i := 0; warning != "" && i < len(tracks); i++ {
		tracks[i].Damage(warning)
	}
	return tracks, nil
}

// readParts decodes a file, which can be a chain of files, and says what is wrong
// with it. With repair, it reads past what sloppy writers and lost power leave.
func readParts(data []byte, repair bool) (f *file, warning string) {
	f = &file{}
	for Is(data) && f.err == nil {
		part, fault := nextPart(data)
		data = data[len(part):]
		if repair {
			part, fault = f.repair(part, fault)
		}
		if err := f.decode(part); err != nil && fault != cutOff {
			fault = broken
		}
		warning = cmp.Or(warning, fault)
	}
	return f, warning
}

// repair returns a part that the decoder reads as its writer meant, leaving the given one as it is.
func (f *file) repair(part []byte, fault string) ([]byte, string) {
	if fault != "" {
		if written := unpadded(part); len(written) < len(part) {
			part, fault = written, cutOff
			f.repaired = true
		}
	}
	places := sloppyTypes(part)
	if places != nil {
		part = slices.Clone(part)
		f.repaired = true
	}
	for _, at := range places {
		part[at] = meantType(part[at])
	}
	return part, fault
}

// keepIDs gives the tracks of a repaired file the ids of what can be read of it
// without repair. Those are the ids that athletes have from earlier versions.
func keepIDs(tracks []*track.Track, data []byte) {
	f, warning := readParts(data, false)
	if f.err != nil || f.other {
		return
	}
	for i, unrepaired := range f.tracks(warning != "") {
		if i < len(tracks) {
			tracks[i].KeepID(unrepaired.ID())
		}
	}
}

// nextPart returns the first file of a chain, and what is wrong with it.
//
// The checksum is verified here because the decoder leaves the header out of it,
// which is right only where the header ends in a checksum of its own.
func nextPart(data []byte) (part []byte, fault string) {
	header := int(data[0])
	size := int64(binary.LittleEndian.Uint32(data[4:]))
	if size == 0 || int64(header)+size+crcSize > int64(len(data)) {
		// A device that died before it closed the file never wrote the size.
		binary.LittleEndian.PutUint32(data[4:], uint32(max(len(data)-header, 1)))
		return data, cutOff
	}
	part = data[:header+int(size)+crcSize]
	if checksum(part) != 0 && checksum(part[header:]) != 0 {
		fault = damaged
	}
	return part, fault
}

// decode hands the messages of one part to f.
func (f *file) decode(part []byte) (err error) {
	dec := decoders.Get().(*reusedDecoder)
	defer func() {
		if r := recover(); r != nil { // the decoder trusts a damaged definition too far
			err = fmt.Errorf("decoding: %v", r)
			return
		}
		dec.Reset(nil)
		decoders.Put(dec)
	}()
	dec.Reset(&stoppable{bytes.NewReader(part), &f.err}, decoder.WithMesgListener(f), decoder.WithBroadcastOnly(),
		decoder.WithFactory(&dec.fields), decoder.WithIgnoreChecksum(), decoder.WithNoComponentExpansion())
	_, err = dec.Decode()
	return err
}

// A stoppable ends decoding, which a listener cannot, once a limit is passed.
type stoppable struct {
	r   io.Reader
	err *error
}

func (s *stoppable) Read(p []byte) (int, error) {
	if *s.err != nil {
		return 0, *s.err
	}
	return s.r.Read(p)
}
