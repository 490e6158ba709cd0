package fitfile

import (
	"bytes"
	"encoding/binary"

	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"
)

// unpadded returns a damaged file up to the blank storage that stands where its
// data was never written, which would be read as messages dated 1989.
func unpadded(part []byte) []byte {
	const (
		leastTail = 16  // bytes, more than a message ends with
		sector    = 512 // bytes, more than a message holds
	)
	end := len(part)
	for _, blank := range []byte{0x00, 0xFF} {
		tail := len(part)
		for tail > 0 && part[tail-1] == blank {
			tail--
		}
		if len(part)-tail >= leastTail {
			end = min(end, tail)
		}
	}
	if hole := bytes.Index(part[:end], make([]byte, sector)); hole >= 0 {
		end = hole
	}
	return part[:max(end, min(int(part[0]), len(part)))]
}

// A layout is what [sloppyTypes] needs of a message's definition.
type layout struct {
	defined bool
	size    int // bytes
	typeAt  int // where a developer field's description has its base type, or -1
}

// sloppyTypes returns the places in a file of the base types that the decoder would refuse.
func sloppyTypes(part []byte) (places []int) {
	const (
		fixed    = 5 // bytes of a definition before its fields
		perField = 3 // bytes: number, size and base type
	)
	var layouts [proto.LocalMesgNumMask + 1]layout
	check := func(at int) {
		if at < len(part) && !basetype.BaseType(part[at]).Valid() {
			places = append(places, at)
		}
	}
	for at, end := int(part[0]), len(part)-crcSize; at < end; {
		header := part[at]
		at++
		if header&(proto.MesgCompressedHeaderMask|proto.MesgDefinitionMask) != proto.MesgDefinitionMask {
			l := layouts[proto.LocalMesgNum(header)]
			if !l.defined {
				return places
			}
			if l.typeAt >= 0 {
				check(at + l.typeAt)
			}
			at += l.size
			continue
		}
		if at+fixed > end {
			return places
		}
		number := binary.LittleEndian.Uint16(part[at+2:])
		if part[at+1] != proto.LittleEndian {
			number = binary.BigEndian.Uint16(part[at+2:])
		}
		describes := typedef.MesgNum(number) == typedef.MesgNumFieldDescription
		l := layout{defined: true, typeAt: -1}
		fields := int(part[at+4])
		for at += fixed; fields > 0 && at+perField <= end; at, fields = at+perField, fields-1 {
			if describes && part[at] == fieldnum.FieldDescriptionFitBaseTypeId {
				l.typeAt = l.size
			}
			l.size += int(part[at+1])
			check(at + 2)
		}
		if header&proto.DevDataMask != 0 && at < end {
			fields = int(part[at])
			for at++; fields > 0 && at+perField <= end; at, fields = at+perField, fields-1 {
				l.size += int(part[at+1])
			}
		}
		layouts[header&proto.LocalMesgNumMask] = l
	}
	return places
}

// meantType returns the base type that a writer meant. Its low bits number it, and
// the others only repeat what follows from that. An unknown one is read as bytes.
func meantType(written byte) byte {
	const manyBytes = 0x80
	number := written & byte(basetype.BaseTypeNumMask)
	for _, meant := range []byte{number, number | manyBytes} {
		if basetype.BaseType(meant).Valid() {
			return meant
		}
	}
	return byte(basetype.Byte)
}
