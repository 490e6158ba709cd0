// Package questions puts athletes' questions about real activities to the built
// program, checks each answer against a figure that the program had no part in,
// and holds the table in docs/questions.md to them. It has only tests.
package questions

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
)

// data is the real activities, and the two servers that have them.
type data struct {
	t       *testing.T
	strava  *stravatest.Server
	files   *hosttest.Host
	devices devices
}

// api returns an activity that was recorded from Strava, and has it served.
func (d data) api(name string) *recorded {
	dir := testenv.Shared(d.t, "data/api/"+name)
	r := readRecorded(d.t, dir)
	r.id = d.strava.AddFolder(dir)
	return r
}

// file returns a device file's samples as another decoder read them, with the
// id that the program gives the file.
func (d data) file(name string) *recorded {
	r := readRecorded(d.t, testenv.Shared(d.t, "data/converted/"+name))
	r.id = d.idOf(name)
	return r
}

func (d data) idOf(name string) string {
	list := d.files.Text("list_activities", hosttest.Args{"search": name})
	id := regexp.MustCompile(`(?m)^(\w+)\|.*` + name).FindStringSubmatch(list)
	if id == nil {
		d.t.Fatalf("%s is not in %s", name, list)
	}
	return id[1]
}

// numbers returns what a pattern captures in a text; a clock counts in seconds.
func numbers(pattern, text string) (found []float64) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		for _, group := range match[1:] {
			digits, negative := strings.CutPrefix(strings.ReplaceAll(group, ",", ""), "-")
			var total float64
			for field := range strings.SplitSeq(digits, ":") {
				v, err := strconv.ParseFloat(field, 64)
				if err != nil {
					v = math.NaN()
				}
				total = 60*total + v
			}
			if negative {
				total = -total
			}
			found = append(found, total)
		}
	}
	return found
}

func TestQuestions(t *testing.T) {
	d := data{t: t, strava: stravatest.New(t)}
	testenv.ReadJSON(t, testenv.Shared(t, "data/files/expected.json"), &d.devices)
	settings := []string{"MCP_STRAVA_MAX_HR=190", "MCP_STRAVA_TIMEZONE=UTC", "MCP_STRAVA_UNITS=metric"}
	d.files = hosttest.Start(t, append(settings, "MCP_STRAVA_ARCHIVE="+testenv.Shared(t, "data/files"))...)
	api := hosttest.Start(t, append(settings, d.strava.Env()...)...)

	d.awaitIndex()

	table := "\n| Question | Call | Checked against |\n|---|---|---|\n"
	var costs []int
	for _, q := range questions(d) {
		host, call := d.files, fmt.Sprintf(q.call, q.ids...)
		if strings.HasSuffix(q.about, "API") {
			host = api
		}
		tool, args, _ := strings.Cut(call, " ")
		text := host.Call(tool, json.RawMessage(args)).Text
		got := numbers(q.pattern, text)
		if len(q.want) == 0 || !slices.EqualFunc(got, q.want, q.near) {
			t.Errorf("%s\n%s\n%s\ngot  %.2f\nwant %.2f", q.text, call, text, got, q.want)
		}
		costs = append(costs, testenv.Tokens(t, call)+testenv.Tokens(t, text))
		shown := strings.NewReplacer(`"id":"%s",`, "", "%s", "…").Replace(q.call)
		table += fmt.Sprintf("| %s | `%s` | %s |\n", q.text, shown, q.oracle)
	}
	slices.Sort(costs)
	median := costs[len(costs)/2]
	t.Logf("%d questions cost a median of %d tokens, and at most %d", len(costs), median, slices.Max(costs))
	if median >= 300 {
		t.Errorf("the median cost is %d tokens, and should be under 300", median)
	}
	testenv.GeneratedAfter(t, filepath.Join(testenv.Root(), "docs", "questions.md"), generatedFromHere, table)
}

const generatedFromHere = "<!-- Generated from here on: MCP_STRAVA_TEST_UPDATE=1 go test ./internal/testkit/questions -->\n"

func (q question) near(got, want float64) bool {
	return math.Abs(got-want) <= q.tolerance+1e-9
}

// awaitIndex returns once every file has been read: until then, answers are partial.
func (d data) awaitIndex() {
	for strings.Contains(d.files.Text("list_activities", nil), "still being indexed") {
		d.t.Log("waiting for the index")
	}
}
