package columns

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func same(x, y []float64) bool {
	return slices.EqualFunc(x, y, func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) })
}

func TestAColumnComesBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(scales).Draw(t, "scale")
		most := int64(largest) >> rapid.IntRange(0, 51).Draw(t, "narrowing")
		usual := rapid.Map(rapid.Int64Range(-most, most), s.value)
		odd := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1)}))
		values := rapid.SliceOfN(rapid.OneOf(usual, usual, usual, odd), 1, 300).Draw(t, "values")
		got := make([]float64, len(values))
		if err := decode(got, slices.Grow(encode(nil, values), slack)); err != nil || !same(got, values) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

// faulty returns a set with a pause, faults, a mending and a declared stream.
func faulty(t testing.TB) *streams.Set {
	column := func(of func(i float64) float64) (values []float64) {
		for i := range 9000 {
			values = append(values, of(float64(i)))
		}
		return values
	}
	pulse := column(func(i float64) float64 { return math.Round(140 + 20*math.Sin(i/50)) })
	pulse[100] = 250
	watts := column(func(i float64) float64 { return math.Round(200 + 90*math.Sin(i*i)) })
	clear(watts[300:340])
	set, err := streams.New(streams.Data{
		Gait: units.OnFoot,
		Columns: map[streams.Key][]float64{
			streams.Time:      column(func(i float64) float64 { return i + 100*math.Floor(i/600) }),
			streams.Distance:  column(func(i float64) float64 { return math.Round(312*i) / 100 }),
			streams.LatLng:    column(func(i float64) float64 { return (5e8 + 90*i) * (180.0 / (1 << 31)) }),
			streams.Altitude:  column(math.Sqrt),
			streams.HeartRate: pulse, streams.Power: watts,
		},
		Longitudes: column(func(i float64) float64 { return (8e6 + i) / 1e6 }),
		Fields:     []streams.Field{{Title: "Form Power", Unit: "W", Values: column(math.Cos)}},
		Unread:     []string{"something"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return set.Mend(streams.Mending{
		Columns: map[streams.Key][]float64{streams.Altitude: column(math.Cbrt)},
		Aside:   []streams.Span{{First: 800, Last: 850}},
	})
}

func TestASetComesBackTheSame(t *testing.T) {
	want, shelf := faulty(t), Shelf{t.TempDir()}
	err := errors.Join(shelf.Put("a", want), shelf.Read("a", func(got *streams.Set) {
		facts := func(s *streams.Set) []any {
			return []any{s.Len(), s.Gait(), s.Basis(), s.AllKeys(), s.Notes(), s.Unread(), s.Aside(), s.Declared()}
		}
		if !reflect.DeepEqual(facts(got), facts(want)) {
			t.Errorf("got %v, want %v", facts(got), facts(want))
		}
		if !same(got.Weights(), want.Weights()) || !same(got.Recorded(), want.Recorded()) ||
			!same(got.Longitudes(), want.Longitudes()) {
			t.Error("the axes differ")
		}
		for _, k := range want.AllKeys() {
			if !same(got.Values(k), want.Values(k)) || !same(got.Raw(k), want.Raw(k)) ||
				len(got.Faults(k)) != len(want.Faults(k)) || !reflect.DeepEqual(got.Info(k), want.Info(k)) ||
				got.Mean(k, got.All()) != want.Mean(k, want.All()) {
				t.Errorf("%s differs", want.Name(k))
			}
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
}

type counting struct {
	*bytes.Reader
	bytes int
}

func (c *counting) ReadAt(p []byte, at int64) (int, error) {
	c.bytes += len(p)
	return c.Reader.ReadAt(p, at)
}

func TestOnlyTheStreamsInUseAreRead(t *testing.T) {
	data := encodeSet(faulty(t))
	file := &counting{Reader: bytes.NewReader(data)}
	err := read(file, file.Size(), func(s *streams.Set) { s.Mean(streams.HeartRate, s.All()) })
	if err != nil || file.bytes > len(data)/5 {
		t.Errorf("%d of %d bytes were read: %v", file.bytes, len(data), err)
	}
}

func useAll(s *streams.Set) {
	for _, k := range s.AllKeys() {
		s.Values(k)
		s.Raw(k)
		s.Mean(k, s.All())
	}
	s.Longitudes()
}

func TestDamageIsNoticed(t *testing.T) {
	data := encodeSet(faulty(t))
	for at := 0; at < len(data); at += 1 + at/4 {
		flipped := slices.Clone(data)
		flipped[at] ^= 4
		for _, damaged := range [][]byte{flipped, data[:at]} {
			if err := read(bytes.NewReader(damaged), int64(len(damaged)), useAll); !errors.Is(err, ErrDamaged) {
				t.Errorf("%d bytes, damaged at %d: %v", len(damaged), at, err)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(nil, []float64{1, 2, math.NaN(), math.Pi}), 4)
	f.Fuzz(func(_ *testing.T, data []byte, n int) {
		_ = decode(make([]float64, max(0, n%1000)), slices.Grow(data, slack)) // it must not panic
	})
}

func TestWritersAndReadersShareAShelf(t *testing.T) {
	set, shelf := faulty(t), Shelf{t.TempDir()}
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			for range 3 {
				if err := errors.Join(shelf.Put("a", set), shelf.Read("a", useAll)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
}

func TestPruneKeepsWhatIsWantedOrBeingWritten(t *testing.T) {
	set, shelf := faulty(t), Shelf{t.TempDir()}
	killed, writing := filepath.Join(shelf.Dir, "1.tmp"), filepath.Join(shelf.Dir, "2.tmp")
	long := time.Now().Add(-time.Hour)
	err := errors.Join(shelf.Put("kept", set), shelf.Put("stale", set),
		os.WriteFile(killed, nil, 0o600), os.WriteFile(writing, nil, 0o600), os.Chtimes(killed, long, long))
	if err != nil {
		t.Fatal(err)
	}
	shelf.Prune([]string{"kept"})
	left, _ := filepath.Glob(filepath.Join(shelf.Dir, "*"))
	if want := []string{writing, shelf.path("kept")}; !slices.Equal(left, slices.Sorted(slices.Values(want))) {
		t.Errorf("left %v, want %v", left, want)
	}
}
