package streams

// A Share is one of several parts of equal distance.
type Share struct {
	Span    Span    // from sample to sample, each the first to have reached its mark
	Metres  float64 // the same in every share
	Seconds float64 // counted time, with the step across a mark divided in proportion
}

// Shares cuts a span into n parts of equal distance, leaving out the ground
// covered during pauses, as speed does. It returns nil without time or distance.
func (s *Set) Shares(sp Span, n int) []Share {
	distance := s.Values(Distance)
	if s.time == nil || distance == nil {
		return nil
	}
	step := func(i int) float64 {
		if s.recorded[i] > 0 {
			return distance[i] - distance[i-1]
		}
		return 0
	}
	var total float64
	for i := sp.First + 1; i <= sp.Last; i++ {
		total += step(i)
	}
	if !(total > 0) {
		return nil
	}
	each := total / float64(n)
	shares := make([]Share, 0, n)
	first := sp.First
	var metres, seconds float64 // so far
	var spent float64           // the seconds of the shares so far
	for i := sp.First + 1; i <= sp.Last; i++ {
		metres += step(i)
		seconds += s.weights[i]
		for step(i) > 0 && len(shares) < n-1 && metres >= each*float64(len(shares)+1)-1e-6 {
			at := seconds - s.weights[i]*(metres-each*float64(len(shares)+1))/step(i)
			shares = append(shares, Share{Span{first, i}, each, at - spent})
			first, spent = i, at
		}
	}
	return append(shares, Share{Span{first, sp.Last}, each, seconds - spent})
}
