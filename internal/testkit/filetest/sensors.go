package filetest

import (
	"time"

	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"
)

// A Field is a developer field whose readings are 32-bit floats.
type Field struct {
	Title, Unit string
	Native      uint8 // the field of a record that it is like, or 0
	Reading     func(second int) float64
}

// Sensed returns the messages of a [Leg] whose records are changed by edit, which
// may be nil, and have some developer fields.
func Sensed(
	start time.Time, seconds int, sport typedef.Sport, edit func(second int, r *mesgdef.Record), fields ...Field,
) []proto.Message {
	messages := []proto.Message{mesgdef.NewDeveloperDataId(nil).SetDeveloperDataIndex(0).ToMesg(nil)}
	for i, f := range fields {
		d := mesgdef.NewFieldDescription(nil).SetDeveloperDataIndex(0).SetFieldDefinitionNumber(uint8(i))
		d.SetFitBaseTypeId(basetype.Float32).SetFieldName([]string{f.Title}).SetUnits([]string{f.Unit})
		if f.Native != 0 {
			d.SetNativeMesgNum(typedef.MesgNumRecord).SetNativeFieldNum(f.Native)
		}
		messages = append(messages, d.ToMesg(nil))
	}
	second := 0
	for _, m := range Leg(start, seconds, sport, 0) {
		if m.Num == typedef.MesgNumRecord {
			r := mesgdef.NewRecord(&m)
			if sport != typedef.SportCycling {
				r.SetDistanceScaled(3 * float64(second))
			}
			if edit != nil {
				edit(second, r)
			}
			for i, f := range fields {
				reading := proto.DeveloperField{Num: uint8(i), Value: proto.Float32(float32(f.Reading(second)))}
				r.DeveloperFields = append(r.DeveloperFields, reading)
			}
			m = r.ToMesg(nil)
			second++
		}
		messages = append(messages, m)
	}
	return messages
}
