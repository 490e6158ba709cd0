package fitfile

import (
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
)

// strokeOf returns how a length was swum, or "" if the watch could not tell.
func strokeOf(m *proto.Message) string {
	return map[typedef.SwimStroke]string{
		typedef.SwimStrokeFreestyle:    "freestyle",
		typedef.SwimStrokeBackstroke:   "backstroke",
		typedef.SwimStrokeBreaststroke: "breaststroke",
		typedef.SwimStrokeButterfly:    "butterfly",
		typedef.SwimStrokeDrill:        "drill",
		typedef.SwimStrokeMixed:        "mixed",
		typedef.SwimStrokeIm:           "medley",
	}[typedef.SwimStroke(m.FieldValueByNum(fieldnum.LengthSwimStroke).Uint8())]
}

// poolOf returns the lengths of a swim whose first sample is at origin.
func poolOf(lengths []length, metres, origin float64) *activity.Pool {
	pool := &activity.Pool{Metres: metres, Lengths: make([]activity.Length, len(lengths))}
	for i, l := range lengths {
		pool.Lengths[i] = activity.Length{
			At:      max(0, l.start-origin),
			Seconds: l.seconds,
			Stroke:  l.stroke,
			Strokes: l.strokes,
		}
		if i+1 < len(lengths) {
			pool.Lengths[i].Rest = max(0, lengths[i+1].start-l.end)
		}
	}
	return pool
}
