package throttle_test

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/summary/throttle"
)

var errLimit = errors.New("429")

func quietly(time.Duration) {}

func TestOneRefusalHoldsBackEveryCallAndThenTheyGoInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, start := throttle.NewGate(), time.Now()
		var wg sync.WaitGroup
		for i := range 4 {
			refuse := i == 0
			wg.Go(func() {
				err := gate.Do(t.Context(), 100, quietly, func() error {
					if refuse {
						refuse = false
						return &throttle.Refusal{Err: errLimit, Wait: 30 * time.Second}
					}
					time.Sleep(time.Second)
					return nil
				})
				if err != nil || time.Since(start) < 31*time.Second {
					t.Errorf("call %d ended after %v: %v", i, time.Since(start), err)
				}
			})
			synctest.Wait()
		}
		wg.Wait()
		if took := time.Since(start); took != 34*time.Second {
			t.Errorf("four calls of a second took %v", took)
		}
	})
}

func TestPatienceEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, calls := time.Now(), 0
		err := throttle.NewGate().Do(t.Context(), 100, quietly, func() error {
			calls++
			return &throttle.Refusal{Err: errLimit}
		})
		took := time.Since(start)
		if !errors.Is(err, errLimit) || took > throttle.Patience || took < throttle.Patience-time.Minute || calls > 20 {
			t.Errorf("%v after %v and %d calls", err, took, calls)
		}
	})
}

func TestAForgottenLimitDoesNotComeBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := throttle.NewGate()
		for _, limit := range []int{30_000, 450_000} { // the account moves up
			var refusal error = &throttle.Refusal{Err: errLimit, Limit: limit}
			err := gate.Do(t.Context(), limit/2, quietly, func() (err error) {
				err, refusal = refusal, nil
				return err
			})
			if err != nil || gate.Limit() != limit {
				t.Errorf("after a refusal that names %d, the limit is %d: %v", limit, gate.Limit(), err)
			}
			time.Sleep(24 * time.Hour)
		}
	})
}
