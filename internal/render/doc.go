// Package render words what every tool shares: figures with their doubts,
// thresholds with their origins, periods, and lists that are cut to fit. The
// packages below it hold the replies of single tools. None of them computes a figure.
package render
