// Package dedup removes what a language model says twice about an activity.
//
// It has two stages. A [Filter] drops sentences that repeat earlier wording,
// and [Classify] finds findings that repeat an earlier meaning in other words.
//
// Both lean the same way: a repeat that survives wastes a line, while a
// distinct finding that is dropped is lost for good. So similar spelling is
// never enough. "Lap 3 averaged 251 W" and "Lap 4 averaged 257 W" are 90% alike
// and both stay, as do any two sentences that differ in a figure, lap, stream,
// direction or negation. The vocabulary that tells these apart is English; in
// other languages only figures are recognised, so there two sentences that
// swap a word both stay.
package dedup
