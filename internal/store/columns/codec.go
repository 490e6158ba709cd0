package columns

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// A column is stored without loss as whole numbers, their differences packed in
// blocks of as few bits as each block needs:
//
//	scale     one byte: an index into scales
//	gaps      the runs of NaN: their number, then the distance to each and its length
//	patches   the values that the scale cannot give: their number, then the distance to each and its 8 bytes
//	blocks    for each 64 values: the least difference, the bits of each, and how far each is above the least
//
// Numbers are varints. A gap or a patch repeats the whole number before it.
const blockLength = 64

// A scale turns whole numbers into readings: n / divisor · factor, or the float32 with the bits of n.
type scale struct {
	divisor, factor float64
	single          bool
}

// scales are part of the format: add to the end only.
var scales = []scale{
	{1, 1, false}, {2, 1, false}, {10, 1, false}, {100, 1, false}, {1e3, 1, false}, {1e4, 1, false},
	{1e5, 1, false}, {1e6, 1, false}, {1e7, 1, false}, {1e8, 1, false}, {1e9, 1, false},
	{1, 180.0 / (1 << 31), false}, // FIT's semicircles
	{1, 1, true},
}

// largest bounds the whole numbers, so that any difference fits one unaligned load.
const largest = 1 << 50

func (s scale) value(n int64) float64 {
	if s.single {
		return float64(math.Float32frombits(uint32(n)))
	}
	return float64(n) / s.divisor * s.factor
}

// whole returns the number that gives exactly v, if there is one. Zero has no sign.
func (s scale) whole(v float64) (int64, bool) {
	if s.single {
		n := int64(math.Float32bits(float32(v)))
		return n, s.value(n) == v
	}
	x := math.Round(v / s.factor * s.divisor)
	if !(math.Abs(x) < largest) {
		return 0, false
	}
	return int64(x), s.value(int64(x)) == v
}

// bestScale returns the index of the scale that stores a sample of the values in the fewest bits.
func bestScale(values []float64) (best int) {
	const probes, patchBits = 256, 80
	least := math.MaxInt
	for index, s := range scales {
		cost := 0
		for i := 0; i < len(values) && cost < least; i += len(values)/probes + 1 {
			n, fits := s.whole(values[i])
			before, _ := s.whole(values[max(i-1, 0)])
			switch {
			case math.IsNaN(values[i]):
			case fits:
				cost += bits.Len64(uint64(max(n-before, before-n)))
			default:
				cost += patchBits
			}
		}
		if cost < least {
			best, least = index, cost
		}
	}
	return best
}

// exceptions are the gaps and the patches of a column while it is encoded.
type exceptions struct {
	gaps, patches        []byte
	gapCount, patchCount int
	gapEnd, patchEnd     int
}

// add notes the value at i, or the run of NaN that starts there, and returns the last index that it covers.
func (e *exceptions) add(values []float64, i int) int {
	if !math.IsNaN(values[i]) {
		e.patches = binary.AppendUvarint(e.patches, uint64(i-e.patchEnd))
		e.patches = binary.LittleEndian.AppendUint64(e.patches, math.Float64bits(values[i]))
		e.patchCount++
		e.patchEnd = i + 1
		return i
	}
	end := i + 1
	for end < len(values) && math.IsNaN(values[end]) {
		end++
	}
	e.gaps = binary.AppendUvarint(binary.AppendUvarint(e.gaps, uint64(i-e.gapEnd)), uint64(end-i))
	e.gapCount++
	e.gapEnd = end
	return end - 1
}

func (e *exceptions) appendTo(data []byte) []byte {
	data = append(binary.AppendUvarint(data, uint64(e.gapCount)), e.gaps...)
	return append(binary.AppendUvarint(data, uint64(e.patchCount)), e.patches...)
}

// encodeChanges returns the gaps and the patches that turn one column into another.
func encodeChanges(values, from []float64) []byte {
	var e exceptions
	for i := 0; i < len(values); i++ {
		if values[i] != from[i] && (!math.IsNaN(values[i]) || !math.IsNaN(from[i])) {
			i = e.add(values, i)
		}
	}
	return e.appendTo(nil)
}

func decodeChanges(values []float64, data []byte) error {
	r := &reader{data: data}
	applyExceptions(r, values, len(values))
	if r.failed || len(r.data) > 0 {
		return errMalformed
	}
	return nil
}

// encode appends a column.
func encode(data []byte, values []float64) []byte {
	index := bestScale(values)
	var e exceptions
	var before int64
	last := math.NaN() // the value that before stands for
	steps := make([]int64, len(values))
	for i := 0; i < len(values); i++ {
		if values[i] == last { // a step of 0, and the commonest
			continue
		}
		if n, fits := scales[index].whole(values[i]); fits {
			steps[i] = n - before
			before, last = n, values[i]
		} else {
			i = e.add(values, i)
		}
	}
	data = e.appendTo(append(data, byte(index)))
	for ; len(steps) > 0; steps = steps[min(blockLength, len(steps)):] {
		data = appendBlock(data, steps[:min(blockLength, len(steps))])
	}
	return data
}

