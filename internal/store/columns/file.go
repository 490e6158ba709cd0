package columns

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/mcp-strava/mcp-strava/internal/frozen"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A file holds one recording:
//
//	magic      "MSCOLS" and the [Version]
//	directory  its length and checksum, 4 bytes each; then the number of samples, the set's
//	           header, and for each column its length, its checksum and the column that it amends
//	columns    one after the other
//
// A column that amends another holds only gaps and patches.
const (
	magic     = "MSCOLS" + Version
	preamble  = len(magic) + 8
	firstRead = 2 << 10 // bytes, which as a rule hold the directory and the times

	mostColumns = 1024
	mostBytes   = 1 << 30
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// ErrDamaged marks a file that is not as it was written.
var ErrDamaged = errors.New("the stored samples are damaged")

// encodeSet returns the file of a set.
func encodeSet(set *streams.Set) []byte {
	parts := set.Freeze()
	directory := binary.AppendUvarint(nil, uint64(set.Len()))
	directory = append(binary.AppendUvarint(directory, uint64(len(parts.Header))), parts.Header...)
	directory = binary.AppendUvarint(directory, uint64(len(parts.Columns)))
	var body []byte
	for _, c := range parts.Columns {
		data, amended := encode(nil, c.Values), 0
		if c.Like >= 0 {
			if changes := encodeChanges(c.Values, parts.Columns[c.Like].Values); len(changes) < len(data) {
				data, amended = changes, c.Like+1
			}
		}
		directory = binary.AppendUvarint(directory, uint64(len(data)))
		directory = binary.LittleEndian.AppendUint32(directory, crc32.Checksum(data, castagnoli))
		directory = binary.AppendUvarint(directory, uint64(amended))
		body = append(body, data...)
	}
	start := binary.LittleEndian.AppendUint32([]byte(magic), uint32(len(directory)))
	start = binary.LittleEndian.AppendUint32(start, crc32.Checksum(directory, castagnoli))
	return slices.Concat(start, directory, body)
}

// An entry is a column's place in its file.
type entry struct {
	offset, length int
	checksum       uint32
	amends         int       // the index of a column, or -1
	values         []float64 // nil until it is read
}

// An opened file reads its columns when they are first asked for. Its memory serves one file after another.
type opened struct {
	mu      sync.Mutex
	file    io.ReaderAt
	samples int
	entries []entry

	start  []byte      // the file's first bytes
	packed []byte      // the column being read
	spare  [][]float64 // memory for columns
	used   int         // how many of spare hold a column of this file
}

var pool = sync.Pool{New: func() any { return new(opened) }}

// A damage is what reading a column panics with, since a set's methods return no errors.
type damage struct{ error }

// read calls use with the set that a file of some size holds. It fails with
// [ErrDamaged], maybe part of the way through use.
func read(file io.ReaderAt, size int64, use func(*streams.Set)) (err error) {
	o := pool.Get().(*opened)
	defer func() {
		switch p := recover().(type) {
		case nil:
		case damage:
			err = errors.Join(ErrDamaged, p.error)
		default:
			panic(p)
		}
		o.file = nil
		pool.Put(o)
	}()
	o.file, o.used = file, 0
	header := o.open(int(min(size, mostBytes)))
	set, ok := streams.Thaw(frozen.Source{
		Header: header, Samples: o.samples, Columns: len(o.entries), Column: o.column, Room: o.lend,
	})
	if !ok {
		return ErrDamaged
	}
	use(set)
	return nil
}

// fill reads so many bytes into a buffer, with room for [slack] more.
func (o *opened) fill(buffer []byte, offset, length int) []byte {
	buffer = slices.Grow(buffer[:0], length+slack)[:length]
	if n, err := o.file.ReadAt(buffer, int64(offset)); n < length {
		panic(damage{err})
	}
	return buffer
}

// open reads the directory, and returns the set's header.
func (o *opened) open(size int) []byte {
	o.start = o.fill(o.start, 0, min(size, firstRead))
	if size < preamble || string(o.start[:len(magic)]) != magic {
		panic(damage{errMalformed})
	}
	offset := preamble + int(min(binary.LittleEndian.Uint32(o.start[len(magic):]), mostBytes))
	if offset > size {
		panic(damage{errMalformed})
	}
	if offset > len(o.start) {
		o.start = o.fill(o.start, 0, offset)
	}
	r := &reader{data: o.start[preamble:offset]}
	r.failed = crc32.Checksum(r.data, castagnoli) != binary.LittleEndian.Uint32(o.start[len(magic)+4:])
	o.samples = r.number(streams.MaxSamples)
	header := r.bytes(r.number(len(r.data)))
	o.entries = o.entries[:0]
	for i := range r.number(mostColumns) {
		e := entry{offset: offset, length: r.number(size - offset)}
		e.checksum = binary.LittleEndian.Uint32(r.bytes(4))
		e.amends = r.number(i) - 1
		o.entries = append(o.entries, e)
		offset += e.length
	}
	if r.failed || offset != size {
		panic(damage{errMalformed})
	}
	return header
}

func (o *opened) column(index int) []float64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.checkInUse()
	return o.load(index)
}

func (o *opened) lend(n int) []float64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.checkInUse()
	return o.room(n)
}

func (o *opened) checkInUse() {
	if o.file == nil {
		panic("a stored set was used after its reading ended")
	}
}

func (o *opened) load(index int) []float64 {
	e := &o.entries[index]
	if e.values != nil {
		return e.values
	}
	var err error
	values := o.room(o.samples)
	if e.amends >= 0 {
		copy(values, o.load(e.amends))
		err = decodeChanges(values, o.bytes(e))
	} else {
		err = decode(values, o.bytes(e))
	}
	if err != nil {
		panic(damage{err})
	}
	e.values = values
	return values
}

// bytes returns a column as it is stored. They are valid until the next column is read.
func (o *opened) bytes(e *entry) []byte {
	var data []byte
	if end := e.offset + e.length; end <= len(o.start) {
		data = o.start[e.offset:end]
	} else {
		o.packed = o.fill(o.packed, e.offset, e.length)
		data = o.packed
	}
	if crc32.Checksum(data, castagnoli) != e.checksum {
		panic(damage{errMalformed})
	}
	return data
}

// room returns a slice of n values that nothing else of this file uses.
func (o *opened) room(n int) []float64 {
	if o.used == len(o.spare) {
		o.spare = append(o.spare, nil)
	}
	values := slices.Grow(o.spare[o.used][:0], n)[:n]
	o.spare[o.used] = values
	o.used++
	return values[:n:n]
}
