// Package cache keeps what the sources have read in memory, for a time.
package cache

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	gocache "github.com/patrickmn/go-cache"
	"golang.org/x/sync/singleflight"

	"github.com/mcp-strava/mcp-strava/activity"
)

// entryBytes is what any entry is taken to cost, on top of its stated size.
const entryBytes = 4 << 10

// A Cache holds results for a time and within a bound in bytes, dropping the
// least recently used first. The newest always stays, even if it alone is over
// the bound: otherwise each page of a huge activity would fetch it again.
type Cache struct {
	flights singleflight.Group
	limit   int

	mu    sync.Mutex
	items *gocache.Cache // of *entry
	bytes int
	clock uint64 // counts uses
	epoch int    // counts calls of Forget
}

type entry struct {
	value any
	err   error
	bytes int
	used  uint64
}

// Keep says how long a result or an error stays cached, and what it weighs.
// The zero Keep caches nothing.
type Keep struct {
	TTL   time.Duration
	Bytes int
}

// New returns a cache that holds about so many bytes.
func New(limit int) *Cache {
	c := &Cache{limit: limit, items: gocache.New(gocache.NoExpiration, 0)} // put sweeps, so no goroutine has to
	c.items.OnEvicted(func(_ string, e any) { c.bytes -= e.(*entry).bytes })
	return c
}

// Fetch returns the cached result for key, or loads it. Concurrent callers share
// one load, which goes on when a caller gives up: another may be waiting, and a
// host that timed out will ask again. So load must have a time-out of its own.
func Fetch[T any](
	ctx context.Context, c *Cache, key string, load func(context.Context) (T, Keep, error),
) (value T, err error) {
	e, epoch := c.get(key)
	if e == nil {
		if err := ctx.Err(); err != nil {
			return value, err
		}
		flight := c.flights.DoChan(strconv.Itoa(epoch)+key, func() (_ any, err error) {
			defer func() { // the load has a goroutine of its own, where a panic would end the server
				if p := recover(); p != nil {
					err = fmt.Errorf("internal error while reading the data: %v", p)
				}
			}()
			if e, _ := c.get(key); e != nil { // a flight ended since the look above
				return e, nil
			}
			value, k, err := load(context.WithoutCancel(ctx))
			e := &entry{value: value, err: err, bytes: k.Bytes + entryBytes}
			c.put(key, e, k.TTL, epoch)
			return e, nil
		})
		select {
		case <-ctx.Done():
			return value, ctx.Err()
		case result := <-flight:
			if result.Err != nil {
				return value, result.Err
			}
			e = result.Val.(*entry)
		}
	}
	value, _ = e.value.(T)
	return value, e.err
}

// Has reports whether something is cached under key.
func (c *Cache) Has(key string) bool {
	e, _ := c.get(key)
	return e != nil
}

func (c *Cache) get(key string) (e *entry, epoch int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if item, ok := c.items.Get(key); ok {
		c.clock++
		e = item.(*entry)
		e.used = c.clock
	}
	return e, c.epoch
}

// put stores e, unless something was forgotten while it loaded: it may be stale.
func (c *Cache) put(key string, e *entry, ttl time.Duration, epoch int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ttl <= 0 || epoch != c.epoch {
		return
	}
	c.items.Delete(key)
	c.items.DeleteExpired()
	if c.bytes+e.bytes > c.limit {
		c.makeRoom(e)
	}
	c.clock++
	e.used = c.clock
	c.bytes += e.bytes
	c.items.Set(key, e, ttl)
}

// makeRoom drops the least recently used entries until e fits.
func (c *Cache) makeRoom(e *entry) {
	// Beside an entry that is over the bound by itself, the others may take a part of it.
	besideHuge := c.limit / 16
	items := c.items.Items()
	used := func(key string) uint64 { return items[key].Object.(*entry).used }
	oldestFirst := func(a, b string) int { return cmp.Compare(used(a), used(b)) }
	for _, old := range slices.SortedFunc(maps.Keys(items), oldestFirst) {
		total := c.bytes + e.bytes
		if total <= c.limit || total-c.largest(items, e) <= besideHuge {
			return
		}
		c.items.Delete(old)
		delete(items, old)
	}
}

// largest returns the size of the largest entry, if that is over the bound.
func (c *Cache) largest(items map[string]gocache.Item, e *entry) int {
	size := e.bytes
	for _, item := range items {
		size = max(size, item.Object.(*entry).bytes)
	}
	if size <= c.limit {
		return 0
	}
	return size
}

// Forget drops the entries whose keys match.
func (c *Cache) Forget(match func(key string) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.epoch++
	for key := range c.items.Items() {
		if match(key) {
			c.items.Delete(key)
		}
	}
}

// ActivityBytes returns about the memory that an activity holds.
func ActivityBytes(a *activity.Activity) int {
	const fixed, perPart = 2 << 10, 512
	parts := len(a.Laps) + len(a.Splits) + len(a.MileSplits) + len(a.BestEfforts) + len(a.Efforts)
	return fixed + len(a.Name) + len(a.Description) + perPart*parts
}
