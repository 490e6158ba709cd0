package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/quote"
	"github.com/mcp-strava/mcp-strava/internal/source/files/csvfile"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
)

// A plan is a tree with its tables read: the files that may hold activities, and
// the rows that describe them. It never changes.
type plan struct {
	*tree
	jobs     []*job         // the likeliest to be recent first
	fileless []*csvfile.Row // manual entries, and rows whose file is not there
	tables   []*entry
	exports  []outing.Export // what each table lists
	missed   []*entry        // the tables that the disk did not give
	athlete  activity.Athlete
	warnings []string
}

// A job is one file to read.
type job struct {
	*entry
	rows []*csvfile.Row
	key  string // changes with anything that the file's summary depends on
}

// newPlan reads the tables of a tree.
func newPlan(t *tree, version string) *plan {
	p := &plan{tree: t}
	byName := map[string]*job{}
	var profiles []*entry
	for i := range t.entries {
		e := &t.entries[i]
		switch strings.ToLower(path.Base(e.name)) {
		case tableName:
			p.tables = append(p.tables, e)
		case profileName:
			profiles = append(profiles, e)
		default:
			j := &job{entry: e}
			p.jobs = append(p.jobs, j)
			byName[fold(e.name)] = j
		}
	}
	superseded := p.join(byName)
	p.jobs = slices.DeleteFunc(p.jobs, func(j *job) bool { return j.rows == nil && (superseded[j] || p.aside(j.name)) })
	for _, j := range p.jobs {
		j.key = version + " " + j.stamp
		for _, row := range j.rows {
			j.key += fmt.Sprint(" ", row.Sport, row.Start.Unix(), row.Trainer, row.Distance, row.ElapsedTime)
		}
	}
	slices.Reverse(p.jobs) // devices name their files by date
	slices.SortStableFunc(p.jobs, func(a, b *job) int { return b.start().Compare(a.start()) })
	if len(profiles) > 0 && len(p.tables) > 0 {
		if r, err := t.open(profiles[0]); err == nil {
			p.athlete = csvfile.ReadProfile(r)
			_ = r.Close() // only read
		}
	}
	return p
}

// fold returns a name as it is matched: people unpack files and change case.
func fold(name string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFC.String(name)), ".gz")
}

// start returns when the file's activity began, or the far future if only the
// file can say: those files come first, since until then the list has holes.
func (j *job) start() time.Time {
	const farFuture = 1 << 40                   // Unix seconds
	if j.shelved != nil && !j.shelved.HasFile { // it takes no time to read
		return time.Unix(2*farFuture, 0)
	}
	if !j.dated() {
		return time.Unix(farFuture, 0)
	}
	return j.rows[0].Start
}

func (j *job) dated() bool {
	return j.rows != nil && !slices.ContainsFunc(j.rows, func(r *csvfile.Row) bool { return r.Start.IsZero() })
}

// join gives each row to its file. Of several exports in one folder, the one
// that reaches furthest describes an activity; join returns the others' files.
func (p *plan) join(byName map[string]*job) (superseded map[*job]bool) {
	type table struct {
		dir  string
		rows []csvfile.Row
		last int64
	}
	tables := make([]table, len(p.tables))
	now := time.Now()
	for i, e := range p.tables {
		tables[i] = table{dir: path.Dir(e.name), rows: p.readTable(e)}
		for _, row := range tables[i].rows {
			if !outing.InFuture(&row.Activity, now) {
				tables[i].last = max(tables[i].last, row.Start.Unix())
			}
		}
	}
	slices.SortStableFunc(tables, func(a, b table) int {
		return cmp.Or(cmp.Compare(b.last, a.last), cmp.Compare(len(a.rows), len(b.rows)))
	})

	superseded = map[*job]bool{}
	seen := map[string]bool{}
	for _, t := range tables {
		export := outing.Export{Last: t.last, IDs: make(map[string]bool, len(t.rows))}
		p.exports = append(p.exports, export)
		for i := range t.rows {
			row := &t.rows[i]
			export.IDs[row.ID] = true
			var j *job
			if row.File != "" {
				j = byName[fold(path.Join(t.dir, row.File))]
			}
			switch {
			case seen[row.ID]:
				superseded[j] = true
			case j == nil:
				p.fileless = append(p.fileless, row)
			default:
				j.rows = append(j.rows, row)
			}
			seen[row.ID] = true
		}
	}
	return superseded
}

func (p *plan) readTable(e *entry) (rows []csvfile.Row) {
	defer func() { // this can run in the background, where it would end the server
		if r := recover(); r != nil {
			slog.Error("reading a table failed", "file", e.name, "panic", r)
			p.warnings = append(p.warnings, cannotRead(e.name, metABug))
		}
	}()
	r, err := p.open(e)
	if err == nil {
		var warnings []string
		rows, warnings, err = csvfile.Read(r)
		p.warnings = append(p.warnings, warnings...)
		_ = r.Close() // only read
	}
	if mayPass(err) {
		p.missed = append(p.missed, e)
	}
	if err != nil {
		p.warnings = append(p.warnings, cannotRead(e.name, cause(err))+
			" Its activities are listed from their files alone, without Strava's ids and names.")
	}
	return rows
}

// aside reports whether a file is in a folder of an export that holds no activities.
func (p *plan) aside(name string) bool {
	for _, table := range p.tables {
		for _, folder := range []string{"routes", "media", "clubs"} {
			if strings.HasPrefix(name, path.Join(path.Dir(table.name), folder)+"/") {
				return true
			}
		}
	}
	return false
}

const metABug = "reading it met a bug in mcp-strava"

// cause returns why a file could not be read, without its path.
func cause(err error) string {
	var failure *fs.PathError
	if errors.As(err, &failure) {
		err = failure.Err
	}
	return err.Error()
}

func cannotRead(name, cause string) string {
	return fmt.Sprintf("Cannot read %s: %s.", quoteName(name), cause)
}

// quoteName quotes a file's name, keeping its end if it is long.
func quoteName(name string) string {
	const longest = 80
	if runes := []rune(name); len(runes) > longest {
		name = "…" + string(runes[len(runes)-longest+1:])
	}
	return quote.Line(name, longest)
}
