package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

// installPeer installs the peer in dir, replaces every outside address in its
// code with the loopback Strava's, and returns its script.
func installPeer(dir, strava string) (string, error) {
	const peer = "@r-huijts/strava-mcp-server@1.2.1"
	install := exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", peer)
	if out, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("installing the peer: %w\n%s", err, out)
	}
	dist := filepath.Join(dir, "node_modules", "@r-huijts", "strava-mcp-server", "dist")
	outside := regexp.MustCompile(`https://[a-zA-Z0-9.-]+`)
	return filepath.Join(dist, "server.js"), filepath.WalkDir(dist, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".js" {
			return err
		}
		code, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, outside.ReplaceAllLiteral(code, []byte(strava)), 0o644)
	})
}

// serveStrava serves a generated ride of each size, under its size as the id.
// The bodies are made beforehand, so that the server takes little of the machine.
func serveStrava(sizes []int) *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v3/athlete", func(w http.ResponseWriter, _ *http.Request) {
		send(w, args{"id": 1, "measurement_preference": "meters"})
	})
	for _, size := range sizes {
		ride := demo.Ride(size)
		var laps []args
		for _, lap := range ride.Activity.Laps {
			laps = append(laps, args{
				"start_index": lap.Span.First, "end_index": lap.Span.Last, "start_date": lap.Start,
				"distance": lap.Distance, "moving_time": lap.MovingTime,
			})
		}
		detail := args{
			"id": size, "name": ride.Activity.Name, "sport_type": "Ride",
			"start_date": ride.Activity.Start, "laps": laps,
		}
		path := fmt.Sprint("GET /api/v3/activities/", size)
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { send(w, detail) })

		keyed := stravatest.StreamsJSON(ride.Set)
		items := arrayItems(keyed)
		mux.HandleFunc(path+"/streams", func(w http.ResponseWriter, _ *http.Request) { send(w, keyed) })
		mux.HandleFunc(path+"/streams/{keys}", func(w http.ResponseWriter, r *http.Request) { // as the peer asks
			var chosen [][]byte
			for key := range strings.SplitSeq(r.PathValue("keys"), ",") {
				chosen = append(chosen, items[key])
			}
			send(w, slices.Concat([]byte("["), bytes.Join(chosen, []byte(",")), []byte("]")))
		})
	}
	return httptest.NewServer(mux)
}

// arrayItems returns each stream of a keyed reply as an item of the array form.
func arrayItems(keyed []byte) map[string][]byte {
	items := map[string][]byte{}
	for key, stream := range gjson.ParseBytes(keyed).Map() {
		items[key] = fmt.Appendf(nil, `{"type":%q,%s`, key, stream.Raw[1:])
	}
	return items
}

// send answers with a body that is JSON already, or with a value as JSON.
func send(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	if data, ok := body.([]byte); ok {
		_, _ = w.Write(data) // a client that has gone fails the run by itself
		return
	}
	_ = json.NewEncoder(w).Encode(body)
}
