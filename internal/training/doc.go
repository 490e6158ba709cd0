// Package training looks at many activities at once: weekly volume, fitness,
// fatigue and form, records, critical power and speed, and race predictions.
//
// It works on a [Digest] of each recording, which holds nothing that depends on
// a threshold, so a changed FTP changes every load at once. Whatever a result
// had to leave out is counted in it: an activity of unknown load is not a rest.
package training
