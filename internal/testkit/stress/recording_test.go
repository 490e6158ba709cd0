package stress

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// usual gives sample i of each stream of a hilly interval session.
var usual = map[string]func(i float64) float64{
	"time":            func(i float64) float64 { return i },
	"distance":        func(i float64) float64 { return 5 * i },
	"altitude":        func(i float64) float64 { return 300 - 60*math.Cos(i/120) },
	"velocity_smooth": func(i float64) float64 { return 4 + 2*hard(i) },
	"heartrate":       func(i float64) float64 { return 130 + 25*math.Sin(i/40) + i/200 },
	"cadence":         func(i float64) float64 { return 80 + 10*hard(i) },
	"watts":           func(i float64) float64 { return 140 + 200*hard(i) + 9*math.Sin(i) },
	"temp":            func(i float64) float64 { return 15 + i/900 },
	"grade_smooth":    func(i float64) float64 { return 10 * math.Sin(i/120) },
	"latlng":          func(i float64) float64 { return 45 + i/25000 },
	"moving":          func(float64) float64 { return 1 },
}

func hard(i float64) float64 { return math.Mod(math.Floor(i/90), 2) }

// oddities turn sample i of n, whose usual value is v, into an odd one. NaN is null.
var oddities = map[string]func(d dice, i, n int, v float64) float64{
	"null":     func(dice, int, int, float64) float64 { return math.NaN() },
	"zero":     func(dice, int, int, float64) float64 { return 0 },
	"constant": func(dice, int, int, float64) float64 { return 77 },
	"negative": func(_ dice, _, _ int, v float64) float64 { return -v },
	"tiny":     func(_ dice, _, _ int, v float64) float64 { return v * 1e-300 },
	"small":    func(_ dice, _, _ int, v float64) float64 { return v * 1e-4 },
	"large":    func(_ dice, _, _ int, v float64) float64 { return v * 3000 },
	"huge":     func(_ dice, _, _ int, v float64) float64 { return v * 1e12 },
	"vast":     func(_ dice, _, _ int, v float64) float64 { return v * 1e300 },
	"late":     func(_ dice, _, _ int, v float64) float64 { return v + 1e12 },
	"stairs":   func(_ dice, _, _ int, v float64) float64 { return 100 * math.Floor(v/100) },
	"noise":    func(d dice, _, _ int, v float64) float64 { return 2 * v * d.Float64() },
	"gap":      func(_ dice, i, n int, v float64) float64 { return v + float64(2*i/n)*3e7 },
	"chasm":    func(_ dice, i, n int, v float64) float64 { return v + float64(2*i/n)*1e12 },
	"holes":    func(d dice, _, _ int, v float64) float64 { return pick(d, v, math.NaN()) },
	"spikes": func(d dice, _, _ int, v float64) float64 {
		if d.oneIn(20) {
			return pick(d, 0, 3*v, 1e9, -math.MaxFloat64, math.MaxFloat64)
		}
		return v
	},
	"once": func(_ dice, i, n int, v float64) float64 {
		if i != n/2 {
			return math.NaN()
		}
		return v
	},
}

// recording returns a streams reply with something odd about it, and its length.
func (w *world) recording() (reply object, n int) {
	n = pick(w.dice, 1, 2, 3, 12, 200, 200, 1500, 1500, 1500, 4000)
	reply, about := object{}, fmt.Sprint(n, " samples")
	rarity, shared := pick(w.dice, 1, 3, 3, 8, 8, 100), pick(w.dice, sortedKeys(oddities)...)
	for _, key := range sortedKeys(usual) {
		oddity, length := "", n
		if w.oneIn(rarity) {
			oddity = pick(w.dice, "absent", "short", shared, shared, shared, pick(w.dice, sortedKeys(oddities)...))
			about += ", " + key + " " + oddity
		}
		if oddity == "absent" {
			continue
		} else if oddity == "short" {
			length = n / 2
		}
		data := make([]any, length)
		for i := range data {
			v := math.Round(1e5*usual[key](float64(i))) / 1e5
			if change := oddities[oddity]; change != nil {
				v = change(w.dice, i, n, v)
			}
			switch {
			case math.IsNaN(v):
			case key == "moving":
				data[i] = v > 0
			case key == "latlng":
				data[i] = []float64{v, v / 6}
			default:
				data[i] = v
			}
		}
		reply[key] = object{"data": data}
	}
	w.about = append(w.about, about)
	return reply, n
}
