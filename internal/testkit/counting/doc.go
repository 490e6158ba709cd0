// Package counting holds the tests that each outing counts once, that records can
// be trusted and that corrections apply, from generated files to the replies.
package counting
