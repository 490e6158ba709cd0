package strava

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-strava/mcp-strava/streams"
)

// sameBits tells 0 from -0, and takes every NaN for the same.
var sameBits = cmp.Comparer(func(a, b []float64) bool {
	for i := range min(len(a), len(b)) {
		if math.Float64bits(a[i]) != math.Float64bits(b[i]) && (!math.IsNaN(a[i]) || !math.IsNaN(b[i])) {
			return false
		}
	}
	return len(a) == len(b)
})

// naiveDecode is the decoder as encoding/json would have it. It gives up, with
// ok false, on what it cannot see: a name that an object holds twice.
func naiveDecode(body []byte) (data streams.Data, valid, ok bool) {
	var top any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if !json.Valid(body) || decoder.Decode(&top) != nil {
		return data, false, true
	}
	if again, _ := json.Marshal(top); bytes.Count(again, []byte(":")) != bytes.Count(body, []byte(":")) {
		return data, true, false
	}
	byName, isObject := top.(map[string]any)
	if list, isList := top.([]any); isList {
		byName = map[string]any{}
		for _, item := range list {
			stream, _ := item.(map[string]any)
			name, _ := stream["type"].(string)
			byName[name] = item
		}
	} else if !isObject {
		return data, false, true
	}
	data.Columns = map[streams.Key][]float64{}
	for _, key := range streams.Keys() {
		if _, sent := byName[key.String()]; !sent {
			continue
		}
		stream, _ := byName[key.String()].(map[string]any)
		samples, _ := stream["data"].([]any)
		data.Columns[key] = nil
		for _, s := range samples {
			pair, isPair := s.([]any)
			if !isPair {
				pair = []any{s}
			}
			pair = append(pair, nil, nil)
			data.Columns[key] = append(data.Columns[key], naiveSample(pair[0]))
			if key == streams.LatLng {
				data.Longitudes = append(data.Longitudes, naiveSample(pair[1]))
			}
		}
	}
	return data, true, true
}

func naiveSample(v any) float64 {
	switch v := v.(type) {
	case bool:
		if v {
			return 1
		}
		return 0
	case json.Number:
		if f, err := v.Float64(); err == nil {
			return f
		}
	}
	return math.NaN()
}

func checkAgainstNaive(t *testing.T, body []byte) {
	t.Helper()
	want, valid, ok := naiveDecode(body)
	if !ok || bytes.Count(body, []byte("["))+bytes.Count(body, []byte("{")) > maxDepth && len(body) < 4096 {
		_, _ = decodeStreams(bytes.NewReader(body)) // it must still not crash
		return
	}
	for _, r := range []io.Reader{
		bytes.NewReader(body), iotest.OneByteReader(bytes.NewReader(body)),
		iotest.DataErrReader(bytes.NewReader(body)),
	} {
		got, err := decodeStreams(r)
		if (err == nil) != valid {
			t.Fatalf("error %v, but valid is %t: %.200q", err, valid, body)
		}
		if diff := cmp.Diff(want, got.Data, sameBits); valid && diff != "" {
			t.Fatalf("%.200q (-want +got):\n%s", body, diff)
		}
	}
}

func FuzzDecodeStreams(f *testing.F) {
	room := strings.Repeat(" ", 70) // the fast path needs a whole window ahead of it
	for _, samples := range []string{
		``, `1`, `0,-0,-0.0,1.5,-2.25,null,true,false,7`,
		`1e3,1E-2,1e999,123456789012345678901,0.1234567890123456789,9007199254740993,1`,
		`01,2`, `1.,2`, `.5,2`, `-,2`, `+1,2`, `1,,2`, `1,`, `nul,1`, `truex,1`, `-null,1`,
		`NaN,1`, `0x10,1`, `1 , 2,  3`, `"1",{"a":[1]},2`,
		`[52.1,9.2],[52.15,-9.25],null,[],[null,null],[1],[1,2,3],4,[5,6],[7,8]`, `[1,2],[3,4}],[5,6]`,
	} {
		f.Add([]byte(`{"latlng":{"data":[` + samples + `],"original_size":9},"hr":{"data":[1]},"watts":null}` + room))
		f.Add([]byte(`[{"data":[` + samples + `],"type":"w\u0061tts"},7,{"type":"other","data":[1]}]` + room))
	}
	for _, body := range []string{
		``, `{}`, `[]`, `null`, `{}{}`, "{}\x00", `<html>`, `{"time":{"data":[1,2`, `{"a\"\\":"\ud800"}`,
	} {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if len(body) < 4096 {
			checkAgainstNaive(t, body)
		}
	})
}

