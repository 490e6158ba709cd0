package streams

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-strava/mcp-strava/internal/quote"
)

// MaxFields is the most streams that a recording may declare itself.
const MaxFields = 64

// Undocumented starts the name, in [Set.Unread], of a field that is known only by its number.
const Undocumented = "field "

const (
	// firstOwn is the first of the keys whose meaning differs from set to set.
	firstOwn Key = 64
	// lastOwn is the last. Key 255 is never a stream, so readers may use it as they like.
	lastOwn Key = 254

	fieldPrefix = "dev_" // before the name of a field that would pass for another stream
	maxName     = 40     // characters of a field's name
	maxUnit     = 16     // characters of its unit
	titleTokens = 20
)

// A Field is a stream that a file declares itself, as FIT's developer fields are.
// Its title and unit are other people's text.
type Field struct {
	Title  string // as the file has it, such as "Form Power"
	Unit   string
	Name   string // what it is asked for by, such as "form_power"; [New] makes one if it is empty
	Values []float64
}

// FieldKey returns the key that the i-th of [Data.Fields] has in its set.
func FieldKey(i int) Key { return firstOwn + Key(i) }

// Own reports whether the key has its meaning only within one set, as that of a
// declared or a smoothed stream has. Ask [Set.Info] about such a key.
func (k Key) Own() bool { return k >= firstOwn }

// An own is the description of a stream whose key belongs to one set.
type own struct {
	info  Info
	field Field // without values; zero if the stream was computed
}

// declare gives each field a key and a name of its own.
func (s *Set) declare(fields []Field) {
	for i, f := range fields {
		if i >= MaxFields {
			s.unread = append(slices.Clip(s.unread), f.Title)
			continue
		}
		s.put(FieldKey(i), f.Values)
		f.Name = s.freeName(f, i)
		info := f.Info()
		f.Values = nil
		s.own = append(s.own, own{info: info, field: f})
	}
}

// freeName returns a name for the i-th field that no other stream has.
func (s *Set) freeName(f Field, i int) string {
	name := identifier(f.Name)
	if name == "" {
		name = identifier(f.Title)
	}
	_, known := ParseKey(name)
	switch {
	case name == "":
		name = fmt.Sprint(fieldPrefix, i+1)
	case known || unicode.IsDigit(rune(name[0])):
		name = fieldPrefix + name
	}
	free := name
	for n := 2; slices.ContainsFunc(s.own, func(o own) bool { return o.info.Name == free }); n++ {
		free = fmt.Sprint(name, "_", n)
	}
	return free
}

// identifier returns the ASCII letters and digits of a text, in lower case and
// with an underscore between words, so that it is safe in a query and a header.
func identifier(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	name := strings.Join(words, "_")
	return strings.TrimSuffix(name[:min(len(name), maxName)], "_")
}

// Info describes a field. No quantity knows its unit, so the label carries it.
func (f Field) Info() Info {
	info := unknown
	info.Name, info.Unit = f.Name, plainUnit(f.Unit)
	info.Notable = notable(f.Values)
	info.Label = quote.Line(f.Title, titleTokens)
	if strings.TrimSpace(f.Title) == "" {
		info.Label = f.Name
	}
	if info.Unit != "" {
		info.Label += " (" + info.Unit + ")"
	}
	return info
}

// notable guesses what change matters in a stream of which nothing is known:
// about a twentieth of its usual size, as a round number.
func notable(values []float64) float64 {
	var sum, n float64
	for _, v := range values {
		if size := math.Abs(v); size > 0 && size <= unknown.Max {
			sum += size
			n++
		}
	}
	if n == 0 {
		return 1
	}
	change := sum / n / 20
	magnitude := math.Pow10(int(math.Floor(math.Log10(change))))
	return math.Round(change/magnitude) * magnitude
}

// plainUnit keeps of a text only what units are written with.
func plainUnit(text string) string {
	kept := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("%/°·^.-", r) {
			return r
		}
		return ' '
	}, text)
	unit := []rune(strings.Join(strings.Fields(kept), " "))
	return strings.TrimSpace(string(unit[:min(len(unit), maxUnit)]))
}

