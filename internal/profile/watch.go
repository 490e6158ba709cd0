package profile

import (
	"io/fs"
	"os"
	"sync"
)

// Watch returns a function that gives the corrections now in the file at path. It
// reads the file again only when that has changed. There are none while the file
// cannot be read, which every reply then says. The function is safe for concurrent use.
func Watch(path string) func() Corrections {
	var mu sync.Mutex
	var seen fs.FileInfo
	var corrections Corrections
	return func() Corrections {
		info, err := os.Stat(path)
		if err != nil {
			return nil
		}
		mu.Lock()
		defer mu.Unlock()
		if seen != nil && unchanged(seen, info) {
			return corrections
		}
		seen, corrections = nil, nil
		if f, err := Read(path); err == nil {
			seen, corrections = info, f.Corrections
		}
		return corrections
	}
}

func unchanged(then, now fs.FileInfo) bool {
	return os.SameFile(then, now) && then.ModTime().Equal(now.ModTime()) && then.Size() == now.Size()
}
