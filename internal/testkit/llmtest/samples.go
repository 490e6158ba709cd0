package llmtest

import (
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var unitOfStream = regexp.MustCompile(`(\w+) in ([\d.]+)`)

// Samples decodes the samples in the request by its legend alone, as a reader
// would: each stream's values in its stored unit, and "time". It is empty if
// the request holds none.
func (r Request) Samples() map[string][]float64 {
	samples, scale := map[string][]float64{}, map[string]float64{}
	_, legend, _ := strings.Cut(r.User, "\nUnits: ")
	legend, _, _ = strings.Cut(legend, "\n")
	for _, match := range unitOfStream.FindAllStringSubmatch(legend, -1) {
		scale[match[1]], _ = strconv.ParseFloat(match[2], 64)
	}
	data, _, _ := strings.Cut(r.User, "\n\nQuestion: ")
	for _, block := range strings.Split(data, "\n@")[1:] {
		lines := strings.Split(block, "\n")
		var steps []float64
		count := 0
		for _, line := range lines[1:] {
			name, cells, _ := strings.Cut(line, " ")
			values := expand(cells)
			count = len(values)
			if name == "step" {
				steps = values
				continue
			}
			for _, v := range values {
				samples[name] = append(samples[name], v*scale[name])
			}
		}
		var hours, minutes, seconds int
		if _, err := fmt.Sscanf(lines[0], "%d:%d:%d", &hours, &minutes, &seconds); err != nil {
			continue
		}
		now := float64(3600*hours + 60*minutes + seconds)
		for i := range count {
			if steps != nil {
				now += steps[i]
			} else if i > 0 {
				now++
			}
			samples["time"] = append(samples["time"], now)
		}
	}
	return samples
}

// expand reads "7*3 ?" as 7, 7, 7 and NaN.
func expand(cells string) []float64 {
	var values []float64
	for cell := range strings.FieldsSeq(cells) {
		text, times, _ := strings.Cut(cell, "*")
		v, err := strconv.ParseFloat(text, 64)
		if err != nil {
			v = math.NaN()
		}
		n, _ := strconv.Atoi(times)
		for range max(n, 1) {
			values = append(values, v)
		}
	}
	return values
}

// FirstSecond returns the time of the request's first sample, or -1 if it holds none.
func (r Request) FirstSecond() float64 {
	times := r.Samples()["time"]
	if len(times) == 0 {
		return -1
	}
	return times[0]
}

// A Meter allows so many tokens a minute, from a bucket that fills evenly.
type Meter struct {
	Limit  int
	Minute time.Duration // how long its minute takes
	Count  func(prompt string) int
	// Refusal words a 429, as a vendor would.
	Refusal func(tokens int) Reply

	mu      sync.Mutex
	used    float64
	at      time.Time
	refused []int
}

// Around returns an answer function that calls answer for the requests within the limit.
func (m *Meter) Around(answer func(Request) Reply) func(Request) Reply {
	return func(r Request) Reply {
		tokens := m.Count(r.System + r.User)
		m.mu.Lock()
		defer m.mu.Unlock()
		perToken := float64(m.Minute) / float64(m.Limit)
		m.used, m.at = max(0, m.used-float64(time.Since(m.at))/perToken), time.Now()
		lacking := m.used + float64(tokens-m.Limit)
		if lacking <= 0 {
			m.used += float64(tokens)
			return answer(r)
		}
		m.refused = append(m.refused, tokens)
		reply := m.Refusal(tokens)
		wait := time.Duration(min(lacking, float64(m.Limit))*perToken) + time.Millisecond
		reply.Status, reply.Header = http.StatusTooManyRequests, reply.Header.Clone()
		if reply.Header == nil {
			reply.Header = http.Header{}
		}
		reply.Header.Set("Retry-After-Ms", fmt.Sprint(wait.Milliseconds()))
		return reply
	}
}

// Refused returns the tokens of each request that was refused.
func (m *Meter) Refused() []int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]int(nil), m.refused...)
}
