package clean

import "github.com/mcp-strava/mcp-strava/streams"

// headway returns the metres that a span's positions advance, measured over chords
// too long for their scatter to matter. It is NaN without positions.
func (c *cleaner) headway(sp streams.Span) (metres float64) {
	const chord = 30 // s
	clock := c.set.Values(streams.Time)
	from := sp.First
	for i := sp.First + 1; i <= sp.Last; i++ {
		if clock[i]-clock[from] >= chord && known(c.apart(i, i)) || i == sp.Last {
			metres += c.apart(from, i)
			from = i
		}
	}
	return metres
}

// scatters reports whether a span is fast only because its positions leap to and
// fro, as between tall buildings, while the athlete carries on. A vehicle gets somewhere.
func (j *journey) scatters(sp streams.Span) bool {
	const straightest = 0.5 // share of the distance that is headway
	metres, seconds := j.covered[sp.Last]-j.covered[sp.First], j.ran[sp.Last]-j.ran[sp.First]
	worked := (j.worked[sp.Last] - j.worked[sp.First]) / seconds
	return j.headway(sp) < straightest*metres && !j.idle(stretch{Span: sp, seconds: seconds, worked: worked})
}

// calmScatter gives the steps of some spans the speed of their headway, and at most cruise.
func (c *cleaner) calmScatter(spans []streams.Span, cruise float64) {
	if spans == nil {
		return
	}
	for _, sp := range spans {
		_, seconds := c.sum(sp.First+1, sp.Last)
		speed := min(cruise, c.headway(sp)/seconds)
		for i := sp.First + 1; i <= sp.Last; i++ {
			c.setStep(i, speed*c.set.Recorded()[i])
		}
	}
	c.commitSteps()
	c.note("Set aside as scattered positions: the extra distance of %s.", c.where(spans))
}
