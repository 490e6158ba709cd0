package fitfile

import (
	"cmp"
	"math"
	"slices"

	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/streams"
)

// heartbeats are the readings that a chest strap stored under water and handed
// over afterwards, one for each beat.
type heartbeats struct {
	beats  []beat
	ticks  uint32  // the strap's clock at the last beat, in 1/1024 s
	anchor uint32  // the strap's clock at origin
	origin float64 // 0 until a message ties the strap's clock to the watch's
}

type beat struct {
	at  float64
	bpm uint8
}

func (h *heartbeats) add(m *proto.Message) {
	rates := m.FieldValueByNum(fieldnum.HrFilteredBpm).SliceUint8()
	stamps := m.FieldValueByNum(fieldnum.HrEventTimestamp).SliceUint32()
	packed := m.FieldValueByNum(fieldnum.HrEventTimestamp12).SliceUint8()
	if at := moment(m, proto.FieldNumTimestamp); len(stamps) > 0 && !math.IsNaN(at) {
		h.anchor, h.origin = stamps[0], at+positive(m, fieldnum.HrFractionalTimestamp).Or(0)
	}
	for i, bpm := range rates {
		switch {
		case h.origin == 0 || len(h.beats) >= 2*streams.MaxSamples:
			return
		case i < len(stamps):
			h.ticks = stamps[i]
		case i < len(packed)*2/3:
			h.ticks += (twelveBits(packed, i) - h.ticks) & 0xFFF
		default:
			return
		}
		if bpm != 0 && bpm != 0xFF {
			h.beats = append(h.beats, beat{h.origin + float64(h.ticks-h.anchor)/1024, bpm})
		}
	}
}

// apply gives each sample the mean of the beats since the sample before, or else
// the last beat if that is at most five seconds old.
func (h *heartbeats) apply(s *track.Samples) {
	const fresh, longest = 5, 90 // s
	clock := s.Column(streams.Time)
	if len(h.beats) == 0 || clock == nil {
		return
	}
	slices.SortStableFunc(h.beats, func(a, b beat) int { return cmp.Compare(a.at, b.at) })
	pulse := s.Make(streams.HeartRate)
	next := 0 // the first beat that no sample has taken
	for i, at := range clock {
		since := at - 1
		if i > 0 {
			since = max(clock[i-1], at-longest)
		}
		var sum, n float64
		for ; next < len(h.beats) && h.beats[next].at <= at; next++ {
			if h.beats[next].at > since {
				sum += float64(h.beats[next].bpm)
				n++
			}
		}
		switch {
		case n > 0:
			pulse[i] = math.Round(sum / n)
		case next > 0 && math.Abs(at-h.beats[next-1].at) <= fresh:
			pulse[i] = float64(h.beats[next-1].bpm)
		}
	}
}
