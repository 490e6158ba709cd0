package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A bench collects figures by name and size.
type bench struct {
	ours, peer program
	figures    map[string][]float64
}

func (b *bench) add(name string, size int, value float64) {
	key := fmt.Sprint(name, size)
	b.figures[key] = append(b.figures[key], value)
}

func since(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

type args = map[string]any

// round starts each program afresh and asks it for a ride of one size.
func (b *bench) round(strava string, size int) error {
	var keys []string
	for _, k := range streams.Keys() {
		keys = append(keys, k.String())
	}
	ours, err := b.cold("our", b.ours, size, "get_streams", args{"id": size, "mode": "features", "keys": keys})
	if err != nil {
		return err
	}
	defer ours.stop()
	for page := range 20 { // the first lays the pages out
		start := time.Now()
		if _, err := ours.call("get_streams", args{"id": size, "keys": keys, "page": 1 + page*size/3600}); err != nil {
			return err
		}
		if page > 0 {
			b.add("page", size, since(start))
		}
	}
	if size <= peerLimit {
		peer, err := b.cold("peer", b.peer, size, "get-activity-streams", args{"id": size, "types": keys})
		if err != nil {
			return err
		}
		peer.stop()
	}
	start := time.Now()
	response, err := http.Get(fmt.Sprintf("%s/api/v3/activities/%d/streams?key_by_type=true", strava, size))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	b.add("read", size, since(start))
	return err
}

// cold measures a program's start and its first call, and leaves it running.
func (b *bench) cold(who string, p program, size int, tool string, arguments args) (*session, error) {
	start := time.Now()
	s, err := p.start()
	if err != nil {
		return nil, err
	}
	b.add(who+" start", 0, since(start))
	if _, err = s.request("tools/list", args{}); err == nil {
		time.Sleep(200 * time.Millisecond)
		b.add(who+" idle", 0, s.memory("VmRSS"))
		start = time.Now()
		_, err = s.call(tool, arguments)
	}
	if err != nil {
		s.stop()
		return nil, err
	}
	b.add(who+" cold", size, since(start))
	b.add(who+" peak", size, s.memory("VmHWM"))
	return s, nil
}

// sprint counts the o200k tokens of the replies that a model must read to learn
// when the five-hour ride's sprint was. The peer's pages are read until it appears.
func (b *bench) sprint() error {
	const size = 18_000
	set := demo.Ride(size).Set
	_, peak := set.Extremes(streams.Power, set.All())
	tokenizer := codec.NewO200kBase()
	read := func(name string, p program, tool, proof string, calls ...args) error {
		s, err := p.start()
		if err != nil {
			return err
		}
		defer s.stop()
		var text string
		total := 0
		for _, call := range calls {
			text, err = s.call(tool, call)
			if err != nil {
				return err
			}
			tokens, err := tokenizer.Count(text)
			if err != nil {
				return err
			}
			total += tokens
		}
		watts := fmt.Sprint(set.At(streams.Power, peak))
		if !strings.Contains(strings.ReplaceAll(text, "1,", "1"), watts) || !strings.Contains(text, proof) {
			return fmt.Errorf("%s: the last reply does not place the sprint:\n%s", name, text)
		}
		b.add(name, 0, float64(total))
		return nil
	}
	var pages, narrow []args
	for page := 1; page <= peak/100+1; page++ {
		pages = append(pages, args{"id": size, "page": page})
		narrow = append(narrow, args{"id": size, "page": page, "types": []string{"time", "watts"}})
	}
	second := fmt.Sprint(set.At(streams.Time, peak))
	clock := units.Clock(set.At(streams.Time, peak))
	return errors.Join(
		read("features", b.ours, "get_streams", clock, args{"id": size, "mode": "features"}),
		read("query", b.ours, "query_streams", clock, args{"id": size, "select": []string{"max(watts)"}}),
		read("peer default", b.peer, "get-activity-streams", second, pages...),
		read("peer narrow", b.peer, "get-activity-streams", second, narrow...),
	)
}
