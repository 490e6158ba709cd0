package logbook

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/figure"
)

// remembering is recordings with one memory.
type remembering struct {
	OneAtATime
	memory *Memory
}

func (r remembering) Memory(context.Context, string) *Memory { return r.memory }

func TestASlowSurveyAnswersInPartAndGoesOn(t *testing.T) {
	var activities []*activity.Activity
	for id := range 6 {
		activities = append(activities, &activity.Activity{ID: strconv.Itoa(id)})
	}
	var reads atomic.Int32
	released := make(chan struct{})
	slowLast := func(_ context.Context, _ activity.Kind, id string) (*activity.Recording, error) {
		reads.Add(1)
		if id == "5" {
			<-released
		}
		return &activity.Recording{Activity: &activity.Activity{ID: id}}, nil
	}
	recordings := remembering{slowLast, NewMemory()}
	survey := Survey[string]{Key: "ids", Measure: func(s figure.Subject) string { return s.Activity.ID }}

	ctx, hangUp := context.WithCancel(t.Context())
	soon := time.Now().Add(200 * time.Millisecond)
	got, err := Gather(Open(ctx, Options{Recordings: recordings, Deadline: soon}), activities, survey)
	if err != nil || got.States[5] != Unread || got.Unread == 0 || !strings.Contains(got.Why, "goes on") {
		t.Fatalf("got %+v, %v", got, err)
	}
	hangUp()
	close(released)
	got, err = Gather(Open(t.Context(), Options{Recordings: recordings}), activities, survey)
	if err != nil || strings.Join(got.Results, "") != "012345" || reads.Load() != 6 {
		t.Errorf("got %+v after %d reads, %v", got, reads.Load(), err)
	}
}

func TestLargeMemoriesMakeWayForNewOnes(t *testing.T) {
	var all Memories
	for survey := range 8 {
		memory := all.Get(strconv.Itoa(survey))
		for id := range mostResults / 3 {
			memory.put(strconv.Itoa(id), &result{})
		}
		all.Get("0") // it is in use
	}
	if all.Get("0").size() == 0 || all.Get("7").size() == 0 || all.Get("1").size() != 0 {
		t.Error("the memories that were used last must stay, and the oldest go")
	}
}
