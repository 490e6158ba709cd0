// Package filetest writes activity files for tests.
package filetest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/muktihari/fit/encoder"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"
)

// Ride returns a FIT file of a ride at 8 m/s, 140 bpm and 200 W, with one lap.
func Ride(tb testing.TB, start time.Time, seconds int) []byte {
	return FIT(tb, Leg(start, seconds, typedef.SportCycling, 0)...)
}

// Leg returns the messages of one session like that of [Ride], whose distance
// runs on from the given metres.
func Leg(start time.Time, seconds int, sport typedef.Sport, metres float64) (messages []proto.Message) {
	at := func(s int) time.Time { return start.Add(time.Duration(s) * time.Second) }
	messages = append(messages, Timer(start, typedef.EventTypeStart))
	for s := range seconds + 1 {
		record := mesgdef.NewRecord(nil).SetTimestamp(at(s)).SetDistanceScaled(metres + 8*float64(s))
		messages = append(messages, record.SetHeartRate(140).SetPower(200).ToMesg(nil))
	}
	ms := uint32(1000 * seconds)
	end := at(seconds)
	lap := mesgdef.NewLap(nil).SetStartTime(start).SetTimestamp(end)
	lap.SetTotalElapsedTime(ms).SetTotalTimerTime(ms)
	session := mesgdef.NewSession(nil).SetStartTime(start).SetTimestamp(end)
	session.SetTotalElapsedTime(ms).SetTotalTimerTime(ms).SetSport(sport)
	return append(messages, Timer(end, typedef.EventTypeStopAll), lap.ToMesg(nil), session.ToMesg(nil))
}

// Timer returns a timer event.
func Timer(at time.Time, what typedef.EventType) proto.Message {
	return mesgdef.NewEvent(nil).SetTimestamp(at).SetEvent(typedef.EventTimer).SetEventType(what).ToMesg(nil)
}

// FIT returns an activity file of the messages.
func FIT(tb testing.TB, messages ...proto.Message) []byte {
	tb.Helper()
	if len(messages) == 0 || messages[0].Num != typedef.MesgNumFileId {
		id := mesgdef.NewFileId(nil).SetType(typedef.FileActivity)
		id.SetManufacturer(typedef.ManufacturerGarmin).SetProduct(uint16(typedef.GarminProductEdge530))
		messages = append([]proto.Message{id.ToMesg(nil)}, messages...)
	}
	var out bytes.Buffer
	check(tb, encoder.New(&out, encoder.WithProtocolVersion(proto.V2)).Encode(&proto.FIT{Messages: messages}))
	return out.Bytes()
}

// Gzip compresses data.
func Gzip(tb testing.TB, data []byte) []byte {
	tb.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	check(tb, err)
	check(tb, w.Close())
	return out.Bytes()
}

// Files are contents by name.
type Files map[string][]byte

// Write puts the files into dir, which it returns.
func (files Files) Write(tb testing.TB, dir string) string {
	tb.Helper()
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		check(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		check(tb, os.WriteFile(path, data, 0o644))
	}
	return dir
}

// Zip puts the files into a zip in dir, and returns its path.
func (files Files) Zip(tb testing.TB, dir string) string {
	tb.Helper()
	path := filepath.Join(dir, "export_1.zip")
	f, err := os.Create(path)
	check(tb, err)
	w := zip.NewWriter(f)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if filepath.Ext(name) == ".gz" {
			header.Method = zip.Store
		}
		entry, err := w.CreateHeader(header)
		check(tb, err)
		_, err = entry.Write(files[name])
		check(tb, err)
	}
	check(tb, w.Close())
	check(tb, f.Close())
	return path
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
