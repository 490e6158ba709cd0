package logbook

import (
	"slices"
	"sync"
)

// How much is remembered. The results of 3,000 activities take from one to four megabytes.
const (
	mostResults  = 10_000
	mostMemories = 32
	// leastMemories are kept whatever their size, since one question can use so many.
	leastMemories = 4
)

// Memories are those of the latest surveys. The zero value is ready, and safe for concurrent use.
type Memories struct {
	mu     sync.Mutex
	recent []keyedMemory // the last used first
}

type keyedMemory struct {
	key string
	*Memory
}

// Get returns the memory under a key, and forgets the oldest others if they hold too much.
func (all *Memories) Get(key string) *Memory {
	all.mu.Lock()
	defer all.mu.Unlock()
	wanted := keyedMemory{key, NewMemory()}
	i := slices.IndexFunc(all.recent, func(m keyedMemory) bool { return m.key == key })
	if i >= 0 {
		wanted = all.recent[i]
		all.recent = slices.Delete(all.recent, i, i+1)
	}
	all.recent = slices.Insert(all.recent, 0, wanted)
	results := 0
	for n, m := range all.recent {
		results += m.size()
		if n >= mostMemories || n >= leastMemories && results > mostResults {
			all.recent = slices.Delete(all.recent, n, len(all.recent))
			break
		}
	}
	return wanted.Memory
}

func (m *Memory) size() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.results)
}