// Info describes a stream of this set, for its gait. Unlike [Key.Info] it knows
// the streams that the file declared.
func (s *Set) Info(k Key) Info {
	if k.Own() && int(k-firstOwn) < len(s.own) {
		return s.own[k-firstOwn].info
	}
	return k.Info(s.gait)
}

// skipsZero is Info(k).SkipZero, without the copy.
func (s *Set) skipsZero(k Key) bool {
	if k.Own() {
		return s.Info(k).SkipZero
	}
	return k.row().SkipZero
}

// Name returns what a stream of this set is asked for by.
func (s *Set) Name(k Key) string { return s.Info(k).Name }

// Find returns the key of a name: one that [ParseKey] knows, whether or not it
// was recorded, or that of one of the set's own streams. A declared stream also
// answers to its title, and to its name after "dev_".
func (s *Set) Find(name string) (Key, bool) {
	if k, ok := ParseKey(name); ok {
		return k, true
	}
	name = strings.TrimSpace(name)
	id := identifier(name)
	matches := []func(own) bool{
		func(o own) bool { return o.info.Name == name },
		func(o own) bool { return name != "" && strings.EqualFold(o.field.Title, name) },
		func(o own) bool { return o.field.Name != "" && (o.field.Name == id || fieldPrefix+o.field.Name == id) },
	}
	for _, match := range matches {
		if i := slices.IndexFunc(s.own, match); i >= 0 {
			return FieldKey(i), true
		}
	}
	return 0, false
}

// Further returns, in order, the streams that the set has beyond [Set.Keys].
func (s *Set) Further() []Key {
	var keys []Key
	for k := int(numKeys); k < len(s.columns); k++ {
		if s.Has(Key(k)) {
			keys = append(keys, Key(k))
		}
	}
	return keys
}

// AllKeys returns [Set.Keys] and then [Set.Further].
func (s *Set) AllKeys() []Key { return append(s.Keys(), s.Further()...) }

// Unread returns the file's names for the streams that it holds and the set does
// not. They can be other people's text.
func (s *Set) Unread() []string { return s.unread }

// IsUnread reports whether a name, however it is spelt, is among [Set.Unread].
func (s *Set) IsUnread(name string) bool {
	id := identifier(name)
	return slices.ContainsFunc(s.unread, func(unread string) bool {
		return unread == name || id != "" && identifier(unread) == id
	})
}

// Data returns what [New] and then [Set.Mend] make this set from again, with mended
// columns in place of the recorded ones and without derived streams. It shares the
// set's slices. Any column or field may be left out, and the rest keep their names.
func (s *Set) Data() (Data, Mending) {
	d := Data{Columns: map[Key][]float64{}, Longitudes: s.lng, Gait: s.gait, Timer: s.data.Timer, Unread: s.unread}
	for _, k := range s.AllKeys() {
		switch {
		case k.Own() && s.own[k-firstOwn].field.Name != "":
			f := s.own[k-firstOwn].field
			f.Values = s.given(k)
			d.Fields = append(d.Fields, f)
		case !k.Own() && !k.Derived():
			d.Columns[k] = s.given(k)
		}
	}
	return d, Mending{Aside: s.mends.aside, Bridged: s.mends.bridged}
}

// With returns a set that also has a derived stream, with one value for each
// sample, even if none is a reading. It shares everything with s but what [Memo] keeps.
func (s *Set) With(k Key, values []float64) *Set {
	out := &Set{body: s.body}
	out.columns = slices.Clone(s.columns)
	out.place(k, values)
	return out
}

// WithOwn is [Set.With] for a stream that has no key yet. It reports false if
// the set has no key left.
func (s *Set) WithOwn(info Info, values []float64) (*Set, Key, bool) {
	if len(s.own) > int(lastOwn-firstOwn) {
		return s, 0, false
	}
	k := FieldKey(len(s.own))
	out := s.With(k, values)
	out.own = append(slices.Clip(s.own), own{info: info})
	return out, k, true
}

func isReading(v float64) bool { return !math.IsNaN(v) }
