package figure

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Sheet is the stored tallies of a whole activity's usual figures, so that a
// question about them reads no samples. It starts with a checksum of the source's
// own figures, which it includes, and then has one record for each of [onSheet].
type Sheet []byte

// A sheetRow is a figure that a sheet holds. Its stream is 0 if it takes none.
type sheetRow struct {
	def    *Def
	stream streams.Key
}

// onSheet is part of a digest's layout. What is asked most comes first.
var onSheet = []sheetRow{
	{Distance, 0}, {Duration, 0}, {MovingTime, 0}, {Gain, 0}, {Work, 0}, {NP, 0},
	{Avg, streams.Speed}, {Avg, streams.HeartRate}, {Avg, streams.Power}, {Avg, streams.Cadence},
	{Max, streams.Speed}, {Max, streams.HeartRate}, {Max, streams.Power},
	{Elapsed, 0}, {Stopped, 0}, {Loss, 0}, {GainRate, 0}, {GAP, 0}, {Variability, 0}, {EF, 0}, {Decoupling, 0},
	{Avg, streams.Temperature}, {Max, streams.Altitude},
}

// sheetIndex returns the place of a figure on a sheet, or -1.
func sheetIndex(d *Def, args Args) int {
	switch {
	case d == Share: // its tally is a duration
		d = Duration
	case args.Pace && d == Min:
		d = Max
	case args.Pace && d != Avg:
		return -1
	}
	return slices.Index(onSheet, sheetRow{d, args.Stream})
}

// Recalled reports whether [Subject.Recall] can give a figure.
func Recalled(d *Def, args Args) bool { return d.Rests != OnSamples || sheetIndex(d, args) >= 0 }

// statedSum changes with anything that the source says which a sheet rests on.
func statedSum(a *activity.Activity) uint32 {
	data := make([]byte, 0, 192)
	for _, n := range []activity.Number{
		a.Distance, a.ElapsedTime, a.MovingTime, a.ElevationGain, a.AverageSpeed, a.MaxSpeed, a.AverageHeartRate,
		a.MaxHeartRate, a.AverageCadence, a.AveragePower, a.MaxPower, a.Work, a.ElevationLoss,
	} {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(n.Or(-1)))
	}
	for i, set := range []bool{a.Trainer, a.EstimatedPower, a.Damaged, a.Doubted != activity.Doubts{}} {
		if set {
			data = append(data, byte(i))
		}
	}
	data = append(data, a.Sport...)
	return crc32.ChecksumIEEE(append(data, a.Standing.Revision...))
}

// Sheet returns that of the subject, which must be a whole recording.
func (s Subject) Sheet() Sheet {
	sheet := binary.LittleEndian.AppendUint32(nil, statedSum(s.Activity))
	for _, row := range onSheet {
		args := Args{Stream: row.stream}
		record := s.Tally(row.def, args, s.Measure(row.def, args)).encode()
		sheet = append(append(sheet, byte(len(record))), record...)
	}
	return sheet
}

// Complete reports whether the bytes are a sheet, no more and no less.
func (sheet Sheet) Complete() bool {
	at := crc32.Size
	for range onSheet {
		if at >= len(sheet) {
			return false
		}
		at += 1 + int(sheet[at])
	}
	return at == len(sheet)
}

// Describes reports whether the sheet was made from what the source says of an activity now.
func (sheet Sheet) Describes(a *activity.Activity) bool {
	return len(sheet) > crc32.Size && binary.LittleEndian.Uint32(sheet) == statedSum(a)
}

// encode returns the reason alone, or else the figure, its weight and its warnings.
func (t Tally) encode() []byte {
	if !t.Known() {
		return []byte{byte(t.Reason)}
	}
	record := appendNumber(appendNumber(nil, t.V), float64(float32(t.Weight)))
	for _, w := range t.Warnings {
		record = appendNumber(append(record, byte(w.Kind)), float64(float32(w.Amount)))
	}
	return record
}

// appendNumber reverses the bytes of a number, so that a round one is short.
func appendNumber(data []byte, v float64) []byte {
	return binary.AppendUvarint(data, bits.ReverseBytes64(math.Float64bits(v)))
}

func cutNumber(data []byte) (v float64, rest []byte) {
	stored, n := binary.Uvarint(data)
	if n <= 0 {
		return math.NaN(), nil
	}
	return math.Float64frombits(bits.ReverseBytes64(stored)), data[n:]
}

// tally returns the record at an index.
func (sheet Sheet) tally(index int) Tally {
	rest := sheet[crc32.Size:]
	for ; index > 0 && len(rest) > 0; index-- {
		rest = rest[min(1+int(rest[0]), len(rest)):]
	}
	if len(rest) < 2 || len(rest) <= int(rest[0]) {
		return NoTally(analysis.NoReadings)
	}
	record := rest[1 : 1+int(rest[0])]
	if len(record) == 1 {
		return NoTally(analysis.Reason(record[0]))
	}
	var t Tally
	t.V, record = cutNumber(record)
	t.Weight, record = cutNumber(record)
	for len(record) > 0 {
		w := Warning{Kind: Doubt(record[0])}
		w.Amount, record = cutNumber(record[1:])
		t.Warnings = append(t.Warnings, w)
	}
	return t
}

// Recall returns a figure of a whole activity whose samples are not at hand, from
// what was kept of them, with the value that it was tallied from if that has a Basis.
// The figure must be [Recalled], and the sheet must describe the activity.
func (s Subject) Recall(d *Def, args Args, sheet Sheet, e *Exertion) (Tally, Value) {
	if d.Rests == OnSamples {
		return sheet.tally(sheetIndex(d, args)), Value{}
	}
	s.exertion = e
	v := s.Measure(d, args)
	t := s.Tally(d, args, v)
	if d.Rests == OnActivity {
		t.Weight = sheet.tally(sheetIndex(Duration, Args{})).V
	}
	return t, v
}

// The streams of which a source's totals give the mean, and the maximum.
var (
	listedMeans = []streams.Key{streams.Speed, streams.HeartRate, streams.Cadence, streams.Power}
	listedPeaks = []streams.Key{streams.Speed, streams.HeartRate, streams.Power}
)

// Listed reports whether a source's totals can stand for a figure, as they do where there is no recording.
func Listed(d *Def, args Args) bool {
	switch {
	case d == Duration || d == Share || d.Rests == OnActivity:
		return true
	case d == Avg:
		return slices.Contains(listedMeans, args.Stream)
	case d == Max && !args.Pace:
		return slices.Contains(listedPeaks, args.Stream)
	case d == Min:
		return args.Pace
	}
	return d.Takes == Nothing && d.Stated != nil
}

// FromTotals is [Subject.Recall] for an activity of which only the source's totals are known.
func (s Subject) FromTotals(d *Def, args Args) (Tally, Value) {
	var v Value
	switch d {
	case Duration, Share:
		d = Duration
		v = number(s.Activity.Time().Positive().Float())
	case Load:
		v = s.LoadFrom(nil)
	default:
		v = s.Measure(d, args)
	}
	if !v.Known() && d.Rests != OnActivity {
		return NoTally(analysis.Unrecorded), v
	}
	return s.Tally(d, args, v), v
}
