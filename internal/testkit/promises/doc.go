// Package promises holds the program to its last release. Its tests build that
// release from the repository's history, and run the two side by side.
package promises
