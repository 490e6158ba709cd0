package seasonbench

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/kit/hash/crc16"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
)

// The history is one activity a day. Each is one of a few outings, on a course of its own.
const (
	activities = 3000
	outings    = 30
	seconds    = 5000
)

var firstDay = time.Date(2017, 1, 1, 8, 0, 0, 0, time.UTC)

// An outing is a FIT file that can be moved to any day.
type outing struct {
	data  []byte
	times []int // where its timestamps are
}

// simulate returns the file of the n-th outing, and adds its samples to a table. Every third is a run.
func simulate(tb testing.TB, n int, start time.Time, table *strings.Builder) []byte {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	sport, usualSpeed := typedef.SportCycling, 8.0
	if n%3 == 0 {
		sport, usualSpeed = typedef.SportRunning, 3.0
	}
	var metres, effort, heading float64
	pulse, lat, lng := 100.0, 47+0.01*float64(n), 8.0
	edit := func(second int, r *mesgdef.Record) {
		effort += -effort/120 + 0.04*random.NormFloat64()
		pulse += (143+40*effort-pulse)/25 + 0.3*random.NormFloat64()
		heading += 0.03 * random.NormFloat64()
		speed := usualSpeed * (1 + 0.3*effort + 0.02*random.NormFloat64())
		watts := math.Round(max(0, 200*(1+effort)+20*random.NormFloat64()))
		step := math.Round(100*speed) / 100
		metres += step
		lat, lng = lat+step*math.Cos(heading)/111_195, lng+step*math.Sin(heading)/75_800
		r.SetDistance(uint32(math.Round(100 * metres))).SetSpeedScaled(speed).SetHeartRate(uint8(pulse))
		r.SetPower(uint16(watts)).SetCadence(uint8(85 + 2*random.NormFloat64())).SetTemperature(int8(15 + second/1000))
		r.SetPositionLatDegrees(lat).SetPositionLongDegrees(lng).SetAltitudeScaled(400 + 40*math.Sin(metres/1500))
		fmt.Fprintf(table, "%d,%d,%d,%.2f,%d,%.0f\n", n, second, min(second, 1), step, uint8(pulse), watts)
	}
	return filetest.FIT(tb, filetest.Sensed(start, seconds, sport, edit)...)
}

// newOuting finds the timestamps by writing the file twice, so far apart that only their highest byte differs.
func newOuting(tb testing.TB, n int, table *strings.Builder) outing {
	o := outing{data: simulate(tb, n, firstDay, table)}
	later := simulate(tb, n, firstDay.Add(1<<24*time.Second), &strings.Builder{})
	for i := range len(o.data) - 2 {
		if o.data[i] != later[i] {
			o.times = append(o.times, i-3)
		}
	}
	return o
}

// on returns the file for a day of the history.
func (o outing) on(day int) []byte {
	data := slices.Clone(o.data)
	for _, at := range o.times {
		binary.LittleEndian.PutUint32(data[at:], binary.LittleEndian.Uint32(data[at:])+uint32(day*24*3600))
	}
	const header = 14
	sum := crc16.New()
	_, _ = sum.Write(data[header : len(data)-2]) // a hash takes anything
	binary.LittleEndian.PutUint16(data[len(data)-2:], sum.Sum16())
	return data
}

// writeHistory fills the folders "all" and "tenth", and samples.csv, unless an earlier
// run has. It returns the bytes that all the files take when gzipped.
func writeHistory(tb testing.TB, dir string) (gzipped int) {
	note := filepath.Join(dir, "gzipped")
	if text, err := os.ReadFile(note); err == nil {
		_, _ = fmt.Sscan(string(text), &gzipped) // it is our own
		return gzipped
	}
	var table strings.Builder
	for n := range outings {
		o := newOuting(tb, n, &table)
		gzipped += len(filetest.Gzip(tb, o.data)) * activities / outings
		for day := n; day < activities; day += outings {
			data := o.on(day)
			files := filetest.Files{fmt.Sprintf("all/%04d.fit", day): data}
			if day >= activities-activities/10 {
				files[fmt.Sprintf("tenth/%04d.fit", day)] = data
			}
			files.Write(tb, dir)
		}
	}
	filetest.Files{"samples.csv": []byte(table.String())}.Write(tb, dir)
	filetest.Files{"gzipped": fmt.Append(nil, gzipped)}.Write(tb, dir)
	return gzipped
}
