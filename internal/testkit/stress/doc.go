// Package stress holds the tests that treat the server as a whole: every tool
// with arbitrary arguments on hostile data, many clients at once, faults that
// belong to no one package, and input just past each limit. It has no code of
// its own; docs/testing.md says how to run the long forms.
package stress
