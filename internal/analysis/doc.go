// Package analysis computes what a coach reads out of one recording: normalized
// power and load, best efforts, zones, intervals, climbs, pacing and decoupling.
//
// A figure that the data cannot support is not given. It is NaN, or the result
// carries the reason, and wording either is left to the caller. Everything is in
// stored units and builds on the weights and the cleaning of package streams.
package analysis
