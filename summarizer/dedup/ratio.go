package dedup

// Ratio returns the Ratcliff–Obershelp similarity of a and b, from 0 to 1:
//
//	2M / (len(a) + len(b))
//
// where lengths count runes, and M is the length of the longest common
// substring plus, recursively, M of what lies to its left and to its right.
// Ties go to the earliest match in a, then in b, so the result is that of
// Python's difflib.SequenceMatcher(None, a, b, autojunk=False).ratio(), and
// like it depends on the order of the arguments. Two empty strings give 1.
func Ratio(a, b string) float64 {
	return newMatcher([]rune(b)).ratio([]rune(a), 0)
}

// A matcher compares many strings with one.
type matcher struct {
	b  []rune
	at map[rune][]int32 // where each rune stands in b, ascending

	// run[j+1] is the length of the common substring that ends at b[j]. It
	// holds only while row[j+1] is the previous step, which saves clearing it.
	run  []int32
	row  []int
	step int
}

func newMatcher(b []rune) *matcher {
	m := &matcher{b: b, at: make(map[rune][]int32), run: make([]int32, len(b)+1), row: make([]int, len(b)+1)}
	for j, r := range b {
		m.at[r] = append(m.at[r], int32(j))
	}
	return m
}

// ratio returns the [Ratio] of a and b if it is at least floor, and otherwise
// some value below floor, which is much quicker to find.
func (m *matcher) ratio(a []rune, floor float64) float64 {
	total := len(a) + len(m.b)
	if total == 0 {
		return 1
	}
	places := make([][]int32, len(a))
	for i, r := range a {
		places[i] = m.at[r]
	}
	need := int(floor * float64(total) / 2)
	return 2 * float64(m.matched(places, 0, int32(len(m.b)), need)) / float64(total)
}

// matched returns M for b[lo:hi] and a string whose runes stand in b at
// places. It gives up, returning less, once M is sure to be below need.
func (m *matcher) matched(places [][]int32, lo, hi int32, need int) int {
	if min(len(places), int(hi-lo)) < max(need, 1) {
		return 0
	}
	var endA int
	var endB, size int32
	m.step++
	for i, js := range places {
		m.step++
		// Backwards, so that run[j] is read before this step overwrites it.
		for k := len(js) - 1; k >= 0 && js[k] >= lo; k-- {
			j := js[k]
			if j >= hi {
				continue
			}
			n := int32(1)
			if m.row[j] == m.step-1 {
				n += m.run[j]
			}
			m.run[j+1], m.row[j+1] = n, m.step
			if n > size || n == size && i+1 == endA {
				endA, endB, size = i+1, j+1, n
			}
		}
	}
	if size == 0 {
		return 0
	}
	need -= int(size)
	left := m.matched(places[:endA-int(size)], lo, endB-size, need-min(len(places)-endA, int(hi-endB)))
	return int(size) + left + m.matched(places[endA:], endB, hi, need-left)
}
