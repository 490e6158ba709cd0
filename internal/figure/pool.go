package figure

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/units"
)

// A pool is what a [Pooled] figure needs of one activity's samples.
type pool struct {
	moments
	// levels holds, for a percentile, each distinct reading in thousandths, as its
	// rise from the one before, with its milliseconds: two varints.
	levels []byte
}

// thousandths is the precision of pooled readings, which is finer than any is shown.
const thousandths = 1000

// moments are the weighted means of two streams, and the sums of the products of their deviations.
type moments struct{ weight, x, y, xx, yy, xy float64 }

// add merges two sets of moments, by the formulas of Chan, Golub and LeVeque.
func (m *moments) add(other moments) {
	if other.weight == 0 {
		return
	}
	weight := m.weight + other.weight
	dx, dy, cross := other.x-m.x, other.y-m.y, m.weight*other.weight/weight
	m.xx += other.xx + cross*dx*dx
	m.yy += other.yy + cross*dy*dy
	m.xy += other.xy + cross*dx*dy
	m.x += dx * other.weight / weight
	m.y += dy * other.weight / weight
	m.weight = weight
}

func (m moments) correlation() float64 { return m.xy / math.Sqrt(m.xx*m.yy) }

// moments covers the steps that count towards the statistics of both streams, which may be the same.
func (s Subject) moments(args Args) moments {
	xs, ys := s.Set.Values(args.Stream), s.Set.Values(args.Other)
	skipZero := s.Set.Info(args.Other).SkipZero
	var x0, y0, n, sx, sy, sxx, syy, sxy float64
	for i, w := range s.Set.Samples(args.Stream, s.Steps...) {
		if math.IsNaN(ys[i]) || skipZero && ys[i] == 0 {
			continue
		}
		if n == 0 { // sums about the first reading keep their precision
			x0, y0 = xs[i], ys[i]
		}
		x, y := xs[i]-x0, ys[i]-y0
		n, sx, sy = n+w, sx+w*x, sy+w*y
		sxx, syy, sxy = sxx+w*x*x, syy+w*y*y, sxy+w*x*y
	}
	return moments{n, x0 + sx/n, y0 + sy/n, sxx - sx*sx/n, syy - sy*sy/n, sxy - sx*sy/n}
}

func (s Subject) pool(d *Def, args Args) *pool {
	switch d.Takes {
	case TwoStreams:
		return &pool{moments: s.moments(args)}
	case AStream:
		return &pool{moments: s.moments(Args{Stream: args.Stream, Other: args.Stream})}
	}
	values := s.Set.Values(args.Stream)
	seconds := map[int64]float64{}
	reading, run := math.NaN(), 0.0 // neighbours are often equal, and a map is slow
	flush := func() {
		if run > 0 {
			seconds[int64(math.Round(reading*thousandths))] += run
		}
	}
	for i, w := range s.Set.Samples(args.Stream, s.Steps...) {
		if values[i] != reading {
			flush()
			reading, run = values[i], 0
		}
		run += w
	}
	flush()
	var levels []byte
	var before int64
	for _, level := range slices.Sorted(maps.Keys(seconds)) {
		levels = binary.AppendVarint(levels, level-before)
		levels = binary.AppendUvarint(levels, uint64(math.Round(seconds[level]*1000)))
		before = level
	}
	return &pool{levels: slices.Clone(levels)}
}

// pooled is several pools taken together.
type pooled struct {
	moments
	parts [][]byte // their levels
}

func (p *pooled) add(one *pool) {
	p.moments.add(one.moments)
	if one.levels != nil {
		p.parts = append(p.parts, one.levels)
	}
}

func (p *pooled) figure(d *Def, args Args, style units.Style) float64 {
	switch d.Takes {
	case TwoStreams:
		return p.correlation()
	case AStream:
		return math.Abs(style.Delta(args.shown(), math.Sqrt(max(0, p.xx)/p.weight), p.x))
	}
	if args.Pace {
		return p.quantile(1 - args.Percent/100)
	}
	return p.quantile(args.Percent / 100)
}

// quantile is [streams.Set.Quantiles] for the pooled readings.
func (p *pooled) quantile(share float64) float64 {
	times := map[int64]uint64{}
	var total uint64
	for _, levels := range p.parts {
		var level int64
		for len(levels) > 0 {
			rise, n := binary.Varint(levels)
			milliseconds, m := binary.Uvarint(levels[n:])
			level += rise
			levels = levels[n+m:]
			times[level] += milliseconds
			total += milliseconds
		}
	}
	var below uint64
	for _, level := range slices.Sorted(maps.Keys(times)) {
		below += times[level]
		if float64(below) >= (share-1e-12)*float64(total) {
			return float64(level) / thousandths
		}
	}
	return math.NaN()
}