// streamsBody returns a reply with all eleven streams, spelled as Strava does.
func streamsBody(samples int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	body := []byte{'{'}
	for _, key := range streams.Keys() {
		body = fmt.Appendf(body, `%q:{"data":[`, key)
		for i := range samples {
			switch x := random.Float64(); key {
			case streams.Time:
				body = strconv.AppendInt(body, int64(i), 10)
			case streams.Distance:
				body = strconv.AppendFloat(body, 8*(float64(i)+x), 'f', 1, 64)
			case streams.LatLng:
				body = fmt.Appendf(body, "[%.6f,%.6f]", 45+x, -7-x)
			case streams.Moving:
				body = strconv.AppendBool(body, x > 0.02)
			default:
				level := map[streams.Key]float64{
					streams.Altitude: 400, streams.Speed: 8, streams.HeartRate: 140,
					streams.Cadence: 85, streams.Power: 200, streams.Temperature: 18,
				}[key]
				v := level + (4+level/4)*(math.Sin(float64(i)/300)+x/4)
				body = strconv.AppendFloat(body, v, 'f', min(1, key.Info(0).Decimals), 64)
			}
			body = append(body, ',')
		}
		body = fmt.Appendf(body[:len(body)-1],
			`],"series_type":"distance","original_size":%d,"resolution":"high"},`, samples)
	}
	body[len(body)-1] = '}'
	return body
}

func TestDecodeAcrossBuffers(t *testing.T) {
	body := streamsBody(5000)
	checkAgainstNaive(t, body)
	var indented bytes.Buffer
	if err := json.Indent(&indented, streamsBody(1100), "", "  "); err != nil {
		t.Fatal(err)
	}
	checkAgainstNaive(t, indented.Bytes())

	random := rand.New(rand.NewPCG(3, 4))
	body = []byte(`{"watts":{"data":[0`)
	for range 20_000 { // every length of decimal must be rounded as strconv does it
		v := random.NormFloat64() * math.Pow10(random.IntN(17))
		body = strconv.AppendFloat(append(body, ','), v, 'f', random.IntN(17), 64)
	}
	checkAgainstNaive(t, append(body, "]}}"...))
}

func TestDecodeLimits(t *testing.T) {
	zeros := func(n int) string { return `{"time":{"data":[` + strings.Repeat("0,", n-1) + "0]}}" }
	got, err := decodeStreams(strings.NewReader(zeros(streams.MaxSamples)))
	if err != nil || got.Sent != streams.MaxSamples {
		t.Errorf("at the limit: %d samples, %v", got.Sent, err)
	}
	for body, want := range map[string]error{
		zeros(streams.MaxSamples + 1):                     errTooManySamples,
		`{"x":` + strings.Repeat("[", 1<<20):              errMalformed,
		`{"x":"` + strings.Repeat("a", maxToken+1) + `"}`: errMalformed,
		`{"x":` + strings.Repeat("1", maxToken+1) + `}`:   errMalformed,
	} {
		if _, err := decodeStreams(strings.NewReader(body)); !errors.Is(err, want) {
			t.Errorf("%.20s: got %v, want %v", body, err, want)
		}
	}
}

// BenchmarkDecodeStreams sets the decoder beside reading the same bytes, and
// beside encoding/json with the best types for it.
func BenchmarkDecodeStreams(b *testing.B) {
	for _, samples := range []int{3600, 86_400, 864_000} {
		run := func(name string, read func(io.Reader) error) {
			b.Run(fmt.Sprintf("%d/%s", samples, name), func(b *testing.B) {
				body := streamsBody(samples)
				b.SetBytes(int64(len(body)))
				b.ReportAllocs()
				for b.Loop() {
					if err := read(bytes.NewReader(body)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("read", func(r io.Reader) error { _, err := io.ReadAll(r); return err })
		run("decode", func(r io.Reader) error { _, err := decodeStreams(r); return err })
		run("encoding-json", func(r io.Reader) error {
			type numbers struct{ Data []float64 }
			var reply struct {
				Time, Distance, Altitude, Heartrate, Cadence, Watts, Temp numbers
				Speed                                                     numbers `json:"velocity_smooth"`
				Grade                                                     numbers `json:"grade_smooth"`
				LatLng                                                    struct{ Data [][2]float64 }
				Moving                                                    struct{ Data []bool }
			}
			return json.NewDecoder(r).Decode(&reply)
		})
	}
}
