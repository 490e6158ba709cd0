// Peerbench measures mcp-strava beside the npm server r-huijts, against one
// Strava on loopback, and prints a Markdown table. It needs Linux, for memory
// figures, and npm. Run it from the root of the checkout:
//
//	go run ./internal/testkit/peerbench
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

var sizes = []int{3600, 18_000, 86_400, 864_000}

// peerLimit is the most samples that the peer is asked for.
const peerLimit = 86_400

func main() {
	rounds := flag.Int("rounds", 9, "runs of each program at each size")
	flag.Parse()
	scratch, err := os.MkdirTemp("", "peerbench")
	if err == nil {
		err = run(scratch, *rounds)
		_ = os.RemoveAll(scratch) // only scratch files
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(scratch string, rounds int) error {
	strava := serveStrava(sizes)
	defer strava.Close()
	binary := filepath.Join(scratch, "mcp-strava")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary+".linked", "./cmd/mcp-strava")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as released
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, out)
	}
	// Install it by copying, as from an archive. The kernel caches the linker's own
	// output in larger pieces, which adds a few MiB of shared pages to its size.
	if out, err := exec.Command("install", binary+".linked", binary).CombinedOutput(); err != nil {
		return fmt.Errorf("installing: %w\n%s", err, out)
	}
	script, err := installPeer(scratch, strava.URL)
	if err != nil {
		return err
	}
	env := []string{
		"HOME=" + scratch, "MCP_STRAVA_HOME=" + scratch, "STRAVA_ACCESS_TOKEN=bench",
		"STRAVA_API_URL=" + strava.URL + "/api/v3", "STRAVA_OAUTH_URL=" + strava.URL + "/oauth",
	}
	b := &bench{
		ours:    program{[]string{binary}, env},
		peer:    program{[]string{"node", script}, env},
		figures: map[string][]float64{},
	}
	for range rounds { // interleaved, so that both see the same machine
		for _, size := range sizes {
			if err := b.round(strava.URL, size); err != nil {
				return fmt.Errorf("%d samples: %w", size, err)
			}
		}
	}
	if err := b.sprint(); err != nil {
		return err
	}
	b.print()
	return nil
}

func (b *bench) median(name string, size int) float64 {
	values := slices.Sorted(slices.Values(b.figures[fmt.Sprint(name, size)]))
	return values[len(values)/2]
}

func (b *bench) print() {
	fmt.Println("| | mcp-strava | r-huijts | ratio |\n|---|---|---|---|")
	beside := func(label, ours, peer string, size int, format string) {
		o, p := b.median(ours, size), b.median(peer, size)
		fmt.Printf("| %s | "+format+" | "+format+" | %.1f |\n", label, o, p, p/o)
	}
	beside("start to first reply", "our start", "peer start", 0, "%.1f ms")
	beside("idle memory", "our idle", "peer idle", 0, "%.1f MiB")
	for _, size := range sizes[:3] {
		beside(fmt.Sprintf("%d samples, cold: time", size), "our cold", "peer cold", size, "%.1f ms")
		beside(fmt.Sprintf("%d samples, cold: peak memory", size), "our peak", "peer peak", size, "%.1f MiB")
	}
	beside("tokens to find a sprint, by features", "features", "peer default", 0, "%.0f")
	beside("tokens to find a sprint, by a query", "query", "peer default", 0, "%.0f")
	beside("by a query, with the peer asked for time and watts only", "query", "peer narrow", 0, "%.0f")

	fmt.Println("\n| samples | cold features | reading the body alone | peak memory | a cached page |" +
		"\n|---|---|---|---|---|")
	for _, size := range sizes {
		fmt.Printf("| %d | %.1f ms | %.1f ms | %.1f MiB | %.2f ms |\n", size,
			b.median("our cold", size), b.median("read", size), b.median("our peak", size), b.median("page", size))
	}
	fmt.Printf("\nTen times the samples: %.1f times the time, %.1f times the memory.\n",
		b.median("our cold", sizes[3])/b.median("our cold", sizes[2]),
		b.median("our peak", sizes[3])/b.median("our peak", sizes[2]))
}