func appendBlock(data []byte, steps []int64) []byte {
	least, most := steps[0], steps[0]
	for _, step := range steps {
		least, most = min(least, step), max(most, step)
	}
	width := bits.Len64(uint64(most - least))
	data = append(binary.AppendVarint(data, least), byte(width))
	var pending uint64
	filled := 0
	for _, step := range steps {
		pending |= uint64(step-least) << filled
		for filled += width; filled >= 8; filled -= 8 {
			data = append(data, byte(pending))
			pending >>= 8
		}
	}
	if filled > 0 {
		data = append(data, byte(pending))
	}
	return data
}

// slack is how many bytes past its end the data of [decode] must have room for.
const slack = 8

var errMalformed = errors.New("a column is malformed")

// A reader takes varints from the front of its data. After a fault it gives zeros.
type reader struct {
	data   []byte
	failed bool
}

// number reads a number from 0 to most.
func (r *reader) number(most int) int {
	v, n := binary.Uvarint(r.data)
	if n <= 0 || most < 0 || v > uint64(most) {
		r.data, r.failed = nil, true
		return 0
	}
	r.data = r.data[n:]
	return int(v)
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.data) {
		r.data, r.failed = nil, true
		return make([]byte, n)
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

// decode fills values, which must be as many as were encoded.
func decode(values []float64, data []byte) error {
	r := &reader{data: data}
	s := scales[r.number(len(scales)-1)]
	again := *r
	applyExceptions(r, nil, len(values))
	if r.failed || !unpack(values, r.data, s) {
		return errMalformed
	}
	applyExceptions(&again, values, len(values))
	return nil
}

// applyExceptions reads the gaps and the patches of n values, and puts them in unless values is nil.
func applyExceptions(r *reader, values []float64, n int) {
	for count, at := r.number(n), 0; count > 0 && !r.failed; count-- {
		at += r.number(n - at)
		end := at + r.number(n-at)
		for i := at; values != nil && i < end; i++ {
			values[i] = math.NaN()
		}
		at = end
	}
	for count, at := r.number(n), 0; count > 0 && !r.failed; count-- {
		at += r.number(n - 1 - at)
		patch := binary.LittleEndian.Uint64(r.bytes(8))
		if values != nil {
			values[at] = math.Float64frombits(patch)
		}
		at++
	}
}

// unpack reads the blocks.
func unpack(values []float64, data []byte, s scale) bool {
	const widest = 56
	var n int64
	for len(values) > 0 {
		block := values[:min(blockLength, len(values))]
		least, size := binary.Varint(data)
		if size <= 0 || size >= len(data) || data[size] > widest {
			return false
		}
		width := uint(data[size])
		data = data[size+1:]
		length := (len(block)*int(width) + 7) / 8
		if length > len(data) {
			return false
		}
		if width == 0 && least == 0 {
			v := s.value(n)
			for i := range block {
				block[i] = v
			}
		} else {
			n = addUp(block, data[:length+slack], n, least, width)
			s.apply(block)
		}
		values, data = values[len(block):], data[length:]
	}
	return len(data) == 0
}

// addUp fills a block with the whole numbers that follow n, and returns the last. It
// is where a question spends its time, so each common case has its own loop.
func addUp(block []float64, packed []byte, n, least int64, width uint) int64 {
	const fourToALoad = 14 // bits
	if width == 0 {
		for i := range block {
			n += least
			block[i] = float64(n)
		}
		return n
	}
	width &= 63 // changes nothing, but spares the compiler a check at each shift
	mask, at := uint64(1)<<width-1, uint(0)
	for ; width <= fourToALoad && len(block) >= 4; block, at = block[4:], at+4*width {
		word := binary.LittleEndian.Uint64(packed[at/8:at/8+8]) >> (at % 8)
		first := n + least + int64(word&mask)
		word >>= width
		second := first + least + int64(word&mask)
		word >>= width
		third := second + least + int64(word&mask)
		n = third + least + int64(word>>width&mask)
		block[0], block[1], block[2], block[3] = float64(first), float64(second), float64(third), float64(n)
	}
	for i := range block {
		n += least + int64(binary.LittleEndian.Uint64(packed[at/8:at/8+8])>>(at%8)&mask)
		block[i], at = float64(n), at+width
	}
	return n
}

// apply turns each whole number into its [scale.value].
func (s scale) apply(block []float64) {
	switch {
	case s == scales[0]:
	case s.divisor == 1 && !s.single:
		for i := range block {
			block[i] *= s.factor
		}
	case s.factor == 1 && !s.single:
		for i := range block {
			block[i] /= s.divisor
		}
	default:
		for i, n := range block {
			block[i] = s.value(int64(n))
		}
	}
}
