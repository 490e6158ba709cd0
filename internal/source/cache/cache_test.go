package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

// loads reports whether fetching key had to load it.
func loads(c *Cache, key string, k Keep) (loaded bool) {
	_, _ = Fetch(context.Background(), c, key, func(context.Context) (int, Keep, error) {
		loaded = true
		return 1, k, nil
	})
	return loaded
}

func TestCacheStaysWithinItsBound(t *testing.T) {
	const limit = 1 << 20
	rapid.Check(t, func(t *rapid.T) {
		c := New(limit)
		for range 40 {
			key := fmt.Sprint(rapid.IntRange(0, 12).Draw(t, "key"))
			k := Keep{time.Hour, rapid.IntRange(0, 2*limit).Draw(t, "bytes")}
			loads(c, key, k)
			if loads(c, key, k) {
				t.Fatal("the newest entry was not kept")
			}
			total, largest := 0, 0
			for _, item := range c.items.Items() {
				size := item.Object.(*entry).bytes
				total, largest = total+size, max(largest, size)
			}
			if total != c.bytes || total > limit && (largest <= limit || total-largest > limit/16) {
				t.Fatalf("%d bytes held, %d counted, the largest %d", total, c.bytes, largest)
			}
		}
	})
}

func TestCacheDropsTheLeastRecentlyUsed(t *testing.T) {
	c, third := New(1<<20), Keep{time.Hour, 300 << 10}
	for _, key := range []string{"a", "b", "c", "a", "d"} {
		loads(c, key, third)
	}
	if loads(c, "a", third) || loads(c, "c", third) || !loads(c, "b", third) {
		t.Error("another entry than b was dropped")
	}
	// Each call for a page asks for the athlete too, who must not displace a huge recording.
	huge, small := Keep{time.Hour, 5 << 20}, Keep{TTL: time.Hour}
	loads(c, "huge", huge)
	loads(c, "athlete", small)
	if loads(c, "huge", huge) || loads(c, "athlete", small) {
		t.Error("a huge entry and a small one displace each other")
	}
}

func TestCacheSharesALoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New(1 << 20)
		var count atomic.Int64
		slow := func(ctx context.Context) (int64, Keep, error) {
			n := count.Add(1)
			time.Sleep(time.Second)
			return n, Keep{TTL: time.Minute}, ctx.Err()
		}
		want := func(n int64) {
			if got, err := Fetch(t.Context(), c, "k", slow); got != n || err != nil {
				t.Errorf("got load %d, %v; want %d", got, err, n)
			}
		}
		first, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := Fetch(first, c, "k", slow); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the caller who gave up got %v", err)
		}
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() { want(1) })
		}
		callers.Wait()
		time.Sleep(2 * time.Minute)
		callers.Go(func() { want(2) })
		synctest.Wait()
		c.Forget(func(string) bool { return true }) // a write, while a read from before it is under way
		callers.Wait()
		want(3)
	})
}

func TestCacheSurvivesAPanic(t *testing.T) {
	c := New(1 << 20)
	buggy := func(context.Context) (int, Keep, error) { panic("bug") }
	if _, err := Fetch(t.Context(), c, "k", buggy); err == nil || !loads(c, "k", Keep{}) {
		t.Errorf("got %v", err)
	}
}
