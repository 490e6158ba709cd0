package export

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// What keeps a recording out of a format.
var (
	errNoPositions = errors.New("the recording has no GPS positions, which GPX needs")
	errNoTimes     = errors.New("the recording has no start or no times, which TCX needs")
)

// A Format is "gpx" or "tcx", which is also its files' extension.
type Format string

// The formats.
const (
	GPX Format = "gpx"
	TCX Format = "tcx"
)

// Check says why a recording cannot be written in the format, if it cannot.
func (f Format) Check(rec *activity.Recording) error {
	switch {
	case f == GPX && f.Points(rec.Set) == 0:
		return errNoPositions
	case f == TCX && !timed(rec):
		return errNoTimes
	}
	return nil
}

// Points returns how many samples the format holds: in GPX, only those with a position.
func (f Format) Points(set *streams.Set) (n int) {
	for i := range set.Len() {
		if f == TCX || placed(set, i) {
			n++
		}
	}
	return n
}

// Write writes a recording that has passed [Format.Check].
func (f Format) Write(w io.Writer, rec *activity.Recording) error {
	d := &document{w: w, Recording: rec}
	d.add(xml.Header)
	if f == GPX {
		d.gpx()
	} else {
		d.tcx()
	}
	d.flush()
	return d.err
}

func timed(rec *activity.Recording) bool {
	return rec.Set.Has(streams.Time) && !rec.Activity.Start.IsZero()
}

func placed(set *streams.Set, i int) bool {
	return !math.IsNaN(set.At(streams.LatLng, i)) && !math.IsNaN(set.Longitudes()[i])
}

// A document is a recording on its way out as XML. It is written by hand, as a
// long ride has a million elements and encoding/xml would reflect on each.
type document struct {
	*activity.Recording
	w   io.Writer
	buf []byte
	err error
}

func (d *document) add(markup ...string) {
	for _, m := range markup {
		d.buf = append(d.buf, m...)
	}
}

func (d *document) flush() {
	if d.err == nil {
		_, d.err = d.w.Write(d.buf)
	}
	d.buf = d.buf[:0]
}

// text adds an element with someone's words in it, unless there are none.
func (d *document) text(tag, words string) {
	if words != "" {
		var escaped strings.Builder
		_ = xml.EscapeText(&escaped, []byte(words)) // a Builder cannot fail
		d.add("<", tag, ">", escaped.String(), "</", tag, ">")
	}
}

func (d *document) decimal(v float64, decimals int) {
	d.buf = strconv.AppendFloat(d.buf, v, 'f', decimals, 64)
}

// number adds an element with a number in it, unless that is missing.
func (d *document) number(tag string, v float64, decimals int) {
	if !math.IsNaN(v) {
		d.add("<", tag, ">")
		d.decimal(v, decimals)
		d.add("</", tag, ">")
	}
}

// within adds what fill adds, between open and end, unless that is nothing.
func (d *document) within(open, end string, fill func()) {
	outside := len(d.buf)
	d.add(open)
	inside := len(d.buf)
	fill()
	if len(d.buf) == inside {
		d.buf = d.buf[:outside]
	} else {
		d.add(end)
	}
}

// moment adds the time of a sample, in UTC.
func (d *document) moment(i int) {
	offset := time.Duration(math.Round(d.Set.At(streams.Time, i)*1000)) * time.Millisecond
	d.buf = d.Activity.Start.Add(offset).UTC().AppendFormat(d.buf, time.RFC3339Nano)
}

// reading returns a sample as it was recorded, or NaN if it is outside what the
// formats' schemas allow.
func (d *document) reading(k streams.Key, i int, least, most float64) float64 {
	if raw := d.Set.Raw(k); raw != nil && least <= raw[i] && raw[i] <= most {
		return raw[i]
	}
	return math.NaN()
}

func (d *document) heartRate(i int) float64 { return d.reading(streams.HeartRate, i, 1, 255) }
func (d *document) cadence(i int) float64   { return d.reading(streams.Cadence, i, 0, 254) }
func (d *document) power(i int) float64     { return d.reading(streams.Power, i, 0, math.MaxUint16) }
