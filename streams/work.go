package streams

type workKey struct{}

// WorkSoFar returns at each sample the kilojoules that the true readings of power
// have added up to outside pauses, or nil without time and power.
func (s *Set) WorkSoFar() []float64 {
	if !s.Has(Power) || !s.Has(Time) {
		return nil
	}
	return Memo(s, workKey{}, func() []float64 {
		work, joules := make([]float64, s.n), 0.0
		for i, watts := range s.Values(Power) {
			if watts > 0 {
				joules += watts * s.recorded[i]
			}
			work[i] = joules / 1000
		}
		return work
	})
}
