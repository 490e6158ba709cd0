package fitfile

import (
	"sync"

	"github.com/muktihari/fit/decoder"
	"github.com/muktihari/fit/profile/factory"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"
)

// A reusedDecoder serves one file after another.
type reusedDecoder struct {
	*decoder.Decoder
	fields fieldCache
}

var decoders = sync.Pool{New: func() any { return &reusedDecoder{Decoder: decoder.New(nil)} }}

// usualMessages is above the number of every message that watches write often.
const usualMessages = 1024

// A fieldCache describes each field once. The library's own factory allocates a
// description for every value of a field that the profile lacks, and watches write
// millions of those. The decoder writes to such a description, so each has its own cache.
type fieldCache [usualMessages]*[256]*proto.FieldBase

func (c *fieldCache) CreateField(message typedef.MesgNum, number byte) proto.Field {
	if message >= usualMessages {
		return factory.CreateField(message, number)
	}
	if c[message] == nil {
		c[message] = new([256]*proto.FieldBase)
	}
	fields := c[message]
	if fields[number] == nil {
		fields[number] = factory.CreateField(message, number).FieldBase
	}
	return proto.Field{FieldBase: fields[number]}
}
