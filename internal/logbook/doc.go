// Package logbook looks at many activities at once: periods, volume, fitness,
// records, and what the activities show of the athlete's thresholds.
//
// It works on a [Digest] of each recording, which holds nothing that depends on
// a threshold. What it says of a day depends on that day alone, never on the
// period that was asked for. Whatever a result had to leave out is counted in it.
package logbook
