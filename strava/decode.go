package strava

import (
	"io"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// Samples are the streams of one recording as Strava sent them.
type Samples struct {
	// Data lacks only the Gait, which the reply does not tell.
	streams.Data
	// Sent is the length of the longest stream, and Recorded is what Strava says
	// it has. If Sent is less, the streams are thinned, and lap indices are wrong.
	Sent, Recorded int
}

// A decoder reads a streams reply straight into columns, in one pass and
// without holding the body.
type decoder struct {
	scanner
	out Samples
}

// A column is one stream of the reply.
type column struct {
	name     string
	values   []float64
	seconds  []float64 // of each pair, as far as the last one; nil without pairs
	recorded float64
}

// decodeStreams reads either form of the reply: an object of streams by name,
// or an array of streams that each have a type. Unknown streams are skipped.
func decodeStreams(r io.Reader) (Samples, error) {
	d := decoder{scanner: scanner{r: r, buf: make([]byte, 0, scanBuffer)}}
	d.out.Columns = map[streams.Key][]float64{}
	if d.peek() == '[' {
		d.list('[', ']', func() { d.keep(d.stream()) })
	} else {
		d.object(func(name string) {
			col := d.stream()
			col.name = name
			d.keep(col)
		})
	}
	d.peek() // only white space may follow
	if d.fill() {
		d.fail(errMalformed)
	}
	return d.out, d.err
}

func (d *decoder) keep(col column) {
	key, ok := streams.ParseKey(col.name)
	if !ok || key > streams.Moving || key.String() != col.name {
		return
	}
	d.out.Columns[key] = trim(col.values)
	if key == streams.LatLng {
		d.out.Longitudes = trim(padded(col.seconds, len(col.values)))
	}
	d.out.Sent = max(d.out.Sent, len(col.values))
	if col.recorded > float64(d.out.Recorded) && col.recorded <= math.MaxInt32 {
		d.out.Recorded = int(col.recorded)
	}
}

func (d *decoder) stream() (col column) {
	if d.peek() != '{' {
		d.skip()
		return col
	}
	d.object(func(name string) {
		switch c := d.peek(); {
		case name == "data" && c == '[':
			col.values, col.seconds = nil, nil
			d.list('[', ']', func() { d.samples(&col) })
		case name == "type" && c == '"':
			col.name = d.text()
		case name == "original_size":
			col.recorded = d.number(0)
		default:
			d.skip()
		}
	})
	return col
}

// samples reads as many plain samples as the buffer holds, and then one more of
// any shape, which refills the buffer.
func (d *decoder) samples(col *column) {
	if len(col.values) >= streams.MaxSamples {
		d.fail(errTooManySamples)
		return
	}
	col.values = d.grow(col.values)
	if d.peek() == '[' {
		col.seconds = slices.Grow(padded(col.seconds, len(col.values)), cap(col.values)-len(col.values))
		col.values, col.seconds, d.pos = scanPairs(d.buf, d.pos, col.values, col.seconds)
	} else {
		col.values, d.pos = scanNumbers(d.buf, d.pos, col.values)
	}
	if d.peek() != '[' {
		col.values = append(col.values, d.number(0))
		return
	}
	pair, n := [2]float64{math.NaN(), math.NaN()}, 0
	d.list('[', ']', func() {
		if v := d.number(0); n < len(pair) {
			pair[n] = v
		}
		n++
	})
	col.seconds = append(padded(col.seconds, len(col.values)), pair[1])
	col.values = append(col.values, pair[0])
}

// grow makes room for a sample. Streams are equally long as a rule, so only the
// first has to find its size by doubling.
func (d *decoder) grow(values []float64) []float64 {
	if len(values) < cap(values) {
		return values
	}
	const least = 1024
	size := min(max(least, 2*len(values)), streams.MaxSamples)
	if len(values) >= min(least, d.out.Sent) && len(values) < d.out.Sent {
		size = d.out.Sent
	}
	return append(make([]float64, 0, size), values...)
}

// trim frees the spare room of a column that has much of it.
func trim(values []float64) []float64 {
	if cap(values) > len(values)+len(values)/8 {
		return slices.Clone(values)
	}
	return values
}

func padded(values []float64, n int) []float64 {
	for len(values) < n {
		values = append(values, math.NaN())
	}
	return values
}

// A window is the bytes from the start of a sample on. Its fixed size, with
// indices masked by &31, spares the fast path every bounds check.
type window = [32]byte

// scanNumbers appends the samples at buf[pos:] that are plain and followed by a
// comma, and returns where it stopped. It leaves room in values for one more.
func scanNumbers(buf []byte, pos int, values []float64) ([]float64, int) {
	for len(values)+1 < cap(values) && pos+len(window{}) <= len(buf) {
		w := (*window)(buf[pos:])
		v, n := plain(w)
		if n == 0 || w[n&31] != ',' {
			break
		}
		values = append(values, v)
		pos += int(n) + len(",")
	}
	return values, pos
}

// scanPairs is scanNumbers for samples of the form [a,b].
func scanPairs(buf []byte, pos int, first, second []float64) (_, _ []float64, _ int) {
	for len(first)+1 < cap(first) && pos+2*len(window{}) <= len(buf) && buf[pos] == '[' {
		w := (*window)(buf[pos+1:])
		a, n := plain(w)
		if n == 0 || w[n&31] != ',' {
			break
		}
		w = (*window)(buf[pos+2+int(n):])
		b, m := plain(w)
		if m == 0 || w[m&31] != ']' || w[(m+1)&31] != ',' {
			break
		}
		first = append(first, a)
		second = append(second, b)
		pos += int(n+m) + len("[,],")
	}
	return first, second, pos
}

var powersOfTen = [16]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plain reads true, false, null or a decimal of up to 15 characters, and
// returns its length, or 0 for anything else. The digits and the power of ten
// are both exact in a float64, so their quotient is correctly rounded.
func plain(w *window) (v float64, n uint) {
	var start uint
	if w[0] == '-' {
		start = 1
	}
	var digits int64
	for n = start; n < 17 && w[n]-'0' <= 9; n++ {
		digits = digits*10 + int64(w[n]-'0')
	}
	switch {
	case n == start:
		return keyword(w)
	case w[start] == '0' && n > start+1:
		return 0, 0
	}
	v = float64(digits)
	if w[n&31] == '.' {
		point := n
		for n++; n < 17 && w[n]-'0' <= 9; n++ {
			digits = digits*10 + int64(w[n]-'0')
		}
		if n == point+1 {
			return 0, 0
		}
		v = float64(digits) / powersOfTen[(n-point-1)&15]
	}
	if n > 15 {
		return 0, 0
	}
	if start == 1 {
		v = -v
	}
	return v, n
}

func keyword(w *window) (v float64, n uint) {
	switch {
	case string(w[:4]) == "true":
		return 1, 4
	case string(w[:5]) == "false":
		return 0, 5
	case string(w[:4]) == "null":
		return math.NaN(), 4
	}
	return 0, 0
}
