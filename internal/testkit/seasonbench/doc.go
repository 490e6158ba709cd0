// Package seasonbench measures the season tools on 3,000 generated activities,
// beside DuckDB on the same samples. It needs Linux, and a Python that has duckdb:
//
//	MCP_STRAVA_BENCH_PYTHON=python3 go test ./internal/testkit/seasonbench -run '^$' -bench Season -timeout 30m
//
// MCP_STRAVA_BENCH_DIR names a folder in which to keep the files and their index for the next run.
package seasonbench
