// Package frozen is the form in which a checked set of samples passes between
// package streams and the sample store. Being internal, it keeps that form out
// of the module's API.
package frozen

// Parts are a set taken apart.
type Parts struct {
	// Header is everything but the samples. It refers to columns by their indices.
	Header []byte
	// Columns all have one length. Those that every reading needs come first.
	Columns []Column
}

// A Column is one value for each sample.
type Column struct {
	Values []float64
	// Like is the index of an earlier column that it differs little from, or -1.
	Like int
}

// A Source gives the parts of a set back.
type Source struct {
	Header           []byte
	Samples, Columns int
	// Column returns the same slice whenever it is asked for an index.
	Column func(index int) []float64
	// Room returns n values to overwrite, which last as long as the columns do.
	Room func(n int) []float64
}
