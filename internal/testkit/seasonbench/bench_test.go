package seasonbench

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

type args = map[string]any

// A cost is the time of one call. On a busy machine only the CPU time, of all cores, can be compared.
type cost struct{ wall, cpu time.Duration }

func (c cost) String() string {
	return fmt.Sprintf("%.0f ms (CPU %.0f)", c.wall.Seconds()*1000, c.cpu.Seconds()*1000)
}

const rounds = 5

// median returns the middle of each time over some rounds.
func median(round func(n int) cost) cost {
	var walls, cpus []time.Duration
	for n := range rounds {
		c := round(n)
		walls, cpus = append(walls, c.wall), append(cpus, c.cpu)
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	return cost{walls[rounds/2], cpus[rounds/2]}
}

// A server is the program on one archive, over stdio.
type server struct {
	*hosttest.Host
	pid int
}

// serve starts a server, and returns when its archive is indexed.
func serve(tb testing.TB, dir, archive string) server {
	home := filepath.Join(dir, "home-"+archive)
	settings := []string{"MCP_STRAVA_HOME=" + home, "MCP_STRAVA_ARCHIVE=" + filepath.Join(dir, archive), "TZ=UTC"}
	if out, err := hosttest.Command(tb, settings, "call", "query_activities").CombinedOutput(); err != nil {
		tb.Fatalf("indexing: %v\n%s", err, out)
	}
	cmd := hosttest.Command(tb, settings)
	s := server{Host: hosttest.Dial(tb, &mcp.CommandTransport{Command: cmd}, nil), pid: cmd.Process.Pid}
	s.Text("list_activities", args{})
	return s
}

func (s server) cpu() (sum time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.pid))
	for _, thread := range threads {
		text, _ := os.ReadFile(thread) // a thread may have ended
		var nanoseconds int64
		_, _ = fmt.Sscan(string(text), &nanoseconds)
		sum += time.Duration(nanoseconds)
	}
	return sum
}

// mebibytes returns a field of the process's status.
func (s server) mebibytes(field string) (kib float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	_, _ = fmt.Sscan(rest, &kib)
	return kib / 1024
}

func (s server) ask(tool string, a args) (cost, string) {
	began, cpu := time.Now(), s.cpu()
	text := s.Text(tool, a)
	return cost{time.Since(began), s.cpu() - cpu}, text
}

// A race is one question in both languages. Each round puts another number in it, so none is a repeat.
type race struct {
	name string
	ours func(n int) args
	sql  func(n int) string
}

// clock is the SQL that prints seconds as a reply does, so that the first row of each answer can be compared.
func clock(seconds string) string {
	return "regexp_replace((interval 1 second * round(" + seconds + "))::text, '^0(0:0?)?', '')"
}

var races = []race{
	{"pace at a heart rate, by month", func(n int) args {
		samples := fmt.Sprintf("heartrate between %d and 150", 140-n)
		return args{"select": "pace", "samples": samples, "group_by": "month", "sport": "run"}
	}, func(n int) string {
		return fmt.Sprintf("select %s from 'samples.parquet' where sport = 'run' and hr between %d and 150 "+
			"group by date_trunc('month', date) order by min(date)", clock("1000 * sum(dt) / sum(metres)"), 140-n)
	}},
	{"time above a power, by week", func(n int) args {
		return args{"select": fmt.Sprintf("time_in(watts > %d)", 250+n), "group_by": "week"}
	}, func(n int) string {
		return fmt.Sprintf("select %s from 'samples.parquet' group by date_trunc('week', date) order by min(date)",
			clock(fmt.Sprintf("sum(dt) filter (watts > %d)", 250+n)))
	}},
	{"time in bands of heart rate, by year", func(n int) args {
		return args{"select": "duration", "group_by": fmt.Sprintf("year,bin(heartrate,%d)", 10+n)}
	}, func(n int) string {
		return fmt.Sprintf("select %s from 'samples.parquet' "+
			"group by year(date), hr // %[2]d order by year(date), hr // %[2]d",
			clock("sum(dt)"), 10+n)
	}},
	{"best minutes of power, by year", func(n int) args {
		return args{"select": fmt.Sprintf("best(watts,%ds)", 300+n), "group_by": "year", "sport": "ride"}
	}, func(n int) string {
		return fmt.Sprintf("select round(max(mean))::int from "+
			"(select date, time, avg(watts) over (partition by activity "+
			"order by time rows %d preceding) mean from 'samples.parquet' where sport = 'ride') where time >= %d "+
			"group by year(date) order by year(date)", 299+n, 300+n)
	}},
}

