package activity

// A Pool is the lengths of a pool swim.
type Pool struct {
	Metres  float64 // from wall to wall
	Lengths []Length
}

// A Length is one length that was swum.
type Length struct {
	At      float64 // s from the first sample
	Seconds float64
	Rest    float64 // s at the wall after it
	Stroke  string  // such as "freestyle"; empty if unknown
	Strokes Number  // of the arm that wears the watch; none in a drill
}

// SWOLF returns the length's seconds plus its strokes. Fewer is more efficient,
// in a pool of the same size.
func (l Length) SWOLF() Number { return Some(l.Seconds + l.Strokes.Float()) }
