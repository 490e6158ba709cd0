package streams

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/mcp-strava/mcp-strava/internal/frozen"
	"github.com/mcp-strava/mcp-strava/units"
)

// A shelved says where the columns of a thawed stream are: indices into a [frozen.Source].
type shelved struct{ values, counted, given, raw int }

// Freeze takes the set apart for the module's own store of samples, with every
// check already made. It leaves out the streams that were computed for the set.
func (s *Set) Freeze() frozen.Parts {
	f := &freezer{}
	f.number(int(s.gait))
	f.flag(s.byTimer)
	f.texts(s.notes...)
	f.texts(s.unread...)
	f.spans(s.mends.aside...)
	for _, axis := range [][]float64{s.time, s.recorded, s.weights, s.Values(Distance)} {
		f.column(axis, nil)
	}
	fields := slices.DeleteFunc(slices.Clone(s.own), func(o own) bool { return o.field.Name == "" })
	f.number(len(fields))
	for _, o := range fields {
		f.texts(o.field.Title, o.field.Unit, o.field.Name, o.info.Label, o.info.Unit)
		f.reading(o.info.Notable)
	}
	keys := slices.DeleteFunc(s.AllKeys(), func(k Key) bool { return k.Derived() || k >= FieldKey(len(fields)) })
	f.number(len(keys))
	for _, k := range keys {
		c := s.column(k)
		f.number(int(k))
		f.column(c.values, s.Values(k))
		f.column(c.counted, c.values)
		f.column(s.given(k), c.values)
		f.column(s.Raw(k), c.values)
		f.number(len(c.faults))
		for _, fault := range c.faults {
			f.number(int(fault.Kind))
			f.spans(fault.Span)
			f.reading(fault.Worst)
		}
	}
	f.column(s.Longitudes(), nil)
	return f.Parts
}

// Thaw returns a set that [Set.Freeze] took apart, for the module's own use. It
// asks for a stream's columns only when they are used. The set is for measuring:
// it cannot be mended. ok is false if the header is not one of Freeze's.
func Thaw(from frozen.Source) (s *Set, ok bool) {
	t := &thawer{Source: from}
	s = &Set{body: body{n: from.Samples, source: from.Column, room: from.Room}}
	s.gait = units.Gait(t.number(math.MaxUint8))
	s.byTimer = t.number(1) == 1
	s.notes = t.texts()
	s.unread = t.texts()
	s.mends.aside = t.spans()
	for _, axis := range []*[]float64{&s.time, &s.recorded, &s.weights} {
		*axis = s.shelf(t.column())
	}
	distance := t.column()
	s.shelvedDistance = sync.OnceValue(func() []float64 { return s.shelf(distance) })
	for range t.number(MaxFields) {
		texts := append(t.texts(), make([]string, 5)...)
		o := own{info: unknown, field: Field{Title: texts[0], Unit: texts[1], Name: texts[2]}}
		o.info.Name, o.info.Label, o.info.Unit = texts[2], texts[3], texts[4]
		o.info.Notable = t.reading()
		s.own = append(s.own, o)
	}
	all := make([]stream, t.number(math.MaxUint8))
	for i := range all {
		k := t.number(int(FieldKey(len(s.own))) - 1)
		c := &all[i]
		c.shelved = shelved{t.column(), t.column(), t.column(), t.column()}
		c.thawed = true
		for range t.number(from.Samples) {
			fault := Fault{Kind: FaultKind(t.number(math.MaxUint8))}
			fault.Span = t.span()
			fault.Worst = t.reading()
			c.faults = append(c.faults, fault)
		}
		s.columns = append(s.columns, make([]*stream, max(0, k+1-len(s.columns)))...)
		s.columns[k] = c
	}
	s.shelvedLng = t.column()
	return s, !t.failed && len(t.Header) == 0 && s.n > 0 && s.weights != nil
}

// shelf returns a column of a thawed set by its number, which counts from 1. That of none is 0.
func (s *Set) shelf(number int) []float64 {
	if number == 0 {
		return nil
	}
	return s.source(number - 1)
}

// Room returns n values to overwrite with what is derived from the set. They last
// only as long as it does: a thawed set lends memory that serves one recording after another.
func (s *Set) Room(n int) []float64 {
	if s.room == nil {
		return make([]float64, n)
	}
	return s.room(n)
}

// Declared returns the streams that the recording's file declared itself, without their values.
func (s *Set) Declared() (fields []Field) {
	for i, o := range s.own {
		if o.field.Name != "" && s.Has(FieldKey(i)) {
			fields = append(fields, o.field)
		}
	}
	return fields
}

// A freezer writes a header of varints, and collects the columns that it refers to.
type freezer struct{ frozen.Parts }

func (f *freezer) number(n int) { f.Header = binary.AppendUvarint(f.Header, uint64(n)) }

func (f *freezer) flag(on bool) {
	if on {
		f.number(1)
	} else {
		f.number(0)
	}
}

func (f *freezer) reading(v float64) {
	f.Header = binary.LittleEndian.AppendUint64(f.Header, math.Float64bits(v))
}

func (f *freezer) texts(texts ...string) {
	f.number(len(texts))
	for _, text := range texts {
		f.number(len(text))
		f.Header = append(f.Header, text...)
	}
}

func (f *freezer) spans(spans ...Span) {
	f.number(len(spans))
	for _, sp := range spans {
		f.number(sp.First)
		f.number(sp.Last)
	}
}

// column writes the number of a column, which is stored once however many names it has.
func (f *freezer) column(values, like []float64) {
	if values != nil && f.index(values) < 0 {
		f.Columns = append(f.Columns, frozen.Column{Values: values, Like: f.index(like)})
	}
	f.number(f.index(values) + 1)
}

func (f *freezer) index(values []float64) int {
	return slices.IndexFunc(f.Columns, func(c frozen.Column) bool {
		return values != nil && &c.Values[0] == &values[0]
	})
}

// A thawer reads what a freezer wrote. After a fault it gives zeros.
type thawer struct {
	frozen.Source
	failed bool
}

// number reads a number from 0 to most.
func (t *thawer) number(most int) int {
	v, n := binary.Uvarint(t.Header)
	if n <= 0 || most < 0 || v > uint64(most) {
		t.Header, t.failed = nil, true
		return 0
	}
	t.Header = t.Header[n:]
	return int(v)
}

func (t *thawer) column() int { return t.number(t.Columns) }

func (t *thawer) bytes(n int) []byte {
	if n > len(t.Header) {
		t.Header, t.failed = nil, true
		return make([]byte, n)
	}
	taken := t.Header[:n]
	t.Header = t.Header[n:]
	return taken
}

func (t *thawer) reading() float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(t.bytes(8)))
}

func (t *thawer) texts() (texts []string) {
	for range t.number(len(t.Header)) {
		texts = append(texts, string(t.bytes(t.number(len(t.Header)))))
	}
	return texts
}

func (t *thawer) spans() (spans []Span) {
	for range t.number(t.Samples) {
		spans = append(spans, Span{t.number(t.Samples - 1), t.number(t.Samples - 1)})
	}
	return spans
}

// span reads a list of one span.
func (t *thawer) span() Span {
	t.number(1)
	return Span{t.number(t.Samples - 1), t.number(t.Samples - 1)}
}