// seasonCalls are asked of the whole history and of a tenth of it.
func seasonCalls(latest string) []func(n int) (name, tool string, a args) {
	fixed := func(name, tool string, a args) func(int) (string, string, args) {
		return func(int) (string, string, args) { return name, tool, a }
	}
	return []func(int) (string, string, args){
		func(n int) (string, string, args) {
			return "a new sample-level question", "query_activities", races[1].ours(n + rounds)
		},
		fixed("a repeat", "query_activities", races[0].ours(0)),
		fixed("a repeat with zones", "query_activities", args{"select": "share", "group_by": "year,zone(heartrate)"}),
		fixed("biggest week", "query_activities",
			args{"select": "distance", "group_by": "week", "sort": "distance", "limit": 1}),
		fixed("hardest rides", "query_activities",
			args{"select": "tss,if,work", "group_by": "activity", "sort": "tss", "limit": 5, "sport": "ride"}),
		func(n int) (string, string, args) {
			from, to := fmt.Sprint(n+2, "km"), fmt.Sprint(n+5, "km")
			return "find_efforts", "find_efforts", args{"id": latest, "from": from, "to": to}
		},
		fixed("get_training", "get_training", args{"after": "2017-01-01"}),
		fixed("get_records", "get_records", args{}),
		fixed("plot chart=fitness", "plot", args{"chart": "fitness", "after": "2017-01-01"}),
		fixed("list_activities", "list_activities", args{"after": "2017-01-01"}),
	}
}

func BenchmarkSeason(b *testing.B) {
	dir := cmp.Or(os.Getenv("MCP_STRAVA_BENCH_DIR"), b.TempDir())
	gzipped := writeHistory(b, dir)
	duck := startDuck(b, dir)
	all, tenth := serve(b, dir, "all"), serve(b, dir, "tenth")
	fmt.Printf("\nIdle with the index: %.0f MiB\n\n", all.mebibytes("VmRSS"))
	fmt.Print("| New question | mcp-strava | DuckDB |\n|---|--:|--:|\n")
	for _, r := range races {
		var theirs []cost
		ours := median(func(n int) cost { // in turn, so that both see the same machine
			own, text := all.ask("query_activities", r.ours(n))
			other, first := duck.ask(r.sql(n))
			if !strings.Contains(text, "|"+first) {
				b.Errorf("%s: DuckDB's first row is %s, and ours:\n%.600s", r.name, first, text)
			}
			theirs = append(theirs, other)
			return own
		})
		fmt.Printf("| %s | %v | %v |\n", r.name, ours, median(func(n int) cost { return theirs[n] }))
	}
	fmt.Print("\n| Call | 3,000 activities | 300 | Ratio of CPU |\n|---|--:|--:|--:|\n")
	latest := regexp.MustCompile(`(?m)^(\w+)\|\d{4}-`).FindStringSubmatch(all.Text("query_activities",
		args{"group_by": "activity", "sort": "date", "limit": 1}))[1]
	for _, call := range seasonCalls(latest) {
		timed := func(s server) cost {
			return median(func(n int) cost {
				_, tool, a := call(n)
				c, _ := s.ask(tool, a)
				return c
			})
		}
		name, _, _ := call(0)
		large, small := timed(all), timed(tenth)
		fmt.Printf("| %s | %v | %v | %.1f |\n", name, large, small, large.cpu.Seconds()/small.cpu.Seconds())
	}
	fmt.Printf("\nPeak memory: %.0f MiB. The store: %d MB; the gzipped files: %d MB.\n",
		all.mebibytes("VmHWM"), sizeOf(filepath.Join(dir, "home-all"))/1e6, gzipped/1e6)
}

func sizeOf(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, d fs.DirEntry, err error) error { // a fault only makes it look smaller
		if err != nil {
			return err
		}
		info, err := d.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	})
	return bytes
}
