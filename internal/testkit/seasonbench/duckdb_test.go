package seasonbench

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// duckScript writes the Parquet file, then answers each line of SQL with its two times and its first row.
// The file has each step's seconds and metres worked out, so DuckDB needs no window over the samples.
const duckScript = `
import duckdb, os, sys, time
os.chdir(sys.argv[1])
db = duckdb.connect()
db.execute("set enable_progress_bar = false")
if not os.path.exists('samples.parquet'):
    db.execute("""copy (
        select day::int as activity, date '2017-01-01' + day::int as date, if(n % 3 = 0, 'run', 'ride') as sport,
            t::int as time, dt::float as dt, metres::float as metres, hr::smallint as hr, watts::smallint as watts
        from range(3000) days(day) join read_csv('samples.csv', names = ['n', 't', 'dt', 'metres', 'hr', 'watts'])
            on n = day % 30
        order by day, t) to 'partial.parquet'""")
    os.rename('partial.parquet', 'samples.parquet')
for sql in sys.stdin:
    wall, cpu = time.perf_counter(), time.process_time()
    rows = db.execute(sql).fetchall()
    print(time.perf_counter() - wall, time.process_time() - cpu, *rows[0], flush=True)
`

// A duck is a running DuckDB.
type duck struct {
	tb  testing.TB
	in  io.Writer
	out *bufio.Reader
}

func startDuck(tb testing.TB, dir string) duck {
	python := cmp.Or(os.Getenv("MCP_STRAVA_BENCH_PYTHON"), "python3")
	if exec.Command(python, "-c", "import duckdb").Run() != nil {
		tb.Skip("MCP_STRAVA_BENCH_PYTHON must name a Python that has duckdb")
	}
	cmd := exec.CommandContext(tb.Context(), python, "-c", duckScript, dir)
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = cmd.Wait() }) // it reports only that it was ended
	return duck{tb, in, bufio.NewReader(out)}
}

// ask returns what a query cost, and its first row.
func (d duck) ask(sql string) (cost, string) {
	_, _ = fmt.Fprintln(d.in, sql) // reading fails if this did
	line, err := d.out.ReadString('\n')
	var wall, cpu float64
	if _, scanErr := fmt.Sscan(line, &wall, &cpu); cmp.Or(err, scanErr) != nil {
		d.tb.Fatalf("DuckDB answered %q to %s", line, sql)
	}
	return cost{time.Duration(wall * 1e9), time.Duration(cpu * 1e9)}, strings.Join(strings.Fields(line)[2:], " ")
}
