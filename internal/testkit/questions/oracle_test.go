package questions

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/muktihari/fit/decoder"
	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/filedef"

	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// This file reads the recorded data and computes from it by plain loops. It
// imports nothing of the product.

// figures are Strava's own, of an activity, a lap, a split or a best effort.
type figures struct {
	Name      string
	Distance  float64
	Moving    float64 `json:"moving_time"`
	Elapsed   float64 `json:"elapsed_time"`
	HeartRate float64 `json:"average_heartrate"`
	Watts     float64 `json:"average_watts"`
	MaxWatts  float64 `json:"max_watts"`
	First     int     `json:"start_index"`
	Last      int     `json:"end_index"`
}

// A recorded activity is two replies of the API.
type recorded struct {
	figures
	Laps    []figures
	Splits  []figures `json:"splits_metric"`
	Efforts []figures `json:"best_efforts"`

	id      string
	streams map[string][]float64 // NaN for null
}

func readRecorded(t *testing.T, dir string) *recorded {
	r := &recorded{streams: map[string][]float64{}}
	testenv.ReadJSON(t, filepath.Join(dir, "activity.json"), r)
	var raw map[string]struct{ Data []any }
	testenv.ReadJSON(t, filepath.Join(dir, "streams.json"), &raw)
	for name, stream := range raw {
		for _, sample := range stream.Data {
			v, ok := sample.(float64)
			if flag, isFlag := sample.(bool); isFlag && flag {
				v = 1
			} else if !ok && !isFlag {
				v = math.NaN()
			}
			r.streams[name] = append(r.streams[name], v)
		}
	}
	return r
}

// readHeartRate reads a FIT file's records as they are: the converted copies
// fill in the gaps.
func readHeartRate(t *testing.T, path string) *recorded {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := decoder.New(bytes.NewReader(data), decoder.WithIgnoreChecksum()).Decode()
	if err != nil {
		t.Fatal(err)
	}
	r, records := &recorded{streams: map[string][]float64{}}, filedef.NewActivity(file.Messages...).Records
	for _, record := range records {
		bpm := float64(record.HeartRate)
		if record.HeartRate == basetype.Uint8Invalid || bpm == 0 {
			bpm = math.NaN()
		}
		r.streams["time"] = append(r.streams["time"], record.Timestamp.Sub(records[0].Timestamp).Seconds())
		r.streams["heartrate"] = append(r.streams["heartrate"], bpm)
	}
	return r
}

func (r *recorded) effort(name string) float64 {
	for _, e := range r.Efforts {
		if e.Name == name {
			return e.Elapsed
		}
	}
	return math.NaN()
}

// byTimer makes every second count, as for a device whose timer never stopped.
func (r *recorded) byTimer() *recorded {
	delete(r.streams, "moving")
	return r
}

// step returns the seconds of moving that end at sample i.
func (r *recorded) step(i int) float64 {
	t, moving := r.streams["time"], r.streams["moving"]
	if i == 0 || t[i]-t[i-1] > 30 || moving != nil && moving[i] == 0 {
		return 0
	}
	return t[i] - t[i-1]
}

// A filter picks samples.
type filter func(i int) bool

func always(int) bool { return true }

// between picks the samples at which a stream is above low and at most high.
func (r *recorded) between(stream string, low, high float64) filter {
	return func(i int) bool { return r.streams[stream][i] > low && r.streams[stream][i] <= high }
}

func (r *recorded) seconds(keep filter) (sum float64) {
	for i := range r.streams["time"] {
		if keep(i) {
			sum += r.step(i)
		}
	}
	return sum
}

func (r *recorded) mean(stream string, keep filter) float64 {
	var sum, seconds float64
	for i, v := range r.streams[stream] {
		if keep(i) && !math.IsNaN(v) && (v != 0 || stream != "cadence") {
			sum, seconds = sum+v*r.step(i), seconds+r.step(i)
		}
	}
	return sum / seconds
}

// peakTime returns when a stream was first at its highest.
func (r *recorded) peakTime(stream string) float64 {
	at := 0
	for i, v := range r.streams[stream] {
		if v > r.streams[stream][at] {
			at = i
		}
	}
	return r.streams["time"][at]
}

// bestPower tries every window of a recording at 1 Hz.
func (r *recorded) bestPower(seconds int) (watts, from float64) {
	power := r.streams["watts"]
	for i := 0; i+seconds < len(power); i++ {
		var sum float64
		for _, w := range power[i+1 : i+1+seconds] {
			if !math.IsNaN(w) {
				sum += w
			}
		}
		if sum/float64(seconds) > watts {
			watts, from = sum/float64(seconds), r.streams["time"][i]
		}
	}
	return watts, from
}

// runs returns the start and the length in seconds of each unbroken run of samples.
func (r *recorded) runs(keep filter, shortest float64) (found []float64) {
	t := r.streams["time"]
	for i := 1; i < len(t); i++ {
		start := i - 1
		for i < len(t) && keep(i) && r.step(i) > 0 {
			i++
		}
		if length := t[i-1] - t[start]; length >= shortest {
			found = append(found, t[start], length)
		}
	}
	return found
}

// A session is what a device wrote about an activity or a lap.
type session struct {
	Sport      string
	Start      string  `json:"start_time"`
	Elapsed    float64 `json:"elapsed_s"`
	Timer      float64 `json:"timer_s"`
	Distance   float64 `json:"distance_m"`
	MaxHR      float64 `json:"max_hr"`
	MaxPower   float64 `json:"max_power"`
	Normalized float64 `json:"normalized_power"`
}

// devices holds, by file name, what an independent decoder read from each file.
type devices map[string]struct{ Sessions, Laps []session }
